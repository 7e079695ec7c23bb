"""`web`, `folder` and `hide`: the hosts and paths that an agent's tools reach."""

import re
from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Address

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Replacement
from clawc.language.resolve.draft import Draft
from clawc.language.resolve.lists import edited_set, nothing_to_drop
from clawc.language.resolve.values import Values, bad_value, plain
from clawc.language.syntax.tree import Statement, Word
from clawc.model.agent.files import Folder, Folders, Hidden
from clawc.model.agent.web import Web
from clawc.model.state_paths import plain_path
from clawc.model.wording import string_text

_HOST = re.compile(r"(\*\.)?([a-z0-9_-]{1,63}\.){0,126}[a-z0-9_-]{1,63}")
# A URL parser reads a host that ends in such a label as an address.
_NUMBER = re.compile(r"[0-9]+|0x[0-9a-f]*")


def set_web(draft: Draft, values: Values) -> None:
    def host_of(word: Word) -> str:
        host = _host(plain(word))
        draft.places["web", host] = word.span
        return host

    draft.set(web=Web(None if values.takes("any") else frozenset(values.each("a host", host_of))))


def _host(word: Word) -> str:
    host = word.text.lower().removesuffix(".")
    if word.is_bare("off") or word.is_bare("none"):
        hint = "leave `web_fetch` out of `tools`, or write `drop tools web_fetch`"
        raise bad_value(word, f"`web` takes host names, and `{host}` is not one", hint)
    if "/" in host or ":" in host:
        hint = (
            'write a host alone, as in "example.org", if all of it may be fetched; '
            "only a command's `<url …>` can be limited to a port or a path"
        )
        raise bad_value(word, "`web` limits hosts, not schemes, ports or paths", hint)
    if not word.text.isascii():
        hint = 'write the ASCII form that starts with "xn--", so that no look-alike passes review'
        raise bad_value(word, f"`{word.text}` is not a host name in ASCII", hint)
    if word.is_bare("any") or not _HOST.fullmatch(host):
        hint = 'write "example.org", or "*.example.org" for the hosts below it'
        raise bad_value(word, f"`{word.text}` is not a host name", hint)
    if _NUMBER.fullmatch(host.rpartition(".")[2]):
        try:
            IPv4Address(host)
        except ValueError:
            hint = 'write one address in full, as in "203.0.113.7"'
            raise bad_value(word, f"`{word.text}` is not an IPv4 address", hint) from None
    return host


def apply_folder(draft: Draft, values: Values) -> None:
    """Add or drop a folder. A later line for one folder replaces the earlier one's access."""
    word = values.word("a folder")
    path = _folder_path(word)
    before = draft.posture.folders.listed
    listed = frozenset(folder for folder in before if folder.path != path)
    if not values.statement.dropped:
        listed |= {Folder(path, values.choice("ro", "rw") == "rw")}
        draft.places["folder", path] = values.statement.span
    elif listed == before:
        raise nothing_to_drop(f"`{word.text}`", word.span)
    elif values:
        values.choice("ro", "rw")
    draft.set(folders=Folders(listed))


def overridden_folders(statements: list[Statement], draft: Draft) -> Iterator[Diagnostic]:
    """Report each `folder … ro` line that reads as a limit, but limits nothing."""
    lines = {statement.span for statement in statements if statement.keyword.text == "folder"}
    for folder in sorted(draft.posture.folders.overridden()) if lines else ():
        if (line := draft.places["folder", folder.path]) in lines:
            yield Diagnostic(
                "cannot-except",
                "this folder stays writable, because it is inside a `rw` folder",
                line,
                "`hide` it, or make the outer folder `ro` and list only the folders that may be "
                "written as `rw`",
            )


def _folder_path(word: Word) -> str:
    if not word.text.startswith(("/", "~/")):
        hint = 'write it like "/srv/notes" or "~/notes"'
        raise bad_value(word, "a folder's path must start with `/` or `~/`", hint)
    if "*" in word.text:
        hint = "write one `folder` line for each; a folder includes all that is below it"
        raise bad_value(word, "a folder's path cannot contain a wildcard", hint)
    path = _normalised(word)
    if path == "~":
        raise bad_value(
            word,
            "the whole home folder cannot be granted, because OpenClaw keeps its state there",
            "name a folder inside it",
        )
    return path


def apply_hide(draft: Draft, values: Values) -> None:
    globs = edited_set(
        draft.posture.hidden.globs, draft, values, "a path", lambda word: {_glob(word)}
    )
    draft.set(hidden=Hidden(globs))


def _glob(word: Word) -> str:
    glob = _normalised(word)
    while glob.endswith("/**"):  # a hidden folder's contents are hidden already
        glob = glob.removesuffix("/**")
    names = glob.split("/")
    if re.search(r"[?\[\]{}!\\]", glob) or any("**" in name and name != "**" for name in names):
        hint = "write `*` for any part of a name, and `**` between slashes for any folders"
        raise bad_value(word, "only `*` and `**` are wildcards in `hide`", hint)
    if glob in ("", ".", "/", "**", "~"):
        hint = "name the paths to hide; for no files at all, write `drop tools group:fs`"
        raise bad_value(word, f"`{word.text}` does not name a particular file or folder", hint)
    if not glob.startswith(("/", "~/", "**/")):
        meant = string_text(f"**/{glob}")
        message = "a hidden path must start with `/`, `~/` or `**/`"
        found = Diagnostic(
            "bad-value", message, word.span, f"write `{meant}` to hide it in every folder"
        )
        raise InputError(replace(found, fix=Replacement(word.span, meant)))
    return glob


def _normalised(word: Word) -> str:
    path = word.text
    if not path.isprintable() or path != path.strip():
        message = "a path cannot end in white space or hold a control character"
        raise bad_value(word, message, "write it as `ls` shows it")
    if ".." in path.split("/"):
        raise bad_value(word, "a path cannot contain `..`", "write the real path")
    return plain_path(path)
