"""Bringing files back, and settling the moves that a crash left open. Both need the write lock."""

import os
from collections.abc import Iterator
from contextlib import nullcontext

from photoclust.errors import Cancelled
from photoclust.files import trash
from photoclust.files.walking import is_mounted
from photoclust.library.cleanup import carrying
from photoclust.library.cleanup.plans import Report
from photoclust.library.inventory.updating import update_inventory
from photoclust.model import Skipped
from photoclust.runtime.tasks import Task
from photoclust.store import catalog_updates, journal
from photoclust.store.database import Store
from photoclust.store.journal import Move

RESTORING = "Putting files back"
TRASH_CLOSED = (
    "The system does not let photoclust look in the trash. Allow that (on a Mac, with Full Disk "
    "Access) and undo again, or move the file back yourself."
)


def undo_run(store: Store, run: int, task: Task) -> Report:
    report = Report(run)
    try:
        if not all(map(_is_in_place, _away(store, run))):
            update_inventory(store, [], task)  # finds the folders that have moved
        away = _away(store, run)
        task.begin(RESTORING, len(away))
        for move, announced in _announced(store, away):
            with journal.unsynced(store) if announced else nullcontext():
                problem = bring_back(store, move)
            if problem:
                report.failed.append(Skipped(move.path, problem))
            else:
                report.paths.append(move.path)
                report.size += move.identity.size
            task.advance()
    except Cancelled:
        report.cancelled = True
    reconcile(store)
    journal.sync(store)
    return report


def _announced(store: Store, moves: list[Move]) -> Iterator[tuple[Move, bool]]:
    """Each move, and whether its return is on the disk already, along with the next ones."""
    for start in range(0, len(moves), journal.ANNOUNCED):
        batch = [(move, _is_in_place(move)) for move in moves[start : start + journal.ANNOUNCED]]
        with store.writing():
            for move in (move for move, is_in_place in batch if is_in_place):
                journal.update(store, move, "restoring")
        yield from batch


def _away(store: Store, run: int) -> list[Move]:
    return [move for move in journal.moves_of(store, run) if move.state != "restored"]


def _is_in_place(move: Move) -> bool:
    return os.path.lexists(move.place) and os.path.isdir(os.path.dirname(move.path))


def bring_back(store: Store, move: Move) -> str | None:
    """Returns why it could not be done."""
    digest = move.identity.digest
    move = move._replace(place=move.place or find_place(store, move) or "")
    if not trash.holds(move.place, digest):
        if trash.holds(move.path, digest):  # the user was quicker
            _note_restored(store, move)
            return None
        if not is_mounted(move.mount):
            return "Its drive is not connected."
        home = os.path.dirname(trash.quarantine_of(move.place) or "")
        if home and not os.path.isdir(home):
            return f"{home} is not there. If it has moved, add it to the library and undo again."
        if not home and trash.is_closed(move.path):
            return TRASH_CLOSED
        journal.update(store, move, "gone")
        if os.path.lexists(move.place):
            return f"The file at {move.place} cannot be read, or is not the one that was put there."
        return "It is no longer in the trash."
    journal.update(store, move, "restoring")
    try:
        trash.restore(move.place, move.path)
    except OSError as error:
        journal.update(store, move, "moved")
        cause = "Another file has its name now" if os.path.lexists(move.path) else error.strerror
        return f"{cause}. It stays at {move.place}."
    _note_restored(store, move)
    return None


def reconcile(store: Store) -> None:
    """See on the disk what became of each open entry. One whose drive is away stays open."""
    for move in journal.unsettled(store):
        if is_mounted(move.mount):
            (_settle_move if move.state == "moving" else _settle_return)(store, move)
    carrying.settle(store)


def note_moved(store: Store, move: Move) -> None:
    with store.writing():
        journal.update(store, move, "moved")
        if move.file is not None:
            catalog_updates.mark_missing(store, [move.file])


def _settle_move(store: Store, move: Move) -> None:
    place = find_place(store, move)
    if trash.holds(move.path, move.identity.digest):
        batch = journal.batch(store, move.cleanup).name
        for begun in filter(None, [place, *trash.quarantine_places(move.path, batch)]):
            trash.drop_second_name(begun, move.path)
        journal.drop(store, move)
    elif place or not os.path.lexists(move.path):
        note_moved(store, move._replace(place=place or ""))
    else:
        journal.drop(store, move)


def _settle_return(store: Store, move: Move) -> None:
    trash.drop_second_name(move.place, move.path)
    if not os.path.lexists(move.place) and os.path.lexists(move.path):
        _note_restored(store, move)
    else:
        journal.update(store, move, "moved")


def _note_restored(store: Store, move: Move) -> None:
    with store.writing():
        journal.update(store, move, "restored")
        if move.file is not None:
            path = os.fsencode(move.path)
            catalog_updates.mark_returned(store, move.file, path, move.identity.digest)


def find_place(store: Store, move: Move) -> str | None:
    batch = journal.batch(store, move.cleanup).name
    return trash.find(move.path, batch, move.identity, journal.places(store))
