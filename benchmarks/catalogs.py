"""A library of the collection in `made_up.py`, filled as if its files had been read and matched.

    python -m benchmarks.catalogs DIR [--files N]

The files are real, with the digests that the catalog gives them, but hold one tiny picture. What
only pixels could tell is planted: thumbnails, proofs of copies, links and likenesses. The dates,
copies, groups and scenes are then drawn from those by the library's own stages.
"""

import argparse
import io
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks import made_up
from benchmarks.made_up import Collection, Shot
from photoclust.files import walking
from photoclust.files.content import digest_of
from photoclust.files.facts import FRAME_SIDE, TINY_SIDE, Facts, Footage, Reading
from photoclust.files.moments import Dated, Moment, Source
from photoclust.files.reading import read_content
from photoclust.files.video_reading import MOST_SAMPLES
from photoclust.grouping.weighing import RESEMBLANCE
from photoclust.library.api import Library
from photoclust.library.inventory.folders import add_folder
from photoclust.library.inventory.survey import row_for, settled_mark
from photoclust.matching.copies.findings import Check, Comparison, Finding, pair_of
from photoclust.matching.relations import Change, Link
from photoclust.model import Flag, Photo, Relation, ScanReport
from photoclust.store import catalog_updates, duplicates, links, parts, resemblances
from photoclust.store.catalog_updates import CatalogUpdate, OtherFile
from photoclust.store.database import Store
from tests import samples

ALBUMS, ALBUM_SHARE, FAVOURITES = 200, 0.25, 0.02
BURST_LINKS = 8  # each frame is linked with this many that follow
_FRAMES_COMPARED = 16  # further ones have drifted too far to be candidates
_SAVE_EVERY = 10_000


class Unscanned(Library):
    """For the window, which would start by describing every photo. One preview serves all."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        samples.photo("coffee").save(preview := io.BytesIO(), "JPEG")
        self._preview = preview.getvalue()

    def scan(self, *folders: object, **options: object) -> ScanReport:
        return ScanReport(0, 0, 0, 0, 0, [])

    def preview(self, photo: Photo) -> bytes:
        return self._preview


def picture_of(number: int) -> int:
    """A shot's id, which is a hash as a real picture's is."""
    return int.from_bytes(digest_of(b"%d" % number)[:7]) + 1


def build(home: Path, files: int) -> Collection:
    """`home/photos` and `home/library`, as after a quick scan and with scenes and albums."""
    made = plant(home, files)
    with Library(home / "library") as library:
        library.scan(quick=True)
        items = library.items()
        size = max(1, round(ALBUM_SHARE * files / ALBUMS))
        for number, start in enumerate(np.linspace(0, files - size, ALBUMS, dtype=int).tolist()):
            library.albums.create(f"Trip {number}", items[start : start + size])
        library.flags.set(items[:: round(1 / FAVOURITES)], Flag.FAVOURITE)
    return made


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build it there, for later runs")


@contextmanager
def home_for(options: argparse.Namespace) -> Iterator[Path]:
    """A folder as `build` leaves it, by the options of `add_options`."""
    with tempfile.TemporaryDirectory() as scratch:
        if not ((home := (options.keep or Path(scratch)).resolve()) / "library").exists():
            build(home, options.files)
        yield home


@contextmanager
def copy_of(home: Path) -> Iterator[Library]:
    """Its library, for work that would leave marks."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        Library(shutil.copytree(home / "library", Path(scratch, "library"))) as library,
    ):
        yield library


def plant(home: Path, files: int) -> Collection:
    """The files and what is stored of them, before any stage of a scan."""
    made, photos = made_up.collection(files), home.resolve() / "photos"
    with closing(Store(home / "library")) as store:
        for part in parts.outdated(store):  # or the first scan would drop what is planted
            parts.drop(store, part)
        _fill_catalog(store, photos, made)
        _plant_proofs(store, made.shots)
        _plant_links(store, made.shots)
    return made


