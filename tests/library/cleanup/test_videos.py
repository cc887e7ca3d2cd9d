import os
import shutil
import subprocess
import sys

import pytest

from photoclust import Library
from photoclust.errors import Cancelled
from photoclust.files.content import digest_of_file, fingerprint_of_file, is_fingerprint
from photoclust.library.organise.parcels import Parcel
from photoclust.runtime.tasks import Activity, Task
from photoclust.store import catalog
from tests.filming import film, remux, takeout_json, with_box
from tests.library.cleanup.pictures import CAT

DATE, PLACE = {"creation_time": "2019-07-14T10:11:12Z"}, {"location": "+48.8577+002.2950/"}


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return film(tmp_path_factory.mktemp("videos") / "take.mp4")


def items(album):
    return {album.name(item.path): item for item in album.library.items()}


def hashed(album):
    known = items(album)
    digests = catalog.digests_of(album.library._store, known.values())
    return {name for name, item in known.items() if not is_fingerprint(digests[item.id])}


def with_one_fingerprint(take):
    """Two videos that differ only where a fingerprint does not look."""
    whole = take.read_bytes() + (4_000_008).to_bytes(4) + b"note"
    return whole + bytes(4_000_000), whole + bytes(200_000) + b"!" + bytes(3_799_999)


def test_videos_are_items_and_not_photos(album, take):
    album.put({"cat.jpg": CAT, "misnamed.jpg": take.read_bytes()})
    film(album.folder / "other.mkv", "coffee", seconds=2, tags=DATE | PLACE)
    report = album.library.scan([album.folder])
    assert (report.photos, report.added, report.videos, report.videos_added) == (1, 1, 2, 2)
    assert [photo.name for photo in album.library.photos()] == ["cat.jpg"]
    assert {name: (item.kind, item.length) for name, item in items(album).items()} == {
        "cat.jpg": ("photo", ""),
        "misnamed.jpg": ("video", "0:04"),
        "other.mkv": ("video", "0:02"),
    }
    assert items(album)["other.mkv"].date.startswith("2019-07-1")
    assert hashed(album) == {"cat.jpg"}
    found = album.library.search(album.folder / "misnamed.jpg")
    assert (found.total, [hit for hit in found.hits if hit.photo.kind == "video"]) == (1, [])


def test_the_same_bytes_or_tracks_are_cleaned_and_come_back(album, take):
    album.put({"a.mp4": take.read_bytes(), "b.mp4": take.read_bytes()})
    for name in "c.mov", "d.mkv", "e.ts":
        remux(take, album.folder / name)
    film(album.folder / "other.mp4", "coffee")
    album.scan()
    going, held = ["b.mp4", "c.mov"], ["d.mkv", "e.ts"]
    assert sorted(album.held()) == held
    assert album.removals() == dict.fromkeys(going, "a.mp4")
    assert hashed(album) == {"a.mp4", *going, *held}
    assert album.apply() == (going, {})
    album.cleanup.undo()
    assert [sorted(group) for group in album.groups()] == [
        [("a.mp4", "Best"), *((name, "Identical") for name in going + held)]
    ]


def test_a_container_that_is_not_read_in_full_goes_only_for_the_same_bytes(album, take):
    plain = remux(take, album.folder / "a.mkv", tags=DATE).read_bytes()
    os.utime(album.folder / "a.mkv", (1, 1))
    # A Void element, in which a program can keep what it likes
    album.put({"same.mkv": plain, "noted.mkv": plain + b"\xec\x87Grandma"})
    album.scan()
    assert album.removals() == {"same.mkv": "a.mkv"}
    assert "Matroska container may hold more" in album.held()["noted.mkv"]


def test_the_container_that_holds_the_most_is_kept(album, take):
    album.put({"plain.mp4": take.read_bytes()})
    remux(take, album.folder / "rich.mkv", tags=DATE | PLACE | {"title": "Paris"})
    remux(take, album.folder / "dated.mp4", tags=DATE)
    album.scan()
    assert album.removals() == {"plain.mp4": "rich.mkv", "dated.mp4": "rich.mkv"}


