"""The plugins that OpenClaw ships or lists, and their tools, as their manifests say."""

from fnmatch import fnmatchcase

from clawc.releases.tool_table import names

WITHOUT_TOOLS = names(
    """
    a2a active-memory admin-http-rpc alibaba anthropic apple-fm azure-speech beam bonjour byteplus
    clawrouter code-mode-quickjs cohere comfy copilot-proxy cua-computer deepgram device-pair
    document-extract duckduckgo elevenlabs fal geolocation github github-copilot google huggingface
    imap imessage linux-node litellm lmstudio logbook meta microsoft microsoft-foundry
    migrate-claude migrate-hermes minimax mistral novita nvidia oc-path open-prose openai opencode
    opencode-go openrouter phone-control policy reef runway senseaudio session-share sglang
    synthetic telegram thread-ownership together tts-local-cli vault vllm volcengine voyage vydra
    web-readability webhooks xiaomi
    """
)
# OpenClaw offers their tools only if a tool list asks for them.
ONLY_OPTIONAL_TOOLS = names("llm-task workboard")
NO_OPTIONAL_TOOLS = names(
    "codex-supervisor crabbox file-transfer memory-core memory-wiki ollama onepassword talk-voice"
)

# Globs for the tools of each plugin, on any line, that are not among a release's own `tools`.
TOOLS_OF = {
    "codex": names("codex_*"),
    "codex-supervisor": names("codex_endpoint_* codex_session*"),
    "crabbox": names("crabbox"),
    "diffs": names("diffs"),
    "file-transfer": names("dir_fetch dir_list file_fetch file_write"),
    "llm-task": names("llm-task"),
    "lobster": names("lobster"),
    "memory-core": names("intent"),
    "memory-lancedb": names("memory_forget memory_recall memory_store"),
    "memory-wiki": names("wiki_apply wiki_get wiki_lint wiki_search wiki_status"),
    "ollama": names("node_inference"),
    "onepassword": names("onepassword"),
    "talk-voice": names("talk_voice"),
    "workboard": names("workboard_*"),
}
# Whatever `exec` and `files` say, these run commands or write files, here or on another machine.
CONTROL_PLANE_PLUGINS = names("codex codex-supervisor crabbox file-transfer lobster")
# Channels, calls and meetings whose senders clawc cannot read.
ADMITTING_PLUGINS = names(
    """
    facetime google-meet openclaw-plugin-yuanbao openclaw-qqbot openclaw-weixin openclaw-zaloclawbot
    qa-channel qa-lab qqbot teams-meetings visitor-access wecom-openclaw-plugin zoom-meetings
    """
)
# Once loaded, these have routes, runtimes or schedules of their own.
SERVING_PLUGINS = names("acpx diagnostics-prometheus mxc openshell team-reports")
_OTHER_PLUGINS = names(
    """
    amazon-bedrock amazon-bedrock-mantle anthropic-vertex arcee baseten brave browser buzz canvas
    cerebras chutes clickclack cloudflare-ai-gateway copilot deepinfra deepseek diagnostics-otel
    diffs-language-pack discord exa featherless feishu firecrawl fireworks fish-audio-speech gmi
    googlechat gradium groq inworld irc kilocode kimi line llama-cpp longcat matrix mattermost
    moonshot msteams nextcloud-talk nostr onnx perplexity pixverse qa-matrix qianfan
    qwen radius raft searxng signal slack sms stepfun synology-chat tavily tencent tlon tokenjuice
    twitch typesafe venice vercel-ai-gateway voice-call whatsapp xai zai zalo zalouser
    """
)
OFFICIAL_PLUGINS = WITHOUT_TOOLS.union(TOOLS_OF, ADMITTING_PLUGINS, SERVING_PLUGINS, _OTHER_PLUGINS)


def providers(tool: str) -> frozenset[str]:
    """Return the known plugins that have a tool of this name."""
    return frozenset(
        plugin
        for plugin, globs in TOOLS_OF.items()
        if any(fnmatchcase(tool, glob) for glob in globs)
    )


def share_tools(one: str, other: str) -> bool | None:
    """Return whether two names, each of a plugin or a tool, meet in a tool. None is unknown."""
    if one == other or one in providers(other) or other in providers(one):
        return True
    if {one, other} == {"codex", "codex-supervisor"}:  # the second became part of the first
        return True
    # Every tool of a known plugin is listed. A glob may also match the id of an unknown one.
    known = WITHOUT_TOOLS.union(TOOLS_OF, *TOOLS_OF.values())
    return False if one in known or other in known else None
