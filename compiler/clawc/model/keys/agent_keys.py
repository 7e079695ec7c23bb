"""The class of each key under `agents` and `tools`, and of those that an agent can override."""

import re
from typing import Any

from clawc.model.keys import orders
from clawc.model.keys.classes import (
    ALLOW_LIST,
    BYPASS,
    DENIALS,
    DETAIL,
    EXACT,
    FREE,
    GRANT,
    GRANTS,
    LIMIT,
    OFF,
    ON,
    PRIVATE_NETWORK,
    SAFEGUARD,
    SECRET,
    SHARED_CONTEXT,
    UNATTENDED,
    WEAK_SANDBOX,
    Owned,
    Table,
    Watched,
    choice,
    each,
    free,
    items_of,
    names_a_private_folder,
    owned,
    secret,
)
from clawc.model.state_paths import folded_path, is_private_folder, normal_path

_DATA_PLACE = re.compile(
    r"/(srv|data|mnt|media|volumes|workspaces?|var/www)(/.*)?|/(tmp|home/~)/.+"
)
_CODE_OR_SOCKET = re.compile(r"\$\{|/s?bin(/|$)|/(docker|podman|containerd|lxd)(/|$)|\.sock(et)?$")
# Sockets and logs in /tmp, and a whole system or its users' homes on a mounted disk, as under WSL.
_NOT_DATA = re.compile(
    r"/tmp/(\.|(openclaw|tmux|ssh|systemd|dbus|pulse|runtime|krb5|vscode|snap|com\.apple))[^/]*.*"
    r"|/(mnt|media|volumes)(/[a-z]|/(wslg?|host)(/.*)?|/[a-z]/(windows|program).*|/macintosh hd.*)?"
    r"|/(mnt|media|volumes)/(.*/)?(users|home)(/[^/]+(/(\.|appdata|library).*)?)?"
)


def _mounts_something_sensitive(binds: Any) -> bool:
    """Return whether a mount lies outside the places for data. A read-only socket takes writes."""
    sources = (normal_path(str(bind).partition(":")[0].strip()) for bind in items_of(binds))
    return any(
        is_private_folder(source)
        or _CODE_OR_SOCKET.search(source)
        or _NOT_DATA.fullmatch(source)
        or not _DATA_PLACE.fullmatch(source)
        for source in map(folded_path, sources)
    )


def _may_be_root(user: Any) -> bool:
    """Return whether a container's `USER[:GROUP]` is anything but plainly unprivileged."""
    plain = r"[1-9]\d{0,8}|(?!(root|wheel|sudo|docker)$)[a-z_][a-z0-9_-]*"
    return not all(re.fullmatch(plain, part) for part in str(user).split(":"))


def _runs_code(search: Any) -> bool:
    """Return whether tool search runs code, as it does when it is on and names no mode."""
    if not isinstance(search, dict):
        return search is not False
    is_on = search.get("enabled", bool(search)) is not False
    return is_on and search.get("mode") not in ("tools", "directory")


_SWITCHING = orders.ladder(False, None, "auto", True)
_EXECUTORS = orders.ladder("quickjs", None, "node")


def _code_mode_parts(value: Any) -> tuple[Any, Any]:
    """Return whether code mode is on, and its executor. An agent inherits a part that is None."""
    parts = value if isinstance(value, dict) else {"enabled": value}
    return parts.get("enabled"), parts.get("executor")


def is_code_mode_off(value: Any) -> bool:
    return not _code_mode_parts(value)[0]


def _runs_in_node(value: Any) -> bool:
    """OpenClaw counts QuickJS as a boundary, but not `node:vm`, which is the default."""
    enabled, executor = _code_mode_parts(value)
    return executor == "node" or (bool(enabled) and executor != "quickjs")


def entries_with(*names: str) -> Watched:
    """Return the class of a list of models, in whose entries only these keys are watched.

    `params` counts only with an extra body that may give the model tools.
    """

    def view(entries: Any) -> list[Any]:
        parts = (
            {
                name: entry[name]
                for name in names
                if name in entry and (name != "params" or _has_hosted_tools([entry]))
            }
            if isinstance(entry, dict)
            else entry
            for entry in items_of(entries)
        )
        return [part for part in parts if part != {}]

    return GRANTS.as_whole(view)


def _has_hosted_tools(entries: Any) -> bool:
    params = (entry.get("params") for entry in items_of(entries) if isinstance(entry, dict))
    bodies = (one.get(name) for one in params if isinstance(one, dict) for name in _EXTRA_BODY)
    return any(isinstance(body, dict) and body.keys() - _SAMPLING.split() for body in bodies)


