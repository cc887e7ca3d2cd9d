"""A store with a scan that tells which files it read and decoded, and can meet faults."""

import os
from functools import partial

from photoclust.errors import PhotoclustError, Problem
from photoclust.files.content import Inaccessible
from photoclust.library.inventory import read_job
from photoclust.library.inventory.updating import update_inventory
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog


class Scanner(Workers):
    def __init__(self):
        super().__init__(2)
        self.store, self.faults, self.read, self.decoded = None, {}, [], []

    def __call__(self, *folders, task=None, **faults):
        """`faults` names one of `_with_faults` for a file's stem."""
        self.faults, self.read, self.decoded = faults, [], []
        return update_inventory(self.store, folders, task or Task(), self)

    def map(self, function, items, task, **options):
        for path, outcome in super().map(
            partial(_with_faults, function, self.faults), items, task, **options
        ):
            self.read.append(os.fsdecode(os.path.basename(path)))
            if not isinstance(outcome, PhotoclustError) and outcome[1]:
                self.decoded.append(self.read[-1])
            yield path, outcome

    def photos(self):
        return {photo.name: photo for photo in catalog.photos(self.store)}

    def skipped(self):
        return {os.path.basename(each.path): each.reason for each in catalog.skipped(self.store)}


def _with_faults(function, faults, path):
    fault = faults.get(os.fsdecode(os.path.basename(path)).partition(".")[0])
    real = read_job.read_photo, read_job.ask, read_job.SHARED_PIXELS

    def read_photo(*arguments):
        if fault == "forbidden":
            raise Inaccessible(Problem.SYSTEM, "Permission denied")
        if fault == "vanishes":
            os.remove(path)
        data = real[0](*arguments)
        if fault == "grows":
            with open(path, "ab") as file:
                file.write(b"more")
        return data

    def ask(digest):
        decode = real[1](digest)
        if decode and (
            fault == "crashes" or (fault == "stumbles" and not function.keywords["alone"])
        ):
            os.abort()
        return decode

    read_job.read_photo, read_job.ask = read_photo, ask
    if fault == "heavy":
        read_job.SHARED_PIXELS = 1
    try:
        return function(path)
    finally:
        read_job.read_photo, read_job.ask, read_job.SHARED_PIXELS = real
