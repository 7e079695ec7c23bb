"""A build's record of what went in, what came out, and which config keys are clawc's."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from clawc.diagnostics.diagnostic import Diagnostic, InputError
from clawc.diagnostics.place import Key
from clawc.model.policy import Policy
from clawc.openclaw.emit import layout
from clawc.openclaw.emit.documents import owned_keys
from clawc.version import __version__

_OUTPUTS = (
    *map(re.escape, (layout.CONFIG_JSON5, layout.CONFIG_JSON, layout.GATEWAY_APPROVALS)),
    rf"{layout.NODE_APPROVALS_FOLDER}/[^/\\\x00]+\.json",
    rf"{layout.GUARD_FOLDER}/\w[\w.-]*",
)

Digest = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
# A build deletes the outputs of the last one, so a manifest can name nothing else.
OutputName = Annotated[str, StringConstraints(pattern=f"^({'|'.join(_OUTPUTS)})$")]


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    format_version: Literal[1]
    clawc_version: str
    target: str
    policy: str
    sources: dict[str, Digest]
    outputs: dict[OutputName, Digest]
    owned_keys: list[str]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def manifest_of(policy: Policy, outputs: Mapping[str, bytes]) -> Manifest:
    """Return a build's manifest. Sources are hashed as read, so CRLF line ends change nothing."""
    sources = {name: source.text.encode() for name, source in policy.sources.items()}
    return Manifest(
        format_version=1,
        clawc_version=__version__,
        target=policy.deployment.target,
        policy=policy.name,
        sources=_digests(sources),
        outputs=_digests(outputs),
        owned_keys=[".".join(owned.path) for owned in owned_keys(policy.deployment)],
    )


def read_manifest(name: str, text: str) -> Manifest:
    """Parse a manifest, or raise InputError. `name` is what messages call the file."""
    try:
        # pydantic's own parser refuses the escapes of a file name that is not UTF-8.
        return Manifest.model_validate(json.loads(text))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        flaw, key = first["msg"], ".".join(map(str, first["loc"]))
    except json.JSONDecodeError as error:
        flaw, key = f"it is not JSON (line {error.lineno})", ""
    except (ValueError, RecursionError):
        flaw, key = "it is not JSON", ""
    message = f"this is not a manifest that this clawc can read: {flaw}"
    hint = "build into another folder, or move this file away and build again"
    raise InputError(Diagnostic("bad-manifest", message, Key(name, key), hint))


def _digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(files[name]) for name in sorted(files)}
