"""The library of `catalogs.py` with features and an index, since describing it would take hours.

    python -m benchmarks.synthetic DIR [--files N]

Some pictures get features that are spliced from those of real photos, so that they fall into words
as real ones do and match nothing. The vocabulary is learnt from those, and the others borrow them.
Appearances are random, and alike within a scene. A few full photos, in pairs, are then scanned in
the usual way, and give searches something to find.
"""

import argparse
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import catalogs
from benchmarks.made_up import Shot
from photoclust.features import fine
from photoclust.features.appearance import Appearance
from photoclust.features.description import FEATURES, Description, describe
from photoclust.features.network import WIDTH
from photoclust.library.api import Library
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import (
    SEGMENT_PICTURES,
    Shelf,
    _Builder,
    batches,
    load_vocabulary,
)
from photoclust.retrieval.index import SCORINGS
from photoclust.retrieval.scoring import terms_of
from photoclust.retrieval.segments import Terms, build_segment
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import on_all_cores
from photoclust.store import appearances, descriptions, index_files, links, settings
from photoclust.store.database import Store
from tests import samples

REAL_PAIRS = 30
LENDERS = 2000  # more than a vocabulary is learnt from
PARTS = 4  # of a spliced descriptor, each from another real one
KINDS = 200  # of subject, whose pictures look somewhat alike


def paint_pairs(folder: Path, seeds: range, size: tuple[int, int] = (1024, 768)) -> None:
    for seed in seeds:
        picture = samples.painting(seed, size)
        samples.save(picture, folder / f"{seed}a.jpg")
        samples.save(samples.other_view(picture, seed)[0], folder / f"{seed}b.jpg")


def fill(home: Path, files: int) -> None:
    rng, shots = np.random.default_rng(0), catalogs.build(home, files - 2 * REAL_PAIRS).shots
    with closing(Store(home / "library")) as store:
        pictures = matchables.originals(store)
        _describe(store, pictures, rng)
        _index(store, pictures, rng)
        _add_appearances(store, shots, set(pictures), rng)
        links.save(store, pictures, [])
    paint_pairs(real := home / "photos" / "Pictures" / "real", range(REAL_PAIRS))
    with Library(home / "library") as library:
        library.scan(real.parent)


def _describe(store: Store, pictures: list[int], rng: np.random.Generator) -> None:
    sources = [samples.photo(name) for name in samples.FILES]
    sources += [samples.other_view(source, seed)[0] for source in sources for seed in range(4)]
    sources += [samples.painting(10**6 + seed) for seed in range(40)]
    real = [describe(np.asarray(source), matchables.describer(store)) for source in sources]
    pool = np.concatenate([each.features.descriptors for each in real])
    pool = pool.reshape(len(pool), PARTS, -1)
    frames = np.concatenate([each.features.frames for each in real])

    def spliced() -> Description:
        like = real[rng.integers(len(real))]
        chosen = rng.integers(len(pool), size=(FEATURES, PARTS))
        descriptors = pool[chosen, np.arange(PARTS)].reshape(FEATURES, -1)
        features = replace(like.features, frames=frames[chosen[:, 0]], descriptors=descriptors)
        return Description(features, like.palette)

    for batch in batches(pictures[:LENDERS], 256):
        descriptions.save(store, [(picture, spliced()) for picture in batch])
    columns = ", ".join(row[1] for row in store.db.execute("PRAGMA table_info(descriptions)"))
    lend = f"""INSERT INTO descriptions
        SELECT {columns.replace("picture", "?", 1)} FROM descriptions WHERE picture = ?"""
    for batch in batches(pictures[LENDERS:], LENDERS):
        with store.writing() as db:
            db.conn.executemany(lend, zip(batch, pictures, strict=False))


def _index(store: Store, pictures: list[int], rng: np.random.Generator) -> None:
    """Each picture is filed with features drawn from all the lenders', so no two are alike."""
    with on_all_cores(Task()) as threads:
        name = _Builder(store, threads, set(pictures)).learn(pictures).name
    index_files.activate(store, name)
    applied = settings.applied(store)
    vocabulary, scoring = load_vocabulary(store, applied, name), SCORINGS[applied.scoring]
    lent = [matchables.description(store, picture) for picture in pictures[:LENDERS]]
    filed = [terms_of(each.features, vocabulary, scoring) for each in lent]
    words, signatures, frames = (
        np.concatenate([getattr(each, field) for each in filed])
        for field in ("words", "signatures", "frames")
    )

    def drawn(count: int) -> Terms:
        rows = rng.integers(len(words), size=count)
        return Terms(*(each.take(rows, axis=0) for each in (words, signatures, frames)))

    for is_fine, count in (False, FEATURES), (True, fine.FEATURES):
        shelf = Shelf(store, name, is_fine)
        for batch in _shrinking_batches(pictures):
            palettes = [lent[p % len(lent)].palette[: 0 if is_fine else None] for p in batch]
            terms = [drawn(count) for _ in batch]
            shelf.add(build_segment(batch, terms, palettes, len(vocabulary.centres)), pictures)


def _shrinking_batches(pictures: list[int]) -> list[Sequence[int]]:
    """Large ones spare merging. The last are of a scan's size, and leave as many segments."""
    large = 8 * SEGMENT_PICTURES
    split = max(len(pictures) // large - 1, 0) * large
    return [*batches(pictures[:split], large), *batches(pictures[split:], SEGMENT_PICTURES)]


def _add_appearances(
    store: Store, shots: list[Shot], pictures: set[int], rng: np.random.Generator
) -> None:
    kinds = rng.standard_normal((KINDS, WIDTH))

    def look(shot: Shot) -> Appearance:
        subject = kinds[shot.scene % KINDS] + np.random.default_rng(shot.scene).normal(size=WIDTH)
        whole = subject + rng.normal(0, 0.3 if shot.burst else 0.7, WIDTH)
        codes = rng.integers(2**64, size=(12, 16, 2), dtype=np.uint64)
        return Appearance(np.rint(whole * 127 / np.abs(whole).max()).astype(np.int8), codes)

    named = sorted((catalogs.picture_of(shot.number), shot) for shot in shots)
    for batch in batches([pair for pair in named if pair[0] in pictures], 4096):
        appearances.save(store, [(picture, look(shot)) for picture, shot in batch])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    fill(options.home, options.files)