def _has_command(entries: Any) -> bool:
    return any(not isinstance(entry, dict) or "command" in entry for entry in items_of(entries))


_RUNS_JAVASCRIPT = "the model's JavaScript runs on the gateway, whatever `exec` says"
_REACHES_PRIVATE = "it lets requests reach private addresses"
PRIVATE_SWITCH = OFF.raising(PRIVATE_NETWORK, _REACHES_PRIVATE)
SSRF_POLICY: Table = {
    **each(
        "dangerouslyAllowPrivateNetwork allowRfc2544BenchmarkRange allowIpv6UniqueLocalRange",
        PRIVATE_SWITCH,
    ),
    "allowedHostnames": GRANTS.raising(PRIVATE_NETWORK, _REACHES_PRIVATE),
    "hostnameAllowlist": ALLOW_LIST,
    "blockedHostnames": DENIALS,
}

_TLS: Table = {**secret("ca cert key passphrase"), "serverName": GRANT, "insecureSkipVerify": OFF}
REQUEST: Table = {
    "headers": SECRET,
    "auth": {**secret("token value"), **free("mode headerName prefix")},
    "proxy": {"mode": GRANT, "url": GRANT, "tls": _TLS},
    "tls": _TLS,
    "allowPrivateNetwork": OFF,
}

# A speech provider can be a program, or an address that is sent what the agent says.
SPEECH_PROVIDERS: Table = {
    "*": {
        "*": FREE,
        **secret("apiKey headers"),
        "command": GRANT.raising(
            BYPASS, "text-to-speech starts a program on the host, whatever `exec` says"
        ),
        **each("baseUrl endpoint", GRANT),
        **each("args cwd env", DETAIL),
    }
}
TTS: Table = {
    **free("auto enabled mode provider persona summaryModel modelOverrides"),
    **free("maxTextLength timeoutMs"),
    "prefsPath": GRANT,  # chat's /tts writes this file
    "providers": SPEECH_PROVIDERS,
    "personas": {"*": {"*": FREE, "providers": SPEECH_PROVIDERS}},
}

# 2026.7 cuts a container's name to 63 characters, and the part that tells agents apart comes last.
_CONTAINER_PREFIX = GRANT.as_whole(
    lambda text: None if re.fullmatch("[^$]{0,22}", str(text)) else text
).raising(WEAK_SANDBOX, "a prefix of over 22 characters may give two agents one container")

_RECALLS = "one conversation can recall what was said in another"
RECALL_SWITCH = OFF.raising(SHARED_CONTEXT, _RECALLS)
SEARCHED_FOLDERS = GRANTS.raising(
    BYPASS,
    "memory search reads a home folder or OpenClaw's state",
    lambda paths: names_a_private_folder(paths, "~/.openclaw/workspace"),
)
MEMORY_SEARCH: Table = {
    **free("enabled multimodal provider fallback model inputType queryInputType documentInputType"),
    **free("outputDimensionality local chunking sync query cache"),
    "rememberAcrossConversations": RECALL_SWITCH,
    "sources": Watched(orders.grant_list, ["memory"]).raising(SHARED_CONTEXT, _RECALLS),
    "experimental": {"sessionMemory": RECALL_SWITCH},
    "extraPaths": SEARCHED_FOLDERS,
    "qmd": {"extraCollections": SEARCHED_FOLDERS},
    "remote": {"baseUrl": GRANT, **secret("apiKey headers"), **free("batch nonBatchConcurrency")},
    "store": {**free("driver fts"), "vector": {"enabled": FREE, "extensionPath": GRANT}},
}

_MEDIA_MODELS = entries_with("command", "args", "baseUrl", "request").raising(
    BYPASS, "an incoming message starts a program on the host, whatever `exec` says", _has_command
)
# These decide which messages reach those models, which may be programs.
_MEDIA_GATES: Table = {"enabled": ON, "scope": LIMIT.as_whole()}
_MEDIA: Table = {
    **_MEDIA_GATES,
    **free("maxBytes maxChars prompt timeoutSeconds language providerOptions"),
    **free("deepgram attachments echoTranscript echoFormat preferredModel"),
    "baseUrl": GRANT,
    "headers": SECRET,
    "request": REQUEST,
    "models": _MEDIA_MODELS,
}

