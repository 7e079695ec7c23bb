// Keeps OpenClaw's slash commands for owners, but for those that stay in the sender's conversation.

/** @import { Untyped } from "./facts.mjs" */

import { OWNERS_ONLY } from "./wording.mjs";

// The config's own keys and the guard's verdicts already bind `exec`, `elevated` and `bash`.
const FOR_EVERYONE =
  `help commands status whoami tools skill goal approve new reset stop compact name
  steer queue model models think fast reasoning verbose trace exec elevated bash`.split(/\s+/);

/**
 * Refuse an owner's command from anyone else. Return undefined to let the message go on.
 * @param {Untyped} event of `reply_dispatch`, which comes before typed and native commands run
 * @param {Untyped} context
 * @param {() => Promise<Untyped>} loadSdk
 */
export async function checkChatCommand(event, { cfg, dispatcher }, loadSdk = commandSdk) {
  // OpenClaw would skip a hook that throws, and run the command.
  if (
    await loadSdk()
      .then((sdk) => mayGoOn(event, cfg, sdk))
      .catch(() => false)
  )
    return undefined;
  const queuedFinal = dispatcher.sendFinalReply({ text: OWNERS_ONLY });
  return { handled: true, queuedFinal, counts: dispatcher.getQueuedCounts() };
}

function commandSdk() {
  // @ts-expect-error The Gateway supplies this module to its plugins.
  return import("openclaw/plugin-sdk/command-auth-native");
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
  const text = (ctx.commandText ?? ctx.BodyForCommands ?? ctx.CommandBody ?? ctx.Body ?? "")
    .toLowerCase()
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
