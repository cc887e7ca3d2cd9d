import shutil
import subprocess
import sys
import time

import pytest
from PIL import ImageOps

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.library.api import Library
from photoclust.library.scenes import matchables
from photoclust.runtime.tasks import Activity, Task
from tests import samples


def names(library, kind="scenes"):
    return sorted(sorted(m.photo.name for m in group.members) for group in library.groups(kind))


def outcome(library):
    """All that a scan concluded, in terms that do not depend on names."""
    groups = [
        [[m.photo.picture for m in group.members] for group in library.groups(kind)]
        for kind in ("duplicates", "scenes")
    ]
    return groups, [(p.a.picture, p.b.picture, p.score) for p in library.pairs()]


def paint(folder, seeds, views=2):
    """Returns the true scenes."""
    for seed in seeds:
        picture = samples.painting(seed)
        samples.save(picture, folder / f"{seed}-0.jpg")
        for view in range(1, views):
            samples.save(samples.other_view(picture, view)[0], folder / f"{seed}-{view}.jpg")
    return sorted(sorted(f"{seed}-{view}.jpg" for view in range(views)) for seed in seeds)


@pytest.fixture
def described(monkeypatch):
    """Grows by one for each picture that gets described."""
    calls, describe = [], matchables.describe
    monkeypatch.setattr(matchables, "describe", lambda *given: calls.append(1) or describe(*given))
    return calls


def test_an_album_is_grouped(library, folder):
    for name in samples.FILES:
        samples.save(samples.photo(name), folder / f"{name}.jpg", exif=samples.camera_exif())
    cat, bike = samples.photo("cat"), samples.photo("motorcycle")
    samples.save(cat.crop((60, 30, 380, 260)), folder / "cat cropped.jpg")
    samples.save(ImageOps.mirror(cat), folder / "cat mirrored.jpg")
    samples.save(samples.scaled(bike, 0.5), folder / "motorcycle small.jpg")

    library.scan(folder, quick=True)
    assert names(library, "duplicates") == [["motorcycle small.jpg", "motorcycle.jpg"]]
    library.scan()
    assert {m.photo.name: m.label for g in library.groups("duplicates") for m in g.members} == {
        "cat.jpg": "Best",
        "cat cropped.jpg": "Cropped",
        "cat mirrored.jpg": "Mirrored",
        "motorcycle.jpg": "Best",
        "motorcycle small.jpg": "Smaller copy",
    }
    assert names(library) == [["motorcycle right.jpg", "motorcycle small.jpg", "motorcycle.jpg"]]


@pytest.mark.parametrize(("scenes", "views"), [(0, 0), (1, 1), (1, 2), (5, 2), (1, 40)])
def test_libraries_of_any_size(library, folder, scenes, views):
    truth = paint(folder, range(scenes), views)
    assert library.scan(folder).photos == scenes * views
    assert names(library) == [scene for scene in truth if len(scene) > 1]


def test_pictures_that_all_share_their_kind_of_detail_are_not_joined(library, folder):
    for seed in range(40):
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")
    library.scan(folder)
    assert names(library) == []


def test_pictures_without_features(library, folder):
    for size in (1, 1), (300, 200), (2000, 3):
        samples.save(samples.Image.new("RGB", size, (size[0] % 256, 90, 9)), folder / f"{size}.png")
    assert library.scan(folder).photos == 3
    assert names(library) == []
    assert library.search(folder / "(300, 200).png").too_plain


def test_names_and_thread_count_do_not_matter(library, folder, tmp_path, monkeypatch):
    paint(folder, range(10), 3)
    library.scan(folder)
    (renamed := tmp_path / "renamed").mkdir()
    for number, path in enumerate(sorted(folder.iterdir(), reverse=True)):
        shutil.copy(path, renamed / f"{number:03}.JPEG")
    monkeypatch.setenv("PHOTOCLUST_WORKERS", "5")
    with Library(tmp_path / "other") as other:
        other.scan(renamed)
        assert outcome(other) == outcome(library)


