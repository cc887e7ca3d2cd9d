"""A folder of photos with its library, scanned as far as the duplicate groups."""

import pytest

from photoclust.library.cleanup.planning import plan_cleanup
from photoclust.library.duplicates.compare_job import compare_files
from photoclust.library.duplicates.edit_checks import check_edits
from photoclust.library.duplicates.groups import duplicate_groups, regroup_duplicates
from photoclust.library.duplicates.proving import find_copies
from photoclust.library.inventory.updating import update_inventory
from photoclust.matching.relations import Link
from photoclust.model import Relation
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, links
from photoclust.store.database import Store


class CountingWorkers(Workers):
    compared = 0

    def map(self, function, items, task, **options):
        if getattr(function, "func", None) is compare_files:
            self.compared += sum(len(job) - 1 for job in items)
        return super().map(function, items, task, **options)


class Shelf:
    """A folder of photos and its library."""

    def __init__(self, folder, root, workers):
        self.folder, self.store, self.workers = folder, Store(root), workers

    def put(self, name, data):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)

    def read(self):
        update_inventory(self.store, [self.folder], Task(), self.workers)

    def scan(self, task=None):
        """Returns how many pairs were compared at full size."""
        self.read()
        return self.find(task)

    def find(self, task=None):
        before = self.workers.compared
        find_copies(self.store, task or Task(), self.workers)
        regroup_duplicates(self.store)
        return self.workers.compared - before

    def link(self, first, second, change):
        pictures = {photo.name: photo.picture for photo in catalog.photos(self.store)}
        a, b = pictures[first], pictures[second]
        link = Link(
            min(a, b), max(a, b), Relation.EDIT, 1, 99, None, change if a < b else change.reversed()
        )
        links.save(self.store, [], [link])
        check_edits(self.store, Task(), self.workers)
        regroup_duplicates(self.store)

    def labels(self):
        return [{m.photo.name: m.label for m in g.members} for g in duplicate_groups(self.store)]

    def removals(self):
        return {step.photo.name: step.keeper.name for step in plan_cleanup(self.store).removals}

    def held(self):
        return {step.photo.name: step.reason for step in plan_cleanup(self.store).held_back}


@pytest.fixture(scope="module")
def workers():
    with CountingWorkers(2) as pool:
        yield pool


@pytest.fixture
def shelf(folder, tmp_path, workers):
    made = Shelf(folder, tmp_path / "library", workers)
    yield made
    made.store.close()