def drifting_frames(rng: np.random.Generator, videos: int) -> np.ndarray:
    """Smooth random frames, as floats: videos × samples × side × side × 3."""
    shape = videos, MOST_SAMPLES, FRAME_SIDE, FRAME_SIDE
    noise = rng.standard_normal((*shape, 3), np.float32)
    noise += 3 * rng.standard_normal((*shape, 1), np.float32)
    smooth = ndimage.gaussian_filter(noise, (0, 2, 1.2, 1.2, 0), mode="wrap")
    brightness = rng.normal(115, 20, (videos, 1, 1, 1, 1)).astype(np.float32)
    return smooth * (45 / smooth.std()) + brightness


def _fill_catalog(store: Store, photos: Path, made: Collection) -> None:
    jpeg = io.BytesIO()
    samples.painting(0, (32, 24)).save(jpeg, "JPEG", exif=samples.camera_exif())
    contents = {path: jpeg.getvalue() + b"%d" % shot for path, shot in made.files.items()}
    for folder in {*made_up.ROOTS, *map(os.path.dirname, contents)}:
        (photos / folder).mkdir(parents=True, exist_ok=True)
    for path, content in (contents | made.sidecars).items():
        with open(os.path.join(photos, path), "wb", buffering=0) as file:
            file.write(content)
    roots = [os.fsencode(add_folder(store, photos / root)) for root in made_up.ROOTS]
    listed = walking.walk(roots, bytes(store.root), lambda count: None).files

    def entry(path: str) -> walking.Entry:
        return listed[os.fsencode(os.path.join(photos, *path.split("/")))]

    readings = _readings(made.shots, read_content(jpeg.getvalue()))
    changes, pictures = CatalogUpdate(), list[int]()
    for path, shot in made.files.items():
        digest = digest_of(contents[path])
        if shot == len(pictures):
            changes.readings[digest] = next(readings)
            pictures.append(changes.readings[digest].picture)
        changes.files.append(row_for(entry(path), None, digest, pictures[shot]))
        if len(changes.files) == _SAVE_EVERY:
            catalog_updates.save(store, changes)
            changes = CatalogUpdate()
    changes.others = [
        OtherFile(own.path, "other", "", "[]", own.stamp.size, settled_mark(own))
        for own in map(entry, made.sidecars)
    ]
    catalog_updates.save(store, changes)


