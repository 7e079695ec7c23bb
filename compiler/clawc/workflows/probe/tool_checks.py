"""Stage 1: the tools that OpenClaw offers the model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from clawc.model.agent.posture import Posture
from clawc.model.agent.tools import PLUGIN_PREFIX
from clawc.releases.release import Release
from clawc.system.scratch_gateway.assembly import ScratchGateway
from clawc.workflows.probe.checks import Check, Result, Stage, not_checked


@dataclass(frozen=True, slots=True)
class Stock:
    """What this OpenClaw offers an unrestricted agent on scratch, and whose each plugin tool is.

    Some tools are missing even then, for want of a key, a channel or a provider.
    """

    offered: frozenset[str]
    plugins: Mapping[str, str]


def take_stock(scratch: ScratchGateway) -> Stock:
    """List the tools that this OpenClaw has, under an open config in which none is called."""
    no_heartbeat = {"defaults": {"heartbeat": {"every": "0m"}}}
    scratch.deploy({"tools": {"profile": "full"}, "agents": no_heartbeat})
    groups = scratch.gateway.rpc.call("tools.catalog")["groups"]
    tools = (tool for group in groups for tool in group["tools"])
    plugins = {tool["id"]: tool["pluginId"] for tool in tools if tool.get("pluginId")}
    return Stock(scratch.offered_tools("main"), plugins)


def tool_checks(
    offered: frozenset[str], posture: Posture, release: Release, stock: Stock
) -> Iterator[Check]:
    granted = granted_tools(posture, release, stock)
    expected = granted & (stock.offered | offered)
    problems = [
        f"{label}: {_listing(tools)}"
        for label, tools in (("not granted", offered - granted), ("missing", expected - offered))
        if tools
    ]
    yield Check(
        Stage.TOOLS,
        Result.FAIL if problems else Result.PASS,
        "tools offered",
        _listing(expected),
        "; ".join(problems) or _listing(offered),
    )
    if absent := granted - expected:
        why = "the temporary installation cannot offer these: each needs a key or other set-up"
        yield not_checked(Stage.TOOLS, f"granted: {_listing(absent)}", why)


def granted_tools(posture: Posture, release: Release, stock: Stock) -> frozenset[str]:
    """Return a posture's tools as the line spells them, without the emitter that it checks."""
    settings = {
        "exec": posture.has_exec,
        "browser": posture.browser.enabled,
        "delegate": bool(posture.delegates),
    }
    builtin = {
        spelling
        for tool, spelling in release.tools.items()
        if (
            settings[release.setting_tools[tool]] and tool not in posture.withheld
            if tool in release.setting_tools
            else tool in posture.tools.builtin
        )
    }
    from_plugins = {
        tool
        for tool, plugin in stock.plugins.items()
        if tool not in release.tools.values()
        and tool not in posture.tools.excluded
        and (posture.tools.grants(tool) or posture.tools.grants(PLUGIN_PREFIX + plugin))
    }
    return frozenset(builtin | from_plugins)


def _listing(tools: frozenset[str]) -> str:
    return ", ".join(sorted(tools)) or "none"
