// The verdict on a call of `exec` or `process`.

/** @import { Call, Decision, Exec, Machine, Posture, Rule } from "./decide.mjs" */
/** @import { Command } from "./rules.mjs" */

import { posix } from "node:path";
import { isWithin, withHome } from "./globs.mjs";
import { PLUGIN_FOLDER } from "./reach.mjs";
import { admittingRule, borrowsRule, exceptingRule, isLiteralPath, mayBeAdded } from "./rules.mjs";
import { plainCommands, roughCommands } from "./shell-line.mjs";
import { listing, PLAIN_LINES, shown } from "./wording.mjs";

const WATCHING_ACTIONS = ["list", "poll", "log", "kill", "clear", "remove"];
const INTERPRETER =
  /^(?:(?:python|pypy|perl|ruby|php|lua|node|nodejs|[gmn]?awk|g?sed|g?make)[\d.]*|bun|deno|osascript|r|rscript|julia|elixir|erl|guile|groovy|scala|clojure|clj|raku|ghci?|gdb|expect|find|xargs)$/i;

const SHELL = /(?:^|[\s/])(?:(?:a|ba|da|k|mk|z|c|tc|fi|ya|pw)?sh|busybox|toybox)(?:\s|$)/;
const WRAPPERS = `arch bunx caffeinate env flock nice nohup npx pnpm sandbox-exec script stdbuf time
  timeout xcrun yarn`.split(/\s+/);

/**
 * Judge a call of `exec`.
 * @param {Posture} posture
 * @param {Call} call
 * @param {Machine} machine
 * @param {boolean} confirms whether the policy wants a person to approve each call
 * @returns {Decision}
 */
export function judgeExec(posture, call, machine, confirms) {
  const { exec } = posture;
  const { command, host, elevated } = call.params;
  if (!exec) return refuse("this agent runs no commands.");
  if (exec.host === "session") return judgeBySession({ ...posture, exec }, call, machine, confirms);
  if (typeof command !== "string") return refuse("`command` must be text.");
  if ((host && host !== "auto" && host !== exec.host) || (elevated === true && !exec.elevated)) {
    return refuse(`commands run only on the ${exec.host}. Leave out host and elevated.`);
  }
  if (exec.node && call.params.node && call.params.node !== exec.node) {
    return refuse(`commands run only on the node ${exec.node}. Leave out node.`);
  }

  const folder = startFolder(exec, call, machine);
  const plain = plainCommands(command);
  const commands = (plain ?? roughCommands(command)).map(([name, ...args]) => ({
    name,
    args,
    path: exec.host === "gateway" ? machine.findProgram(name, folder ?? "/") : undefined,
  }));
  const home = exec.host === "gateway" ? machine.home : "/**";
  /** @param {Rule[] | undefined} rules */
  const exception = (rules) =>
    commands.map((each) => exceptingRule(rules, each, home)).find(Boolean);

  const denied = exception(exec.deny);
  if (denied) return refuse(`the policy denies \`${shown(denied)}\`.`);

  const flaw = plain ? flawInCall(posture, call, commands, folder, machine) : PLAIN_LINES;
  const missed = commands.find(
    (each) =>
      (exec.host === "gateway" && each.path === undefined) ||
      !admittingRule(exec.allow, each, home),
  );
  const unlisted = flaw ?? (missed && `No rule admits this use of \`${missed.name}\`.`);

  // With these named in the call, OpenClaw refuses a session that `/exec` has moved elsewhere.
  const params = {
    ...call.params,
    host: exec.host,
    ...(exec.node && { node: exec.node }),
    ...(!exec.elevated && { elevated: false }),
    ...(exec.host === "gateway" && { workdir: folder }),
  };
  const unprompted = Boolean(call.session?.unprompted);
  // OpenClaw knows which forms carry code, but skips that check in a full-access session.
  const mayEvaluate =
    call.session?.fullAccess &&
    !exec.inlineEval &&
    commands.some(({ name, path }) => INTERPRETER.test(posix.basename(path ?? name)));
  const singledOut = confirms || mayEvaluate || Boolean(exception(exec.ask));
  const asks = singledOut || exec.mode === "always-ask";
  if (!asks && (!unlisted || exec.mode === "full")) return { verdict: "run", params };

  const hostMayList = () =>
    flaw ?? whyHostMayList(exec, call.session?.hostRules ?? [], commands, Boolean(missed), home);
  // Only the node knows which programs its skills name.
  const mayBeSkill = exec.skillPrograms && exec.host === "node" && !call.session?.fullAccess;
  const isLeftToHost = mayBeSkill || (exec.mode === "auto" && !unprompted);
  if (!asks && isLeftToHost && !hostMayList()) return { verdict: "review", params };
  if (unlisted && exec.mode === "allowlist") return refuse(`${unlisted}\n${listing(exec)}`);

  // One of the two must ask: OpenClaw where it surely will, and otherwise the guard.
  if (unprompted || exec.host === "sandbox" || exec.mode === "allowlist" || exec.mode === "full") {
    return { verdict: "ask", asker: "guard", params };
  }
  if (call.session?.fallsOpen && !exec.fallback) {
    return refuse("this needs approval, but the host's approvals would run it unanswered.");
  }
  // Unanswered, the host would run what it takes for listed.
  const runsAnything = exec.mode === "always-ask" && exec.fallback === "full";
  if (runsAnything ? singledOut : exec.fallback && hostMayList()) {
    return refuse(
      hostMayList() ?? "this needs approval, which `fallback` would let it do without.",
    );
  }
  return { verdict: "ask", asker: "exec", params: { ...params, ask: "always" } };
}

