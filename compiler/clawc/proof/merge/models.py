"""Lists the models that a session may switch to: those that the config names, and no others."""

from collections.abc import Iterator
from typing import Any

from clawc.model.gateway.deployment import Deployment
from clawc.model.gateway.documents import JsonObject, value_at
from clawc.model.keys.agent_keys import NO_MODEL
from clawc.model.keys.table import MODEL_LIST
from clawc.model.risks.risk import Risk
from clawc.openclaw.read.exposures import is_own_runtime, runtime_of
from clawc.openclaw.read.findings import Findings
from clawc.openclaw.read.section import Section
from clawc.proof.merge.blocks import block_at, list_at, put, take
from clawc.releases.release import Release

_MODEL_MAP = ("agents", "defaults", "models")
_NAMING_SECTIONS = ("agents", "channels", "hooks", "tools", "plugins", "tts", "messages")


def list_models(merged: JsonObject, deployment: Deployment, release: Release) -> None:
    """Write the list of permitted models into `merged`.

    A list that the config already has is kept, unless the policy sets one.
    """
    is_map, chosen = release.shape.model_list_is_a_map, deployment.settings.get(MODEL_LIST)
    listed = list(block_at(merged, _MODEL_MAP)) if is_map else list_at(merged, MODEL_LIST)
    if chosen is None and listed not in ([], [NO_MODEL]):
        return
    take(merged, (*_MODEL_MAP, NO_MODEL))
    models = chosen.value if chosen else _usable(merged, deployment, release) or [NO_MODEL]
    if not is_map:
        put(merged, MODEL_LIST, models)
        return
    for model in models:
        block_at(merged, (*_MODEL_MAP, model))


def _usable(config: JsonObject, deployment: Deployment, release: Release) -> list[str]:
    """Return the config's models that a session may switch to.

    A model on another runtime is left out unless every agent accepts that risk. An agent can still
    use its own model and fallbacks, which need no listing.
    """
    accepting = {one.agent for one in deployment.exposures if one.risk == Risk.OTHER_RUNTIME}
    root = Section(config, "", "", Findings())
    return [
        model
        for model in dict.fromkeys(_named(config))
        if accepting >= deployment.agents.keys()
        or is_own_runtime(runtime_of(model, root)[0], release)
    ]


def _named(config: JsonObject) -> Iterator[str]:
    for section in _NAMING_SECTIONS:
        yield from _references(config.get(section), is_model=False)
    providers = value_at(config, ("models", "providers"))
    for provider in providers if isinstance(providers, dict) else ():
        models = value_at(providers, (provider, "models"))
        ids = (value_at(model, ("id",)) for model in models) if isinstance(models, list) else ()
        yield from (f"{provider}/{id_}" for id_ in ids if isinstance(id_, str))


def _references(value: Any, *, is_model: bool) -> Iterator[str]:
    """Yield each `PROVIDER/MODEL` at or below a key that is named for a model."""
    if isinstance(value, dict):
        for name, member in value.items():
            if name == "models" and isinstance(member, dict):
                yield from _references(list(member), is_model=True)
            elif name != "modelPolicy":
                names_one = name.lower().endswith("model") or name == "modelByChannel"
                yield from _references(member, is_model=is_model or names_one)
    elif isinstance(value, list):
        for item in value:
            yield from _references(item, is_model=is_model)
    elif is_model and isinstance(value, str) and "/" in value.strip("/") and value != NO_MODEL:
        yield value.strip()
