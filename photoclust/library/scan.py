"""The two passes of a scan. Every stage stores as it goes, so a stopped scan resumes."""

import os
from collections.abc import Iterable

from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.library.duplicates.proving import find_copies
from photoclust.library.inventory.updating import update_inventory
from photoclust.library.scenes.groups import regroup_scenes
from photoclust.model import ScanReport
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Stage, Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, catalog_updates, duplicates, links, milestones, settings
from photoclust.store.database import Store


def scan(
    store: Store, folders: Iterable[str | os.PathLike[str]], quick: bool, task: Task
) -> ScanReport:
    with sole_writer(store, task):
        with Workers() as workers:
            report = update_inventory(store, folders, task, workers)
            group_copies(store, task, workers)
        if quick:
            return report
        settings.apply_chosen(store)
        if not milestones.is_reached(store, "matched"):
            _match(store, task)
            regroup_duplicates(store, task)
            task.begin(Stage.GROUPING)
            regroup_scenes(store)
            _learn(store, task)
            catalog_updates.drop_unused(store)
            links.drop_unused(store)
            milestones.reach(store, "matched")
            task.changed()
    return report


def group_copies(store: Store, task: Task, workers: Workers | None = None) -> None:
    """Bring the groups up to date with the catalog, as far as that needs no matching."""
    retried = duplicates.found_at(store) != catalog.revision(store)
    find_copies(store, task, workers)
    if retried or not milestones.is_reached(store, "grouped"):
        regroup(store)
        milestones.reach(store, "grouped")
        task.changed()


def regroup(store: Store) -> None:
    regroup_duplicates(store)
    regroup_scenes(store)


def _learn(store: Store, task: Task) -> None:
    from photoclust.library.search.learning import learn_synonyms

    learn_synonyms(store, task)


def _match(store: Store, task: Task) -> None:
    # Imported late: these take longer to load than a rescan takes to run.
    from photoclust.library.scenes.linking import link_pictures
    from photoclust.library.scenes.matchables import originals
    from photoclust.library.search.indexing import index_parts, open_index, update_index
    from photoclust.runtime.threads import on_all_cores

    if pictures := originals(store):
        with on_all_cores(task) as threads:
            update_index(store, pictures, threads)
            link_pictures(store, open_index(store, index_parts(store), pictures), pictures, threads)