/**
 * Return why the host may run a plain line unasked, though the policy does not.
 * @param {Exec} exec
 * @param {Rule[]} hostRules
 * @param {Command[]} commands
 * @param {boolean} isMissed whether the policy lacks a rule for one of them
 * @param {string} home
 */
function whyHostMayList(exec, hostRules, commands, isMissed, home) {
  if (isMissed && commands.some(carriesCommand)) {
    return "Run the command without a shell or a wrapper around it.";
  }
  const skipsAsking = commands.some(
    (each) => exceptingRule(exec.ask, each, home) && admittingRule(hostRules, each, home),
  );
  if (!skipsAsking && !mayBeAdded(exec, hostRules, commands)) return undefined;
  return "the host's approvals may list more than the policy, and run this unanswered.";
}

/**
 * Return whether the host may judge a command by another one, which it finds in the arguments.
 * @param {Command} command
 */
function carriesCommand({ name, path, args }) {
  const program = posix.basename(name.replaceAll("\\", "/")).trim().toLowerCase().split(".")[0];
  if (program === "npm" && args.some((each) => /^\s*(?:exec|x)\s*$/i.test(each))) return true;
  return WRAPPERS.includes(program) || SHELL.test([name, path, ...args].join(" "));
}

/**
 * Judge a call under `on session`: a sandbox takes any command, and the gateway has its limits.
 * The host is named in the call, so OpenClaw refuses it if the session is not where it seemed.
 * @param {Posture & {exec: Exec}} posture
 * @param {Call} call
 * @param {Machine} machine
 * @param {boolean} confirms
 * @returns {Decision}
 */
function judgeBySession(posture, call, machine, confirms) {
  const { sandboxed, elevated } = call.session ?? {};
  const lifted = posture.exec.elevated && (call.params.elevated ?? elevated) === true;
  /** @type {Exec} */
  const exec =
    sandboxed && !lifted
      ? { ...posture.exec, host: "sandbox", mode: "full", elevated: false }
      : { ...posture.exec, host: "gateway" };
  const decision = judgeExec({ ...posture, exec }, call, machine, confirms);
  if (!sandboxed || !decision.params) return decision;
  // OpenClaw refuses `host: "gateway"` from a sandbox, and lifts an elevated call by itself.
  // A call that was judged for the gateway must really go there: in a sandbox, `exec` never asks.
  const params = { ...decision.params, host: "sandbox", elevated: Boolean(lifted) };
  return { ...decision, params };
}

