// What the guard looks up in the Gateway's file system.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

const MOST_LINKS = 40;
const LOGIN_TIMEOUT_MS = 15_000;

export const PLUGIN_ID = "clawc-guard";
export const GUARD_FOLDER = posix.dirname(fileURLToPath(import.meta.url));

/** Return the SHA-256 of what `sha256sum *` prints in the guard's folder. */
export function filesDigest() {
  /** @param {string | Uint8Array} data */
  const sha256 = (data) => createHash("sha256").update(data).digest("hex");
  const names = fs.readdirSync(GUARD_FOLDER).filter((name) => !name.startsWith("."));
  const lines = names
    .sort()
    .map((name) => `${sha256(fs.readFileSync(`${GUARD_FOLDER}/${name}`))}  ${name}\n`);
  return sha256(lines.join(""));
}

/**
 * Return where an absolute path leads. Its end need not exist, and may be a link to nothing yet.
 * @param {string} path
 * @returns {string}
 */
export function realPath(path, links = 0) {
  if (links > MOST_LINKS) throw new Error(`too many links in ${path}`);
  if (fs.existsSync(path)) return fs.realpathSync.native(path);
  const folder = realPath(posix.dirname(path), links);
  const joined = posix.join(folder, posix.basename(path));
  if (fs.existsSync(joined)) return fs.realpathSync.native(joined);
  if (!isLink(joined)) return joined;
  const target = fs.readlinkSync(joined);
  return realPath(target.startsWith("/") ? target : `${folder}/${target}`, links + 1);
}

/**
 * Return the real path of the program that a shell in `folder` would run, if there is one.
 * @param {string} name
 * @param {string} folder
 * @param {string[]} searchPath
 */
export function findProgram(name, folder, searchPath) {
  const candidates = name.includes("/") ? [name] : searchPath.map((dir) => `${dir || "."}/${name}`);
  const found = candidates
    .map((path) => (path.startsWith("/") ? path : `${folder}/${path}`))
    .find(isProgram);
  return found && fs.realpathSync.native(found);
}

/** @type {string[] | undefined} */
let loginFolders;

/** Return the login shell's PATH, which `exec` searches before the Gateway's own. */
export function loginPath() {
  if (!loginFolders) {
    const shells = fs.existsSync("/etc/shells") ? fs.readFileSync("/etc/shells", "utf8") : "";
    const shell =
      shells.split("\n").find((each) => each && each === process.env.SHELL) ?? "/bin/sh";
    // The first NUL sets the variables apart from whatever a profile prints.
    const { stdout } = spawnSync(shell, ["-l", "-c", "printf '\\0'; env -0"], {
      encoding: "utf8",
      timeout: LOGIN_TIMEOUT_MS,
    });
    loginFolders = /\0PATH=([^\0]*)/
      .exec(stdout ?? "")?.[1]
      .split(":")
      .filter(Boolean);
  }
  return loginFolders ?? [];
}

/** @param {string} path */
function isLink(path) {
  try {
    return fs.lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** @param {string} path */
function isProgram(path) {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}
