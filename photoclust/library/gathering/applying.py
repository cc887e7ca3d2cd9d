"""Carrying out a plan, and finishing what a kill cut short. Both need the write lock."""

import os
from collections.abc import Iterator, Sequence

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.files import copying
from photoclust.files.attributes import keeps_attributes
from photoclust.files.companions import Companions
from photoclust.files.copying import Transfer
from photoclust.files.walking import Stamp, is_reached, stamp_of
from photoclust.library.cleanup.rules import Rules
from photoclust.library.gathering.accounting import is_inside
from photoclust.library.gathering.plans import Bundle, Left, Plan, Report, Step, Why, in_order
from photoclust.library.gathering.recording import Recorder, bundles_of, source_is_reachable
from photoclust.library.inventory.folders import add_folder
from photoclust.library.organise.copying import check_room
from photoclust.logs import log
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, gathers, keep_choices
from photoclust.store.database import Store
from photoclust.store.gathers import Entry

# The journal is written twice for this many bundles or bytes, as each writing waits for a disk.
BATCH_BUNDLES, BATCH_BYTES = 100, 200_000_000
NOT_REACHED = "The gather stopped before it came to this file."


class _Stays(Exception):
    """The message says why a bundle is not brought."""


def apply_plan(store: Store, plan: Plan, task: Task) -> Report:
    """The plan is not trusted to be fresh: every file is checked as its turn comes."""
    if not plan.bundles:
        return Report(left=list(plan.left))
    check_room(plan.request.destination, plan.needed)
    task.begin("Moving files" if plan.request.move else "Copying files", len(plan.steps))
    report = Report(_begin(store, plan))
    bringer = _Bringer(store, report, task)
    try:
        for batch in _batches(plan.bundles):
            bringer.bring(batch)
        gathers.finish(store, report.gather or 0)
    except Cancelled:
        report.cancelled = True
    except PhotoclustError as error:
        report.stopped = str(error)
    report.left = in_order(_left(plan, report.brought, bringer.failures))
    return report


def settle(store: Store, entries: list[Entry]) -> None:
    """Of open entries: a bundle that has begun to arrive is completed, and the rest dropped."""
    recorder = Recorder(store)
    for bundle in bundles_of(entries):
        lost = any(e.move and not any(map(os.path.lexists, (e.source, e.target))) for e in bundle)
        if lost or not all(map(source_is_reachable, bundle)):
            continue  # a drive is away, so it stays open
        files = [Transfer(entry.source, entry.target, entry.move) for entry in bundle]
        arrived = []
        if any(os.path.lexists(entry.target) for entry in bundle):
            try:
                copying.transfer(files, lambda: None)
                arrived = bundle
            except OSError as error:
                log.info("Bringing %s could not be finished: %s", bundle[0].source, error)
        for file in files:
            copying.remove_part(file)
        _record(store, recorder, bundle, arrived, {})


def _begin(store: Store, plan: Plan) -> int:
    """The destination joins the library first, so that no file ever leaves the library's sight."""
    request, destination = plan.request, plan.request.destination
    roles = {folder.path: folder.role for folder in catalog.folders(store)}
    try:
        os.makedirs(destination, exist_ok=True)
    except OSError as error:
        raise PhotoclustError(f"{destination} cannot be made: {error.strerror}") from error
    reached = is_reached(os.fsencode(destination), map(os.fsencode, roles))
    mixed = any(is_inside(path, [destination]) for path in (*roles, *(s.path for s in plan.steps)))
    prefer = not (request.sources or mixed) and roles.get(destination) != "protected"
    with store.writing():
        before = roles.get(destination, "normal" if reached and not prefer else None)
        gather = gathers.begin(store, destination, before, imported=bool(request.sources))
        if prefer or not reached:
            add_folder(store, destination)
        if prefer:
            keep_choices.save_role(store, os.fsencode(destination), "preferred")
    return gather


