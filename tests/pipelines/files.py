"""The pipeline files, and changes to the team example that they review."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
POLICY, CEILING = "team.clawpolicy", "ceiling.clawpolicy"

TIGHTER = POLICY, "  tools web_search\n", ""
LOOSER = POLICY, "tools web_search", "tools web_search, web_fetch"
ABOVE_CEILING = POLICY, "tools web_search", "tools web_search\n  browser isolated"
RAISED_CEILING = CEILING, "browser off", "browser isolated"


def loaded(name):
    return yaml.safe_load((ROOT / name).read_text())


def guide_block(start):
    """Return the guide's code block that starts with this text."""
    guide = (ROOT / "docs/guides/pipelines.md").read_text()
    return guide[guide.index(f"\n{start}") :].partition("```")[0]


def commit_edits(repository, *edits):
    for name, old, new in edits:
        text = (repository.path / name).read_text()
        assert old in text
        repository.write({name: text.replace(old, new)})
    return repository.commit()
