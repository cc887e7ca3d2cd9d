"""Carrying out a plan. The plan is not trusted to be fresh: every file is checked as it moves."""

import os
import stat
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress

from photoclust.errors import Cancelled, PhotoclustError, Unreadable
from photoclust.files import trash
from photoclust.files.content import digest_of_file, fingerprint_of_file, is_fingerprint
from photoclust.files.walking import inode, is_placeholder, is_same_file, mount_point, stamp_of
from photoclust.library.cleanup import carrying
from photoclust.library.cleanup.by_folder import emptied_by, is_litter
from photoclust.library.cleanup.planning import KEEPER_GOES
from photoclust.library.cleanup.plans import Plan, Removal, Report
from photoclust.library.cleanup.rules import SAME_FILE, Rules
from photoclust.library.cleanup.undoing import bring_back, find_place, note_moved
from photoclust.logs import tolerating
from photoclust.model import Skipped
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, heirs, journal
from photoclust.store.database import Store
from photoclust.store.journal import Move

MOVING = "Checking and moving files"


class _Stays(Exception):
    """The message says why a file is not moved."""


def apply_plan(store: Store, plan: Plan, task: Task) -> Report:
    """For the holder of the write lock. Cancelling stops between two photos."""
    heirs.note_removals(store, [(removal.photo, removal.keeper) for removal in plan.removals])
    mover = _Mover(store, plan, task)
    going = {removal.photo.path for removal in plan.removals}
    try:
        task.begin(MOVING, len(plan.removals))
        for at, removal in enumerate(plan.removals):
            if at % journal.ANNOUNCED == 0:
                mover.announce(plan.removals[at : at + journal.ANNOUNCED])
            mover.remove(removal, going)
            if mover.halted:
                break
            task.advance()
        if plan.remove_empty and not mover.halted:
            mover.remove_emptied_folders()
    except Cancelled:
        mover.report.cancelled = True
    mover.finish()
    return mover.report


