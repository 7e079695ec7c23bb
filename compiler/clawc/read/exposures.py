"""Risks that only a kept config shows: a webhook, or a runtime with tools of its own."""

from collections.abc import Iterator, Mapping

from clawc.diagnostics.place import Key
from clawc.model.deployment import Exposure
from clawc.model.execution import ExecMode
from clawc.model.policy import Risk
from clawc.model.posture import Posture
from clawc.read.roster import agent_id
from clawc.read.scope import Gateway, Scope
from clawc.read.section import Section, holder
from clawc.releases.tool_table import names

_OWN_RUNTIMES = names("openclaw pi auto default")
_CODEX_PROVIDERS = names("openai codex openai-codex")
# Codex keeps its own shell under a deny list that names only these.
_CODEX_SAFE_DENIES = names(
    """
    web_fetch x_search memory_search memory_get dashboard canvas show_widget message
    heartbeat_respond automations cron gateway skill_workshop image_generate music_generate
    video_generate tts group:memory group:messaging
    """
)


def webhook_exposures(gateway: Gateway, postures: Mapping[str, Posture]) -> Iterator[Exposure]:
    hooks = gateway.config["hooks"]
    if not hooks.flag("enabled", False):
        return
    allowed = hooks.words("allowedAgentIds")
    reached = set(postures) if allowed is None or "*" in allowed else set(map(agent_id, allowed))
    if gateway.roster.default and not gateway.dialect.hooks_limit_wakes:
        reached.add(gateway.roster.default)
    for agent in reached & postures.keys():
        posture = postures[agent]
        writes = posture.tools.builtin & gateway.release.writing_tools
        if writes or posture.browser.enabled or posture.execution.mode is not ExecMode.DENY:
            yield Exposure(agent, Risk.WEBHOOK.value, hooks.key("enabled"))


def other_runtime(scope: Scope) -> Key | None:
    """The key that may put the agent on such a runtime. Any model that it can switch to counts."""
    if scope.entry["runtime"].choice("type", ("acp", "embedded")) == "acp":
        return scope.entry.key("runtime.type")
    runtimes = dict(_runtimes(scope))
    # A policy can close Codex's shell, so that is no risk to accept.
    if (codex := runtimes.pop("codex", None)) and not _restricts_codex(scope):
        effect = "an OpenAI model may run on Codex, whose own shell no tool list here turns off"
        scope.entry.findings.opening("codex-shell", effect, codex)
    return next((key for runtime, key in runtimes.items() if runtime not in _OWN_RUNTIMES), None)


def _runtimes(scope: Scope) -> Iterator[tuple[str, Key]]:
    config = scope.gateway.config
    defaults = config["agents.defaults"]
    chosen = dict(_model_references(scope))
    for models in scope.layers("models"):
        for reference, model in models.children():
            if runtime := model["agentRuntime"].text("id").lower():
                yield runtime, model.key("agentRuntime.id")
                chosen.pop(reference, None)
            else:
                chosen.setdefault(reference, model.key())
    for reference, key in chosen.items():
        provider = reference.partition("/")[0].lower()
        pinned = config["models.providers"].child(provider)["agentRuntime"]
        if runtime := pinned.text("id").lower():
            yield runtime, pinned.key("id")
        elif provider.endswith("-cli") or provider in defaults["cliBackends"]:
            yield provider, key
        elif provider in _CODEX_PROVIDERS:
            yield "codex", key


def _model_references(scope: Scope) -> Iterator[tuple[str, Key]]:
    owners: list[Section] = [
        holder("model", scope.entry, scope.gateway.config["agents.defaults"]),
        holder("model", *scope.layers("heartbeat")),
        holder("model", *scope.layers("subagents")),
    ]
    for owner in owners:
        if isinstance(owner.data.get("model"), dict):
            model = owner["model"]
            references = [model.raw_text("primary"), *(model.ids("fallbacks") or ())]
        else:
            references = [owner.raw_text("model")]
        yield from ((reference, owner.key("model")) for reference in references if reference)


def _restricts_codex(scope: Scope) -> bool:
    for tools in scope.layers("tools"):
        allow, deny = tools.words("allow") or ("*",), tools.words("deny") or ()
        if "*" not in allow or not _CODEX_SAFE_DENIES.issuperset(map(str.lower, deny)):
            return True
    return False
