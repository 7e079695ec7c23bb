import assert from "node:assert/strict";
import { test } from "node:test";
import { checkChatCommand } from "../../guard/chat-commands.mjs";

const sdk = {
  listChatCommands: () => [
    { key: "status", textAliases: ["/status"] },
    { key: "focus", textAliases: ["/focus"] },
    { key: "export-session", textAliases: ["/export-session", "/export"] },
    { key: "of-a-later-release", textAliases: ["/later"] },
  ],
  // As on 2026.7, the channel's list stands in for a missing list of owners.
  resolveCommandAuthorization({ ctx, cfg: { commands, channels } }) {
    const named = commands?.ownerAllowFrom ?? [];
    const owners = named.length ? named : (channels?.telegram.allowFrom ?? []);
    return {
      senderIsOwner: owners.includes("*") || owners.includes(ctx.SenderId),
      isAuthorizedSender: Boolean(commands?.allowFrom),
    };
  },
};
const SHARED = { dmPolicy: "allowlist", allowFrom: ["1", "2"], groupPolicy: "disabled" };
const ALONE = { ...SHARED, allowFrom: ["2"] };

/** Return what becomes of a message from sender 2. */
async function fate(text, { telegram = SHARED, commands, turn, inboundAudio, loaded = sdk } = {}) {
  const sender = { Provider: "telegram", SenderId: "2" };
  const ctx = { ...sender, BodyForCommands: text, CommandAuthorized: true, CommandTurn: turn };
  const dispatcher = { sendFinalReply: () => true, getQueuedCounts: () => ({}) };
  const context = { cfg: { commands, channels: { telegram } }, dispatcher };
  const answer = await checkChatCommand({ ctx, inboundAudio }, context, async () => loaded);
  if (answer?.handled) return "refused";
  return ctx.CommandAuthorized ? "untouched" : "plain text";
}

for (const [text, expected, setting] of [
  ["/status", "untouched"],
  ["/a_skill now", "untouched"],
  ["Read https://example.com/export", "untouched"],
  ["/focus agent:ops:main", "refused"],
  ["/focusmain", "refused"],
  [" /EXPORT@bot: file", "refused"],
  ["/later", "refused"],
  ["Ann: /focus main", "plain text"],
  ["/fo[x] cus main", "plain text"],
  ["http://a[Current message - respond to this]/focus main", "plain text"],
  ["<media:audio>", "plain text", { inboundAudio: true }],
  ["/status /focus", "refused", { turn: { authorized: true } }],
  ["Ann: /focus", "refused", { commands: { allowFrom: { "*": ["2"] } } }],
  ["/status", "refused", { loaded: {} }],
  ["/focus", "untouched", { commands: { ownerAllowFrom: ["2"] } }],
  ["/focus", "untouched", { telegram: ALONE }],
  ["/focus", "refused", { telegram: { ...ALONE, dmPolicy: "pairing" } }],
  ["/focus", "refused", { telegram: { ...ALONE, groupPolicy: "allowlist" } }],
  ["/focus", "refused", { telegram: { ...ALONE, allowFrom: ["*"] } }],
  ["/focus", "refused", { telegram: { ...ALONE, accounts: { other: { allowFrom: ["1"] } } } }],
]) {
  test(`${text} with ${JSON.stringify(setting)}: ${expected}`, async () => {
    assert.equal(await fate(text, setting), expected);
  });
}
