"""The ways to lose a photo, each tried on a real library."""

import errno
import io
import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw

from photoclust.errors import PhotoclustError
from photoclust.files import trash
from photoclust.library.cleanup.plans import Plan
from photoclust.library.cleanup.rules import Rules
from photoclust.store import duplicates, journal
from tests import samples
from tests.files.made import deep_png, dng_of, encoded, exif_of, with_segment, xmp_of
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.matching.variants import jpeg, opened
from tests.trashing import needs_trash, snapshot, without_trash

RAW = dng_of(samples.photo("cat").crop((0, 0, 450, 300)))


def overwrite(path):
    """Other content, with the same size and date."""
    status, data = path.stat(), bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_one_file_under_many_names_is_not_its_own_duplicate(album, tmp_path):
    album.put({"inner/cat.jpg": CAT})
    real = album.folder / "inner/cat.jpg"
    (album.folder / "a link.jpg").symlink_to(real)
    (album.folder / "linked").symlink_to(real.parent)
    (tmp_path / "alias").symlink_to(album.folder)
    os.link(real, album.folder / "hard.jpg")
    before = snapshot(album.folder)
    names = [album.folder, album.folder, real.parent, tmp_path / "alias", album.folder / "linked"]
    if (upper := album.folder / "INNER").exists():  # where the file system ignores case
        names.append(upper)
    for name in names:
        album.library.scan([name], quick=True)
    assert album.groups() == []
    assert album.apply() == ([], {})
    assert album.apply(album.pick("a link.jpg", "inner/cat.jpg")) == ([], {})
    assert snapshot(album.folder) == before


@pytest.mark.parametrize("replaced", ["keeper", "copy"])
@pytest.mark.parametrize("by", ["symlink", "hard link", "linked folder"])
def test_two_files_that_became_one_since_the_plan_stay(album, replaced, by):
    plan = album.scan({"keeper/cat.jpg": CAT, "copy/cat.jpg": CAT})
    gone = album.folder / replaced
    real = album.folder / ({"keeper", "copy"} - {replaced}).pop()
    (gone / "cat.jpg").unlink()
    if by == "linked folder":
        gone.rmdir()
        gone.symlink_to(real)
    else:
        (os.symlink if by == "symlink" else os.link)(real / "cat.jpg", gone / "cat.jpg")
    before = snapshot(album.folder)
    moved, failed = album.apply(plan)
    assert (moved, list(failed)) == ([], ["copy/cat.jpg"])
    assert snapshot(album.folder) == before


def test_a_file_with_a_hard_link_elsewhere_frees_nothing(album, tmp_path):
    album.put({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    os.link(album.folder / "small.jpg", tmp_path / "snapshot.jpg")
    assert "hard link" in album.held(album.scan())["small.jpg"]


def test_a_file_is_put_back_if_its_keeper_vanishes_with_it(album, monkeypatch):
    """As on a share that is mounted twice, where nothing else gives the two names away."""
    plan = album.scan({"cat.jpg": CAT, "copy.jpg": CAT})
    discard = trash.discard

    def both(*arguments):
        (album.folder / "cat.jpg").unlink()
        return discard(*arguments)

    monkeypatch.setattr(trash, "discard", both)
    assert "put back" in album.apply(plan)[1]["copy.jpg"]
    assert (album.folder / "copy.jpg").read_bytes() == CAT
    assert album.cleanup.history() == []


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (lambda folder: overwrite(folder / "best/cat.jpg"), "The best file has changed"),
        (lambda folder: overwrite(folder / "small.jpg"), "It has changed"),
        (lambda folder: (folder / "best/cat.jpg").unlink(), "The best file is gone"),
        (lambda folder: (folder / "best").rename(folder.parent / "unplugged"), "not connected"),
        (lambda folder: (folder / "small.xmp").write_text("rated"), "XMP"),
    ],
)
@pytest.mark.parametrize("rescanned", [False, True])
def test_a_change_after_the_plan_keeps_that_file_only(album, event, words, rescanned):
    plan = album.scan({"best/cat.jpg": CAT, "small.jpg": SMALL_CAT, "cup.jpg": CUP, "z.jpg": CUP})
    event(album.folder)
    if rescanned:
        album.scan()
    moved, failed = album.apply(plan)
    assert moved == ["z.jpg"]
    assert words in failed["small.jpg"]
    assert (album.folder / "small.jpg").exists()