def test_a_growing_library_groups_as_a_fresh_scan_does(library, folder, described):
    truth = []
    for seeds in range(5), range(5, 7), range(7, 8), range(8, 45):
        truth += paint(folder, seeds)
        library.scan(folder)
        assert names(library) == sorted(truth)
    assert len(described) == 90


def test_a_rescan_follows_moves_and_removals_without_describing(library, folder, described):
    paint(folder, range(3))
    library.scan(folder)
    described.clear()
    (folder / "0-0.jpg").rename(folder / "moved.jpg")
    (folder / "1-1.jpg").unlink()
    report = library.scan()
    assert (report.photos, report.added, report.missing, described) == (5, 0, 1, [])
    assert names(library) == [["0-1.jpg", "moved.jpg"], ["2-0.jpg", "2-1.jpg"]]


def test_a_picture_that_comes_back_is_grouped_again(library, folder):
    truth = paint(folder, range(3))
    library.scan(folder)
    (folder / "1-1.jpg").unlink()
    library.scan()
    paint(folder, [1])
    library.scan()
    assert names(library) == truth


def test_a_copy_takes_over_from_an_original_that_went(library, folder):
    paint(folder, [0])
    with samples.Image.open(folder / "0-0.jpg") as original:
        samples.save(samples.scaled(original, 0.7), folder / "small.jpg")
    library.scan(folder)
    (folder / "0-0.jpg").unlink()
    library.scan()
    assert names(library) == [["0-1.jpg", "small.jpg"]]


@pytest.mark.parametrize("stage", [Activity.READING, Activity.DESCRIBING, Activity.MATCHING])
def test_a_cancelled_scan_resumes(library, folder, tmp_path, described, monkeypatch, stage):
    monkeypatch.setattr("photoclust.runtime.tasks.REPORT_SECONDS", 0)
    monkeypatch.setenv("PHOTOCLUST_WORKERS", "1")
    paint(folder, range(10))
    task = Task(lambda p: p.stage == stage and p.done == (p.total or 0) // 2 and task.cancel())
    with pytest.raises(Cancelled):
        library.scan(folder, task=task)
    library.scan()
    assert len(described) <= 24  # a few were under way
    with Library(tmp_path / "fresh") as fresh:
        fresh.scan(folder)
        assert outcome(library) == outcome(fresh)


def test_a_killed_scan_resumes(library, folder, tmp_path):
    paint(folder, range(20))
    call = [sys.executable, "-m", "photoclust", "scan", folder, "--library", library.path]
    for stage in Activity.READING, Activity.DESCRIBING, Activity.MATCHING:
        with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as scan:
            assert any(line.startswith(stage) for line in scan.stderr)
            time.sleep(0.05)
            scan.kill()
    library.scan()
    with Library(tmp_path / "fresh") as fresh:
        fresh.scan(folder)
        assert outcome(library) == outcome(fresh)


def test_a_negative_joins_its_print_once_the_descriptor_is_changed(library, folder):
    for name in "cat", "coffee", "rocket":
        samples.save(samples.photo(name), folder / f"{name}.jpg")
    samples.save(ImageOps.invert(samples.photo("cat")).rotate(180), folder / "negative.jpg")
    library.scan(folder)
    library.configure(descriptor="wlsf-pi")
    assert names(library) == []
    assert library.search(folder / "cat.jpg").hits[0].verified  # still by the old descriptor
    library.scan()
    assert names(library) == [["cat.jpg", "negative.jpg"]]


def test_a_change_of_geometry_reuses_the_features(library, folder, described):
    picture = samples.photo("astronaut")
    samples.save(picture, folder / "far.jpg")
    samples.save(ImageOps.crop(samples.other_view(picture)[0], 130), folder / "near.jpg")
    library.scan(folder)
    assert names(library) == [["far.jpg", "near.jpg"]]
    library.configure(geometry="same-framing")
    library.scan()
    assert (names(library), len(described)) == ([], 2)


@pytest.mark.parametrize("change", [{"colour": "on"}, {"descriptor": "surf"}])
def test_a_wrong_setting_changes_nothing(library, change):
    before = library.settings()
    with pytest.raises(PhotoclustError, match="descriptor"):
        library.configure(geometry="same-framing", **change)
    assert library.settings() == before
