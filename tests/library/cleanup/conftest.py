import os
from contextlib import nullcontext

import pytest

from photoclust.library import scan
from photoclust.runtime.workers import Workers


@pytest.fixture(scope="package", autouse=True)
def shared_workers():
    """Starting processes for each of these small scans would take most of their time."""
    with Workers(2) as workers, pytest.MonkeyPatch.context() as patch:
        patch.setattr(scan, "Workers", lambda: nullcontext(workers))
        yield


class Album:
    """A folder and its library, in names relative to the folder."""

    def __init__(self, folder, library):
        self.folder, self.library, self.cleanup = folder, library, library.cleanup
        self._clock = 1_600_000_000

    def put(self, files):
        """Each is newer than the one before, so of equal files the first is the keeper."""
        for name, data in files.items():
            (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            self._clock += 1
            os.utime(path, (self._clock, self._clock))

    def scan(self, files=None):
        self.put(files or {})
        self.library.scan([self.folder], quick=True)
        return self.cleanup.plan()

    def name(self, path):
        return os.path.relpath(path, self.folder).replace(os.sep, "/")

    def removals(self, plan=None):
        plan = plan or self.cleanup.plan()
        return {self.name(r.photo.path): self.name(r.keeper.path) for r in plan.removals}

    def held(self, plan=None):
        return {self.name(r.photo.path): r.reason for r in (plan or self.cleanup.plan()).held_back}

    def apply(self, plan=None):
        """The names that moved, and the reasons of those that did not."""
        report = self.cleanup.apply(plan or self.cleanup.plan())
        return sorted(map(self.name, report.paths)), self.failures(report)

    def failures(self, report):
        return {self.name(each.path): each.reason for each in report.failed}

    def pick(self, photo, keeper):
        return self.cleanup.plan_picked([(self.folder / photo, self.folder / keeper)])

    def groups(self):
        return [
            [(self.name(member.photo.path), member.label) for member in group.members]
            for group in self.library.groups("duplicates")
        ]


@pytest.fixture
def album(folder, library):
    return Album(folder.resolve(), library)
