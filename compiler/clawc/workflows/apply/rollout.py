"""Carries a plan out step by step, and undoes the steps in reverse when one fails.

Going back passes through the same moments as going forward, so it is as safe.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from clawc.diagnostics.diagnostic import Diagnostic, InputError, Severity
from clawc.diagnostics.place import Key
from clawc.model.gateway.state import StandingGrant
from clawc.openclaw.read.reading import read
from clawc.system.files.writing import PRIVATE, write_files
from clawc.system.state.guard_folder import files_in, replace_guard
from clawc.system.state.openclaw_program import OpenClawError
from clawc.system.state.running_gateway import is_gateway_running
from clawc.system.state.workspaces import move_workspace
from clawc.workflows.apply import config_writing, host_writing
from clawc.workflows.apply.backups import keep_displaced, save_backup
from clawc.workflows.apply.host_documents import say_the_same
from clawc.workflows.apply.order import HostWrite, real_changes, relies_on_new_guard
from clawc.workflows.apply.plan import ConfigFile, Plan
from clawc.workflows.apply.reloading import (
    Reload,
    await_guard,
    await_reload,
    reloads_by_itself,
    restart_gateway,
)


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a rollout.

    `stands_alone` says that earlier steps can be undone safely even if this one cannot.
    """

    title: str
    do: Callable[[], None]
    undo: Callable[[], None] | None = None
    stands_alone: bool = False


