"""Finds OpenClaw's state directory and config, the way OpenClaw does."""

import os
from dataclasses import dataclass
from pathlib import Path

from clawc.openclaw.guard_plugin import PLUGIN_ID

APPROVALS_FILE = "exec-approvals.json"
_STATE_FOLDERS = (".openclaw", ".clawdbot")
_CONFIG_FILES = ("openclaw.json", "clawdbot.json")
_BACKUP_SUFFIXES = (".bak", ".last-good")


@dataclass(frozen=True, slots=True)
class StatePaths:
    """Where an installation keeps its files.

    `credentials_dir` is None unless OPENCLAW_OAUTH_DIR moves that folder.
    """

    state_dir: Path
    config: Path
    include_roots: tuple[Path, ...] = ()
    credentials_dir: Path | None = None

    @property
    def approvals_file(self) -> Path:
        return self.state_dir / APPROVALS_FILE

    @property
    def database(self) -> Path:
        return self.state_dir / "state" / "openclaw.sqlite"

    @property
    def variables_file(self) -> Path:
        return self.state_dir / ".env"

    @property
    def guard(self) -> Path:
        return self.state_dir / "extensions" / PLUGIN_ID

    @property
    def credentials(self) -> Path:
        return self.credentials_dir or self.state_dir / "credentials"

    @property
    def backups(self) -> tuple[Path, ...]:
        """Return the two backups that OpenClaw may restore. It ignores `.bak.1` and so on."""
        return tuple(Path(f"{self.config}{suffix}") for suffix in _BACKUP_SUFFIXES)

    def present_backups(self) -> tuple[Path, ...]:
        """Return the backups that exist now. A running Gateway may add one at any time."""
        return tuple(filter(is_present, self.backups))


def locate_state(state_dir: Path | None, config: Path | None = None) -> StatePaths:
    """Return an installation's paths, from the arguments and OpenClaw's variables.

    The variables are ignored if `state_dir` is not the directory that they describe.
    """
    roots = include_roots()
    if state_dir is not None and not is_described_by_variables(state_dir):
        return StatePaths(state_dir, config or _config_in(state_dir), roots)
    folder = state_dir or _own_state_dir()
    searched = [folder]
    if state_dir is None and not _variable("OPENCLAW_STATE_DIR"):
        searched += [_home() / name for name in _STATE_FOLDERS]
    return StatePaths(
        folder,
        config or _path_variable("OPENCLAW_CONFIG_PATH") or _config_in(*searched),
        roots,
        _path_variable("OPENCLAW_OAUTH_DIR"),
    )


def installation_seen() -> Path | None:
    paths = locate_state(None)
    return paths.state_dir if is_present(paths.config) else None


def is_described_by_variables(state_dir: Path) -> bool:
    return os.path.realpath(state_dir) == os.path.realpath(_own_state_dir())


def include_roots() -> tuple[Path, ...]:
    entries = (entry.strip() for entry in _variable("OPENCLAW_INCLUDE_ROOTS").split(os.pathsep))
    return tuple(_from_home(entry, _home()) for entry in entries if entry)


def profile_state_dir() -> Path | None:
    """Return the state directory of the profile that OPENCLAW_PROFILE names, if any."""
    profile = _variable("OPENCLAW_PROFILE")
    return None if profile.lower() in ("", "default") else _home() / f".openclaw-{profile}"


def spellings(paths: tuple[Path, ...]) -> tuple[str, ...]:
    """Return each way that a config may write these paths: absolute, resolved, or from `~`."""
    home = _home()
    whole = {Path(way(path)) for path in paths for way in (os.path.abspath, os.path.realpath)}
    from_home = {"~" / path.relative_to(home) for path in whole if path.is_relative_to(home)}
    return tuple(sorted(path.as_posix() for path in whole | from_home))


def is_present(path: Path) -> bool:
    """Return whether the path may exist.

    One that cannot be examined counts as present, so that reading it fails and says why.
    """
    try:
        path.lstat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
    return True


def _own_state_dir() -> Path:
    if named := _path_variable("OPENCLAW_STATE_DIR"):
        return named
    usual = _first_present([_home() / name for name in _STATE_FOLDERS])
    # OPENCLAW_PROFILE alone moves nothing in OpenClaw, so the usual installation comes first.
    profile = profile_state_dir()
    return profile if profile and not is_present(_config_in(usual)) else usual


def _config_in(*folders: Path) -> Path:
    return _first_present([folder / name for folder in folders for name in _CONFIG_FILES])


def _first_present(paths: list[Path]) -> Path:
    return next(filter(is_present, paths), paths[0])


def _home() -> Path:
    named = _variable("OPENCLAW_HOME")
    # Path.home() raises for a container's user who has no home.
    own = Path(os.path.expanduser("~"))  # noqa: PTH111
    return _from_home(named, own) if named else own


def _path_variable(name: str) -> Path | None:
    value = _variable(name)
    return _from_home(value, _home()) if value else None


def _from_home(text: str, home: Path) -> Path:
    path = Path(text)
    return home.joinpath(*path.parts[1:]) if path.parts[:1] == ("~",) else path.absolute()


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