class _Bringer:
    def __init__(self, store: Store, report: Report, task: Task) -> None:
        self._store, self._report, self._task = store, report, task
        self._rules, self._companions, self._recorder = Rules(store), Companions(), Recorder(store)
        self._number = gathers.next_bundle(store, report.gather or 0)
        self.failures: dict[str, str] = {}

    def bring(self, batch: Sequence[Bundle]) -> None:
        entries = gathers.add(self._store, (e for bundle in batch for e in self._entries(bundle)))
        arrived: list[Entry] = []
        stamps: dict[str, Stamp] = {}
        try:
            for bundle, own in zip(batch, bundles_of(entries), strict=True):
                try:
                    stamps |= self._transfer(bundle)
                    arrived += own
                except _Stays as reason:
                    self.failures |= {step.path: str(reason) for step in bundle}
                self._task.advance(len(bundle))
        except (Cancelled, PhotoclustError):
            self._note(batch, entries, arrived, stamps)
            raise
        self._note(batch, entries, arrived, stamps)

    def _note(
        self,
        batch: Sequence[Bundle],
        entries: list[Entry],
        arrived: list[Entry],
        stamps: dict[str, Stamp],
    ) -> None:
        steps = {step.to: step for bundle in batch for step in bundle}
        for entry in _record(self._store, self._recorder, entries, arrived, stamps):
            step = steps[entry.target]
            if not entry.move and not keeps_attributes(step.path, step.to):
                note = "The copy lacks the tags or comments that the file system holds for it."
                self.failures[step.path] = note
                step = step._replace(move=False, note=note)
            elif step.move and not entry.move:
                step = step._replace(move=False, note="It was copied, and could not be taken away.")
            self._report.brought.append(step)
        self._task.changed()

    def _entries(self, bundle: Bundle) -> Iterator[Entry]:
        self._number += 1
        for step in bundle:
            mount = os.fsdecode(self._recorder.mount(os.path.dirname(step.path)))
            try:
                size, modified, _ = stamp_of(os.lstat(step.path))
            except OSError:
                size = modified = 0  # its bundle fails when its turn comes
            where = step.path, step.to, mount, step.move, step.photo is not None
            yield Entry(0, self._report.gather or 0, self._number, *where, size, modified)

    def _transfer(self, bundle: Bundle) -> dict[str, Stamp]:
        """Returns the stamps that its files had."""
        folder = os.path.dirname(bundle[0].to)
        try:
            stamps = {step.path: self._checked(step, bundle) for step in bundle}
            if os.path.realpath(folder) != folder:
                raise _Stays(f"{folder} is a link, or lies in one.")
            os.makedirs(folder, exist_ok=True)
            files = [Transfer(step.path, step.to, step.move, step.digest) for step in bundle]
            copying.transfer(files, self._task.check)
        except OSError as error:
            if error.errno in copying.HOPELESS:
                raise PhotoclustError(f"It stopped in {folder}: {error.strerror}") from error
            raise _Stays(f"It could not be brought to {folder}: {error.strerror}.") from None
        return stamps

    def _checked(self, step: Step, bundle: Bundle) -> Stamp:
        name, photo = os.path.basename(step.path), step.photo
        if not os.path.lexists(step.path):
            raise _Stays(f"{name} is gone, or its drive is not connected.")
        stamp = stamp_of(os.lstat(step.path))
        if os.path.lexists(step.to):
            raise _Stays(f"Another file has taken the name {step.to} since the plan was made.")
        if photo and (stamp.size, stamp.modified / 1e9) != (photo.size, photo.modified):
            raise _Stays(f"{name} has changed since the plan was made.")
        if photo and step.move:
            if reason := self._rules.protection(photo):
                raise _Stays(reason)
            if os.path.realpath(step.path) != step.path:
                raise _Stays(f"{name} is a link now, or lies in a folder that has become one.")
            planned = {each.path for each in bundle}
            for path, *_ in self._companions.of(step.path):
                if path not in planned and self._would_be_parted(path):
                    raise _Stays(f"{os.path.basename(path)} has appeared since the plan was made.")
        return stamp

    def _would_be_parted(self, companion: str) -> bool:
        there = os.path.isfile(companion) and not os.path.islink(companion)
        return there and catalog.photo_at(self._store, companion) is None


def _record(
    store: Store,
    recorder: Recorder,
    entries: list[Entry],
    arrived: list[Entry],
    stamps: dict[str, Stamp],
) -> list[Entry]:
    """Of a bundle that failed, a file that could not be moved back has arrived all the same."""
    whole = {entry.id for entry in arrived}
    rest = [entry for entry in entries if entry.id not in whole]
    stranded = [entry for entry in rest if _is_stranded(entry)]
    with store.writing():
        gathers.drop(store, (entry for entry in rest if entry not in stranded))
        return recorder.arrived([*arrived, *stranded], stamps)


def _is_stranded(entry: Entry) -> bool:
    gone = entry.move and not os.path.lexists(entry.source)
    return gone and os.path.isfile(entry.target) and os.path.getsize(entry.target) == entry.size


def _batches(bundles: Sequence[Bundle]) -> Iterator[Sequence[Bundle]]:
    start = size = 0
    for end, bundle in enumerate(bundles, 1):
        size += sum(step.size for step in bundle)
        if end - start == BATCH_BUNDLES or size >= BATCH_BYTES or end == len(bundles):
            yield bundles[start:end]
            start, size = end, 0


def _left(plan: Plan, brought: list[Step], failures: dict[str, str]) -> Iterator[Left]:
    """A file that was left for another is no longer accounted for if that did not arrive."""
    missed = {step.path for step in plan.steps} - {step.path for step in brought}
    for path in missed:
        yield Left(path, Why.UNAVAILABLE, failures.get(path, NOT_REACHED))
    for path in failures.keys() - missed:
        yield Left(path, Why.RICHER, failures[path])
    for left in plan.left:
        reason = f"It was left for {left.instead}, which was not brought."
        yield Left(left.path, Why.UNAVAILABLE, reason) if left.instead in missed else left
