"""Taking back a gather that moved files. It needs the write lock."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from photoclust.errors import Cancelled
from photoclust.files import copying
from photoclust.files.companions import Companions
from photoclust.files.copying import Transfer
from photoclust.files.walking import Stamp, stamp_of
from photoclust.library.cleanup.plans import Report as Undone
from photoclust.library.cleanup.undoing import RESTORING
from photoclust.library.gathering.applying import BATCH_BUNDLES
from photoclust.library.gathering.recording import (
    Recorder,
    bundles_of,
    is_filled,
    source_is_reachable,
)
from photoclust.library.inventory.folders import remove_folder
from photoclust.library.organise.naming import renamed_for
from photoclust.logs import tolerating
from photoclust.model import Skipped
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates, gathers, keep_choices
from photoclust.store.database import Store
from photoclust.store.gathers import Entry, Gather

DATE_TOLERANCE = 2 * 10**9  # FAT keeps dates to two seconds


def undo(store: Store, gather: Gather, task: Task) -> Undone:
    entries = [each for each in gathers.entries_of(store, gather.id) if each.state != "undone"]
    returner, bundles = _Returner(store, task), bundles_of(entries)
    gathers.finish(store, gather.id)
    try:
        task.begin(RESTORING, len(entries))
        for start in range(0, len(bundles), BATCH_BUNDLES):
            returner.take_back(bundles[start : start + BATCH_BUNDLES])
    except Cancelled:
        returner.undone.cancelled = True
    _clear_away(store, gather, {os.path.dirname(entry.target) for entry in entries})
    return returner.undone


def settle(store: Store, entries: list[Entry]) -> None:
    """Of entries that were being undone: finish the bundles of which a moved file is back."""
    returner, begun = _Returner(store, Task()), []
    for bundle in bundles_of(entries):
        for entry in bundle:
            copying.remove_part(Transfer(entry.target, entry.source))
        if any(
            os.path.lexists(e.source) if e.move else not os.path.lexists(e.target) for e in bundle
        ):
            begun.append(bundle)
        else:
            gathers.update(store, bundle, "done")
    returner.take_back(begun)


class _Returner:
    def __init__(self, store: Store, task: Task) -> None:
        self._store, self._task, self._recorder = store, task, Recorder(store)
        self._companions, self.undone = Companions(), Undone()
        # An empty destination may be a mount point without its drive.
        self._reachable = {
            each.id for each in gathers.history(store) if is_filled(each.destination)
        }

    def take_back(self, bundles: list[list[Entry]]) -> None:
        store = self._store
        with store.writing():
            whole = [[*own, *gathers.add(store, self._newcomers(own))] for own in bundles]
            waiting = {entry.id: entry for bundle in whole for entry in bundle}
            gathers.update(store, waiting.values(), "undoing")
        back: list[Entry] = []
        stamps: dict[str, Stamp] = {}
        try:
            for own, bundle in zip(bundles, whole, strict=True):
                back += self._return(bundle, stamps)
                self._task.advance(len(own))
        except Cancelled:
            self._note(back, waiting, stamps)
            raise
        self._note(back, waiting, stamps)

    def _note(self, back: list[Entry], waiting: dict[int, Entry], stamps: dict[str, Stamp]) -> None:
        with self._store.writing():
            self._recorder.returned(back, stamps)
            for entry in back:
                del waiting[entry.id]
            for entry in waiting.values():
                gone = entry.gather in self._reachable and not self._is_there(entry)
                gathers.update(self._store, [entry], "gone" if gone else "done")
        self.undone.paths += [entry.source for entry in back if entry.move]

    def _newcomers(self, bundle: list[Entry]) -> Iterator[Entry]:
        """A sidecar that was made in the destination goes back with its photo."""
        known = {entry.target for entry in bundle}
        for entry in bundle:
            own = self._companions.of(entry.target) if entry.item and entry.move else ()
            for path, _, size, owners in own:
                new = path not in known and known.issuperset(set(owners) - {path})
                if new and not os.path.islink(path) and not catalog.photo_at(self._store, path):
                    known.add(path)
                    names = map(os.path.basename, (path, entry.target, entry.source))
                    source = os.path.join(os.path.dirname(entry.source), renamed_for(*names))
                    yield entry._replace(
                        source=source, target=path, item=False, size=size, file=None
                    )

    def _return(self, bundle: list[Entry], stamps: dict[str, Stamp]) -> list[Entry]:
        """Returns those that are back. A copy goes only while its original is there, unchanged."""
        if not all(map(source_is_reachable, bundle)):
            return self._fail(bundle, "Its old drive is not connected.")
        there = [entry for entry in bundle if self._is_there(entry)]
        absent = [entry for entry in bundle if entry not in there]
        back = [e for e in absent if not os.path.lexists(e.target) and _is_like(e.source, e)]
        lost = [entry for entry in absent if entry not in back]
        self._fail(lost, "It is no longer where it was put, or its drive is not connected.")
        try:
            differing = [e for e in there if not e.move and not _is_spare(e)]
            if any(entry.item for entry in differing):
                return back + self._fail(there, "It differs from the file that it was copied from.")
            self._fail(differing, "It differs from the file that it was copied from.")
            there = [entry for entry in there if entry not in differing]
            for entry in there:
                stamps[entry.target] = stamp_of(os.lstat(entry.target))
                os.makedirs(os.path.dirname(entry.source), exist_ok=True)
            files = [Transfer(entry.target, entry.source, move=True) for entry in there]
            copying.transfer(files, self._task.check)
        except OSError as error:
            return back + self._fail(there, f"It could not be put back: {error.strerror}.")
        for entry in there:
            _restore_date(entry)
        kept = [entry for entry in there if os.path.lexists(entry.target)]
        self._fail(kept, "It was copied back, and could not be taken away.")
        return back + [entry for entry in there if entry not in kept]

    def _is_there(self, entry: Entry) -> bool:
        """An edit in place leaves it the same photo. Another that has taken its name is not."""
        if not entry.item or _is_like(entry.target, entry):
            return os.path.lexists(entry.target)
        row = catalog_updates.row_at(self._store, os.fsencode(entry.target))
        return bool(row and row.id == entry.file) and os.path.lexists(entry.target)

    def _fail(self, entries: list[Entry], reason: str) -> list[Entry]:
        for entry in entries:
            stays = f" It stays at {entry.target}." if self._is_there(entry) else ""
            self.undone.failed.append(Skipped(entry.source, reason + stays))
        return []


def _is_spare(entry: Entry) -> bool:
    """A copy can be taken back: its original is the same, or has left room for it."""
    return not os.path.lexists(entry.source) or copying.is_second_file(entry.target, entry.source)


def _is_like(path: str, entry: Entry) -> bool:
    try:
        size, modified, _ = stamp_of(os.lstat(path))
    except OSError:
        return False
    return size == entry.size and abs(modified - entry.modified) <= DATE_TOLERANCE


def _restore_date(entry: Entry) -> None:
    """The destination's drive may have rounded it."""
    with tolerating(f"Dating {entry.source}", OSError):
        status = os.lstat(entry.source)
        if entry.move and status.st_mtime_ns != entry.modified and _is_like(entry.source, entry):
            os.utime(entry.source, ns=(status.st_atime_ns, entry.modified))


def _clear_away(store: Store, gather: Gather, folders: set[str]) -> None:
    """The folders that are empty now, and the destination's place in the library."""
    destination = gather.destination
    for folder in map(Path, sorted(folders, reverse=True)):
        for each in folder, *folder.parents:
            if each.is_relative_to(destination) and each != Path(destination):
                with suppress(OSError):  # it is not empty
                    each.rmdir()
    in_use = any(
        entry.state != "undone"
        for each in gathers.history(store)
        if each.destination == destination
        for entry in gathers.entries_of(store, each.id)
    )
    if not in_use and os.fsencode(destination) in catalog.folder_paths(store):
        if gather.role is None and os.path.isdir(destination) and not is_filled(destination):
            remove_folder(store, destination)
        elif keep_choices.read_choices(store).preferred.count(os.path.join(destination, "")):
            keep_choices.save_role(store, os.fsencode(destination), gather.role or "normal")
