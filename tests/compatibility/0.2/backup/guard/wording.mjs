// What the guard tells the person who approves a call, and the model before it makes one.

/** @import { Call, Exec, Posture, Rule } from "./decide.mjs" */

// OpenClaw rejects a longer title or description.
const LONGEST_TITLE = 80;
const LONGEST_DESCRIPTION = 512;
const SHORTEST_VALUE = 24;
const LONGEST_LISTING = 4000;

export const PLAIN_LINES =
  "A listed line is literal words and quotes, joined by &&, ||, ; or |. It has no redirection, " +
  "variable, substitution, glob, ~, & or shell builtin. To change folder, set workdir.";

export const WITHHELD =
  "(clawc-guard withheld a file. This agent sends files with `message` only.)";

export const OTHER_RUNTIME =
  "This agent's policy does not accept other-runtime. Send `/model MODEL --runtime openclaw`.";

export const OWNERS_ONLY =
  "clawc-guard refused this message: it names a command that only an owner may give.";

const UNLISTED = {
  "always-ask": "Every command waits for a person's approval.",
  allowlist: "Listed commands run. Any other is refused.",
  ask: "Listed commands run. Any other waits for a person's approval.",
  auto: "Listed commands run. Any other is reviewed first.",
  full: "",
};

/**
 * Return the prompt for a call, or undefined if it cannot show enough to judge the call by.
 * A command or its input is shown whole. Other tools' long values are cut, and every key stays.
 * @param {Call} call
 */
export function promptFor({ agent, tool, params }) {
  const title = visible(`Allow ${tool} for ${agent}?`).slice(0, LONGEST_TITLE);
  const longest = tool === "exec" || tool === "process" ? Infinity : LONGEST_DESCRIPTION;
  for (let room = longest; room >= SHORTEST_VALUE; room = Math.floor(room * 0.9)) {
    const description = visible(JSON.stringify(params, (_, value) => shortened(value, room)));
    if (description.length <= LONGEST_DESCRIPTION) return { title, description };
    if (room === Infinity) break;
  }
  return undefined;
}

/**
 * @param {unknown} value
 * @param {number} room
 */
function shortened(value, room) {
  if (typeof value !== "string" || value.length <= room) return value;
  return `${value.slice(0, room)}… (${value.length - room} more characters)`;
}

/**
 * Return text with the characters that could hide or reorder part of it spelt out.
 * @param {string} text
 */
function visible(text) {
  return text.replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  );
}

/**
 * Return an agent's limits for its system prompt, or "" if it has none to know.
 * @param {Posture} posture
 */
export function briefing({ exec, folders = [], hide = [], web, confirm = [] }) {
  const lists = exec && exec.mode !== "full" && exec.mode !== "always-ask";
  const paragraphs = [
    exec?.host === "session" &&
      exec.mode !== "full" &&
      "In a sandbox, any command runs. On the gateway:",
    exec && UNLISTED[exec.mode],
    lists && `${listing(exec)}\n${PLAIN_LINES} It gets no pty.`,
    lists && `In env, it may be given ${exec.env?.join(", ") || "no variables"}.`,
    exec?.ask?.length && `These wait for a person's approval:\n${ruleLines(exec.ask)}`,
    exec?.deny?.length && `These are refused:\n${ruleLines(exec.deny)}`,
    ...folders.map(({ path, write }) => `You may ${write ? "read and write" : "read"} ${path}.`),
    folders.length + hide.length && "A reply cannot carry a file: only the message tool can.",
    web && `web_fetch reaches only ${web.join(", ")}, and follows no redirect.`,
    confirm.length && `A person approves each call of ${confirm.join(", ")}.`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

/**
 * Return an agent's listed commands as text for the model.
 * @param {Exec} exec
 */
export function listing({ allow = [] }) {
  return allow.length ? `Listed commands:\n${ruleLines(allow)}` : "No command is listed.";
}

/**
 * Return rules one to a line, leaving out those that would crowd a prompt.
 * @param {Rule[]} rules
 */
function ruleLines(rules) {
  let text = "";
  for (const [index, rule] of rules.entries()) {
    if (text.length > LONGEST_LISTING) return `${text}- and ${rules.length - index} more`;
    const line = `- ${shown(rule)}\n`;
    if (!text.endsWith(line)) text += line; // Neighbours can be one rule of the policy.
  }
  return text.trimEnd();
}

/** @param {Rule} rule */
export function shown(rule) {
  return rule.text ?? rule.pattern;
}
