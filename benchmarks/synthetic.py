"""A large library filled at the feature level, since describing that many photos takes an hour.

    python -m benchmarks.synthetic DIR [--photos N]

Its files are real but tiny. Their features are spliced from those of real photos, so that they
fall into words as real ones do and match nothing. A few full photos, in pairs, give searches
something to find. Making 100,000 takes about a quarter of an hour and 16 GB.
"""

import argparse
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from photoclust.errors import Cancelled
from photoclust.features import fine
from photoclust.features.appearance import Appearance
from photoclust.features.description import FEATURES, Description, describe
from photoclust.features.network import WIDTH
from photoclust.library.api import Library
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import (
    SEGMENT_PICTURES,
    Shelf,
    batches,
    index_parts,
    load_vocabulary,
)
from photoclust.retrieval.index import SCORINGS
from photoclust.retrieval.scoring import terms_of
from photoclust.retrieval.segments import build_segment
from photoclust.runtime.tasks import Activity, Progress, Task
from photoclust.store import appearances, descriptions, links
from photoclust.store.database import Store
from tests import samples

REAL_PAIRS = 50
FILES_A_FOLDER = 1000
PARTS = 4  # of a spliced descriptor, each from another real one


def paint_pairs(folder: Path, seeds: range, size: tuple[int, int] = (1024, 768)) -> None:
    for seed in seeds:
        picture = samples.painting(seed, size)
        samples.save(picture, folder / f"{seed}a.jpg")
        samples.save(samples.other_view(picture, seed)[0], folder / f"{seed}b.jpg")


def fill(home: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    for number in range(count - 2 * REAL_PAIRS):
        picture = Image.fromarray(rng.integers(0, 256, (3, 4, 3), np.uint8)).resize((32, 24))
        samples.save(picture, home / "photos" / str(number // FILES_A_FOLDER) / f"{number}.jpg")
    with Library(home / "library") as library:
        library.scan(home / "photos", quick=True)
        store = Store(library.path)
        synthetic = matchables.originals(store)
        _describe(store, synthetic, rng)
        paint_pairs(home / "photos" / "real", range(REAL_PAIRS))

        def skip_matching(progress: Progress) -> None:
            if progress.stage == Activity.MATCHING:
                task.cancel()

        task = Task(skip_matching)
        with suppress(Cancelled):
            library.scan(task=task)
        links.save(store, synthetic, [])
        _add_fine_features(store, synthetic, rng)
        library.scan()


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

    def random_look() -> Appearance:
        codes = rng.integers(2**64, size=(12, 16, 2), dtype=np.uint64)
        return Appearance(rng.integers(-127, 128, WIDTH, np.int8), codes)

    for batch in batches(pictures, 256):
        descriptions.save(store, [(picture, spliced()) for picture in batch])
        appearances.save(store, [(picture, random_look()) for picture in batch])


def _add_fine_features(store: Store, pictures: list[int], rng: np.random.Generator) -> None:
    """Each picture borrows some of another's stored features, so that the lists are as long."""
    parts, live = index_parts(store), matchables.originals(store)
    vocabulary = load_vocabulary(store, parts.settings, parts.vocabulary)
    scoring, shelf = SCORINGS[parts.settings.scoring], Shelf(store, parts.vocabulary, fine=True)
    for batch in batches(pictures, SEGMENT_PICTURES):
        lent = (matchables.description(store, batch[at]) for at in rng.permutation(len(batch)))
        terms = [terms_of(each.features[: fine.FEATURES], vocabulary, scoring) for each in lent]
        palettes = [np.zeros(0, np.uint8)] * len(batch)
        shelf.add(build_segment(batch, terms, palettes, len(vocabulary.centres)), live)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    parser.add_argument("--photos", type=int, default=100_000)
    options = parser.parse_args()
    fill(options.home, options.photos)
