// The plugin's entry: it hands OpenClaw the policy's verdict on each call.

/** @import { Call, Policy } from "./decide.mjs" */
/** @import { Untyped } from "./facts.mjs" */

import { checkChatCommand } from "./chat-commands.mjs";
import { decide, INSPECTED_TOOLS, postureOf } from "./decide.mjs";
import {
  agentIn,
  approvalsOf,
  machineFacts,
  noteWorkspace,
  picksOtherRuntime,
  sessionFacts,
} from "./facts.mjs";
import { filesDigest, PLUGIN_ID } from "./machine.mjs";
import { mayAttach } from "./reach.mjs";
import { briefing, OTHER_RUNTIME, promptFor, WITHHELD } from "./wording.mjs";
import { setAside, workspacePlugins } from "./workspace-plugins.mjs";

const INTERLOCK_PROVIDER = `${PLUGIN_ID}-must-be-intact`;
const LOADED_CODE = filesDigest();
const SWEEP_MS = 1000;
const FIRST = { priority: Number.MAX_SAFE_INTEGER };
const LAST = { priority: Number.MIN_SAFE_INTEGER };

export default {
  id: PLUGIN_ID,
  name: "clawc guard",

  /**
   * Nothing here may depend on the policy's contents: if this throws, OpenClaw runs unguarded.
   * @param {Untyped} api
   */
  register(api) {
    // `apply` installs the folder before the config names it, and removes it afterwards.
    const { plugins, secrets } = api.config;
    if (!plugins?.entries?.[PLUGIN_ID] && !secrets?.providers?.[INTERLOCK_PROVIDER]) return;
    /** @type {Policy} */
    const policy = { agents: {}, postures: [], ...api.pluginConfig };

    api.registerTrustedToolPolicy({
      id: PLUGIN_ID,
      description: "Holds each agent to its clawc policy.",
      /** @type {(event: Untyped, context: Untyped) => Promise<object>} */
      evaluate: (event, context) =>
        checkCall(api.runtime, policy, event, context).catch((error) => {
          api.logger.error(`${PLUGIN_ID} could not judge a call of ${event.toolName}: ${error}`);
          return blocked(event.toolName, "the call could not be checked.");
        }),
    });

    // Other plugins' hooks run after the verdict. The last hook's arguments win, and each hook is
    // given those that were judged.
    api.on(
      "before_tool_call",
      (/** @type {Untyped} */ { toolName, params }) =>
        INSPECTED_TOOLS.includes(toolName) ? { params } : undefined,
      LAST,
    );

    api.on(
      "reply_payload_sending",
      (/** @type {Untyped} */ event) => checkReply(api.runtime, policy, event),
      LAST,
    );

    api.on(
      "message_sending",
      (/** @type {Untyped} */ event, /** @type {Untyped} */ context) =>
        checkDelivery(api, policy, event, context),
      LAST,
    );

    api.on(
      "reply_dispatch",
      (/** @type {Untyped} */ event, /** @type {Untyped} */ context) =>
        checkChatCommand(event, context),
      FIRST,
    );

    api.on("before_agent_run", (/** @type {Untyped} */ _, /** @type {Untyped} */ context) =>
      checkRun(policy, context),
    );

    api.on(
      "before_model_resolve",
      (/** @type {Untyped} */ _, /** @type {Untyped} */ context) =>
        checkHarness(api.runtime, policy, context),
      FIRST,
    );

    api.registerHook(
      "agent:bootstrap",
      (/** @type {Untyped} */ { context }) => {
        noteWorkspace(context, api.runtime);
        const posture = postureOf(policy, context.agentId);
        const content = posture && briefing(posture);
        if (!content) return;
        const file = { name: "POLICY.md", path: "POLICY.md", content, missing: false };
        context.bootstrapFiles = [...context.bootstrapFiles, file];
      },
      { name: `${PLUGIN_ID}-briefing`, description: "Tells each agent its limits." },
    );

    /** @type {NodeJS.Timeout | undefined} */
    let sweeping;
    api.registerService({
      id: PLUGIN_ID,
      start() {
        sweeping = setInterval(sweepWorkspaces, SWEEP_MS, api).unref();
      },
      stop() {
        clearInterval(sweeping);
        sweepWorkspaces(api);
        exitIfDeleted(api);
      },
    });

    api.registerGatewayMethod(
      `${PLUGIN_ID}.status`,
      (/** @type {Untyped} */ { respond }) => respond(true, { code: LOADED_CODE, policy }),
      { scope: "operator.read" },
    );
  },
};

/**
 * Set aside the plugins that have appeared in workspaces, before the next start can run them.
 * A command may write one at any time, and the interlock has seen that there were none before.
 * @param {Untyped} api
 */
function sweepWorkspaces({ runtime, logger }) {
  const { agents } = runtime.config.current();
  for (const folder of workspacePlugins(agents, runtime.state.resolveStateDir())) {
    try {
      logger.warn(`${PLUGIN_ID} moved a workspace's plugins to ${setAside(folder)}`);
    } catch (error) {
      logger.error(`${PLUGIN_ID} could not move the plugins in ${folder}: ${error}`);
    }
  }
}

/**
 * End the Gateway if it is unloading the guard while its config still has the interlock.
 * 2026.7 runs the interlock only before it writes a `config.patch`, against the old file.
 * @param {Untyped} api
 */
