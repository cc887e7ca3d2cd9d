"""`Library.cleanup`: what stays, what goes, and taking that back."""

import functools
import os
from collections.abc import Callable, Iterable
from typing import Concatenate, ParamSpec, TypeVar

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.files import trash
from photoclust.library.cleanup import deleting, plan_files, planning
from photoclust.library.cleanup.applying import apply_plan
from photoclust.library.cleanup.by_folder import emptied_by
from photoclust.library.cleanup.plans import Plan, Quarantine, Report
from photoclust.library.cleanup.rules import Rules
from photoclust.library.cleanup.undoing import reconcile, undo_run
from photoclust.library.duplicates.groups import (
    groups_among,
    regroup_duplicates,
    reorder_duplicates,
)
from photoclust.library.inventory import folders
from photoclust.library.inventory.folders import PathLike
from photoclust.library.inventory.lookup import photo_of
from photoclust.library.recovery import Recovery
from photoclust.logs import tolerating
from photoclust.model import Group, Photo, Role
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Task
from photoclust.store import carries, catalog, duplicates, journal, keep_choices
from photoclust.store.database import Store
from photoclust.store.journal import Move, Run

__all__ = ["Cleanup", "Move", "Run"]

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _recovering(
    method: Callable[Concatenate["Cleanup", Arguments], Result],
) -> Callable[Concatenate["Cleanup", Arguments], Result]:
    @functools.wraps(method)
    def run(self: "Cleanup", /, *values: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self._run(lambda: method(self, *values, **named))

    return run


class Cleanup:
    def __init__(self, store: Store, recovery: Recovery, rescan: Callable[[Task], object]) -> None:
        self._store, self._run, self._rescan = store, recovery.run, rescan
        # Gets the duplicate groups that a keeper or a role has changed, without their names. That
        # is much sooner than all groups can be read.
        self.on_reordered: Callable[[list[Group]], object] | None = None

    @_recovering
    def plan(self, *, other_volumes: bool = False) -> Plan:
        """The identical files and copies that can go. Nothing is moved.

        `other_volumes` includes those whose keeper is on another drive.
        """
        self._settle()
        return planning.plan_cleanup(self._store, other_volumes=other_volumes)

    def plan_picked(self, pairs: Iterable[tuple[Photo | PathLike, Photo | PathLike]]) -> Plan:
        """A plan to remove the first of each pair and keep the second, copy or not."""
        photos = [(self._photo(photo), self._photo(keeper)) for photo, keeper in pairs]
        return self._run(lambda: planning.plan_picked(self._store, photos))

    def plan_deletion(self, photos: Iterable[Photo | PathLike]) -> Plan:
        """A plan to move these to the trash, even if no other file shows their pictures."""
        chosen = [self._photo(photo) for photo in photos]
        return self._run(lambda: deleting.plan_deletion(self._store, chosen))

    @_recovering
    def limit(self, plan: Plan, saved_plan: str | bytes, *, other_volumes: bool = False) -> Plan:
        """As much of `plan` as the JSON text of an earlier one lists."""
        rules = Rules(self._store, other_volumes=other_volumes)
        return plan_files.limit(self._store, plan, plan_files.read_steps(saved_plan), rules)

    def apply(self, plan: Plan, task: Task | None = None, *, rescan: bool = True) -> Report:
        """Move the plan's files to the trash. One that fails a last check stays, and is reported.

        A rescan then brings the groups up to date, unless `rescan` is off.
        """
        return self._change(lambda task: apply_plan(self._store, plan, task), task, rescan)

    def undo(
        self, run: int | None = None, task: Task | None = None, *, rescan: bool = True
    ) -> Report:
        """Take back a clean-up: by default the last that still has files in the trash."""

        def work(task: Task) -> Report:
            runs = journal.runs(self._store)
            if run is not None and run not in (each.id for each in runs):
                raise PhotoclustError(f"There is no clean-up number {run}")
            chosen = run or next((each.id for each in runs if each.away), None)
            return undo_run(self._store, chosen, task) if chosen else Report()

        return self._change(work, task, rescan)

    @_recovering
    def history(self) -> list[Run]:
        """The latest first."""
        self._settle()
        return journal.runs(self._store)

    @_recovering
    def moves(self, run: int) -> list[Move]:
        return [move for move in journal.moves_of(self._store, run) if move.state != "moving"]

    @_recovering
    def quarantines(self) -> list[Quarantine]:
        """The quarantine folders that hold files of this library's clean-ups now."""
        sizes: dict[str, list[int]] = {}
        for place in journal.places(self._store, quarantined=True):
            with tolerating(f"Looking at {place}", OSError):
                size = os.lstat(place).st_size
                sizes.setdefault(trash.quarantine_of(place) or place, []).append(size)
        return [Quarantine(folder, len(own), sum(own)) for folder, own in sorted(sizes.items())]

    @_recovering
    def choose_keeper(self, photo: Photo | PathLike, *, chosen: bool = True) -> None:
        """Make a file the best of its duplicate group, or take that choice back."""
        store, photo = self._store, self._photo(photo)
        rows = duplicates.members(store, duplicates.groups_of(store, [photo.id]))
        if not (group := [row.file for row in rows]):
            raise PhotoclustError(f"{photo.name} has no duplicates")
        keep_choices.save_keeper(store, photo.id if chosen else None, instead_of=group)
        self._reorder(group)

    @_recovering
    def set_role(self, folder: PathLike, role: Role) -> None:
        """Mark a folder, with all that is inside it. It is added to the library if need be."""
        path = folders.add_folder(self._store, folder)
        keep_choices.save_role(self._store, os.fsencode(path), role)
        self._reorder(catalog.files_in(self._store, path))

    @_recovering
    def swap(self, keeps: PathLike, loses: PathLike) -> None:
        """From now on, of equal files at the same place below two folders, the first's stay."""
        paths = [folders.checked_folder(self._store, folder) for folder in (keeps, loses)]
        keep_choices.save_swap(self._store, *paths)
        regroup_duplicates(self._store)

    @_recovering
    def emptied(self, plan: Plan) -> list[str]:
        """The folders that a plan would leave empty, inner ones first."""
        going = [*(removal.photo.path for removal in plan.removals), *plan.companions]
        return emptied_by(going, list(map(os.fsdecode, catalog.folder_paths(self._store))))

    def _photo(self, photo: Photo | PathLike) -> Photo:
        return self._run(lambda: photo_of(self._store, photo))

    def _reorder(self, files: list[int]) -> None:
        changed = reorder_duplicates(self._store, files)
        if changed and self.on_reordered:
            self.on_reordered(groups_among(self._store, changed))

    def _settle(self) -> None:
        if journal.unsettled(self._store) or carries.needless(self._store):
            # If the lock is taken, they may be a clean-up's that is running now.
            with tolerating("Settling the journal", PhotoclustError), sole_writer(self._store.root):
                reconcile(self._store)

    @_recovering
    def _change(self, work: Callable[[Task], Report], task: Task | None, rescan: bool) -> Report:
        store, task = self._store, task or Task()
        with sole_writer(store.root, task):
            reconcile(store)
            report = work(task)
            if report.paths and rescan:
                # The files have moved, so the report must reach the user whatever happens here.
                with tolerating("Rescanning", Cancelled, PhotoclustError):
                    self._run(lambda: self._rescan(task))
        return report
