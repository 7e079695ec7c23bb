// Keeps OpenClaw's slash commands for owners, but for those that stay in the sender's conversation,
// and `/approve` for those who are asked.

/** @import { Policy, Posture } from "./decide.mjs" */
/** @import { Untyped } from "./facts.mjs" */

import { postureOf } from "./decide.mjs";
import { agentIn } from "./facts.mjs";
import { anyNameMatches } from "./globs.mjs";
import { NO_PROMPTS_HERE, OWNERS_ONLY, WHOLE_ID_ONLY } from "./wording.mjs";

// The config's own keys and the guard's verdicts already bind `exec`, `elevated` and `bash`.
const FOR_EVERYONE =
  `help commands status whoami tools skill goal approve new reset stop compact name
  steer queue model models think fast reasoning verbose trace exec elevated bash`.split(/\s+/);

const WITH_APPROVERS = ["discord", "matrix", "slack", "telegram"];
const ASKING_TOOLS = ["skill_workshop", "openclaw", "terminal", "onepassword"];
const DECISION = "\\b(?:allow[a-z-]*|once|always|deny|reject|block)\\b";
// Any start of a prompt's id, which is a UUID, perhaps after `plugin:` or `system-agent:`.
const ID_START = "\\b(?:[0-9a-f]+|pl?|plug?|plugin?|sy?|sys|syst(?:em?)?)\\b\\S*";
const ANSWER = new RegExp(
  `approve\\S*\\s+(?:${ID_START}\\s+${DECISION}|${DECISION}\\s+${ID_START})`,
);
const SCATTERED_ANSWER = new RegExp(`approve\\b(?=.*${DECISION})(?=.*${ID_START})`, "s");
const INFORMED_ANSWER =
  /^(?:[<@][\w@!.>-]+ )?\/?approve(?:@\w+)? (?:[a-z-]+:)?[0-9a-f]{8}(?:-[0-9a-f-]{27})? [a-z-]+$/;

/**
 * Refuse an owner's command from anyone else. Return undefined to let the message go on.
 * @param {Policy | undefined} policy
 * @param {Untyped} event of `reply_dispatch`, which comes before typed and native commands run
 * @param {Untyped} context
 * @param {() => Promise<Untyped>} loadSdk
 */
export async function checkChatCommand(policy, event, { cfg, dispatcher }, loadSdk = commandSdk) {
  // OpenClaw would skip a hook that throws, and run the command.
  const text = await loadSdk()
    .then((sdk) => {
      const refusal = flawInAnswer(policy, event, cfg, sdk);
      return refusal ?? (mayGoOn(event, cfg, sdk) ? undefined : OWNERS_ONLY);
    })
    .catch(() => OWNERS_ONLY);
  if (!text) return undefined;
  const queuedFinal = dispatcher.sendFinalReply({ text });
  return { handled: true, queuedFinal, counts: dispatcher.getQueuedCounts() };
}

function commandSdk() {
  // @ts-expect-error The Gateway supplies this module to its plugins.
  return import("openclaw/plugin-sdk/command-auth-native");
}

/** @param {Untyped} ctx */
function commandText(ctx) {
  const text = ctx.commandText ?? ctx.BodyForCommands ?? ctx.CommandBody ?? ctx.Body ?? "";
  return String(text).toLowerCase().trim();
}

/**
 * Return why a message may not answer a prompt, or undefined if it may or does not try.
 * OpenClaw takes one character of any prompt's id, from any chat, even without the slash.
 * @param {Policy | undefined} policy
 * @param {Untyped} event
 * @param {Untyped} config
 * @param {Untyped} sdk
 */
function flawInAnswer(policy, { ctx, sessionKey }, config, sdk) {
  const text = commandText(ctx);
  if (!INFORMED_ANSWER.test(text.replace(/ +/g, " "))) {
    const isRefused = mayBeAnswer(text, ctx) && !isTrusted(ctx, { commands: config.commands }, sdk);
    return isRefused ? WHOLE_ID_ONLY : undefined;
  }
  // A hijacked model may give the id away.
  const targets = [config.approvals?.exec, config.approvals?.plugin].flatMap(
    (one) => one?.targets ?? [],
  );
  const posture = policy && postureOf(policy, agentIn(sessionKey ?? ctx.SessionKey));
  const isAsked =
    WITH_APPROVERS.includes(ctx.Provider) ||
    targets.some(({ channel }) => channel === ctx.Provider) ||
    (posture && mayAsk(posture));
  return isAsked || isTrusted(ctx, config, sdk) ? undefined : NO_PROMPTS_HERE;
}