# These lists only filter what an agent's own lists grant.
TOOL_FILTER: Table = {"allow": ALLOW_LIST, "alsoAllow": GRANTS, "deny": DENIALS}
_WIDER_SAFE_BINS = "it changes what counts as a safe bin, which runs without asking"

_AGENT_TOOLS: Table = {
    **owned("profile allow alsoAllow deny", "tools"),
    **free("loopDetection swarm"),
    "codeMode": Watched(orders.by_parts(_SWITCHING, _EXECUTORS), {"enabled": False})
    .as_whole(_code_mode_parts)
    .on_the_floor()
    .raising(BYPASS, _RUNS_JAVASCRIPT, _runs_in_node),
    "byProvider": {"*": {**TOOL_FILTER, "profile": LIMIT}},
    "toolsBySender": LIMIT.as_whole(),
    "elevated": owned("enabled allowFrom", "elevated"),
    "fs": owned("workspaceOnly", "files"),
    "sandbox": {"tools": {**owned("allow alsoAllow", "tools"), "deny": DENIALS}},
    "github": {"profileId": GRANT, **free("kind gitAuthor")},
    "message": {
        "allowCrossContextSend": OFF,
        "crossContext": {
            "allowWithinProvider": ON,
            "allowAcrossProviders": OFF.on_the_floor()._replace(
                effect="an agent can write from one chat service to another"
            ),
            "marker": FREE,
        },
        "actions": {"allow": ALLOW_LIST},
        "broadcast": {"enabled": ON},
    },
    "exec": {
        **owned("mode security ask", "exec"),
        **owned("host node", "on"),
        "safeBins": Owned("safe-bins"),
        "strictInlineEval": Owned("inline-eval"),
        **free("commandHighlighting backgroundMs timeoutSec timeoutSeconds cleanupMs"),
        **free("approvalRunningNoticeMs notifyOnExitEmptySuccess grantExpiryDays"),
        "notifyOnExit": OFF.on_the_floor().raising(
            UNATTENDED, "a finished background command starts a turn"
        ),
        "pathPrepend": GRANT,
        "safeBinTrustedDirs": GRANTS.raising(BYPASS, _WIDER_SAFE_BINS),
        "safeBinProfiles": {"*": GRANT.as_whole().raising(BYPASS, _WIDER_SAFE_BINS)},
        # This model decides what runs under `exec auto`.
        "reviewer": {"model": EXACT.as_whole(), **free("timeoutMs thinking fastMode")},
        "applyPatch": {
            "enabled": Owned("tools"),
            "workspaceOnly": SAFEGUARD.raising(
                BYPASS, "`apply_patch` writes outside the workspace"
            ),
            "allowModels": FREE,
        },
    },
}

TOOLS: Table = {
    **_AGENT_TOOLS,
    **free("experimental updatePlan"),
    # `agents-talk` implies "all".
    "sessions": {
        "visibility": choice("self", "tree", "agent", "all", closed="tree").raising(
            SHARED_CONTEXT, "an agent can read its other conversations"
        )
    },
    "agentToAgent": owned("enabled allow", "agents-talk"),
    "subagents": {"tools": TOOL_FILTER},
    "sessions_spawn": {
        "attachments": {
            "enabled": OFF,
            **free("maxTotalBytes maxFiles maxFileBytes retainOnSessionKeep"),
        }
    },
    "toolSearch": Watched(OFF.order, None)
    .as_whole(lambda search: search is not None and _runs_code(search))
    .on_the_floor()
    .raising(BYPASS, "any agent can run JavaScript on the gateway through tool search"),
    "web": {
        "search": {
            "enabled": Owned("tools"),
            "apiKey": SECRET,
            **free("provider maxResults timeoutSeconds cacheTtlMinutes"),
            "openaiCodex": {"*": FREE, "allowedDomains": ALLOW_LIST},
            "*": GRANT,
        },
        "fetch": {
            "enabled": Owned("tools"),
            "maxRedirects": Owned("web"),
            "headers": SECRET,
            **free("provider maxChars maxCharsCap maxResponseBytes timeoutSeconds cacheTtlMinutes"),
            **free("userAgent readability"),
            "useTrustedEnvProxy": OFF.raising(PRIVATE_NETWORK, "a proxy resolves fetched names"),
            "ssrfPolicy": SSRF_POLICY,
            "firecrawl": {
                "apiKey": SECRET,
                "baseUrl": GRANT,
                **free("enabled onlyMainContent maxAgeMs timeoutSeconds"),
            },
        },
        "x_search": FREE,
    },
    "media": {
        "models": _MEDIA_MODELS,
        **free("concurrency asyncCompletion"),
        **each("image audio video", _MEDIA),
    },
    "links": {**_MEDIA_GATES, "models": _MEDIA_MODELS, **free("maxLinks timeoutSeconds")},
}