def test_a_chain_is_proved_against_the_file_that_stays(album):
    second = jpeg(opened(CAT), 80)
    third = jpeg(samples.scaled(opened(second), 0.5), 80)
    plan = album.scan({"a.jpg": CAT, "b.jpg": second, "c.jpg": third})
    assert album.removals(plan)["b.jpg"] == "a.jpg"
    proofs = duplicates.comparisons(album.library._store, "copy")
    for removal in plan.removals:
        assert removal.keeper.name == "a.jpg"
        assert proofs[tuple(sorted((removal.photo.picture, removal.keeper.picture)))].proves


def test_no_plan_removes_a_file_that_another_relies_on(album):
    (removal,) = album.scan({"a.jpg": CAT, "b.jpg": CAT}).removals
    a, b = removal.keeper, removal.photo
    assert album.cleanup.plan_picked([(a, b), (b, a)]).removals == ()
    moved, failed = album.apply(Plan((removal, removal._replace(photo=a, keeper=b))))
    assert (moved, sorted(failed)) == ([], ["a.jpg", "b.jpg"])


def test_raw_and_jpeg_of_one_shot_stay_or_go_together(album):
    album.scan({"loose.jpg": CAT, "card/IMG_1.DNG": RAW, "card/img_1.jpg": CAT})
    assert album.removals() == {"loose.jpg": "card/img_1.jpg"}
    album.scan({"again/IMG_1.dng": RAW, "again/IMG_1.JPG": CUP})
    assert "other half stays" in album.held()["again/IMG_1.dng"]
    sidecars = {"again/IMG_1.xmp": b"edits", "card/IMG_1.XMP": b"edits"}
    album.scan({"again/IMG_1.JPG": CAT, **sidecars})
    moved = ["again/IMG_1.JPG", "again/IMG_1.dng", "again/IMG_1.xmp", "loose.jpg"]
    assert album.cleanup.plan().gain == 2 * len(CAT) + len(RAW) + len(b"edits")
    assert album.apply() == (moved, {})


def test_a_picked_jpeg_leaves_the_sidecar_to_its_raw(album):
    album.scan({"cup.jpg": CUP, "a.dng": RAW, "a.jpg": CAT, "a.xmp": b"1", "a.jpg.xmp": b"2"})
    plan = album.pick("a.jpg", "cup.jpg")
    assert "other half" in album.held(plan)["a.dng"]
    assert album.apply(plan) == (["a.jpg", "a.jpg.xmp"], {})


@pytest.mark.parametrize("ending", [".MOV", ".xmp", ".JPG.xmp", ".AAE", ".jpg.json"])
def test_a_companion_goes_only_if_the_keeper_has_its_like(album, ending):
    album.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT, f"small{ending}": b"mine"})
    assert "best file lacks" in album.held()["small.jpg"]
    album.scan({f"cat{ending}": b"your"})
    assert album.apply()[0] == []
    plan = album.scan({f"cat{ending}": b"mine"})
    assert plan.gain == len(SMALL_CAT) + 4
    before = snapshot(album.folder)
    assert album.apply(plan) == (sorted(["small.jpg", f"small{ending}"]), {})
    album.cleanup.undo()
    assert snapshot(album.folder) == before


def test_a_sidecar_shared_with_the_keeper_stays(album):
    album.scan({"cat.jpg": CAT, "cat.jpeg": SMALL_CAT, "cat.xmp": b"both"})
    assert album.apply() == (["cat.jpeg"], {})


