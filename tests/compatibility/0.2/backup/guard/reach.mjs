// The verdict on a call that names files or web addresses.

/** @import { Call, Decision, Machine, Posture, Session } from "./decide.mjs" */

import { posix } from "node:path";
import { anyNameMatches, isWithin, pathMatches, withHome } from "./globs.mjs";

const PATH_TOOLS = ["read", "ls", "write", "edit"];
const WRITING_TOOLS = ["write", "edit", "apply_patch", "nodes"];
// Each takes files and addresses under many keys, and a channel's plugin can add more.
const MEDIA_TOOLS = `image view_image pdf image_generate video_generate music_generate message
  memory_get nodes`.split(/\s+/);
const MEDIA_KEY = /path|file(?!_?name)|media|url|image|pdf|video|audio|icon|avatar/i;
// OpenClaw drops an `@` or a `MEDIA:` before an address.
const ADDRESS = /^(?:[@\s]|media\s*:)*https?:/i;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Delete|Update) File|Move to): (.*)$/s;
// OpenClaw's tools would open another file than the one that such a path names.
const REWRITTEN =
  /^[@\s]|^~(?!\/|$)|^file:|^media\s*:(?!\/\/)|^[a-z]:[\\/]|\s$|<\/arg_value>|\.(?:doc|ppt|xls)x?c?odex$|[\\\0]|(?! )\p{Zs}/iu;
// OpenClaw looks for plugins here, in the state folder and in each workspace.
export const PLUGIN_FOLDER = /\/\.openclaw\/extensions(?:\/|$)/i;
// The Gateway runs git in a workspace, and git runs what a repository's config names. A `HEAD`
// lets any folder pass for a bare repository.
const OF_A_REPOSITORY = /\.git(?:\/|$)|\/head$|\/\.openclaw\/worktree-setup\.sh$/;
// A sandbox's file tools start Python in the workspace, and it imports these before its own modules.
const PYTHON_MODULE = /^(?:org\/.*|[^/]+|[^/]+\/__init__[^/]*)\.(?:pyc?|so)$/;
// OpenClaw also takes `project_id` for `projectId`.
const ELSEWHERE = /^(?:cwd|worktree|project.*)$/;
// A tap sends what these hold as the person's own command. OpenClaw also takes the layout as JSON.
const BEHIND_A_BUTTON =
  /^(?:command|value|callback_?data|approval_?id|presentation|interactive|buttons|components|blocks|card)$/i;
const OWN_SESSION = /^(?:current|agent:[^:]+:subagent:[0-9a-f-]{36})$/;

export const REACHING_TOOLS = [...PATH_TOOLS, "apply_patch", ...MEDIA_TOOLS, "web_fetch"];

/**
 * Judge a call of one of `REACHING_TOOLS`.
 * @param {Posture} posture
 * @param {Call} call
 * @param {Machine} machine
 * @returns {Decision}
 */
export function judgeReach(posture, call, machine) {
  const { tool, params, session } = call;
  if (tool === "web_fetch") return judgeFetch(posture, call);
  if (tool === "message" && mayForgeAPrompt(params)) {
    const reason = "a message cannot be edited, and a button can only open an address.";
    return { verdict: "deny", reason };
  }
  const isMedia = MEDIA_TOOLS.includes(tool);
  for (const path of namedPaths(call)) {
    const reason =
      isMedia && ADDRESS.test(path)
        ? posture.web && `${tool} follows redirects, so this agent fetches only with web_fetch.`
        : flawInPath(posture, call, path, machine);
    if (reason) return { verdict: "deny", reason };
  }
  if (!PATH_TOOLS.includes(tool) || session?.sandboxed || !holdsPaths(posture, call)) {
    return { verdict: "run" };
  }
  // An absolute path leaves the tool no room to open another file than the one that was judged.
  const path = posix.resolve(absolute(String(params.path ?? "."), call, machine));
  return { verdict: "run", params: { ...params, path } };
}

/**
 * Return whether a message hides a command behind a label, or could reword a real prompt.
 * @param {Call["params"]} params
 */
function mayForgeAPrompt(params) {
  return (
    /^\s*edit\s*$/i.test(String(params.action)) || stringsUnder(BEHIND_A_BUTTON, params).length > 0
  );
}

