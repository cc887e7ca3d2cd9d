"""What is brought, under which name, and why the rest is left."""

import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.errors import PhotoclustError
from photoclust.files.companions import Companions
from photoclust.files.walking import is_reached
from photoclust.library.gathering.patterns import Pattern
from photoclust.library.organise.naming import Name, Names
from photoclust.model import Photo
from tests.files.made import listed, xmp_of
from tests.library.gathering.home import shot, smaller
from tests.trashing import snapshot

JULY = "2019/2019-07"
TAGS = xmp_of(listed("dc:subject", "pets"))
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names or links")


def test_the_best_file_is_filed_by_date_and_every_other_is_accounted_for(home):
    home.scan(
        {
            "old/a.jpg": shot(1),
            "old/z/a.jpg": shot(1),
            "old/undated.jpg": shot(2, None),
            "old/notes.txt": b"words",
            "old/.hidden/b.jpg": shot(3),
            "old/broken.jpg": b"\xff\xd8\xff nothing",
            "chat/IMG-20200101-WA0001.jpg": smaller(1),
            "chat/IMG-20180311-WA0007.jpg": smaller(4),
        }
    )
    before, plan = snapshot(home.top), home.plan()
    assert home.targets(plan) == {
        "old/a.jpg": f"tidy/{JULY}/a.jpg",
        "old/undated.jpg": "tidy/2014/2014-05/undated.jpg",
        "chat/IMG-20180311-WA0007.jpg": "tidy/2018/2018-03/IMG-20180311-WA0007.jpg",
    }
    assert home.whys(plan) == {
        **dict.fromkeys(["old/z/a.jpg", "chat/IMG-20200101-WA0001.jpg"], "DUPLICATE"),
        **dict.fromkeys(["old/notes.txt", "old/.hidden/b.jpg"], "OTHER"),
        "old/broken.jpg": "UNREADABLE",
    }
    assert [step.photo.name for step in plan.steps if "guess" in step.note] == ["undated.jpg"]
    assert (snapshot(home.top), len(home.library.folders())) == (before, 2)


@pytest.mark.parametrize("move", [False, True])
def test_companions_keep_their_photo_when_names_collide(home, move):
    for seed, place in enumerate(["a", "b"]):
        stem, mark = ["IMG_1234", "img_1234"][seed], place.encode()
        beside = [".MOV", ".jpg.xmp", ".AAE", ".txt"]
        home.put({f"old/{place}/{stem}{ending}": mark + ending.encode() for ending in beside})
        home.put({f"old/{place}/{stem}.jpg": shot(seed), f"old/{place}/IMG_O1234.aae": mark})
        home.put({f"old/{place}/PXL_1.MP.jpg": shot(5 + seed), f"old/{place}/PXL_1.MP": mark})
        home.put({f"old/{place}/x(1).jpg": shot(7 + seed), f"old/{place}/x.jpg(1).json": mark})
    home.scan({"old/c/IMG_1234.jpeg": shot(3)})

    def families(folder):
        companions, photos = Companions(), (home.top / folder).rglob("*.jp*g")
        return {
            path.read_bytes(): sorted(
                (home.top / each.path).read_bytes() for each in companions.of(str(path))
            )
            for path in photos
        }

    before = families("old")
    home.gather(move=move)
    assert families("tidy") == before
    names = set(home.files(f"tidy/{JULY}"))
    assert {"img_1234 (2).jpg", "img_1234 (2).MOV", "IMG_1234 (3).jpeg"} <= names
    assert len(home.files("old")) == (0 if move else len(names))
    assert not home.plan(move=move).steps