/**
 * Judge a call of `process`. Input can make a program do anything, so it counts as unlisted.
 * @param {Posture} posture
 * @param {Call} call
 * @returns {Decision}
 */
export function judgeProcess({ exec }, { params }) {
  if (!exec) return refuse("this agent runs no commands.");
  const endsInput = params.action === "write" && !params.data;
  if (exec.mode === "full" || endsInput || WATCHING_ACTIONS.some((a) => a === params.action)) {
    return { verdict: "run" };
  }
  if (exec.mode !== "allowlist") return { verdict: "ask", asker: "guard" };
  return refuse(`a running command takes no input. Use ${WATCHING_ACTIONS.join(", ")}.`);
}

/**
 * @param {string} reason
 * @returns {Decision}
 */
function refuse(reason) {
  return { verdict: "deny", reason };
}

/**
 * Return where a command starts, or undefined for a node's or a sandbox's own default.
 * @param {Exec} exec
 * @param {Call} call
 * @param {Machine} machine
 */
function startFolder(exec, { params, session }, machine) {
  const workdir = params.workdir ? String(params.workdir) : undefined;
  if (exec.host !== "gateway") return workdir;
  const current = session?.folder ?? machine.workspace;
  return machine.realPath(workdir?.startsWith("/") ? workdir : `${current}/${workdir ?? ""}`);
}

/**
 * Return what keeps a call from being listed, whatever rules there are.
 * @param {Posture} posture
 * @param {Call} call
 * @param {Command[]} commands
 * @param {string | undefined} folder
 * @param {Machine} machine
 */
function flawInCall(posture, { params }, commands, folder, machine) {
  const { exec, folders = [] } = posture;
  if (params.pty) return "A listed command gets no terminal. Leave out pty.";
  const settable = exec?.env ?? [];
  if (Object.keys(params.env ?? {}).some((name) => !settable.includes(name))) {
    return `A listed command may be given ${settable.join(", ") || "no variables"} in env.`;
  }
  if (folder === undefined || exec?.host === "sandbox") return undefined;
  // OpenClaw trims these off after the verdict, which would turn `.. ` into `..`.
  if (/^\s|\s$|<\/arg_value>/.test(folder)) return "OpenClaw would rewrite that workdir.";
  if (PLUGIN_FOLDER.test(`${folder}/extensions`)) return "No listed command starts among plugins.";
  const link = commands.find(
    (each) =>
      isOwnLink(posture, each, folder, machine) || borrowsRule(exec?.allow, each, machine.home),
  );
  if (link) return `\`${link.name}\` goes through a link. Name the program by its own path.`;
  const roots =
    exec?.host === "gateway" ? gatewayFolders(posture, machine) : folders.map(({ path }) => path);
  if (isLiteralPath(folder) && roots.some((root) => isWithin(folder, root))) return undefined;
  return `A listed command starts in ${roots.join(" or ") || "the node's own folder"}.`;
}

/**
 * Return whether a program is typed as a link that lies where the agent works. The agent may have
 * made it, may change it before it runs, and some programs act on the name that they are given.
 * @param {Posture} posture
 * @param {Command} command
 * @param {string} folder
 * @param {Machine} machine
 */
function isOwnLink(posture, { name, path }, folder, machine) {
  if (!name.includes("/") || path === undefined) return false;
  const typed = posix.resolve(folder, name);
  if (typed === path) return false;
  const parent = machine.realPath(posix.dirname(typed));
  const roots = gatewayFolders(posture, machine);
  return (
    !isLiteralPath(name) || roots.some((root) => isWithin(typed, root) || isWithin(parent, root))
  );
}

/**
 * @param {Posture} posture
 * @param {Machine} machine
 */
function gatewayFolders({ folders = [] }, machine) {
  const paths = [machine.workspace, ...folders.map(({ path }) => path)];
  return paths.map((path) => machine.realPath(withHome(path, machine.home)));
}