/**
 * Judge a call of `sessions_spawn`. In a folder of the model's choice, the Gateway would read
 * instructions and run git, and for a worktree or a project it may run the repository's script.
 * @param {Posture} posture
 * @param {Call} call
 * @param {Machine} machine
 * @returns {Decision}
 */
export function judgeSpawn({ exec }, { params }, machine) {
  if (exec?.mode === "full" && exec.host === "gateway") return { verdict: "run" };
  const chosen = Object.keys(params).find(
    (key) =>
      ELSEWHERE.test(key) && params[key] && (key !== "cwd" || params.cwd !== machine.workspace),
  );
  if (!chosen) return { verdict: "run" };
  return {
    verdict: "deny",
    reason: `a sub-agent works in its own workspace. Leave out ${chosen}.`,
  };
}

/**
 * Judge a call of `session_status`. Every agent has it, and it can switch any visible session's
 * model. A sub-agent's key is random, so only its caller knows it.
 * @param {Call} call
 * @returns {Decision}
 */
export function judgeStatus({ params }) {
  const keys = stringsUnder(/^session_?key$/i, params);
  if (keys.every((key) => OWN_SESSION.test(key))) return { verdict: "run" };
  return { verdict: "deny", reason: "leave out sessionKey, or give a sub-agent's whole key." };
}

/**
 * Return whether a message to a chat may carry a file. Its text can name one without any tool call.
 * OpenClaw may have copied that to `machine.staging`, which hides where it came from.
 * @param {Posture} posture
 * @param {string} source a path or an address
 * @param {Machine} machine
 * @param {Session} [session]
 */
export function mayAttach(posture, source, machine, session) {
  if (ADDRESS.test(source)) return !posture.web;
  if (session?.sandboxed) return maySendFromSandbox(posture, source, machine, session);
  const reachesMore = posture.folders?.length || machine.sharedPaths?.length;
  const opensHost = posture.files === "workspace" && reachesMore;
  if (!(opensHost || posture.hide?.length)) return true;
  const call = { agent: undefined, tool: "message", params: {} };
  // OpenClaw looks for a relative path in the workspace, or else where the Gateway started.
  if (!source.startsWith("/") && (source.includes(":") || machine.exists?.(source))) return false;
  return !flawInPath(posture, call, source, machine);
}

/**
 * Return whether a sandboxed session may send a file. OpenClaw looks for one that the text of a
 * `message` names on the Gateway's host, and not in the sandbox.
 * @param {Posture} posture
 * @param {string} source
 * @param {Machine} machine
 * @param {Session} session
 */
function maySendFromSandbox({ files, folders = [], hide = [] }, source, machine, session) {
  if (!source.startsWith("/") || REWRITTEN.test(source)) return false;
  const { workspace, sandboxes = [], sharedPaths = [], readablePaths, staging } = machine;
  const reals = [source, posix.resolve(source)].map((each) => folded(machine.realPath(each)));
  if (hide.some((glob) => hides(glob, [folded(source), ...reals], machine))) return false;
  if (folders.length + hide.length && liesIn([staging], reals, machine)) return false;
  const own = [...sandboxes, ...readablePaths, ...(session.seesWorkspace ? [workspace] : [])];
  if (reals.every((real) => liesIn(own, [real], machine))) return true;
  const isConfined = files === "workspace" && !folders.length;
  return isConfined && !liesIn([workspace, ...sharedPaths], reals, machine);
}

/**
 * @param {Posture} posture
 * @param {Call} call
 * @returns {Decision}
 */
function judgeFetch(posture, { params, session }) {
  if (!posture.web) return { verdict: "run" };
  const reason = session?.followsRedirects
    ? "this Gateway follows redirects, which could leave the listed hosts. Its operator must " +
      "set `maxRedirects` to 0, and turn off any fetch provider, such as Firecrawl."
    : flawInAddress(posture, String(params.url));
  if (reason) return { verdict: "deny", reason };
  return { verdict: "run", params: { ...params, url: new URL(String(params.url)).href } };
}