@pytest.mark.parametrize("video", ["IMG_1", "img_1_2", "IMG_1 (2)"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_video_never_becomes_a_strangers_clip(video, step):
    first, second = [Name("IMG_1", ".jpg"), Name(video, ".mov")][::step]
    planned = Names()
    planned.take_together([first], "here")
    for names in planned, Names(existing=["".join(first)]):
        folder = dict.fromkeys(["".join(first), *names.take_together([second], "elsewhere")], 1)
        companions = Companions(lambda _, folder=folder: folder)
        assert not any(companions.of(name) for name in folder if name.endswith(".jpg"))


def test_a_raw_pair_stays_whole_when_its_jpeg_is_better_elsewhere(home):
    # The RAW file is told by its name here, and its pair by the names alone.
    home.scan({"card/DSC_1.jpg": shot(1), "card/DSC_1.nef": shot(2), "fine/one.jpg": shot(1)})
    home.library.cleanup.set_role(home.top / "fine", "preferred")
    home.gather()
    assert set(home.files(f"tidy/{JULY}")) == {"one.jpg", "one.nef"}
    assert not home.plan().steps


@pytest.mark.parametrize("move", [False, True])
def test_the_best_file_gets_the_companions_that_only_a_lesser_one_has(home, move):
    lesser = {"chat/s.jpg": smaller(1), "chat/s.jpg.xmp": TAGS, "chat/s.mov": b"clip"}
    home.scan({"old/a.jpg": shot(1), **lesser})
    report = home.gather(move=move)
    assert home.files(f"tidy/{JULY}") == {"a.jpg": shot(1), "a.jpg.xmp": TAGS, "a.mov": b"clip"}
    assert (home.whys(report), len(home.files("chat"))) == ({"chat/s.jpg": "DUPLICATE"}, 3)
    assert not home.plan(move=move).steps


def test_a_sidecar_that_comes_later_joins_its_photo(home):
    home.scan({"old/a.jpg": shot(1)})
    home.gather()
    home.put({"old/a.xmp": TAGS})
    assert home.targets(home.plan()) == {"old/a.xmp": f"tidy/{JULY}/a.xmp"}


def test_a_lesser_file_with_a_caption_is_pointed_out_or_brought(home):
    home.scan({"old/a.jpg": shot(1), "old/s.jpg": shot(1, scale=0.5, caption="Gran")})
    (left,) = home.plan().left
    assert (home.name(left.path), left.why.wants_a_look) == ("old/s.jpg", True)
    assert "caption" in left.reason
    home.gather(richer=True)
    assert set(home.files(f"tidy/{JULY}")) == {"a.jpg", "s.jpg"}
    assert not home.plan(richer=True).steps


def test_another_programs_notes_on_a_brought_photo_are_pointed_out(home):
    home.scan({"old/a.jpg": shot(1), "old/.picasa.ini": b"[a.jpg]\nstar=yes\n"})
    assert home.whys(home.plan()) == {"old/.picasa.ini": "RICHER"}


def test_a_copy_waits_for_its_better_file_to_come_online(home):
    home.scan({"drive/a.jpg": shot(1), "drive/b.jpg": shot(2), "here/b.jpg": shot(2)})
    home.scan({"here/s.jpg": smaller(1)})
    os.rename(home.top / "drive", home.top / "away")
    plan = home.plan()
    assert set(home.targets(plan)) == {"here/b.jpg"}
    assert home.whys(plan) == {
        **dict.fromkeys(["drive/a.jpg", "here/s.jpg"], "UNAVAILABLE"),
        "drive/b.jpg": "DUPLICATE",
    }
    with pytest.raises(PhotoclustError, match="offline"):
        home.plan(into="drive/tidy")


@pytest.mark.parametrize("into", ["tidy", "old/tidy", ""])
def test_the_gathered_files_are_those_that_a_clean_up_keeps(home, into):
    home.scan({"old/a.jpg": shot(1), "old/b.jpg": shot(2), "new/a.jpg": shot(1)})
    home.library.cleanup.choose_keeper(home.top / "new/a.jpg")
    home.gather(into=into)
    assert not home.plan(into=into).steps
    plan = home.library.cleanup.plan()
    assert {home.name(each.photo.path) for each in plan.removals} == {
        *("old/a.jpg", "old/b.jpg", "new/a.jpg")
    }


@pytest.mark.parametrize("move", [False, True])
def test_what_a_foreign_destination_has_is_not_brought_and_stays_as_it_is(home, move):
    theirs = {"Mine/x.jpg": shot(1), "Mine/y.jpg": shot(2), f"{JULY}/c.jpg": shot(9)}
    home.put({f"tidy/{name}": data for name, data in theirs.items()})
    home.scan({"old/a.jpg": shot(1), "old/b.jpg": smaller(2), "old/c.jpg": shot(3)})
    home.gather(move=move)
    assert home.files("tidy") == theirs | {f"{JULY}/c (2).jpg": shot(3)}
    assert not home.plan(move=move).steps


def test_a_move_sorts_a_folder_in_place_and_a_copy_never_doubles_it(home):
    home.scan({"old/x/a.jpg": shot(1), f"old/{JULY}/Party/b.jpg": shot(2)})
    assert not home.plan(into="old").steps
    home.gather(into="old", move=True)
    assert set(home.files("old")) == {f"{JULY}/a.jpg", f"{JULY}/Party/b.jpg"}
    pattern = "{kind}/{year}/{folder}"
    home.gather(into="old", move=True, pattern=pattern)
    assert set(home.files("old")) == {"Photos/2019/2019-07/a.jpg", "Photos/2019/Party/b.jpg"}
    assert not home.plan(into="old", move=True, pattern=pattern).steps


@posix
def test_names_become_valid_everywhere(home):
    names = ["12:30?.jpg", "NUL.jpg", os.fsdecode(b"caf\xe9.jpg"), "a/" + "x" * 251 + ".jpg"]
    names.append("b/" + "x" * 251 + ".jpg")
    home.scan({f"old/{name}": shot(seed) for seed, name in enumerate(names)})
    home.gather()
    assert set(home.files(f"tidy/{JULY}")) == {
        *("12_30_.jpg", "_NUL.jpg", "caf_.jpg", "x" * 251 + ".jpg", "x" * 247 + " (2).jpg")
    }


@pytest.mark.parametrize(
    "pattern",
    [
        *("", "/{year}", "../{year}", "{year}/..", "C:\\{year}", "{year.__class__}", "{0}", "{"),
        *(".{year}", "@eaDir", "NUL", "{year}.photoslibrary", "a\0b", "{year}/" * 7, "{year:>999}"),
    ],
)
def test_a_hostile_pattern_is_refused(pattern):
    with pytest.raises(PhotoclustError):
        Pattern(pattern)


@given(st.text(st.characters() | st.sampled_from("./\\ \0{}")) | st.sampled_from(["@eaDir", ".."]))
def test_no_camera_leads_out_of_the_destination_or_out_of_sight(camera):
    photo = Photo(1, 1, "a.jpg", 1, 0, 1, 1, "JPEG", None, camera, False, False, date="2019-07-14")
    pattern = Pattern("{camera}/{year} {camera} x")
    folders = pattern.folders(photo)
    path = os.path.normpath(os.path.join("top", *folders))
    assert path.split(os.sep) == ["top", *folders]
    assert is_reached(os.fsencode(path), [b"top"])
    assert pattern.fits(list(folders), photo) or not folders[1].startswith("2019 ")


def test_impossible_destinations_are_refused(home):
    home.scan({"old/a.jpg": shot(1)})
    for sources, into, why in [
        ((), "old/a.jpg/tidy", "not a folder"),
        ((), "My.photoslibrary/originals", "another application"),
        ((), home.library.path / "cache", "library itself"),
        (("old",), "old", "other than"),
        (("nowhere",), "tidy", "no folder"),
    ]:
        with pytest.raises(PhotoclustError, match=why):
            home.plan(*sources, into=into)


def test_nothing_is_brought_to_where_no_scan_comes(home):
    home.scan({"old/a.jpg": shot(1), "old/skip/b.jpg": shot(2)})
    home.library.exclude([home.top / "old/skip"], ["2019-*"])
    for into, pattern in ("old/skip/tidy", "{year}"), ("tidy", "{year}-{month}"):
        with pytest.raises(PhotoclustError, match="excluded"):
            home.plan(into=into, pattern=pattern)
    assert set(home.whys(home.plan(pattern="{year}"))) == {"old/skip/b.jpg"}
