"""The reading half of the first pass: bring the catalog up to date with the folders."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from photoclust.errors import Problem, Unreadable
from photoclust.files import walking
from photoclust.library.inventory import clips
from photoclust.library.inventory.folders import PathLike, add_folder, checked_folder
from photoclust.library.inventory.intake import Intake
from photoclust.library.inventory.relocating import follow_folders, follow_quarantines
from photoclust.library.inventory.survey import survey
from photoclust.library.inventory.waiting import as_waiting
from photoclust.model import ScanReport
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, catalog_updates, exclusions, live_photos
from photoclust.store.database import Store


def update_inventory(
    store: Store,
    folders: Iterable[PathLike],
    task: Task,
    workers: Workers | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> ScanReport:
    """Add and scan `folders`, or rescan all of the library's if none is given.

    Photos are stored as they are read, so a scan that was stopped goes on where it was. The
    report's `photos`, `videos` and `skipped` are those of the whole library. `meanwhile` runs on
    another thread if there are files to read.
    """
    chosen = [checked_folder(store, folder) for folder in folders]
    with sole_writer(store.root, task):
        for path in chosen:
            add_folder(store, os.fsdecode(path))
        known = catalog.folder_paths(store)
        prefixes = tuple(map(walking.as_prefix, chosen or known))
        roots = {path for path in known if walking.as_prefix(path).startswith(prefixes)}

        def in_scope(path: bytes) -> bool:
            return path.startswith(prefixes) or path in roots

        task.begin(Activity.LOOKING)
        excluded = exclusions.read(store)
        wanted = [root for root in roots if not excluded.covers(root, known)]
        listing = walking.walk(wanted, os.fsencode(store.root), task.advance, excluded)
        listing.problems |= _links_leading_out(listing.links, known)
        follow_folders(store, listing)
        follow_quarantines(store)
        if exclusions.read(store) != excluded:  # one has moved, and was walked at its new place
            return update_inventory(store, map(os.fsdecode, chosen), task, workers, meanwhile)
        targets = {link: os.path.realpath(link) for link in listing.links}
        catalog_updates.save_links(store, targets, in_scope)
        catalog_updates.save_hard_linked(store, listing.hard_linked, in_scope)
        intakes = [_take_in(store, listing, in_scope, task, workers, meanwhile)]
        if orphans := list(filter(in_scope, live_photos.orphans(store))):  # videos after all
            catalog_updates.save(store, catalog_updates.CatalogUpdate(others_gone=orphans))
            intakes.append(_take_in(store, listing, in_scope, task, workers))
        return ScanReport(
            photos=catalog.photo_count(store),
            added=sum(intake.added for intake in intakes),
            changed=sum(intake.changed for intake in intakes),
            missing=sum(intake.missing for intake in intakes),
            videos=catalog.videos(store),
            skipped=catalog.skipped(store),
            videos_added=sum(intake.videos_added for intake in intakes),
        )


def _take_in(
    store: Store,
    listing: walking.Listing,
    in_scope: Callable[[bytes], bool],
    task: Task,
    workers: Workers | None,
    meanwhile: Callable[[], object] | None = None,
) -> Intake:
    rows, cached = catalog_updates.file_rows(store), catalog_updates.cached_pictures(store)
    others = catalog_updates.other_files(store)
    found = survey(listing, in_scope, rows, others, cached)
    folders = clips.changed_folders(found)
    pairs = clips.find_clips(folders, listing.files, others)
    clips.set_aside(found, {clip for _, clip in pairs}, listing.files, rows, others)
    if found.changes or folders:
        live_photos.save(store, folders, pairs, found.changes)
    if found.changes:
        task.changed()
    if task.found and found.unread:
        task.found(as_waiting(unread.entry for unread in found.unread if not unread.resident))
    intake = Intake(store, found, rows, cached)
    if found.unread:
        with nullcontext(workers) if workers else Workers() as pool, ThreadPoolExecutor(1) as aside:
            if meanwhile:
                aside.submit(meanwhile)
            intake.run(pool, task)
    return intake


def _links_leading_out(links: list[bytes], folders: list[bytes]) -> dict[bytes, Unreadable]:
    """Links to photos and folders that no scan comes to, with what to tell the user."""
    reasons = {}
    for link in links:
        target = os.path.realpath(link)
        if os.path.isdir(target) or walking.suffix(link) in walking.PHOTO_SUFFIXES:
            if not os.path.exists(target):
                reasons[link] = Unreadable(Problem.DEAD_LINK)
            elif not walking.is_reached(target, folders):
                shown = target.decode(errors="replace")
                reasons[link] = Unreadable(Problem.LINK, shown)
    return reasons