@pytest.mark.parametrize(
    ("make", "lost"),
    [
        (lambda two, path: remux(two, path, tracks=[0, 1], tags=DATE), "capture time"),
        (lambda two, path: remux(two, path, tracks=[0, 1], tags=PLACE), "GPS position"),
        (lambda two, path: remux(two, path, tracks=[0, 1], tags={"title": "Oslo"}), "caption"),
        (lambda two, path: remux(two, path, tracks=[0, 1], chapters=["One"]), "chapters"),
        (lambda two, path: remux(two, path), "more tracks"),
        (lambda two, path: with_box(remux(two, path, tracks=[0, 1]), b"mine", b"!"), "program's"),
        (lambda two, path: takeout_json(remux(two, path, tracks=[0, 1]), "Oslo"), "caption"),
    ],
)
def test_nothing_that_a_container_holds_is_lost(album, tmp_path, make, lost):
    two = film(tmp_path / "two.mp4", tunes=(1, 2), seconds=2)
    remux(two, album.folder / "kept/plain.mp4", tracks=[0, 1])
    make(two, album.folder / "rich.mp4")
    album.scan()
    album.cleanup.set_role(album.folder / "kept", "preferred")
    assert album.removals() == {}
    assert lost in album.held()["rich.mp4"]


def test_further_tracks_are_compared_by_their_content(album, tmp_path):
    three = film(tmp_path / "three.mp4", tunes=(1, 2, 3), seconds=2)
    for name, further in ("a.mp4", 2), ("b.mov", 2), ("c.mp4", 3):
        remux(three, album.folder / name, tracks=[0, 1, further])
    album.scan()
    assert album.removals() in ({"b.mov": "a.mp4"}, {"a.mp4": "b.mov"})


@pytest.mark.parametrize("change", [{"turn": 90}, {"turn": 180}, {"lag": 0.2}, {"tracks": [0]}])
def test_the_same_frames_played_otherwise_are_not_identical(album, take, change):
    album.put({"a.mp4": take.read_bytes()})
    remux(take, album.folder / "b.mp4", **change)
    assert album.scan().removals == ()
    assert [label for group in album.groups() for _, label in group if label == "Identical"] == []


@pytest.mark.parametrize("together", [True, False])
def test_a_fingerprint_never_makes_two_files_identical(album, take, together):
    first, second = with_one_fingerprint(take)
    album.put({"a.mp4": first, "twin.mp4": first})
    if not together:
        album.scan()
    album.scan({"b.mp4": second})
    assert len({fingerprint_of_file(album.folder / name) for name in ("a.mp4", "b.mp4")}) == 1
    assert items(album)["a.mp4"].picture != items(album)["b.mp4"].picture
    assert "b.mp4" not in album.removals()


def test_a_scan_that_stops_before_the_full_reading_ticks_nothing(album, take):
    def stop(progress):
        if progress.stage == Activity.CHECKING_VIDEOS:
            task.cancel()

    album.put(dict(zip(["a.mp4", "b.mp4"], with_one_fingerprint(take), strict=True)))
    album.put({"c.mp4": take.read_bytes(), "d.mp4": take.read_bytes()})
    task = Task(stop)
    with pytest.raises(Cancelled):
        album.library.scan([album.folder], task=task)
    assert (len(items(album)), album.removals()) == (4, {})
    album.scan()
    assert "d.mp4" in album.removals()
    assert "b.mp4" not in album.removals()


