#!/usr/bin/env node
// OpenClaw has no way to require a plugin, but it refuses to start or reload without a secret that
// it needs. This secret provider answers only while the guard is intact and will be loaded.
// The secret's id is the digest that the guard's files must have. Its value is never used.

import { randomUUID } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { json } from "node:stream/consumers";
import { configPath, readConfig } from "./config-file.mjs";
import { filesDigest, GUARD_FOLDER, PLUGIN_ID, realPath } from "./machine.mjs";
import { workspacePlugins } from "./workspace-plugins.mjs";

/**
 * Exit unless a condition holds. OpenClaw reports only the status, so each cause has its own.
 * @param {unknown} condition
 * @param {number} status
 * @param {string} cause
 */
function insist(condition, status, cause) {
  if (condition) return;
  console.error(`${PLUGIN_ID}: ${cause}. Run \`clawc apply\` to fix it.`);
  process.exit(status);
}

const { ids } = /** @type {{ids: string[]}} */ (await json(process.stdin));
const digest = filesDigest();
insist(
  ids.every((id) => id === digest),
  10,
  "its files are not those that the config expects",
);

const isTrusted = [".", ...readdirSync(GUARD_FOLDER)].every((name) => {
  const stats = statSync(`${GUARD_FOLDER}/${name}`);
  // A subfolder such as `.claude-plugin` makes OpenClaw take this for another kind of plugin.
  const isPlain = name === "." || (stats.isFile() && stats.nlink === 1);
  return isPlain && [0, process.getuid?.()].includes(stats.uid) && !(stats.mode & 0o002);
});
insist(isTrusted, 11, "it has a subfolder, or a file with another owner, a hard link or mode o+w");

const ownState = realPath(`${GUARD_FOLDER}/../..`);
const { plugins, agents } = readConfig(configPath(ownState));
const { enabled, allow = [], deny = [], entries } = plugins ?? {};
/** @param {string} id OpenClaw fills in a variable, which could name the guard. */
const isGuard = (id) => id.trim().toLowerCase() === PLUGIN_ID || id.includes("${");
insist(enabled !== false, 12, "`plugins.enabled` is false");
insist(entries?.[PLUGIN_ID]?.enabled === true, 13, "its entry in `plugins.entries` is off");
const isRespelt = Object.keys(entries).some((id) => id !== PLUGIN_ID && isGuard(id));
insist(!isRespelt, 13, "`plugins.entries` has it twice, and another spelling can turn it off");
insist(!allow.length || allow.includes(PLUGIN_ID), 14, "`plugins.allow` lacks it");
insist(!deny.some(isGuard), 14, "`plugins.deny` has it, or a variable");
const state = process.env.OPENCLAW_STATE_DIR;
const isFound = !state || realPath(`${state}/extensions/${PLUGIN_ID}`) === GUARD_FOLDER;
insist(isFound, 15, "it is not in this Gateway's state folder");
const planted = workspacePlugins(agents, ownState);
insist(!planted.length, 16, `an agent may have written the plugins in ${planted.join(", ")}`);

const values = Object.fromEntries(ids.map((id) => [id, randomUUID()]));
console.log(JSON.stringify({ protocolVersion: 1, values }));
