"""The files that the search for copies has been through, and the pairs that it proposed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from photoclust.matching.copies.findings import PicturePair
from photoclust.store import unchecked
from photoclust.store.database import Store

_BATCH = 1000
_SAME_FILE = "id = file AND files.digest = sketches.digest AND files.picture = sketches.picture"
_CURRENT = f"EXISTS (SELECT 1 FROM files WHERE {_SAME_FILE} AND state != 'missing')"


class CopyCandidates(NamedTuple):
    pairs: set[PicturePair]
    series: set[PicturePair]  # neighbours in a series, which need no further look


class Sketch(NamedTuple):
    file: int
    digest: bytes
    picture: int
    pixels: bytes


def unsearched(store: Store) -> Iterator[list[Sketch]]:
    """Batches of the photos that are new or have changed, with their whole tiny thumbnails."""
    rows = store.db.execute(
        f"""SELECT id, digest, files.picture, pixels
        FROM files CROSS JOIN contents USING (digest) CROSS JOIN tinies
        ON tinies.picture = files.picture WHERE duration IS NULL AND id IN (SELECT id FROM files
            WHERE state != 'missing' AND NOT EXISTS (SELECT 1 FROM sketches WHERE {_SAME_FILE}))"""
    )
    while batch := rows.fetchmany(_BATCH):
        yield list(map(Sketch._make, batch))


def outdated(store: Store) -> list[Sketch]:
    """Of the files that have gone or changed since they were searched."""
    return list(map(Sketch._make, store.db.execute(f"SELECT * FROM sketches WHERE NOT {_CURRENT}")))


def current(store: Store) -> Iterator[tuple[int, bytes]]:
    """The picture and pixels of each other sketch."""
    return store.db.execute(f"SELECT picture, pixels FROM sketches WHERE {_CURRENT}")


def candidates(store: Store) -> CopyCandidates:
    found = CopyCandidates(set(), set())
    for a, b, series in store.db.execute("SELECT * FROM copy_candidates"):
        (found.series if series else found.pairs).add((a, b))
    return found


def save(
    store: Store,
    gone: list[Sketch],
    new: list[Sketch],
    searched: Iterable[int],
    found: CopyCandidates,
) -> None:
    """`found` takes the place of the pairs among the `searched` pictures and those `gone`."""
    pictures = {*searched, *(sketch.picture for sketch in gone)}
    rows = [(*pair, False) for pair in found.pairs] + [(*pair, True) for pair in found.series]
    with store.writing() as db:
        write = db.conn.executemany
        write("DELETE FROM sketches WHERE file = ?", [[sketch.file] for sketch in gone])
        write("INSERT INTO sketches VALUES (?, ?, ?, ?)", new)
        write("DELETE FROM copy_candidates WHERE a = ?", zip(pictures))
        write("INSERT INTO copy_candidates VALUES (?, ?, ?)", rows)
        unchecked.add(store, (sketch.picture for sketch in new))
