"""Risks that only a kept config shows: a webhook, or a runtime with tools of its own."""

import re
from collections.abc import Collection, Iterator, Mapping

from clawc.diagnostics.place import Key
from clawc.model.agent.posture import Posture
from clawc.model.gateway.deployment import Exposure
from clawc.model.risks.risk import Risk
from clawc.model.risks.sender_risks import may_act
from clawc.openclaw.read.roster import agent_id
from clawc.openclaw.read.scope import Gateway, Scope
from clawc.openclaw.read.section import REFERENCE, Section, holder
from clawc.releases.release import Release
from clawc.releases.tool_table import names

# The agents that something outside the channels can start, or None for any, and its key.
_Trigger = tuple[tuple[str, ...] | None, Key]

_OWN_RUNTIMES = names("openclaw pi auto default")
# A pin that leaves the choice to OpenClaw, and hides the pins below it.
_AUTOMATIC = names("auto default")
_CLAUDE_CLI = "claude-cli"
_OTHER_MODELS = re.compile("opus|sonnet|haiku|claude|gemini")
_CODEX_PROVIDERS = names("openai codex openai-codex")
# Codex keeps its own shell under a deny list that names only these.
_CODEX_SAFE_DENIES = names(
    """
    web_fetch x_search memory_search memory_get dashboard canvas show_widget message
    heartbeat_respond automations cron gateway skill_workshop image_generate music_generate
    video_generate tts group:memory group:messaging
    """
)


def webhook_exposures(
    gateway: Gateway, postures: Mapping[str, Posture], elsewhere: Collection[str]
) -> Iterator[Exposure]:
    """Yield each acting agent that a webhook can start. Those `elsewhere` use another runtime."""
    reached: dict[str, Key] = {}
    for agents, key in (*_hooks(gateway), *_mailboxes(gateway), *_phone_lines(gateway)):
        for agent in postures if agents is None else map(agent_id, agents):
            reached.setdefault(agent, key)
    for agent in reached.keys() & _acting(postures, elsewhere) if reached else ():
        yield Exposure(agent, Risk.WEBHOOK.value, reached[agent])


def _acting(postures: Mapping[str, Posture], elsewhere: Collection[str]) -> set[str]:
    """Return the agents that can do more than read and reply, or can spawn one that can."""
    acting: set[str] = set()
    found = {*elsewhere, *(agent for agent, posture in postures.items() if may_act(posture))}
    while found:
        acting |= found
        found = {
            agent
            for agent, posture in postures.items()
            if agent not in acting and (posture.delegates.every or posture.delegates.listed & found)
        }
    return acting


def _hooks(gateway: Gateway) -> Iterator[_Trigger]:
    hooks = gateway.config["hooks"]
    if hooks.flag("enabled", False):
        allowed = hooks.words("allowedAgentIds")
        yield None if allowed is None or "*" in allowed else allowed, hooks.key("enabled")
        if gateway.roster.default and not gateway.defaults.hooks_limit_wakes:
            yield (gateway.roster.default,), hooks.key("enabled")


def _mailboxes(gateway: Gateway) -> Iterator[_Trigger]:
    """Yield a trigger for each IMAP account, which starts an agent whatever `hooks` says."""
    plugin = gateway.config["plugins.entries.imap"]
    if plugin.flag("enabled", True):
        yield from (_trigger(account) for _, account in plugin["config.accounts"].children())


def _phone_lines(gateway: Gateway) -> Iterator[_Trigger]:
    plugin = gateway.config["plugins.entries.voice-call"]
    calls = plugin["config"]
    answers = calls.data.get("inboundPolicy", "disabled") != "disabled"
    if answers and plugin.flag("enabled", True):
        yield _trigger(calls)
        yield from (_trigger(line) for _, line in calls["numbers"].children() if "agentId" in line)


def _trigger(section: Section) -> _Trigger:
    agent = section.text("agentId")
    return (agent,) if agent else None, section.key("agentId")


def other_runtime(scope: Scope) -> Key | None:
    """Return the key that may put the agent on a runtime outside the policy, or None.

    Any model that the agent can switch to counts.
    """
    if scope.entry["runtime"].choice("type", ("acp", "embedded")) == "acp":
        return scope.entry.key("runtime.type")
    runtimes = dict(_runtimes(scope))
    # Where a policy can close Codex's shell, that is no risk to accept.
    codex = runtimes.pop("codex", None) if scope.gateway.defaults.lists_restrict_codex else None
    if codex and not _restricts_codex(scope):
        effect = "an OpenAI model may run on Codex, whose own shell no tool list here turns off"
        scope.entry.findings.opening("codex-shell", effect, codex)
    return next((key for runtime, key in runtimes.items() if runtime not in _OWN_RUNTIMES), None)


def _runtimes(scope: Scope) -> Iterator[tuple[str, Key]]:
    chosen = dict(_model_references(scope))
    for models in scope.layers("models"):
        for reference, model in models.children():
            for offered in model.words("pickerRuntimes") or ():
                yield offered.lower(), model.key("pickerRuntimes")
            if runtime := model["agentRuntime"].text("id").lower():
                if runtime in _AUTOMATIC:
                    runtime, _ = _unpinned_runtime(reference, scope.gateway.config)
                yield runtime, model.key("agentRuntime.id")
                chosen.pop(reference, None)
            else:
                chosen.setdefault(reference, model.key())
    for reference, key in chosen.items():
        runtime, pin = runtime_of(reference, scope.gateway.config)
        yield runtime, pin or key


