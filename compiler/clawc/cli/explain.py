"""`clawc explain`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clawc.cli.options import TargetOption, TextOrJson, TextOrJsonOption
from clawc.cli.output import palette_for
from clawc.cli.progress import showing_progress


def _some_command(line: str | None) -> str | None:
    if line is not None and not line.strip():
        raise typer.BadParameter("give a command line, in quotes")
    return line


def _tool_arguments(
    tool: str | None, command: str | None, path: str | None, url: str | None, action: str | None
) -> dict[str, str]:
    """Return the arguments as OpenClaw's tool takes them."""
    given = {"path": path, "url": url and (url if "://" in url else f"https://{url}")}
    arguments = {name: value for name, value in {**given, "action": action}.items() if value}
    if tool is None:
        if arguments:
            raise typer.BadParameter("--path, --url and --action need --tool")
        return {}
    name = tool.strip().lower()
    if command is not None or name in ("exec", "bash"):
        raise typer.BadParameter("to judge a command, give --command without --tool")
    if name == "web_fetch" and not url:
        raise typer.BadParameter("give the address to fetch, with --url")
    if name in ("apply_patch", "apply-patch") and path:
        arguments["input"] = f"*** Update File: {path}"
    if name == "process":
        arguments["data"] = "any input"
    return arguments


def explain(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A policy, a git REVISION:PATH, a build folder or a state directory.",
        ),
    ],
    agent: Annotated[str, typer.Argument(metavar="AGENT", help="The agent's id.")],
    command: Annotated[
        str | None,
        typer.Option(
            "--command",
            metavar="LINE",
            help="Show what would happen to this command line. It is never run.",
            callback=_some_command,
        ),
    ] = None,
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--env",
            metavar="NAME",
            help="With --command: an environment variable that the call sets.",
        ),
    ] = None,
    pty: Annotated[
        bool, typer.Option("--pty", help="With --command: the call asks for a terminal.")
    ] = False,
    workdir: Annotated[
        str | None,
        typer.Option(
            "--workdir", metavar="DIR", help="With --command: the folder that it starts in."
        ),
    ] = None,
    tool: Annotated[
        str | None,
        typer.Option(
            "--tool", metavar="NAME", help="Show what would happen to a call of this tool."
        ),
    ] = None,
    path: Annotated[
        str | None,
        typer.Option("--path", metavar="PATH", help="With --tool: the file that it is given."),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(
            "--url", metavar="URL", help="With --tool: the address or host that it is given."
        ),
    ] = None,
    action: Annotated[
        str | None,
        typer.Option(
            "--action", metavar="NAME", help="With --tool browser or process: the action."
        ),
    ] = None,
    directory: Annotated[
        Path,
        typer.Option(
            "--cwd",
            metavar="DIR",
            help="The agent's workspace.",
            readable=False,
        ),
    ] = Path(),
    output_format: TextOrJsonOption = TextOrJson.TEXT,
    target: TargetOption = None,
) -> None:
    """Show what an agent may do, or what happens to one call, and why."""
    from clawc.system.files.programs import this_machine
    from clawc.workflows.explain import output
    from clawc.workflows.explain.agent_table import agent_table
    from clawc.workflows.explain.agents import find_agent
    from clawc.workflows.explain.verdicts import judge_in_any_session, judge_tool_call
    from clawc.workflows.formats.json_data import printed_json
    from clawc.workflows.sources import load_source

    if command is None and (variables or pty or workdir):
        raise typer.BadParameter("--env, --pty and --workdir need --command")
    arguments = _tool_arguments(tool, command, path, url, action)
    with showing_progress("reading"):
        loaded = load_source(source, target)
    deployment, palette = loaded.deployment, palette_for(sys.stdout)
    agent = find_agent(agent, deployment, loaded.name)
    subject = agent, deployment, loaded.reading, this_machine(directory)
    if command is not None:
        names = [variable.partition("=")[0] for variable in variables or ()]
        options = {"env": names, "pty": pty, "workdir": workdir}
        judged = judge_in_any_session(command, *subject, options)
        text, data = output.judgement_text(command, judged, palette), output.judgement_data(judged)
    elif tool is not None:
        judged = judge_tool_call(tool, arguments, *subject)
        call = " ".join(filter(None, (tool, action, path, url)))
        text, data = output.judgement_text(call, judged, palette), output.judgement_data(judged)
    else:
        sections = agent_table(agent, deployment, loaded.policy)
        heading = f"agent {agent} in {loaded.name}, on OpenClaw {deployment.target}"
        text, data = output.table_text(heading, sections, palette), output.table_data(sections)
    if output_format is TextOrJson.JSON:
        print(printed_json({"agent": agent, "target": deployment.target, **data}), end="")
    else:
        print(text)
