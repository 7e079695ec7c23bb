"""Which files the guard's folder gets. A config's interlock accepts only those that it names."""

from clawc.model.gateway.documents import Document
from clawc.openclaw.emit.files import guard_files
from clawc.system.state.guard_folder import GuardFiles
from clawc.system.state.interlock import is_built_for


def guard_for(config: Document, other: GuardFiles) -> GuardFiles:
    """Return this clawc's guard, unless the config was built for `other`. Empty if it has none."""
    own = guard_files(config.data)
    return other if own and other and is_built_for(config, other) else own
