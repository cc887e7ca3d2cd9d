"""Adding the originals' fine features to the index, which alone holds them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from photoclust.errors import PhotoclustError, Problem, Unreadable
from photoclust.features import fine
from photoclust.features.local import Describer, Features
from photoclust.files.content import Inaccessible, disk_order
from photoclust.library.inventory.read_job import SHARED_PIXELS
from photoclust.library.scenes import matchables
from photoclust.library.search.fine_job import Job, describe_finely
from photoclust.library.search.indexing import (
    SEGMENT_PICTURES,
    Shelf,
    batches,
    index_parts,
    load_vocabulary,
)
from photoclust.logs import log
from photoclust.retrieval.index import SCORINGS
from photoclust.retrieval.scoring import terms_of
from photoclust.retrieval.segments import Terms, build_segment
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Killed, Workers
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store

_NO_PALETTE = np.zeros(0, np.uint8)


def index_fine_features(store: Store, task: Task, workers: Workers) -> bool:
    """False if a file could not be read now. One on an absent drive waits for its return."""
    parts, describer = index_parts(store), matchables.describer(store)
    if not parts.segments or describer.individuals:  # each of those fills its photo
        return True
    shelf, pictures = Shelf(store, parts.vocabulary, fine=True), matchables.originals(store)
    if not (jobs := _jobs(store, set(pictures) - shelf.pictures())):
        return True
    vocabulary = load_vocabulary(store, parts.settings, parts.vocabulary)
    scoring, filed = SCORINGS[parts.settings.scoring], 0
    task.begin(Activity.SHARPENING, len(jobs))
    for batch in batches(jobs, SEGMENT_PICTURES):
        terms: dict[int, Terms] = {}
        try:
            for picture, features in _described(batch, describer, task, workers):
                terms[picture] = terms_of(features, vocabulary, scoring)
        finally:
            if done := sorted(terms):
                entries, palettes = [terms[p] for p in done], [_NO_PALETTE] * len(done)
                shelf.add(build_segment(done, entries, palettes, len(vocabulary.centres)), pictures)
        filed += len(terms)
    return filed == len(jobs)


def _jobs(store: Store, pictures: set[int]) -> list[Job]:
    present = (
        next((photo for photo in files if not photo.offline), None)
        for files in catalog.photos_of(store, pictures).values()
    )
    photos = [p for p in present if p and max(p.width, p.height) >= fine.LEAST_SIDE]
    rows = catalog_updates.rows_of(store, (photo.id for photo in photos))
    photos.sort(key=lambda photo: disk_order(rows[photo.id].path, rows[photo.id].inode))
    return [Job(photo, rows[photo.id].digest) for photo in photos]


def _described(
    jobs: Sequence[Job], describer: Describer, task: Task, workers: Workers
) -> Iterator[tuple[int, Features]]:
    """A file that will never decode gets no features, and one that may is left out."""
    heavy = {job for job in jobs if job.photo.width * job.photo.height > SHARED_PIXELS}
    work = partial(describe_finely, describer)
    for job, result in chain(
        workers.map(work, [job for job in jobs if job not in heavy], task),
        workers.map(work, heavy, task, serial=True),
    ):
        if not isinstance(result, PhotoclustError):
            yield job.photo.picture, result
        else:
            log.info("%s has no fine features: %s", job.photo.path, result)
            # At its priority, a worker on a busy computer can run out of time on any file.
            starved = isinstance(result, Unreadable) and result.problem is Problem.TOO_SLOW
            if not (starved or isinstance(result, Inaccessible | Killed)):
                yield job.photo.picture, describer.features(np.zeros((1, 1), np.uint8), 0)
        task.advance()