/**
 * Return why an agent may not fetch an address, or undefined if it may.
 * @param {Posture} posture
 * @param {string} address
 */
function flawInAddress({ web }, address) {
  if (!web) return undefined;
  const url = URL.canParse(address) && new URL(address);
  const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
  if (isPlain && anyNameMatches(web, url.hostname.replace(/\.$/, ""))) return undefined;
  return `this agent fetches only from ${web.join(", ") || "no host"}, with no user name.`;
}

/**
 * Return each path or address in a call's arguments.
 * @param {Call} call
 */
function namedPaths({ tool, params }) {
  if (PATH_TOOLS.includes(tool)) {
    return [String(params.path ?? "."), ...stringsUnder(/^file_?path$/i, params)];
  }
  if (tool === "apply_patch") {
    const lines = String(params.input).split("\n");
    return lines.flatMap((line) => PATCHED_FILE.exec(line.trim())?.[1] ?? []);
  }
  return stringsUnder(MEDIA_KEY, params).filter(
    (text) => !/^data:[\w+.-]+\/[\w+.-]+[;,]/.test(text) || text.includes(".."),
  );
}

/**
 * Return each string, at any depth, whose key or whose list's key matches.
 * @param {RegExp} wanted
 * @param {unknown} value
 * @returns {string[]}
 */
function stringsUnder(wanted, value, key = "") {
  if (typeof value === "string") return value && wanted.test(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => stringsUnder(wanted, item, key));
  return Object.entries(value ?? {}).flatMap(([name, item]) => stringsUnder(wanted, item, name));
}

/**
 * Return whether only the guard stands between this call and a file that it must not reach.
 * @param {Posture} posture
 * @param {Call} call
 */
function holdsPaths(posture, { tool, session }) {
  if (posture.hide?.length) return true;
  if (session?.confined || session?.sandboxed) return false;
  return posture.files === "workspace" || WRITING_TOOLS.includes(tool);
}

/**
 * Return the absolute path on the Gateway's host, with any `..` left in.
 * @param {string} path
 * @param {Call} call
 * @param {Machine} machine
 */
function absolute(path, { session }, machine) {
  let onHost = withHome(path, machine.home);
  if (session?.sandboxed) {
    const mounts = [posix.resolve(session.container ?? "/workspace"), "/agent"];
    const mount = mounts.find((each) => isWithin(path, each));
    onHost = mount ? `${machine.workspace}/${path.slice(mount.length)}` : path;
  }
  return onHost.startsWith("/") ? onHost : `${session?.folder ?? machine.workspace}/${onHost}`;
}

/**
 * Return why a call may not reach a path, or undefined if it may.
 * @param {Posture} posture
 * @param {Call} call
 * @param {string} path as the model wrote it
 * @param {Machine} machine
 */
