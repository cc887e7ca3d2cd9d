"""A scan: the inventory, and then `STAGES`. Each stores as it goes, so a stopped scan resumes.

A stage imports its work when it is due: OpenCV, SciPy and numba take longer to load than a rescan
takes to run.
"""

import os
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from photoclust.library.duplicates.looking_ahead import looking_ahead
from photoclust.library.inventory.updating import update_inventory
from photoclust.library.search import model_file
from photoclust.model import ScanReport
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Workers
from photoclust.store import (
    catalog_updates,
    damage,
    heirs,
    milestones,
    parts,
    settings,
    shrinking,
    unchecked,
    videos,
)
from photoclust.store.database import DamagedCache, Store
from photoclust.store.parts import Part


class Depth(IntEnum):
    QUICK = 0  # identical files and copies
    GROUPS = 1  # edits and scenes too
    FULL = 2  # and what only sharpens search


class Stage(NamedTuple):
    name: str
    depth: Depth
    run: Callable[[Store, Task, Workers], bool]  # False if some of it must be tried again
    is_possible: Callable[[], bool] = lambda: True  # if not, it stays due


def scan(
    store: Store, folders: Iterable[str | os.PathLike[str]], depth: Depth, task: Task
) -> ScanReport:
    with sole_writer(store.root, task), Workers() as workers:
        if damage.damaged_index_folders(store):
            raise DamagedCache("index")
        if damage.rebuild_due(store) is not None:
            task.begin(Activity.REBUILDING)
        with looking_ahead(store, task):
            # A window has better uses for the interpreter in a scan's first second.
            loading = _load_later_stages if depth > Depth.QUICK and not task.in_view else None
            report = update_inventory(store, folders, task, workers, loading)
        run_stages(store, depth, task, workers)
        if damage.rebuild_due(store) is not None and not damage.has_unread_files(store):
            damage.note_rebuilt(store, quick=depth < Depth.FULL)
    return report


def rescan_as_before(store: Store, task: Task) -> ScanReport:
    """Every folder, as deeply as the library has been scanned."""
    full = damage.was_fully_scanned(store) or damage.rebuild_due(store) is False
    return scan(store, [], Depth.FULL if full else Depth.QUICK, task)


def run_stages(store: Store, depth: Depth, task: Task, workers: Workers) -> None:
    """For the holder of the write lock. A stage that is up to date is skipped."""
    for part in parts.outdated(store):
        if depth > Depth.QUICK or part in (Part.DATES, Part.PROOFS, Part.VIDEOS):
            parts.drop(store, part)
    if depth > Depth.QUICK:
        settings.apply_chosen(store)
    for stage in STAGES:
        is_due = stage.depth <= depth and stage.name not in milestones.reached(store)
        if is_due and stage.is_possible():
            if stage.run(store, task, workers):
                milestones.reach(store, stage.name)
            task.changed()


def _load_later_stages() -> None:
    """It takes one core most of a second, during which the others would have nothing to do."""
    from photoclust.features.compiled import start_numba
    from photoclust.library.scenes import linking  # noqa: F401
    from photoclust.library.search import indexing  # noqa: F401

    start_numba()


def _date(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.dating.giving import give_dates
    from photoclust.library.dating.resolving import resolve

    resolve(store, task)
    give_dates(store)
    return True


def _prove_copies(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.duplicates.proving import find_copies
    from photoclust.library.scenes.regrouping import regroup

    complete = find_copies(store, task, workers)
    regroup(store)
    unchecked.clear(store)
    return complete


def _keep_albums(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.albums.takeout import take_in_albums

    take_in_albums(store)
    heirs.note_keepers(store)
    return True


def _check_videos(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.duplicates.same_videos import find_same_videos
    from photoclust.library.duplicates.similar_videos import find_similar_videos

    complete = find_same_videos(store, task, workers)
    _regroup_videos(store)
    complete &= find_similar_videos(store, task, workers, trimmed=False)
    _regroup_videos(store)
    return complete


def _find_trimmed_videos(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.duplicates.similar_videos import find_similar_videos

    complete = find_similar_videos(store, task, workers, trimmed=True)
    _regroup_videos(store)
    return complete


def _regroup_videos(store: Store) -> None:
    from photoclust.library.duplicates.groups import regroup_duplicates

    if (found := videos.findings(store)) != videos.grouped_findings(store):
        regroup_duplicates(store)
        videos.note_grouped(store, found)


def _index(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.search.indexing import update_index

    workers.close()  # frees their memory; they start again when they are needed
    update_index(store, task)
    return True


def _look(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.search.looking import store_appearances

    if network := model_file.network():
        store_appearances(store, network, task)
    return network is not None


def _link(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.scenes.linking import link_pictures
    from photoclust.library.search.indexing import current_index

    if index := current_index(store):
        link_pictures(store, index, task)
    return True


def _group(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.duplicates.edit_checks import check_edits
    from photoclust.library.scenes.regrouping import regroup

    check_edits(store, task, workers)
    task.begin(Activity.GROUPING)
    regroup(store)
    return True


def _forget_gone(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.store import appearances, links

    appearances.drop_unused(store)
    catalog_updates.drop_unused(store)
    links.drop_unused(store)
    return True


def _learn(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.search.learning import learn_synonyms

    learn_synonyms(store, task)
    return True


def _sharpen(store: Store, task: Task, workers: Workers) -> bool:
    from photoclust.library.search.fine_indexing import index_fine_features

    with workers:  # they give up their priority for good, so they end with the stage
        return index_fine_features(store, task, workers)


def _shrink(store: Store, task: Task, workers: Workers) -> bool:
    shrinking.shrink(store, task)
    return True


STAGES = [
    Stage("dates", Depth.QUICK, _date),
    Stage("copies", Depth.QUICK, _prove_copies),
    Stage("videos", Depth.QUICK, _check_videos),
    Stage("albums", Depth.QUICK, _keep_albums),
    Stage("space", Depth.GROUPS, _shrink),  # while outdated parts are empty, there is least to copy
    Stage("index", Depth.GROUPS, _index),
    Stage("appearance", Depth.GROUPS, _look, model_file.is_there),
    Stage("links", Depth.GROUPS, _link),
    Stage("groups", Depth.GROUPS, _group),
    Stage("trimmed videos", Depth.GROUPS, _find_trimmed_videos),
    Stage("gone", Depth.GROUPS, _forget_gone),
    Stage("synonyms", Depth.FULL, _learn),
    Stage("fine", Depth.FULL, _sharpen),
]