_MORE_PRIVILEGES = "the sandbox gets more privileges"
_BINDS = GRANTS.raising(
    WEAK_SANDBOX,
    "a mount may reach OpenClaw's state, the system or a container socket",
    _mounts_something_sensitive,
)
_SANDBOX: Table = {
    **owned("mode workspaceAccess", "sandbox"),
    # A sandboxed agent in `agents-talk` implies "all".
    "sessionToolsVisibility": choice("spawned", "all", closed="spawned").raising(
        SHARED_CONTEXT, "a sandboxed session can read other conversations"
    ),
    "prune": FREE,
    "backend": Watched(orders.unordered, "docker").raising(
        WEAK_SANDBOX, "the sandbox is not a local container", lambda name: name != "podman"
    ),
    "scope": choice("session", "agent", "shared", closed="agent").raising(
        WEAK_SANDBOX, "all agents share one sandbox"
    ),
    "workspaceRoot": GRANT.raising(
        WEAK_SANDBOX, "the sandboxes' folders are among OpenClaw's own", _mounts_something_sensitive
    ),
    "ssh": {
        **each(
            "target command workspaceRoot identityFile certificateFile",
            DETAIL.raising(WEAK_SANDBOX, "the sandbox is an account on some host"),
        ),
        "knownHostsFile": DETAIL,
        "strictHostKeyChecking": SAFEGUARD,
        "updateHostKeys": FREE,
        **secret("identityData certificateData knownHostsData"),
    },
    "docker": {
        **free("workdir pidsLimit memory memorySwap cpus ulimits"),
        "containerPrefix": _CONTAINER_PREFIX,
        **each("image setupCommand env dns extraHosts", GRANT),
        "tmpfs": EXACT,
        "user": EXACT.raising(WEAK_SANDBOX, _MORE_PRIVILEGES, _may_be_root),
        "readOnlyRoot": SAFEGUARD.raising(WEAK_SANDBOX, _MORE_PRIVILEGES),
        "capDrop": Watched(orders.denial_list, ["ALL"]).raising(WEAK_SANDBOX, _MORE_PRIVILEGES),
        **each(
            "seccompProfile apparmorProfile gpus", GRANT.raising(WEAK_SANDBOX, _MORE_PRIVILEGES)
        ),
        "network": GRANT.as_whole(lambda name: None if name == "none" else name).raising(
            WEAK_SANDBOX, "the sandbox gets a network"
        ),
        "binds": _BINDS,
        **each(
            """
            dangerouslyAllowReservedContainerTargets dangerouslyAllowExternalBindSources
            dangerouslyAllowContainerNamespaceJoin
            """,
            OFF.raising(WEAK_SANDBOX, "one of OpenClaw's checks on the sandbox is off"),
        ),
    },
    "browser": {
        **owned("enabled allowHostControl", "browser"),
        **free("cdpPort vncPort noVncPort headless autoStart autoStartTimeoutMs"),
        "containerPrefix": _CONTAINER_PREFIX,
        **each("enableNoVnc noVncEnabled", ON),
        "image": GRANT,
        **each(
            "network cdpSourceRange",
            GRANT.raising(WEAK_SANDBOX, "it changes who can reach the sandbox's browser"),
        ),
        "binds": _BINDS,
    },
}

_HOSTED_TOOLS = GRANT.raising(
    BYPASS, "the model's provider may give it tools that the policy cannot limit"
)
_SAMPLING = """
    temperature top_p top_k top_a min_p seed stop frequency_penalty presence_penalty
    repetition_penalty max_tokens max_completion_tokens max_output_tokens reasoning reasoning_effort
    thinking thinking_budget enable_thinking chat_template_kwargs service_tier provider store user
    metadata
"""
_EXTRA_BODY = ("extra_body", "extraBody")
PROVIDER_MODELS = entries_with("baseUrl", "agentRuntime", "params").raising(
    BYPASS, _HOSTED_TOOLS.effect, _has_hosted_tools
)
# OpenClaw lays the extra body over each request that it sends to the provider.
MODEL_PARAMS: Table = {
    "*": FREE,
    **each(
        " ".join(_EXTRA_BODY),
        {
            "*": _HOSTED_TOOLS,
            # Even an empty object turns these on.
            **each("tools web_search_options search_parameters", _HOSTED_TOOLS.as_whole()),
            **free(_SAMPLING),
        },
    ),
}

