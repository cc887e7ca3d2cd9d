"""From scattered folders to one tidy one, through the command line."""

import json
import shutil

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from tests import filming, samples
from tests.library.gathering.home import shot, smaller

TAKEOUT = "Takeout/Google Photos"


def takeout(timestamp, description=""):
    fields = {"description": description, "photoTakenTime": {"timestamp": str(timestamp)}}
    return json.dumps({"title": "-", "url": "-", **fields}).encode()


@pytest.fixture
def run(home):
    def run(*arguments, status=0, as_json=True):
        given = [*map(str, arguments), "--library", str(home.library.path), *["--json"] * as_json]
        result = CliRunner().invoke(photoclust, given, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if as_json and result.stdout else result.output

    return run


@pytest.fixture
def mess(home):
    """Returns the tidy folder that it should come to, as each file's source."""
    top, summer, spring = home.top, "2012:08:03 10:00:00", "2021:04:18 09:00:00"
    home.put(
        {
            "Laptop/Summer/IMG_1.jpg": shot(1, summer),
            "Laptop/Summer/IMG_2.jpg": shot(2, summer),
            "Laptop/Summer/IMG_2.xmp": b"<x:xmpmeta xmlns:x='adobe:ns:meta/'/>",
            "Laptop/Other camera/IMG_1.jpg": shot(3, "2012:08:20 10:00:00"),
            "Laptop/Backup/IMG_1.jpg": shot(1, summer),
            "Laptop/Thumbs.db": b"thumbs",
            "Phone/DCIM/IMG_0007.jpg": shot(4, spring),
            f"{TAKEOUT}/Photos from 2021/IMG_0007.jpg": shot(4, spring),
            f"{TAKEOUT}/Photos from 2021/IMG_0007.jpg.json": takeout(1618736400, "First steps"),
            f"{TAKEOUT}/Photos from 2016/scan.jpg": shot(5, None),
            f"{TAKEOUT}/Photos from 2016/scan.jpg.json": takeout(1466000000),
            "WhatsApp/IMG-20210419-WA0001.jpg": smaller(4),
            "WhatsApp/IMG-20180311-WA0007.jpg": smaller(6),
        }
    )
    crop = samples.painting(2).crop((40, 30, 300, 220))
    samples.save(crop, top / "Laptop/Summer/IMG_2-crop.jpg", exif=samples.camera_exif(summer))
    filming.film(top / "Phone/DCIM/IMG_0007.mov", "cat", seconds=1)
    film = filming.film(top / "Phone/DCIM/VID_20210502_101500.mp4", seconds=2)
    shutil.copy2(film, top / TAKEOUT / "Photos from 2021")
    filming.remux(film, top / "WhatsApp/VID-20210502-WA0002.mp4")
    filming.film(top / "WhatsApp/VID-20190105-WA0001.mp4", "coffee", seconds=2)
    sources = {
        "2012/2012-08/IMG_1.jpg": "Laptop/Summer/IMG_1.jpg",
        "2012/2012-08/IMG_1 (2).jpg": "Laptop/Other camera/IMG_1.jpg",
        "2012/2012-08/IMG_2.jpg": "Laptop/Summer/IMG_2.jpg",
        "2012/2012-08/IMG_2.xmp": "Laptop/Summer/IMG_2.xmp",
        "2012/2012-08/IMG_2-crop.jpg": "Laptop/Summer/IMG_2-crop.jpg",
        "2016/2016-06/scan.jpg": f"{TAKEOUT}/Photos from 2016/scan.jpg",
        "2016/2016-06/scan.jpg.json": f"{TAKEOUT}/Photos from 2016/scan.jpg.json",
        "2018/2018-03/IMG-20180311-WA0007.jpg": "WhatsApp/IMG-20180311-WA0007.jpg",
        "2019/2019-01/VID-20190105-WA0001.mp4": "WhatsApp/VID-20190105-WA0001.mp4",
        "2021/2021-04/IMG_0007.jpg": "Phone/DCIM/IMG_0007.jpg",
        "2021/2021-04/IMG_0007.mov": "Phone/DCIM/IMG_0007.mov",
        "2021/2021-04/IMG_0007.jpg.json": f"{TAKEOUT}/Photos from 2021/IMG_0007.jpg.json",
        "2021/2021-05/VID_20210502_101500.mp4": "Phone/DCIM/VID_20210502_101500.mp4",
    }
    return {name: (top / source).read_bytes() for name, source in sources.items()}


def test_a_messy_tree_is_gathered_a_dump_imported_and_the_move_undone(home, mess, run):
    top, tidy, before = home.top, home.top / "Tidy", home.files()
    run("scan", *top.iterdir(), "--quick")
    ids, plan = home.ids(), run("gather", tidy, "--move")
    assert sorted(home.name(each["path"]) for each in plan["bring"] + plan["leave"]) == sorted(
        before
    )
    assert all(each["reason"] for each in plan["leave"])
    assert (home.files(), tidy.exists()) == (before, False)

    assert run("gather", tidy, "--move", "--apply")["bring"] == plan["bring"]
    assert home.files("Tidy") == mess
    assert sorted(home.ids().values()) == sorted(ids.values())
    assert run("gather", tidy, "--move", "--apply")["bring"] == []
    assert all(home.name(each["keeper"]).startswith("Tidy/") for each in run("clean")["remove"])

    film = "2021/2021-05/VID_20210502_101500.mp4"
    dump = {"a.jpg": mess["2012/2012-08/IMG_1.jpg"], "b.jpg": smaller(2), "c.mp4": mess[film]}
    dump |= {"d.mp4": mess["2019/2019-01/VID-20190105-WA0001.mp4"]}
    dump |= {"new.jpg": shot(7, "2023:02:01 10:00:00")}
    home.put({f"Dump/{name}": data for name, data in dump.items()})
    video = filming.film(top / "Dump/VID_20230202_120000.mp4", "rocket", seconds=1).read_bytes()
    new = {"2023/2023-02/new.jpg": dump["new.jpg"], "2023/2023-02/VID_20230202_120000.mp4": video}
    run("gather", tidy, "--from", top / "Dump", "--apply")
    assert (home.files("Tidy"), len(home.gathering.last_import())) == (mess | new, 2)
    assert run("gather", tidy, "--from", top / "Dump")["bring"] == []
    shutil.rmtree(top / "Dump")

    moved = [each["path"] for each in plan["bring"] if each["move"]]
    assert sorted(run("undo")["restored"]) == sorted(moved)
    assert home.files() == before | {f"Tidy/{name}": data for name, data in new.items()}
    assert ids.items() <= home.ids().items()
    assert [(each["imported"], each["restored"]) for each in run("history")["gathers"]] == [
        (True, 0),
        (False, len(moved)),
    ]
    assert run("undo")["restored"] == []


def test_copying_comes_to_the_same_folder_and_a_clean_up_keeps_it(home, mess, run):
    before = home.files()
    run("scan", *home.top.iterdir(), "--quick")
    assert "Brought 7 photos, 2 videos" in run(
        "gather", home.top / "Tidy", "--apply", as_json=False
    )
    assert home.files() == before | {f"Tidy/{name}": data for name, data in mess.items()}
    assert run("gather", home.top / "Tidy")["bring"] == []
    run("clean", "--apply")
    assert {name for name in home.ids() if not name.startswith("Tidy/")} == set()
    assert home.files("Tidy") == mess


def test_a_probable_copy_is_brought_with_a_note_unless_it_is_not_wanted(home, run):
    filming.film(home.top / "old/a.mp4", seconds=2)
    filming.film(home.top / "old/b.mp4", seconds=2, size=(120, 72), crf=28)
    run("scan", home.top / "old", "--quick")
    notes = {home.name(s["path"]): s["note"] for s in run("gather", home.top / "tidy")["bring"]}
    assert [name for name, note in notes.items() if "not proved" in note] == ["old/b.mp4"]
    (left,) = run("gather", home.top / "tidy", "--no-probable")["leave"]
    assert (home.name(left["path"]), left["why"]) == ("old/b.mp4", "probable")


def test_what_cannot_be_done_is_said_in_one_line(home, run):
    assert "unknown field" in run("gather", home.top, "--pattern", "{oops}", status=1)
    assert "no gather number" in run("undo", "--gather", 4, status=1)
    run("undo", 1, "--gather", 1, status=2)
