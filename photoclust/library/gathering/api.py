"""`Library.gathering`: one tidy folder, imports, and taking a move back."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.library import scan
from photoclust.library.cleanup.plans import Report as Undone
from photoclust.library.gathering import applying, outside, patterns, planning, undoing
from photoclust.library.gathering.plans import Plan, Report, Request
from photoclust.library.inventory.folders import PathLike
from photoclust.library.recovery import Recovery
from photoclust.logs import tolerating
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Task
from photoclust.store import gathers
from photoclust.store.database import Store
from photoclust.store.gathers import Entry, Gather

__all__ = ["Entry", "Gather", "Gathering"]

Result = TypeVar("Result")


class Gathering:
    def __init__(self, store: Store, recovery: Recovery) -> None:
        self._store, self._run = store, recovery.run

    def plan(
        self,
        destination: PathLike,
        sources: Iterable[PathLike] = (),
        *,
        move: bool = False,
        pattern: str = patterns.DEFAULT,
        probable: bool = True,
        richer: bool = False,
        task: Task | None = None,
    ) -> Plan:
        """Where the library's best files would go, or with `sources` what is new in those folders.

        `probable` brings the copies that are not proved, and `richer` the lesser files that hold
        something that their best file lacks. The library is rescanned first.
        """
        chosen = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
        folders = tuple(os.fsdecode(each) for each in chosen)
        asked = Request(os.fspath(destination), folders, move, pattern, probable, richer)

        def work(store: Store, task: Task) -> Plan:
            patterns.Pattern(pattern)
            planning.forget_if_emptied(store, asked.destination)
            scan.scan(store, [], scan.Depth.QUICK, task)
            return planning.plan(store, planning.checked(store, asked), task)

        return self._alone(work, task)

    def apply(self, plan: Plan, task: Task | None = None, *, rescan: bool = True) -> Report:
        """Bring the plan's files. Those that fail a last check stay, and are reported.

        A rescan then brings the library up to date, unless `rescan` is off.
        """

        def work(store: Store, task: Task) -> Report:
            planning.checked(store, plan.request)
            report = applying.apply_plan(store, plan, task)
            if not (report.cancelled or report.stopped):
                outside.forget(store)
            return report

        report = self._alone(work, task)
        if report.brought and rescan:
            self._rescan(task)
        return report

    def undo(
        self, gather: int | None = None, task: Task | None = None, *, rescan: bool = True
    ) -> Undone:
        """Take back a gather that moved files: by default the last that has any to put back."""

        def work(store: Store, task: Task) -> Undone:
            history = gathers.history(store)
            fitting = (one for one in history if (one.id == gather if gather else one.away))
            chosen = next(fitting, None)
            if gather and not (chosen and chosen.moved):
                raise PhotoclustError(f"There is no gather number {gather} that moved files")
            return undoing.undo(store, chosen, task) if chosen else Undone()

        undone = self._alone(work, task)
        if undone.paths and rescan:
            self._rescan(task)
        return undone

    def history(self) -> list[Gather]:
        """Gathers and imports, the latest first."""

        def work() -> list[Gather]:
            if gathers.unsettled(self._store):
                # If the lock is taken, they may be a gather's that is running now.
                with tolerating("Settling gathers", PhotoclustError), sole_writer(self._store.root):
                    _settle(self._store)
            return gathers.history(self._store)

        return self._run(work)

    def entries(self, gather: int) -> list[Entry]:
        return self._run(lambda: gathers.entries_of(self._store, gather))

    def last_import(self) -> set[int]:
        """The ids of its photos and videos."""
        return self._run(lambda: gathers.last_imported_files(self._store))

    def _alone(self, work: Callable[[Store, Task], Result], given: Task | None) -> Result:
        store, task = self._store, given or Task()

        def locked() -> Result:
            with sole_writer(store.root, task):
                _settle(store)
                return work(store, task)

        return self._run(locked)

    def _rescan(self, task: Task | None) -> None:
        # The files have moved, so the report must reach the user whatever happens here.
        with tolerating("Rescanning", Cancelled, PhotoclustError):
            self._run(lambda: scan.rescan_as_before(self._store, task or Task()))
            self._run(lambda: gathers.link_files(self._store))


def _settle(store: Store) -> None:
    if entries := gathers.unsettled(store):
        applying.settle(store, [entry for entry in entries if entry.state == "open"])
        undoing.settle(store, [entry for entry in entries if entry.state == "undoing"])
    gathers.link_files(store)
