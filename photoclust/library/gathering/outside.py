"""Comparing folders that are not the library's with the library, without adding them to it.

They are scanned into a scratch library in the cache. It borrows those of the library's files that
could be the same, so a card's photos are judged by the very rules of the duplicate groups.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from photoclust.errors import PhotoclustError
from photoclust.files import walking
from photoclust.files.facts import TINY_SIDE
from photoclust.library import scan
from photoclust.library.inventory.updating import update_inventory
from photoclust.logs import log
from photoclust.retrieval import sketches
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, catalog_updates, copy_search, exclusions, lending
from photoclust.store.catalog_updates import FileRow
from photoclust.store.database import DamagedCache, Store

SCRATCH = "outside"


@contextmanager
def compared(library: Store, folders: list[str], task: Task) -> Iterator[Store]:
    """For the holder of the write lock. What was read is kept, so the next plan is quick."""
    try:
        with closing(_opened(library)) as scratch, scratch.explained():
            _fill(library, scratch, sorted(set(map(os.fsencode, folders))), task)
            yield scratch
    except DamagedCache:
        forget(library)
        raise PhotoclustError("What had been read of the folders was damaged; try again") from None


def has_foreign_files(library: Store, folder: str, task: Task) -> bool:
    """Files lie in it that the library's scans do not come to."""
    roots = catalog.folder_paths(library)
    if not os.path.isdir(folder) or walking.is_reached(os.fsencode(folder), roots):
        return False
    listing = _walk(library, [os.fsencode(folder)], task)
    return not all(walking.is_reached(path, roots) for path in listing.files)


def forget(library: Store) -> None:
    shutil.rmtree(library.cache / SCRATCH, ignore_errors=True)


def _opened(library: Store) -> Store:
    try:
        scratch = Store(library.cache / SCRATCH)
        if not scratch.opened_damaged:
            return scratch
        scratch.close()
    except PhotoclustError as error:
        log.info("The scratch library is made anew: %s", error)
    forget(library)
    return Store(library.cache / SCRATCH)


def _fill(library: Store, scratch: Store, folders: list[bytes], task: Task) -> None:
    listing = _walk(library, folders, task)
    ours = {row.path: row for row in catalog_updates.file_rows(library) if row.state != "missing"}

    def is_current(row: FileRow) -> bool:
        own = ours.get(row.path)
        return row.path in listing.files or bool(
            own and (own.stamp, own.state) == (row.stamp, row.state)
        )

    gone = [row for row in catalog_updates.file_rows(scratch) if not is_current(row)]
    lending.keep_only(scratch, folders, gone)
    exclusions.save(scratch, (), exclusions.read(library).patterns)
    # What has the bytes of a borrowed file is hashed, and not decoded again.
    sizes = {entry.stamp.size for entry in listing.files.values()}
    videos = catalog_updates.video_digests(library)
    lending.lend(
        library, scratch, (r for r in ours.values() if r.size in sizes or r.digest in videos)
    )
    with Workers() as workers:
        update_inventory(scratch, [], task, workers)
        near = _near(library, scratch, {path for path in listing.files if path not in ours})
        lending.lend(library, scratch, (row for row in ours.values() if row.picture in near))
        scan.run_stages(scratch, scan.Depth.QUICK, task, workers)
    if gone:
        catalog_updates.drop_unused(scratch)


def _near(library: Store, scratch: Store, foreign: set[bytes]) -> set[int]:
    """The library's pictures that one of the foreign files could be, or be a copy of."""
    pictures = {row.picture for row in catalog_updates.file_rows(scratch) if row.path in foreign}
    known = dict(copy_search.current(library))
    if not (known and pictures):
        return pictures
    table = np.frombuffer(b"".join(known.values()), np.uint8).reshape(-1, sketches.LENGTH)
    tinies = np.frombuffer(b"".join(catalog.tinies(scratch, pictures)), np.uint8)
    rows = sketches.within_reach(
        table, sketches.sketched(tinies.reshape(-1, TINY_SIDE, TINY_SIDE, 3))
    )
    return pictures.union(np.array(list(known))[rows].tolist())


def _walk(library: Store, folders: list[bytes], task: Task) -> walking.Listing:
    task.begin(Activity.LOOKING)
    return walking.walk(folders, os.fsencode(library.root), task.advance)