class Rollout:
    """One run of a plan.

    `held_back` are the writes that wait for the Gateway to be restarted. `awaits_guard` says that
    a Gateway is running, which will be asked about its guard.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan, self._installation = plan, plan.installation
        self._paths, self._tell = plan.installation.paths, plan.installation.tell
        self._old_config = ConfigFile(
            plan.installation.content, config_writing.mode_of(self._paths.config)
        )
        self._old_fallbacks: dict[Path, bytes] = {}
        self._old_guard = files_in(self._paths.guard)
        has_guard = bool(plan.goal.guard or self._old_guard)
        self.awaits_guard = has_guard and is_gateway_running(self._paths)
        self._wrote_config = False
        self.backup_id: str | None = None
        self.reload = Reload.UNTOLD
        self.held_back: list[HostWrite] = []
        self.steps = list(self._steps())

    def run(self) -> None:
        """Carry out the steps. On failure, undo them and raise InputError with how things stand."""
        begun: list[Step] = []
        try:
            self._require_unchanged_config()
            self._require_unchanged_approvals()
            for step in self.steps:
                begun.append(step)
                self._tell(f"[{len(begun)}/{len(self.steps)}] {step.title}")
                step.do()
        except (InputError, OSError, KeyboardInterrupt) as error:
            raise InputError(*_causes(error), *self._roll_back(begun)) from None
        except Exception:
            self._roll_back(begun)
            raise

    def _steps(self) -> Iterator[Step]:
        plan, config = self._plan, self._plan.goal.config
        yield from self._first_steps()
        if plan.fallbacks:
            names = " and ".join(file.name for file in plan.fallbacks)
            yield Step(f"replace {names}", self._replace_fallbacks, self._return_fallbacks, True)
        for move in plan.goal.moves:
            title = f"move the workspace of {move.agent} from {move.old} to {move.new}"
            yield Step(title, partial(move_workspace, move))
        for grant in plan.goal.grants_to_revoke:
            yield Step(f"revoke the standing grant {grant.id}", partial(self._revoke, grant))
        for write in plan.order.before:
            install = partial(host_writing.install, self._installation, write)
            yield replace(self._host_step(write, install), stands_alone=write.node is not None)
        if self._must_find_guard_first():
            title = "restart the Gateway, so that it finds the guard"
            yield Step(title, partial(restart_gateway, self._installation))
        if config:
            title = f"write {self._paths.config}, and have OpenClaw load it"
            yield Step(title, partial(self._write_config, config), self._return_config)
        if plan.guard_flaw and not plan.goal.guard:
            yield self._guard_step(f"remove the guard from {self._paths.guard}")
        if config or plan.guard_flaw or plan.order.after or plan.guard_is_stale:
            title = "see whether a running Gateway has the config"
            if self.awaits_guard and reloads_by_itself(plan.old.config):
                title += ", and restart it if the guard needs that"
            yield Step(title, self._await_reload)
        for write in plan.order.after:
            yield self._host_step(write, partial(self._install_late, write))

    def _first_steps(self) -> list[Step]:
        """Return the steps that install the guard, validate the config and make the backup.

        OpenClaw rejects a config whose guard is not there, so the guard goes first. The backup
        goes last, so that a refusal leaves none, unless there is a guard to lose.
        """
        plan, steps = self._plan, []
        installs = plan.guard_flaw and plan.goal.guard
        if installs:
            why = f" again, as {plan.guard_flaw}" if self._old_guard else ""
            steps.append(self._guard_step(f"install the guard in {self._paths.guard}{why}"))
        if config := plan.goal.config:
            check = partial(config_writing.require_valid, self._installation, config.content)
            steps.append(Step("have OpenClaw validate the new config", check))
        backup = Step("back up what will be replaced", self._back_up)
        return [backup, *steps] if installs and self._old_guard else [*steps, backup]

    def _must_find_guard_first(self) -> bool:
        """Return whether the Gateway must restart with the guard before it gets the new config.

        Most releases reload a config at once, but look for new plugins only as they start.
        """
        plan, release = self._plan, self._installation.state.release
        return (
            self.awaits_guard
            and reloads_by_itself(plan.old.config)
            and relies_on_new_guard(plan.old, plan.goal.documents, plan.order, release)
        )

    def _guard_step(self, title: str) -> Step:
        install = partial(replace_guard, self._paths, self._plan.goal.guard)
        return Step(title, install, self._return_guard)

    def _return_guard(self) -> None:
        if files_in(self._paths.guard) != self._old_guard:
            replace_guard(self._paths, self._old_guard)

    def _host_step(self, write: HostWrite, do: Callable[[], None]) -> Step:
        title = f"set the approvals of {write.host}"
        if write.is_interim:
            title += " to what both the old and the new ones allow"
        return Step(title, do, partial(host_writing.uninstall, self._installation, write))

    def _back_up(self) -> None:
        self.backup_id = save_backup(self._plan, self._old_guard)

    def _replace_fallbacks(self) -> None:
        """Overwrite OpenClaw's own backups with the current config.

        From here on, any `openclaw` call may roll back to one of them.
        """
        files = self._plan.fallbacks
        self._old_fallbacks = {file: file.read_bytes() for file in files if file.is_file()}
        config_writing.replace_fallbacks(files, self._old_config.content)

    def _return_fallbacks(self) -> None:
        """Put OpenClaw's old backups back, unless the config has been written.

        Once OpenClaw has seen the new config, it may distrust the old one and restore a backup.
        """
        if not self._wrote_config:
            write_files({file: (old, PRIVATE) for file, old in self._old_fallbacks.items()})

    def _revoke(self, grant: StandingGrant) -> None:
        """Revoke a standing grant if the Gateway is running. One that stays is reported later."""
        with suppress(OpenClawError):
            self._installation.openclaw.run("approvals", "grants", "revoke", "--", grant.id)

    def _write_config(self, config: ConfigFile) -> None:
        self._require_unchanged_config()
        self._wrote_config = True
        fallbacks = self._paths.present_backups()
        config_writing.settle_config(self._installation, config.content, config.mode, fallbacks)
        meant, release = self._plan.goal.documents, self._installation.state.release
        loaded = replace(meant, config=self._installation.read_again().documents.config)
        if real_changes(read(meant, release), read(loaded, release)):
            message = "after OpenClaw loaded the config, it was no longer what clawc wrote"
            hint = "find out what else writes this file, and run this again"
            raise InputError(Diagnostic("not-stored", message, Key(loaded.config.name), hint))

    def _return_config(self) -> None:
        if not self._wrote_config:
            return
        old, fallbacks = self._old_config, self._plan.fallbacks
        found, ours = self._paths.config.read_bytes(), self._plan.goal.config
        if found == old.content:
            config_writing.replace_fallbacks(fallbacks, old.content)
            return
        if ours and self.backup_id and config_writing.unpadded(found) != ours.content:
            kept = keep_displaced(self._paths.state_dir, self.backup_id, found)
            self._tell(f"the config that was there is kept as {kept}")
        with suppress(OpenClawError):
            config_writing.settle_config(self._installation, old.content, old.mode, fallbacks)
        if self._paths.config.read_bytes() != old.content:
            config_writing.write_config(self._paths, old.content, old.mode, fallbacks)
        await_reload(self._installation, has_changed=True)

    def _await_reload(self) -> None:
        if self.awaits_guard:
            goal = self._plan.goal
            self.reload = await_guard(self._installation, goal.documents, goal.guard)
        if self.reload is not Reload.NEEDS_RESTART:
            config = await_reload(self._installation, has_changed=self._wrote_config)
            self.reload = self.reload if config is Reload.UNTOLD else config
        if written := self._plan.goal.config:
            config_writing.replace_fallbacks(self._paths.present_backups(), written.content)

    def _install_late(self, write: HostWrite) -> None:
        if self.reload is Reload.NEEDS_RESTART:
            self._tell("held back, as the Gateway still runs another config")
            self.held_back.append(write)
        else:
            host_writing.install(self._installation, write, is_patient=self._wrote_config)

    def _require_unchanged_config(self) -> None:
        if self._paths.config.read_bytes() != self._old_config.content:
            raise _changed(str(self._paths.config))

    def _require_unchanged_approvals(self) -> None:
        stored, planned = host_writing.stored_on(self._installation, None), self._plan.old.gateway
        if planned and not say_the_same(stored, planned):
            raise _changed(stored.name)

    def _roll_back(self, begun: list[Step]) -> list[Diagnostic]:
        stuck: list[Diagnostic] = []
        for step in reversed(begun):
            if step.undo is None:
                continue
            with suppress(OSError):  # a closed terminal must not stop this
                self._tell(f"undoing: {step.title}")
            try:
                step.undo()
            except (InputError, OSError) as error:
                stuck += _causes(error)
                if not step.stands_alone:
                    break
        return [*stuck, self._standing(is_undone=not stuck)]

    def _standing(self, *, is_undone: bool) -> Diagnostic:
        place = Key(self._installation.state.name)
        if is_undone:
            message = "the config, the guard and the approvals are as they were"
            return Diagnostic("rolled-back", message, place, severity=Severity.NOTE)
        return Diagnostic(
            "not-rolled-back",
            "not every step could be undone; the installation is no looser than either its old "
            "state or the new one",
            place,
            f"run this again to finish, or `clawc restore {self.backup_id}` to go back",
        )


def _changed(file: str) -> InputError:
    message = f"{file} has changed since clawc read it"
    return InputError(Diagnostic("changed-meanwhile", message, Key(file), "run this again"))


def _causes(error: BaseException) -> tuple[Diagnostic, ...]:
    if isinstance(error, InputError):
        return error.diagnostics
    message = str(error) if isinstance(error, OSError) else "interrupted"
    return (Diagnostic("interrupted", message, None, "run this again"),)