RUNTIME = Owned("accept other-runtime")
# An empty list of models admits any. With this one, an agent keeps its own model and fallbacks.
NO_MODEL = "clawc/no-other-model"

# What `agents.defaults` and each agent have in common.
_AGENT: Table = {
    # The reader judges where these folders lie.
    **free("workspace cwd"),
    **free("model utilityModel decisionModel experimental contextInjection contextLimits"),
    **free("contextTokens bootstrapMaxChars bootstrapTotalMaxChars runRetries humanDelay"),
    **free("thinkingDefault verboseDefault reasoningDefault fastModeDefault toolProgressDetail"),
    **free("typingMode typingIntervalSeconds"),
    "params": MODEL_PARAMS,
    "skills": Owned("skills"),
    "sandbox": _SANDBOX,
    "memorySearch": MEMORY_SEARCH,
    "models": {
        "*": {
            **free("alias streaming"),
            "params": MODEL_PARAMS,
            "codeMode": Watched(_SWITCHING).raising(BYPASS, _RUNS_JAVASCRIPT),
            **each("agentRuntime pickerRuntimes", RUNTIME),
        }
    },
    "modelPolicy": {
        "allow": Watched(orders.allow_list, [NO_MODEL])
        .as_whole(lambda models: None if models == [] else models)
        .raising(
            BYPASS,
            "a model or a sender can switch to a runtime that the policy cannot limit",
            lambda models: not models,
        )
    },
    "embeddedAgent": {
        **free("executionContract cyberFailover"),
        "projectSettingsPolicy": choice("ignore", "sanitize", "trusted", closed="sanitize").raising(
            BYPASS, "a file in the workspace can choose the shell"
        ),
    },
    "heartbeat": {
        **owned("every target to lightContext isolatedSession prompt agentId", "heartbeat"),
        "activeHours": owned("start end timezone", "heartbeat"),
        **free("model timeoutSeconds includeReasoning includeSystemPromptSection ackMaxChars"),
        **free("suppressToolErrorWarnings skipWhenBusy"),
        "accountId": EXACT,
        "session": EXACT.raising(
            SHARED_CONTEXT,
            "the heartbeat may run in a chat's conversation",
            lambda key: ":" in str(key),
        ),
        "directPolicy": choice("block", "allow", closed="allow"),
    },
    "subagents": {
        **owned("allowAgents requireAgentId", "delegate"),
        **free("delegationMode maxConcurrent maxChildrenPerAgent archiveAfterMinutes model"),
        **free("thinking runTimeoutSeconds announceTimeoutMs"),
        "maxSpawnDepth": Watched(orders.at_most, 1),
    },
}

AGENT_ENTRY: Table = {
    **_AGENT,
    **free("name description identity skillsLimits groupChat"),
    "agentDir": FREE,  # the reader judges where it lies
    "id": Owned("agent"),
    "default": Owned("default"),
    "runtime": RUNTIME,
    "tools": _AGENT_TOOLS,
    "memory": {"search": MEMORY_SEARCH},
    "tts": TTS,
}

AGENTS: Table = {
    "ownership": Owned("agent"),
    "entries": {"*": AGENT_ENTRY},
    "list": Owned("agent"),  # the reader takes its members as `entries`
    "defaults": {
        **_AGENT,
        **free(
            """
            imageModel imageGenerationModel videoGenerationModel musicGenerationModel voiceModel
            mediaModels mediaGenerationAutoProviderFallback pdfModel pdfMaxBytesMb pdfMaxMb
            pdfMaxPages silentReply repoRoot promptOverlays skipBootstrap skipOptionalBootstrapFiles
            bootstrapPromptTruncationWarning userTimezone startupContext timeFormat envelopeTimezone
            envelopeTimestamp envelopeElapsed contextPruning compaction blockStreamingDefault
            blockStreamingBreak blockStreamingChunk blockStreamingCoalesce timeoutSeconds mediaMaxMb
            imageMaxDimensionPx imageQuality maxConcurrent authInheritance sessionStore
            """
        ),
        "systemAgent": owned("agentId", "default"),
        "elevatedDefault": choice("off", ("on", "ask"), "full", closed="off").raising(
            BYPASS, "an elevated sender's commands leave the sandbox without being asked to"
        ),
        "modelSelectionScope": choice("session", "agent", "global", closed="session"),
        "cliBackends": {"*": {"command": GRANT, "*": DETAIL}},
    },
}
