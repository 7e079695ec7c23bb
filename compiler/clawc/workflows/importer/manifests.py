"""The tools that the plugins of an installation declare in their manifests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from clawc.diagnostics.diagnostic import InputError
from clawc.diagnostics.limits import DOCUMENT_BYTES
from clawc.model.gateway.documents import Document
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.section import Section
from clawc.system.files.documents import parse_document
from clawc.system.files.text import read_text

_MANIFEST = "openclaw.plugin.json"
_FOLDERS = ("extensions/*", "npm/projects/*/node_modules/*", "npm/projects/*/node_modules/@*/*")


class PluginTools(NamedTuple):
    """A plugin's tools. An `optional` one is offered only if a tool list names it or its plugin."""

    usual: frozenset[str] = frozenset()
    optional: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Manifests:
    """Each plugin's tools, and the entries of `plugins.load.paths` whose manifests were read."""

    plugins: Mapping[str, PluginTools] = field(default_factory=dict)
    load_paths: frozenset[str] = frozenset()


def read_manifests(state_dir: Path, config: Document) -> Manifests:
    files = [file for folder in _FOLDERS for file in state_dir.glob(f"{folder}/{_MANIFEST}")]
    loaded = {
        path: _manifests_in(path)
        for path in Section.of(config, Findings())["plugins.load"].ids("paths") or ()
    }
    plugins: dict[str, PluginTools] = {}
    damaged = set()
    for file in sorted({*files, *(file for found in loaded.values() for file in found)}):
        try:
            name, tools = _declared(file)
        except InputError:  # its plugin counts as having no manifest
            damaged.add(file)
            continue
        twin = plugins.get(name, PluginTools())
        optional = tools.optional | twin.optional
        plugins[name] = PluginTools((tools.usual | twin.usual) - optional, optional)
    read = (path for path, found in loaded.items() if found and damaged.isdisjoint(found))
    return Manifests(plugins, frozenset(read))


def _manifests_in(path: str) -> list[Path]:
    """Return the manifests in a load path. A relative one cannot be found, so it has none."""
    folder = Path(path).expanduser() if path.startswith("~/") else Path(path)
    if not folder.is_absolute():
        return []
    return [*folder.glob(_MANIFEST)] or [*folder.glob(f"*/{_MANIFEST}")]


def _declared(file: Path) -> tuple[str, PluginTools]:
    document = parse_document(str(file), read_text(file, DOCUMENT_BYTES).text)
    manifest = Section.of(document, Findings())
    tools = frozenset(map(str.lower, manifest["contracts"].ids("tools") or ()))
    metadata = manifest["toolMetadata"].children()
    optional = frozenset(name.lower() for name, one in metadata if one.data.get("optional"))
    name = str(document.data.get("id", file.parent.name)).lower()
    return name, PluginTools(tools - optional, optional)