def runtime_of(reference: str, config: Section) -> tuple[str, Key | None]:
    """Return the runtime that a model's provider gives it, and the key if one names it."""
    reference = _with_provider(reference, config)
    provider = reference.partition("/")[0].strip().lower()
    pins = {pin.text("id").lower(): pin.key("id") for pin in _model_pins(reference, config)}
    if others := pins.keys() - _OWN_RUNTIMES:
        runtime = min(others - {"codex"} or others)
        return runtime, pins[runtime]
    pinned = config["models.providers"].child(provider)["agentRuntime"]
    runtime = pinned.text("id").lower() or "auto"
    if runtime not in _OWN_RUNTIMES or _AUTOMATIC.isdisjoint((runtime, *pins)):
        return runtime, pinned.key("id")
    return _unpinned_runtime(reference, config)


def _with_provider(reference: str, config: Section) -> str:
    """Return a bare name as OpenAI's, unless the config or the name says otherwise."""
    name = reference.strip().lower()
    if "/" in name or "*" in name or REFERENCE.search(reference) or _OTHER_MODELS.match(name):
        return reference
    known = [
        *(one.raw_text("alias") for _, one in config["agents.defaults.models"].children()),
        *(one.rpartition("/")[2] for one in config["agents.defaults.models"].data if "/" in one),
        *(
            model.raw_text("id")
            for provider, block in config["models.providers"].children()
            for model in block.objects("models")
            if provider.lower() not in _CODEX_PROVIDERS
        ),
    ]
    return reference if name in map(str.lower, known) else f"openai/{reference}"


def _unpinned_runtime(reference: str, config: Section) -> tuple[str, Key | None]:
    provider = reference.partition("/")[0].strip().lower()
    if (
        provider.endswith("-cli")
        or provider in config["agents.defaults.cliBackends"]
        or "*" in provider
        or REFERENCE.search(reference.partition("/")[0])
    ):
        return provider, None
    # A name without a provider, such as `opus`, may be Anthropic's.
    if (provider == "anthropic" or "/" not in reference) and (login := _cli_login(config["auth"])):
        return _CLAUDE_CLI, login
    return "codex" if provider in _CODEX_PROVIDERS else "openclaw", None


def _cli_login(auth: Section) -> Key | None:
    """Return the key of a Claude CLI login, which takes Anthropic's models to that program.

    Its place in `auth.order` does not matter, since `/model MODEL@PROFILE` picks any profile.
    """
    for _, profile in auth["profiles"].children():
        provider = profile.raw_text("provider")
        if provider.strip().lower() == _CLAUDE_CLI or REFERENCE.search(provider):
            return profile.key("provider")
    order = auth["order"]
    for provider in order.data:
        # These are in OpenClaw's own store, so only the name tells.
        stored = (one for one in order.ids(provider) or () if one not in auth["profiles"])
        if any(_CLAUDE_CLI in one.lower() for one in stored):
            return order.key(provider)
    return None


def _model_pins(reference: str, config: Section) -> Iterator[Section]:
    """Yield the `agentRuntime` of each model in a provider's list that the reference may name."""
    for provider, block in config["models.providers"].children():
        for model in block.objects("models"):
            if model["agentRuntime"].raw_text("id"):
                names = (model.raw_text("id"), f"{provider}/{model.raw_text('id')}")
                pattern = REFERENCE.sub("*", reference).strip().lower()
                if any(_is_named(name.lower(), pattern) for name in names):
                    yield model["agentRuntime"]


def _is_named(model: str, pattern: str) -> bool:
    start, star, _ = pattern.partition("*")
    return model.startswith(start) if star else model == pattern


def is_own_runtime(runtime: str, release: Release) -> bool:
    """Return whether a build's tool lists bind this runtime."""
    return runtime in _OWN_RUNTIMES or (
        runtime == "codex" and release.defaults.lists_restrict_codex
    )


def _model_references(scope: Scope) -> Iterator[tuple[str, Key]]:
    config = scope.gateway.config
    for _, chats in config["channels.modelByChannel"].children():
        yield from ((chats.raw_text(chat), chats.key(chat)) for chat in chats.data)
    listing = holder("allow", *scope.layers("modelPolicy"))
    yield from ((model, listing.key("allow")) for model in listing.ids("allow") or ())
    hooks = config["hooks"]
    channels = [one for name, one in config["channels"].children() if name != "modelByChannel"]
    accounts = [*channels, *(one for each in channels for _, one in each["accounts"].children())]
    owners: list[Section] = [
        *accounts,
        *(one["voice"] for one in accounts if isinstance(one.data.get("voice"), dict)),
        *((hooks["gmail"], *hooks.objects("mappings")) if hooks.flag("enabled", False) else ()),
        holder("model", scope.entry, config["agents.defaults"]),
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