/**
 * Return whether OpenClaw may take a text for `/approve`. It drops labels and brackets first, and
 * in a room any mention, which may be any words. After a slash it respells more.
 * @param {string} text
 * @param {Untyped} ctx
 */
function mayBeAnswer(text, ctx) {
  return [text, text.replace(/\[[^\]]+\]\s*/g, "")]
    .flatMap((form) => [form, form.replace(/^[ \t]*[^\n:]{1,120}:\s+/gm, "")])
    .map((form) => form.replaceAll("\\n", " "))
    .some((form) => {
      const isPlain = ctx.ChatType === "direct" && !form.includes("/approve");
      return (isPlain ? ANSWER : SCATTERED_ANSWER).test(form);
    });
}

/** @param {Posture} posture */
function mayAsk({ exec, confirm, tools }) {
  const prompts = exec && (exec.ask?.length || !["allowlist", "full"].includes(exec.mode));
  return prompts || confirm?.length || ASKING_TOOLS.some((tool) => anyNameMatches(tools, tool));
}

/**
 * Return whether a message may go on, if need be as plain text.
 *
 * OpenClaw drops labels, mentions and brackets first, so `Ann: /fo[x]cus` is `/focus`. A name thus
 * counts wherever it stands, and a message that only mentions one loses its right to be a command.
 * @param {Untyped} event
 * @param {Untyped} config
 * @param {Untyped} sdk
 */
function mayGoOn({ ctx, inboundAudio }, config, sdk) {
  const text = commandText(ctx)
    .replace(/https?:\/\/[\w./%-]*/g, " ")
    .trim();
  const forms = `${text} ${text.replace(/\[[^\]]+\]\s*/g, "")}`;
  const named = ownersCommands(sdk).filter((name) => forms.includes(name));
  // A voice message's words are not known yet.
  if ((!named.length && !inboundAudio) || isTrusted(ctx, config, sdk)) return true;

  ctx.CommandAuthorized = false;
  if (!named.length) return true;
  // A channel's own verdict on a command, and `commands.allowFrom`, each outweigh that flag.
  return !(
    named.some((name) => text.startsWith(name)) ||
    ctx.CommandTurn?.authorized ||
    sdk.resolveCommandAuthorization({ ctx, cfg: config, commandAuthorized: false })
      .isAuthorizedSender
  );
}

/**
 * Return every spelling of this release's commands that are not for everyone.
 * @param {Untyped} sdk
 * @returns {string[]}
 */
function ownersCommands(sdk) {
  return sdk
    .listChatCommands()
    .filter((/** @type {Untyped} */ { key }) => !FOR_EVERYONE.includes(key))
    .flatMap((/** @type {Untyped} */ { textAliases }) => textAliases);
}

/**
 * Return whether the sender is a named owner, an administrator or the channel's only sender.
 * 2026.7 takes every listed sender for an owner, so OpenClaw is not shown the channel's lists.
 * @param {Untyped} ctx
 * @param {Untyped} config
 * @param {Untyped} sdk
 */
function isTrusted(ctx, { commands, channels }, sdk) {
  const ownerAllowFrom = [
    ...(commands?.ownerAllowFrom ?? []),
    ...onlySender(channels?.[ctx.Provider] ?? {}),
  ];
  return sdk.resolveCommandAuthorization({
    ctx: { ...ctx, OwnerAllowFrom: undefined, To: undefined },
    cfg: { commands: { ownerAllowFrom } },
    commandAuthorized: false,
  }).senderIsOwner;
}

/**
 * Return a list of the one sender whom a channel admits, or an empty list if it admits more.
 * @param {Untyped} channel
 */
function onlySender(channel) {
  const blocks = [channel, ...Object.values(channel.accounts ?? {})];
  const policies = blocks.map((one) => one.dmPolicy ?? one.dm?.policy);
  const senders = new Set(blocks.flatMap((one) => one.allowFrom ?? one.dm?.allowFrom ?? []));
  const admitsMore =
    senders.size > 1 ||
    senders.has("*") ||
    policies.some((policy) => ["open", "pairing"].includes(policy)) ||
    blocks.some((one) => (one.groupPolicy ?? "disabled") !== "disabled");
  return admitsMore ? [] : [...senders];
}