function exitIfDeleted({ runtime, logger }) {
  const { plugins, secrets } = runtime.config.current();
  if (plugins?.entries?.[PLUGIN_ID]?.enabled || !secrets?.providers?.[INTERLOCK_PROVIDER]) return;
  logger.error(`${INTERLOCK_PROVIDER}: the guard's entry is gone. Run \`clawc apply\` to fix it.`);
  process.exit(13);
}

/**
 * Return the answer to a tool call: a block, a prompt, or the arguments to run it with.
 * @param {Untyped} runtime
 * @param {Policy} policy
 * @param {Untyped} event
 * @param {Untyped} context
 */
async function checkCall(runtime, policy, event, { agentId, sessionKey }) {
  const agent = agentId ?? agentIn(sessionKey);
  if (!agent) return blocked(event.toolName, "the call names no agent.");
  /** @type {Call} */
  const call = { agent, tool: event.toolName, params: event.params, kind: event.toolKind };
  if (INSPECTED_TOOLS.includes(call.tool)) {
    const exec = postureOf(policy, agent)?.exec;
    const approvals = call.tool === "exec" ? await approvalsOf(agent, exec) : undefined;
    call.session = sessionFacts(runtime, agent, sessionKey, approvals);
  }

  const { verdict, asker, reason, params } = decide(
    policy,
    call,
    machineFacts(runtime, agent, sessionKey),
  );
  if (verdict === "deny") return blocked(call.tool, reason);
  if (asker !== "guard") return { params };
  const prompt = promptFor({ ...call, params: params ?? call.params });
  if (!prompt) return blocked(call.tool, "it needs approval, and is too long to show. Shorten it.");
  const allowedDecisions = ["allow-once", "deny"];
  return { params, requireApproval: { ...prompt, pluginId: PLUGIN_ID, allowedDecisions } };
}

/**
 * Refuse a turn on a program such as the Claude CLI, whether a session or a login led there.
 * OpenClaw's own runner names the model's provider, and the runner of such programs does not.
 * @param {Policy} policy
 * @param {Untyped} context
 */
function checkRun(policy, { agentId, sessionKey, modelProviderId }) {
  if (modelProviderId || policy.anyRuntime?.includes(agentId ?? agentIn(sessionKey))) {
    return { outcome: "pass" };
  }
  return { outcome: "block", reason: "other-runtime", message: OTHER_RUNTIME };
}

/**
 * Fail a turn whose session picked a plugin's runtime, such as Codex. Those skip the hook that can
 * refuse a turn, so it gets a model that does not exist.
 * @param {Untyped} runtime
 * @param {Policy} policy
 * @param {Untyped} context
 */
function checkHarness(runtime, policy, { agentId, sessionKey }) {
  const agent = agentId ?? agentIn(sessionKey);
  if (!agent || policy.anyRuntime?.includes(agent)) return undefined;
  if (!picksOtherRuntime(runtime, agent, sessionKey)) return undefined;
  return { providerOverride: PLUGIN_ID, modelOverride: "other-runtime-refused" };
}

/**
 * Return a reply without the files that its agent may not send, or undefined to leave it as it is.
 * @param {Untyped} runtime
 * @param {Policy} policy
 * @param {Untyped} event
 */
function checkReply(runtime, policy, { payload, sessionKey }) {
  /** @type {string[]} */
  const sources = [...new Set([payload.mediaUrl, ...(payload.mediaUrls ?? [])])].filter(Boolean);
  const kept = attachable(runtime, policy, sessionKey, sources);
  if (kept.length === sources.length) return undefined;
  const text = [payload.text, WITHHELD].filter(Boolean).join("\n");
  return { payload: { ...payload, text, mediaUrl: kept[0], mediaUrls: kept } };
}

/**
 * Cancel a message with a file that its agent may not send. The hook for replies never sees those
 * of `message`, a heartbeat or another session, and this one cannot take a file out.
 * @param {Untyped} api
 * @param {Policy} policy
 * @param {Untyped} event
 * @param {Untyped} context
 */
function checkDelivery({ runtime, logger }, policy, { metadata }, { sessionKey }) {
  if (!sessionKey) return undefined; // A channel's own reply, which has been checked as one.
  /** @type {string[]} */
  const sources = metadata?.mediaUrls ?? [];
  if (attachable(runtime, policy, sessionKey, sources).length === sources.length) return undefined;
  const cancelReason = `${PLUGIN_ID} withheld a message, as its agent may not send that file`;
  logger.warn(`${cancelReason} (${sessionKey})`);
  return { cancel: true, cancelReason };
}

/**
 * Return the files that a session may send. Without an agent, they are those that all may send.
 * @param {Untyped} runtime
 * @param {Policy} policy
 * @param {string | undefined} sessionKey
 * @param {string[]} sources
 */
function attachable(runtime, policy, sessionKey, sources) {
  const agent = agentIn(sessionKey);
  const own = postureOf(policy, agent);
  return sources.filter((source) => {
    try {
      const machine = machineFacts(runtime, agent ?? "main", agent && sessionKey);
      const session = own && sessionFacts(runtime, agent ?? "main", sessionKey);
      return (own ? [own] : policy.postures).every((posture) =>
        mayAttach(posture, source, machine, session),
      );
    } catch {
      return false; // OpenClaw would skip a hook that throws, and send the file.
    }
  });
}

/**
 * @param {string} tool
 * @param {string | undefined} reason
 */
function blocked(tool, reason) {
  return { block: true, blockReason: `${tool} denied by ${PLUGIN_ID}: ${reason}` };
}