class _Mover:
    def __init__(self, store: Store, plan: Plan, task: Task) -> None:
        self._store, self._companions, self._task = store, plan.companions, task
        self._rules = Rules(store)
        self._roots = [os.fsdecode(path) for path in catalog.folder_paths(store)]
        self._batch = journal.begin(store)
        self._announced: dict[str, Move] = {}  # by path: in the journal, and not yet made
        self.halted = False  # the trash cannot be trusted
        self.report = Report(failed=list(plan.dropped))

    def announce(self, removals: Sequence[Removal]) -> None:
        """Write down the moves that are expected next. Any other is written down on its own."""
        expected = {entry.path: entry for removal in removals for entry in self._expected(removal)}
        with tolerating("Writing down the next moves", PhotoclustError):
            self._withdraw(*self._announced)
            with self._store.writing():
                added = {path: journal.add(self._store, entry) for path, entry in expected.items()}
            self._announced = added

    def finish(self) -> None:
        self._withdraw(*self._announced)
        journal.sync(self._store)

    def remove(self, removal: Removal, going: Container[str]) -> None:
        photo = removal.photo
        companions = self._rules.companions.of(photo.path)
        kept = _kept(removal)
        try:
            if kept in going:
                raise _Stays(KEEPER_GOES)
            with self._rules.attached.as_if_carried(removal.carries):
                identity = self._checked(removal)
            if removal.carries:
                carrying.carry(self._store, self._batch.id, removal, self._rules.attached)
            self._move(photo.id, photo.path, identity, kept)
        except (_Stays, carrying.NotCarried) as reason:
            self._withdraw(photo.path)
            if removal.carries:
                carrying.settle(self._store)
            self.report.failed.append(Skipped(photo.path, str(reason)))
            return
        for path, _, _, owners in companions:
            if (
                path in self._companions
                and not self.halted
                and not any(map(os.path.lexists, owners))
            ):
                try:
                    self._move(None, path, _identity(_status(path, "It"), path, "It"), kept)
                except _Stays as reason:
                    self.report.failed.append(Skipped(path, str(reason)))

    def remove_emptied_folders(self) -> None:
        """Undo makes them again. `rmdir` refuses a folder that something has come into."""
        for folder in emptied_by(self.report.paths, self._roots):
            with tolerating(f"Removing the folder {folder}", OSError, _Stays):
                for name in filter(is_litter, os.listdir(folder)):
                    path = os.path.join(folder, name)
                    identity = _identity(_status(path, "It"), path, "It")
                    self._move(None, path, identity, os.path.dirname(folder))
                os.rmdir(folder)
                self.report.folders.append(folder)

    def _expected(self, removal: Removal) -> Iterator[Move]:
        photo, kept = removal.photo, _kept(removal)
        with suppress(_Stays):  # it is reported when its turn comes
            if not is_fingerprint(removal.digest):
                identity = _known_by(_status(photo.path, "It"), removal.digest)
                yield self._entry(photo.id, photo.path, identity, kept)
            for path in (own.path for own in removal.companions if own.path in self._companions):
                yield self._entry(None, path, _identity(_status(path, "It"), path, "It"), kept)

    def _entry(self, file: int | None, path: str, identity: trash.Identity, keeper: str) -> Move:
        mount = os.fsdecode(mount_point(os.fsencode(os.path.dirname(path))))
        return Move(0, self._batch.id, file, path, keeper, mount, "", "moving", identity)

    def _written_down(self, entry: Move) -> Move:
        """With its id. It is on the disk, exactly as the move is about to be made."""
        if (announced := self._announced.get(entry.path)) and announced[1:] == entry[1:]:
            return self._announced.pop(entry.path)
        self._withdraw(entry.path)
        try:
            return journal.add(self._store, entry)
        except PhotoclustError as error:
            raise _Stays(f"Its move could not be recorded. {error}.") from None

    def _withdraw(self, *paths: str) -> None:
        """An entry that stays open is settled later."""
        with tolerating("Closing journal entries", PhotoclustError), journal.unsynced(self._store):
            for entry in [self._announced.pop(p) for p in paths if p in self._announced]:
                journal.drop(self._store, entry)

    def _checked(self, removal: Removal) -> trash.Identity:
        photo, keeper, best = removal.photo, removal.keeper, "The best file"
        if removal.outright:
            keeper, best = photo, "It"
        if reason := self._rules.protection(photo):
            raise _Stays(reason)
        ours, theirs = _status(photo.path, "It"), _status(keeper.path, best)
        if is_same_file(photo.path, ours, theirs) and not removal.outright:
            raise _Stays(SAME_FILE)
        if not removal.picked:
            for _, reason in self._rules.reservations(photo, keeper, thorough=True):
                raise _Stays(reason)
        if not (
            removal.outright
            or self._unchanged(removal, keeper.path, removal.keeper_digest, theirs, best)
        ):
            raise _Stays("The best file has changed since the scan.")
        if not (identity := self._unchanged(removal, photo.path, removal.digest, ours, "It")):
            raise _Stays("It has changed since the scan.")
        for path, before, subject in (photo.path, ours, "It"), (keeper.path, theirs, best):
            if stamp_of(_status(path, subject)) != stamp_of(before):
                raise _Stays(f"{subject} is being written to.")
        return identity

    def _unchanged(
        self, removal: Removal, path: str, known: bytes, status: os.stat_result, subject: str
    ) -> trash.Identity | None:
        """Reads the whole file. A fingerprint will do only for what the user picked."""
        identity = _identity(status, path, subject, self._task.check)
        if removal.picked and is_fingerprint(known):
            with tolerating(f"Reading {path}", Unreadable):
                return identity if fingerprint_of_file(path) == known else None
        return identity if identity.digest == known else None

    def _move(self, file: int | None, path: str, identity: trash.Identity, keeper: str) -> None:
        store, folder = self._store, os.path.dirname(path)
        entry = self._written_down(self._entry(file, path, identity, keeper))
        root = next((r for r in self._roots if path.startswith(os.path.join(r, ""))), folder)
        try:
            entry = entry._replace(place=trash.discard(path, self._batch.name, root))
        except OSError as error:
            with tolerating(
                "Closing a journal entry", PhotoclustError
            ):  # an entry that stays open is settled later
                journal.drop(store, entry)
            raise _Stays(f"It could not be moved: {error.strerror}.") from None
        if not entry.place:
            entry = entry._replace(place=find_place(store, entry) or "")
        with tolerating("Noting a move", PhotoclustError), journal.unsynced(store):
            note_moved(store, entry)
        # One share that is mounted twice shows one file as two, down to the device number.
        if keeper and not os.path.lexists(keeper) and bring_back(store, entry) is None:
            journal.drop(store, entry)
            raise _Stays("The best file vanished as this one moved, so it was put back.")
        self.report.run = self._batch.id
        if not entry.place:
            self.halted = True
            raise _Stays(
                "The system took it, but it is not in the trash. The clean-up stopped here."
            )
        self.report.paths.append(path)
        self.report.size += identity.size
        self.report.quarantined += trash.QUARANTINE in entry.place


def _kept(removal: Removal) -> str:
    return "" if removal.outright else removal.keeper.path


def _status(path: str, subject: str) -> os.stat_result:
    try:
        status = os.lstat(path)
    except OSError:
        raise _Stays(f"{subject} is gone, or its drive is not connected.") from None
    if not stat.S_ISREG(status.st_mode) or os.path.realpath(path) != path:
        raise _Stays(f"{subject} is a link now, or lies in a folder that has become one.")
    if is_placeholder(status):
        raise _Stays(f"{subject} is stored in the cloud only now.")
    return status


def _identity(
    status: os.stat_result, path: str, subject: str, check: Callable[[], object] = lambda: None
) -> trash.Identity:
    try:
        digest = digest_of_file(path, check)
    except Unreadable as error:
        raise _Stays(f"{subject} could not be read: {error}.") from None
    return _known_by(status, digest)


def _known_by(status: os.stat_result, digest: bytes) -> trash.Identity:
    return trash.Identity(status.st_size, stamp_of(status).modified, inode(status), digest)