def test_of_equal_files_the_live_photo_is_kept(album):
    album.scan({"still.jpg": CAT, "live.jpg": CAT, "live.mov": b"three seconds"})
    assert album.removals() == {"still.jpg": "live.jpg"}


def test_takeout_files_are_compared_by_what_they_say_of_the_photo(album):
    def takeout(views, description):
        return json.dumps({"imageViews": views, "description": description}).encode()

    name = "cat.jpg.supplemental-metadata.json"
    album.put({"2020/cat.jpg": CAT, "pets/cat.jpg": CAT, f"2020/{name}": takeout("1", "")})
    assert album.scan({f"pets/{name}": takeout("25", "")}).removals
    assert not album.scan({f"pets/{name}": takeout("1", "Her first day")}).removals


def _two_pages(picture):
    return encoded(picture, "TIFF", save_all=True, append_images=[picture.rotate(180)])


def _see_through(picture):
    picture.putalpha(255)
    picture.putpixel((0, 0), (*picture.getpixel((0, 0))[:3], 254))
    return encoded(picture, "PNG")


def _with_xmp(body):
    return with_segment(SMALL_CAT, 0xE1, b"http://ns.adobe.com/xap/1.0/\0" + xmp_of(body))


def _with_exif(**parts):
    return with_segment(SMALL_CAT, 0xE1, exif_of(**parts))


def _deep(picture):
    return deep_png(np.asarray(picture).astype("u2") * 257)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda _: _with_exif(gps={1: "N", 2: (48, 1, 1), 3: "E", 4: (2, 1, 1)}), "GPS"),
        (lambda _: _with_exif(main={0x010E: "Our cat at home"}), "caption"),
        (lambda _: _with_xmp('<rdf:Description xmp:Rating="5"/>'), "rating"),
        (lambda _: _with_xmp("<crs:Exposure2012>1</crs:Exposure2012>"), "history"),
        (lambda _: SMALL_CAT + b"\0\0\0\x18ftypmp42" + bytes(4000), "video"),
        (_two_pages, "pages"),
        (_see_through, "transparency"),
        (_deep, "bits"),
    ],
)
def test_a_copy_that_holds_more_is_not_proposed(album, make, words):
    album.scan({"cat.jpg": CAT, "other.img": make(opened(CAT).copy())})
    assert album.apply() == ([], {})
    assert words in album.held()["other.img"]


def test_a_raw_file_goes_only_for_the_same_bytes(album):
    album.scan({"a.dng": RAW, "same.dng": RAW, "padded.dng": RAW + bytes(8)})
    assert album.apply() == (["same.dng"], {})


def test_a_large_export_does_not_beat_the_heic(album):
    import pillow_heif

    exif = samples.camera_exif().tobytes()
    heic = encoded(samples.photo("cat"), "HEIF", quality=50, exif=exif)
    export = encoded(pillow_heif.open_heif(io.BytesIO(heic)).to_pillow(), quality=100, exif=exif)
    assert len(export) > 3 * len(heic)
    album.scan({"export.jpg": export, "shot.heic": heic})
    assert album.apply() == (["export.jpg"], {})


def test_a_lightly_retouched_master_stays(album):
    master = opened(CAT)
    spot = Image.new("L", master.size)
    ImageDraw.Draw(spot).ellipse((200, 140, 212, 152), fill=40)
    master.paste("white", mask=spot)
    album.scan({"cat.jpg": CAT, "master.jpg": jpeg(master, 97)})
    assert album.apply() == ([], {})


