"""Tells which release line a config is for."""

from collections.abc import Iterable
from itertools import zip_longest

from clawc.model.gateway.documents import JsonObject, value_at
from clawc.releases.catalog import DEFAULT_TARGET, RELEASES, line_for_version
from clawc.releases.config_schema import schemas_of
from clawc.releases.release import Release


def line_of(
    config: JsonObject,
    otherwise: str = DEFAULT_TARGET,
    among: Iterable[Release] = RELEASES.values(),
) -> Release:
    """Return the line that the config's shape shows.

    Between lines that share the shape, the release that last wrote the config decides. Without
    one it is `otherwise`, or else the newest, unless only another line accepts the config's keys.
    """
    lines = list(among)
    for paths in zip_longest(*(line.defaults.marks for line in lines)):
        marks = zip(lines, paths, strict=True)
        if marked := [line for line, path in marks if path and value_at(config, path) is not None]:
            lines = marked
            break
    if (writer := line_for_version(last_writer(config))) and writer in lines:
        return writer
    lines.sort(key=lambda line: line.name != otherwise)
    accepting = (line for line in lines if len(lines) > 1 and _accepts(line, config))
    return next(accepting, lines[0])


def _accepts(line: Release, config: JsonObject) -> bool:
    return any(not any(schema.rejections(config)) for schema in schemas_of(line.name).values())


def last_writer(config: JsonObject) -> str | None:
    version = value_at(config, ("meta", "lastTouchedVersion"))
    return version if isinstance(version, str) else None