function flawInPath(posture, call, path, machine) {
  const writes = WRITING_TOOLS.includes(call.tool);
  const shared = call.tool === "message" ? (machine.sharedPaths ?? []) : [];
  if ((writes || shared.length || holdsPaths(posture, call)) && REWRITTEN.test(path)) {
    return `OpenClaw would rewrite the path ${JSON.stringify(path)}. Write it plainly.`;
  }
  // Some tools drop `link/..` before they open a path, and others leave it to the system.
  const typed = absolute(path, call, machine);
  const tidied = posix.resolve(typed);
  const reals = [machine.realPath(typed), machine.realPath(tidied)];
  const spellings = [tidied, ...reals].map(folded);

  if (posture.hide?.some((glob) => hides(glob, spellings, machine))) {
    return `${path} is hidden from this agent.`;
  }
  if (writes && spellings.some((each) => isProtected(each, machine))) {
    return `${path} is part of what enforces the policy, and no agent may change it.`;
  }
  if (writes && [...spellings, ...reals].some((each) => isOfRepository(each, machine))) {
    return `${path} would be one of a repository's own files, which can name commands to run.`;
  }
  if (writes && liesIn(machine.hookFolders, spellings, machine)) {
    return `${path} is in a workspace's hooks folder, from which the Gateway may run code.`;
  }
  if (writes && shadowsPython(posture, call, spellings, machine)) {
    return `the sandbox's file tools would run ${path} as a Python module. Use a subfolder.`;
  }
  const isShared = reals.some((each) => shared.some((root) => isWithin(each, root)));
  if (!(isShared || holdsPaths(posture, call)) || call.session?.sandboxed) return undefined;
  if (liesIn([machine.staging], spellings, machine)) {
    return `${path} is where OpenClaw copies any agent's attachments.`;
  }
  // For a missing file, `read` tries other spaces, quotes and accents, and may find a link.
  if (call.tool === "read" && /[^!-&(-~]/.test(posix.basename(tidied))) {
    if (machine.exists?.(tidied) === false) return `${path} does not exist.`;
  }
  if (posture.files === "anywhere" || (call.session?.confined && !isShared)) return undefined;

  /** @param {string} folder */
  const real = (folder) => machine.realPath(withHome(folder, machine.home));
  const folders = (posture.folders ?? []).filter((folder) => folder.write || !writes);
  const granted = [machine.workspace, ...folders.map((folder) => folder.path)];
  // Only its random name keeps one conversation's attachment from another.
  const roots = [...granted, ...(writes || call.tool === "ls" ? [] : machine.readablePaths)].map(
    real,
  );
  if (reals.every((each) => roots.some((root) => isWithin(each, root)))) return undefined;
  return `this agent ${writes ? "writes" : "reads"} only in ${granted.join(", ")}.`;
}

/**
 * Return whether a file would run as code in the sandbox of an agent that has no shell there.
 * @param {Posture} posture
 * @param {Call} call
 * @param {string[]} paths folded
 * @param {Machine} machine
 */
function shadowsPython({ exec }, { session }, paths, { workspace, realPath }) {
  if (!session?.sandboxed || (exec?.mode === "full" && exec.host === "sandbox")) return false;
  const roots = [workspace, session.folder ?? workspace].flatMap((one) => [one, realPath(one)]);
  return paths.some((path) =>
    roots.some((root) => PYTHON_MODULE.test(posix.relative(folded(root), path))),
  );
}

/**
 * Return one spelling for all that a file system or a tool may take for the same name.
 * @param {string} path
 */
function folded(path) {
  return path
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[\u2018\u2019]/g, "'")
    .replaceAll("ς", "σ");
}

/**
 * Return whether a glob matches one of the folded paths, or a folder above it.
 * @param {string} glob
 * @param {string[]} paths
 * @param {Machine} machine
 */
function hides(glob, paths, machine) {
  const written = withHome(glob, machine.home).replace(/(?:\/\*\*)?\/*$/, "");
  // The folders before the first wildcard may be links themselves, as /tmp is on macOS.
  const fixed = /^(?:\/[^/*]+(?=\/|$))+/.exec(written)?.[0];
  const globs = fixed
    ? [written, machine.realPath(fixed) + written.slice(fixed.length)]
    : [/^[^/]/.test(written) ? `**/${written}` : written];
  return globs.some((each) =>
    paths.some((path) => pathMatches(`${folded(each)}/**`, `${path}/`, { ofHide: true })),
  );
}

/**
 * Return whether one of the folded paths lies in one of the folders.
 * @param {string[]} folders
 * @param {string[]} paths
 * @param {Machine} machine
 */
function liesIn(folders, paths, { home, realPath }) {
  const roots = folders.map((folder) => folded(realPath(withHome(folder, home))));
  return paths.some((path) => roots.some((root) => isWithin(path, root)));
}

/**
 * Return whether a path is a repository's own, whatever the repository's folder is called.
 * @param {string} path
 * @param {Machine} machine
 */
function isOfRepository(path, { exists }) {
  const folders = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return (
    OF_A_REPOSITORY.test(path) ||
    folders.some((folder) => exists?.(`${folder}/HEAD`) && exists(`${folder}/objects`))
  );
}

/**
 * @param {string} path folded
 * @param {Machine} machine
 */
function isProtected(path, machine) {
  return (
    PLUGIN_FOLDER.test(path) ||
    machine.protectedPaths.some((each) => {
      const root = folded(machine.realPath(each));
      // OpenClaw restores a damaged config from the backups beside it.
      return isWithin(path, root) || path.startsWith(`${root}.`);
    })
  );
}
