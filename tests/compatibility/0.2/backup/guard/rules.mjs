// Whether a rule matches one command.

/** @import { Exec, Rule } from "./decide.mjs" */
/** @typedef {{name: string, args: string[], path?: string}} Command `path` is the real path. */

import { posix } from "node:path";
import { pathMatches, withHome } from "./globs.mjs";

// As in `x86_64-linux-gnu-gcc-12`, `vim.basic` and `npm-cli.js`.
const DECORATION = /^\w+-linux-\w+-|(?:-cli|-\d+)?(?:\..*)?$/g;
const ALIASES = `sh=dash sh=bash awk=gawk awk=mawk vi=vim editor=nano editor=vim pager=less
  pager=more cc=gcc cc=clang`.split(/\s+/);

/** @type {WeakMap<Rule[], Map<string, {rule: Rule, regex?: RegExp, byNul?: boolean}[]>>} */
const indexes = new WeakMap();

/**
 * Return an `allow` rule that surely matches. Off the gateway no path can be resolved, so there
 * the program counts as it is typed, and the node's allowlist checks where that leads.
 * @param {Rule[] | undefined} rules
 * @param {Command} command
 * @param {string} home
 */
export function admittingRule(rules, { name, args, path }, home) {
  // Two empty arguments are spelt like none, so only a rule for any arguments is sure of them.
  const isAmbiguous = args.length === 2 && !args[0] && !args[1];
  return firstMatch(rules, isAmbiguous ? undefined : args, (pattern) => {
    const glob = withHome(pattern, home);
    if (glob === "*") return true;
    if (!glob.includes("/")) return !name.includes("/") && pathMatches(glob, name);
    if (path !== undefined) return pathMatches(glob, path);
    if (name.includes("/")) return isLiteralPath(name) && pathMatches(glob, name);
    return glob.endsWith(`/${name}`);
  });
}

/**
 * Return whether a command is admitted only as the other program that its name is a link to.
 * Many programs act on the name that they are given: `pkill` is a link to `pgrep`.
 * @param {Rule[] | undefined} rules
 * @param {Command} command
 * @param {string} home
 */
export function borrowsRule(rules, command, home) {
  if (command.path === undefined) return false;
  const [typed, real] = [posix.basename(command.name), posix.basename(command.path)];
  const plain = real.replace(DECORATION, "");
  if ([real, plain].includes(typed) || ALIASES.includes(`${typed}=${plain}`)) return false;
  if (real.startsWith(typed) && /^[\d.]+$/.test(real.slice(typed.length))) return false;
  const asTyped = { ...command, path: posix.join(command.path, "..", typed) };
  return Boolean(admittingRule(rules, command, home)) && !admittingRule(rules, asTyped, home);
}

/**
 * Return an `ask` or `deny` rule that may match. It binds a program's name in any folder, unless it
 * is for a folder's programs (`/opt/tools/*`) and the real path is known. Case is ignored, as some
 * file systems ignore it.
 * @param {Rule[] | undefined} rules
 * @param {Command} command
 * @param {string} home
 */
export function exceptingRule(rules, command, home) {
  const [name, path] = [command.name.toLowerCase(), command.path?.toLowerCase()];
  return firstMatch(rules, command.args, (pattern) => {
    const glob = withHome(pattern, home).toLowerCase();
    const last = posix.basename(glob);
    return path !== undefined && glob.includes("/") && /[*?]/.test(last)
      ? pathMatches(glob, path) || pathMatches(glob, name)
      : [name, path ?? name].some((each) => pathMatches(last, posix.basename(each)));
  });
}

/**
 * Return whether a rule that only the host has, from "Always allow" or an edit, may admit a line.
 * @param {Exec} exec
 * @param {Rule[]} hostRules
 * @param {Command[]} commands
 */
export function mayBeAdded({ allow = [], ask = [], deny = [] }, hostRules, commands) {
  const words = commands.flatMap(({ name, path = "", args }) => [name, path, ...args]).join(" ");
  // On a node, any name may be a link to the rule's program.
  const isResolved = commands.every(({ path }) => path !== undefined);
  return hostRules.some(({ pattern, argPattern }) => {
    const isForOne = isResolved && !/^=|[*?]/.test(pattern);
    if (isForOne && !words.includes(posix.basename(pattern))) return false;
    const spellings = withoutExceptions(argPattern ?? "^", [...deny, ...ask]);
    return !allow.some(
      (rule) => rule.pattern === pattern && spellings.includes(rule.argPattern ?? "^"),
    );
  });
}

/**
 * Return a host's regex, and what is left as each exception that a build put before it comes off.
 * @param {string} regex
 * @param {Rule[]} exceptions
 * @returns {string[]}
 */
function withoutExceptions(regex, exceptions) {
  const heads = exceptions.map(({ argPattern = "" }) => `^(?!${argPattern.slice(1)})`);
  const head = heads.find((each) => regex.startsWith(each));
  return head ? [regex, ...withoutExceptions(`^${regex.slice(head.length)}`, exceptions)] : [regex];
}

/**
 * Return whether a path is absolute and has no `..`, which a link could send anywhere.
 * @param {string} path
 */
export function isLiteralPath(path) {
  return path.startsWith("/") && !path.split("/").includes("..");
}

/**
 * Match as OpenClaw does: a regex that holds a NUL sees a NUL after each argument.
 * @param {Rule[] | undefined} rules
 * @param {string[] | undefined} args undefined matches no regex
 * @param {(pattern: string) => boolean} programMatches
 */
function firstMatch(rules, args, programMatches) {
  const terminated = args?.length ? `${args.join("\0")}\0` : "\0\0";
  const spaced = args?.join(" ") ?? "";
  for (const [pattern, entries] of rules ? byProgram(rules) : []) {
    if (!programMatches(pattern)) continue;
    const found = entries.find(
      ({ regex, byNul }) => !regex || (args && regex.test(byNul ? terminated : spaced)),
    );
    if (found) return found.rule;
  }
  return undefined;
}

/**
 * Return the rules by their program, with each regex compiled once.
 * @param {Rule[]} rules
 */
function byProgram(rules) {
  const known = indexes.get(rules);
  if (known) return known;
  /** @type {NonNullable<ReturnType<typeof indexes.get>>} */
  const index = new Map(rules.map(({ pattern }) => [pattern, []]));
  for (const rule of rules) {
    const { pattern, argPattern } = rule;
    const regex = argPattern ? new RegExp(argPattern) : undefined;
    index.get(pattern)?.push({ rule, regex, byNul: argPattern?.includes("\0") });
  }
  indexes.set(rules, index);
  return index;
}