def test_a_clean_up_reads_the_whole_of_both_files(album, take):
    first, second = with_one_fingerprint(take)
    plan, keeper = album.scan({"a.mp4": first, "b.mp4": first}), album.folder / "a.mp4"
    before = keeper.stat()
    keeper.write_bytes(second)
    os.utime(keeper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert album.apply(plan) == ([], {"b.mp4": "The best file has changed since the scan."})


def test_a_video_without_a_rival_can_be_picked_and_restored(album, take):
    film(album.folder / "small.mp4", size=(80, 48))
    album.scan({"a.mp4": take.read_bytes()})
    before, digest = items(album), digest_of_file(album.folder / "small.mp4")
    assert album.apply(album.pick("small.mp4", "a.mp4")) == (["small.mp4"], {})
    album.cleanup.undo()
    assert (items(album), digest_of_file(album.folder / "small.mp4")) == (before, digest)


def test_a_video_stays_itself_through_a_twin_a_move_and_a_lost_cache(album, take):
    def identity(library, name):
        return next(item[:2] for item in library.items() if item.name == name)

    album.scan({"a.mp4": take.read_bytes()})
    first = identity(album.library, "a.mp4")
    shutil.copy(album.folder / "a.mp4", album.folder / "b.mp4")
    (album.folder / "a.mp4").unlink()
    album.scan()
    assert identity(album.library, "b.mp4") == first
    album.scan({"twin.mp4": take.read_bytes()})
    (album.folder / "b.mp4").rename(album.folder / "c.mp4")
    album.scan()
    assert identity(album.library, "c.mp4") == first
    album.library.close()
    shutil.rmtree(album.library.path / "cache")
    with Library(album.library.path) as library:
        library.scan(quick=True)
        assert (identity(library, "c.mp4"), len(library.groups("duplicates"))) == (first, 1)


def test_a_live_photo_is_one_item_until_its_photo_goes(album, take):
    album.scan({"a/IMG_1.MOV": take.read_bytes(), "b/IMG_1.MOV": take.read_bytes()})
    assert len(album.removals()) == 1
    album.scan({"a/IMG_1.jpg": CAT, "b/IMG_1.jpg": CAT})
    assert {name: album.name(item.clip) for name, item in items(album).items()} == {
        "a/IMG_1.jpg": "a/IMG_1.MOV",
        "b/IMG_1.jpg": "b/IMG_1.MOV",
    }
    assert (album.library.videos(), album.removals()) == (0, {"b/IMG_1.jpg": "a/IMG_1.jpg"})
    assert album.apply() == (["b/IMG_1.MOV", "b/IMG_1.jpg"], {})
    (album.folder / "a/IMG_1.jpg").unlink()
    album.scan()
    assert {name: item.kind for name, item in items(album).items()} == {"a/IMG_1.MOV": "video"}


def test_a_long_video_or_one_beside_a_broken_photo_is_no_clip(album, take):
    film(album.folder / "cat.mp4", "coffee", seconds=7)
    album.scan({"cat.jpg": CAT, "broken.jpg": b"no", "broken.mov": take.read_bytes()})
    assert {name: item.clip for name, item in items(album).items()} == dict.fromkeys(
        ["cat.jpg", "cat.mp4", "broken.mov"]
    )


def test_an_unchanged_rescan_does_not_load_ffmpeg(album, take):
    remux(take, album.folder / "b.mkv")
    remux(take, album.folder / "song.mp4", tracks=[1])
    album.put({"a.mp4": take.read_bytes(), "cut.mp4": take.read_bytes()[:999]})
    album.library.scan([album.folder])
    program = """
import subprocess, sys
from photoclust import Library
subprocess.Popen = None  # and so no worker does
print(Library(sys.argv[1]).scan().videos, "av" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", program, album.library.path])
    assert output.split() == [b"2", b"False"]


def test_every_export_holds_videos(album, take, tmp_path):
    album.scan({"cat.jpg": CAT, "a.mp4": take.read_bytes()})
    parcel, export = Parcel.of_photos("All", album.library.items()), album.library.organise.export
    copies = export(parcel, "folders", tmp_path / "copies").path
    assert (copies / "a.mp4").read_bytes() == take.read_bytes()
    rows = export(parcel, "csv", tmp_path).path.read_text().splitlines()
    assert next(row for row in rows if "a.mp4" in row).endswith(",4.0")
    sheet = export(parcel, "html", tmp_path).path.read_text(encoding="utf-8")
    assert (sheet.count("data:image/jpeg"), sheet.count("Video, 0:04")) == (2, 1)