def _readings(shots: list[Shot], like: Reading) -> Iterator[Reading]:
    rng = np.random.default_rng(0)
    cells = _thumbnail_cells(shots, rng)
    videos = sum(shot.video for shot in shots)
    frames = iter(drifting_frames(rng, max(videos, 1)).clip(0, 255).astype(np.uint8))
    for shot, own in zip(shots, cells, strict=True):
        tiny = own.repeat(TINY_SIDE // 4, 0).repeat(TINY_SIDE // 4, 1).tobytes()
        facts, footage = _facts(shot, like.facts), None
        if facts.duration:
            times = tuple(np.linspace(0, facts.duration, MOST_SAMPLES, False).tolist())
            footage = Footage(digest_of(tiny), True, times, next(frames).tobytes())
        yield Reading(picture_of(shot.number), facts, like.preview, tiny, footage)


def _thumbnail_cells(shots: list[Shot], rng: np.random.Generator) -> np.ndarray:
    """As photos do, they differ most in brightness, then in its layout, and least in colour."""
    count = len(shots)
    layout = ndimage.gaussian_filter(rng.normal(0, 80, (count, 4, 4, 1)), (0, 0.8, 0.8, 0))
    cells = rng.normal(115, 25, (count, 1, 1, 1)) + layout + rng.normal(0, 12, (count, 1, 1, 3))
    noise = rng.standard_normal((count, 4, 4, 3), np.float32)
    latest: dict[int, int] = {}  # of each scene
    for shot in shots:
        number = shot.number
        if shot.copy_of is not None:
            cells[number] = cells[shot.copy_of] + 0.5 * noise[number]
        elif shot.edit_of is None:
            if shot.scene in latest:
                step = 2.5 if shot.burst else 15
                cells[number] = cells[latest[shot.scene]] + step * noise[number]
            latest[shot.scene] = number
    return cells.clip(0, 255).astype(np.uint8)


def _facts(shot: Shot, like: Facts) -> Facts:
    if not shot.taken:
        return Facts("JPEG", 1600, 1200)
    taken, (latitude, longitude) = shot.taken.isoformat(), shot.position or (None, None)
    facts = replace(
        like,
        width=4032 if shot.edit_of is None else 3024,
        height=3024,
        taken=taken,
        dates=(Dated(Source.EXIF, Moment(taken)),),
        camera=shot.camera,
        latitude=latitude,
        longitude=longitude,
        caption=shot.caption,
        keywords=("family", "summer") if shot.caption else (),
    )
    return replace(facts, format="MP4", duration=12.0 + shot.number % 60) if shot.video else facts


def _plant_proofs(store: Store, shots: list[Shot]) -> None:
    """A copy of a burst's frame is also set against the frames around it."""
    frames, found = defaultdict(list), {}
    for shot in shots:
        if shot.burst and shot.edit_of is None:
            frames[shot.scene].append(shot.number)
    for shot in shots:
        if shot.copy_of is not None:
            copy, original = picture_of(shot.number), picture_of(shot.copy_of)
            for other in frames[shot.scene]:
                if other != shot.number and abs(other - shot.number) <= _FRAMES_COMPARED:
                    found[pair_of(copy, picture_of(other))] = Comparison(Finding.LOOKALIKE)
            found[pair_of(copy, original)] = Comparison(Finding.COPY, original, 0.5)
    duplicates.add_preview_changes(store, dict.fromkeys(found, 0.0))
    duplicates.add_comparisons(store, Check.COPY, found)


def _plant_links(store: Store, shots: list[Shot]) -> None:
    """Most pairs of a scene are linked firmly, and each picture weakly with some other."""
    rng, scenes = np.random.default_rng(0), defaultdict(list)
    matched = [shot for shot in shots if not shot.video and shot.copy_of is None]
    found, looks = {}, {}

    def link(a: int, b: int, score: float, inliers: int, likeness: float) -> None:
        pair = pair_of(picture_of(a), picture_of(b))
        found[pair] = Link(*pair, Relation.SCENE, score, inliers, coverage=rng.uniform(0.1, 1))
        looks[pair] = (*pair, 0.85, 0.1, likeness + rng.uniform(0, 0.25), 0.5, np.nan)

    for shot, other in zip(matched, rng.permutation(len(matched)).tolist(), strict=True):
        if shot.number < matched[other].number:
            link(shot.number, matched[other].number, rng.uniform(0.05, 0.45), 5, 0.4)
        if shot.edit_of is None:
            scenes[shot.scene].append(shot.number)
    for scene, own in scenes.items():
        if shots[scene].burst:
            for place, a in enumerate(own):
                for b in own[place + 1 : place + 1 + BURST_LINKS]:
                    link(a, b, 0.999, 200, 0.74)
            for a, b in pairwise(map(picture_of, own)):
                looks[pair_of(a, b)] = (*looks[pair_of(a, b)][:-1], 1)
        else:
            for a, b in combinations(own, 2):
                if rng.random() < 0.85:
                    link(a, b, 0.999, 40, 0.7)
    for shot in matched:
        if shot.edit_of is not None:
            original, edit = picture_of(shot.edit_of), picture_of(shot.number)
            change, pair = Change.CROPPED if original < edit else Change.WIDENED, (original, edit)
            found[pair_of(*pair)] = Link(*pair_of(*pair), Relation.EDIT, 1, 400, None, change)
    links.save(store, (picture_of(shot.number) for shot in matched), found.values())
    resemblances.save(store, np.array(list(looks.values()), RESEMBLANCE))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    build(options.home, options.files)