@pytest.mark.parametrize("package", ["Photos Library.photoslibrary", "LIGHTROOM.LRLIBRARY"])
def test_nothing_goes_from_another_application_even_if_picked(album, package):
    inside = f"{package}/originals/cat.jpg"
    album.put({inside: CAT, f"{package}/originals/again.jpg": CAT, "cat.jpg": CAT})
    album.library.add_folder(album.folder / package / "originals")
    album.scan()
    assert album.apply() == ([], {})
    (barred,) = album.pick(inside, "cat.jpg").held_back
    assert barred.barred
    assert "another application" in album.apply(Plan((barred._replace(picked=True),)))[1][inside]


@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC, errno.EACCES])
def test_a_file_that_cannot_be_moved_stays_and_the_rest_go_on(album, monkeypatch, code):
    album.scan({"cat.jpg": CAT, "a/stuck.jpg": CAT, "b/free.jpg": CAT})
    without_trash(monkeypatch)
    before = snapshot(album.folder)

    def refusing(real):
        def call(source, target):
            if source.endswith("stuck.jpg"):
                raise OSError(code, os.strerror(code))
            real(source, target)

        return call

    monkeypatch.setattr(os, "link", refusing(os.link))
    monkeypatch.setattr(os, "rename", refusing(os.rename))
    moved, failed = album.apply()
    assert moved == ["b/free.jpg"]
    assert os.strerror(code) in failed["a/stuck.jpg"]
    assert [run.files for run in album.cleanup.history()] == [1]
    album.cleanup.undo()
    assert snapshot(album.folder) == before


def test_nothing_moves_unrecorded_when_the_library_fills_up(album, monkeypatch):
    monkeypatch.setattr(journal, "ANNOUNCED", 2)
    plan = album.scan({"cat.jpg": CAT, "a.jpg": CAT, "b.jpg": CAT, "c.jpg": CAT})
    before, discard = snapshot(album.folder), trash.discard

    def full(*arguments):
        raise PhotoclustError("Its disk is full")

    with monkeypatch.context() as patch:

        def last_straw(*arguments):
            patch.setattr(album.library._store, "writing", full)
            return discard(*arguments)

        patch.setattr(trash, "discard", last_straw)
        moved, failed = album.apply(plan)
    assert moved == ["a.jpg", "b.jpg"]
    assert "disk is full" in failed["c.jpg"]
    album.cleanup.undo()
    assert snapshot(album.folder) == before


@needs_trash
def test_a_trash_that_reports_a_move_it_did_not_make(album, monkeypatch, own_trash):
    """Qt does so in a read-only folder: the file is linked into the trash, and also stays."""
    album.scan({"cat.jpg": CAT, "copy.jpg": CAT})
    before, to_trash, unlink = snapshot(album.folder), trash._to_system_trash, os.unlink

    def only_link(path):
        os.link(place := to_trash(path), path)
        return place

    def read_only(path, **options):
        if str(path) == str(album.folder / "copy.jpg"):
            raise OSError(errno.EACCES, "Permission denied")
        unlink(path, **options)

    monkeypatch.setattr(trash, "_to_system_trash", only_link)
    monkeypatch.setattr(os, "unlink", read_only)
    assert album.apply() == ([], {"copy.jpg": "It could not be moved: Permission denied."})
    assert snapshot(album.folder) == before
    assert snapshot(own_trash.parent) == {"files": None, "info": None}


def test_a_keeper_on_another_drive_counts_only_on_request(album, monkeypatch):
    album.scan({"home/cat.jpg": CAT, "backup/cat.jpg": CAT})
    monkeypatch.setattr(Rules, "volume", lambda _, photo: os.path.dirname(photo.path))
    assert album.apply() == ([], {})
    assert album.apply(album.cleanup.plan(other_volumes=True)) == (["backup/cat.jpg"], {})


def test_a_file_that_arrived_after_the_plan_is_not_touched(album):
    plan = album.scan({"cat.jpg": CAT, "copy.jpg": CAT})
    shutil.copy2(album.folder / "cat.jpg", album.folder / "c.jpg")
    album.scan({"later.jpg": CAT})
    assert album.apply(plan) == (["copy.jpg"], {})
