import os

from photoclust.library.gathering.outside import SCRATCH
from photoclust.model import Flag
from tests import filming
from tests.library.gathering.home import shot, smaller

JULY = "2019/2019-07"


def last_import(home):
    files = home.gathering.last_import()
    return {name for name, file in home.ids().items() if file in files}


def test_only_what_is_new_or_better_is_imported(home):
    home.scan({"old/a.jpg": shot(1), "old/b.jpg": shot(2), "old/c.jpg": smaller(3)})
    home.scan({"old/d.jpg": shot(4, None), "old/e.jpg": shot(5)})
    home.put({"tidy/theirs.jpg": shot(6)})
    card = {"same": shot(1), "less": smaller(2), "larger": shot(3), "dated": shot(4)}
    card |= {"live": shot(5), "there": smaller(6), "new": shot(7), "new2": smaller(7)}
    home.put({f"card/{name}.jpg": data for name, data in card.items()} | {"card/live.mov": b"clip"})
    ids, before = home.ids(), home.files("card")
    plan = home.plan("card")
    assert home.whys(plan) == {
        **{f"card/{name}.jpg": "IN_LIBRARY" for name in ("same", "less", "there")},
        "card/new2.jpg": "DUPLICATE",
    }
    assert (home.ids(), home.gathering.last_import()) == (ids, set())
    home.gathering.apply(plan)
    brought = {f"tidy/{JULY}/{name}.jpg" for name in ("larger", "dated", "live", "new")}
    assert last_import(home) == brought
    assert [home.name(folder.path) for folder in home.library.folders()] == ["old", "tidy"]
    assert (home.files("card"), (home.library.path / "cache" / SCRATCH).exists()) == (before, False)
    assert not home.gather("card").brought
    assert last_import(home) == brought


def test_what_was_rejected_before_is_left(home):
    home.scan({f"old/{seed}.jpg": shot(seed) for seed in range(1, 6)} | {"old/z/5.jpg": shot(5)})
    library, top = home.library, home.top
    picks = [(top / "old/1.jpg", top / "old/4.jpg"), (top / "old/z/5.jpg", top / "old/5.jpg")]
    library.cleanup.apply(library.cleanup.plan_picked(picks))
    library.cleanup.apply(library.cleanup.plan_deletion([top / "old/3.jpg"]))
    library.flags.set([top / "old/2.jpg"], Flag.REJECT)
    for lost in "25":
        os.remove(top / f"old/{lost}.jpg")
    home.put({f"card/{seed}.jpg": shot(seed) for seed in (1, 2, 3, 5)} | {"card/s.jpg": smaller(1)})
    plan = home.plan("card")
    assert home.whys(plan) == {f"card/{name}.jpg": "REJECTED" for name in "123s"}
    # Only a spare file of it was cleaned up, and the card has the last one now.
    assert set(home.targets(plan)) == {"card/5.jpg"}


def test_a_deleted_video_is_known_again(home):
    film = filming.film(home.top / "old/a.mp4", seconds=1).read_bytes()
    home.scan({"old/b.jpg": shot(1)})
    home.library.cleanup.apply(home.library.cleanup.plan_deletion([home.top / "old/a.mp4"]))
    home.put({"card/a.mp4": film, "card/again.mp4": film})
    assert set(home.whys(home.plan("card")).values()) == {"REJECTED"}
    os.remove(home.top / "card/again.mp4")
    assert not home.plan("card").steps


def test_a_plan_follows_the_library_and_the_card(home):
    home.scan({"old/a.jpg": shot(1), "old/b.jpg": shot(2)})
    home.put({"card/a.jpg": smaller(1), "other/c.jpg": shot(3)})
    assert not home.plan("card").steps
    os.rename(home.top / "old", home.top / "away")
    home.put({"card/b.jpg": shot(2)})
    assert "which is offline now, is in" in home.reasons(home.plan("card"))["card/b.jpg"]
    os.rename(home.top / "away", home.top / "old")
    os.remove(home.top / "old/a.jpg")
    assert set(home.targets(home.plan("card"))) == {"card/a.jpg"}
    assert set(home.targets(home.plan("other"))) == {"other/c.jpg"}
    assert set(home.whys(home.plan("old")).values()) == {"IN_LIBRARY"}
    (home.library.path / "cache" / SCRATCH / "library.db").write_bytes(b"damaged" * 999)
    assert set(home.targets(home.plan("card"))) == {"card/a.jpg"}


def test_a_moving_import_into_an_empty_library_is_undone(home, other_volume):
    other_volume()
    home.put(card := {"card/a.jpg": shot(1), "card/a.xmp": b"x", "card/b.jpg": shot(1)})
    home.gather("card", move=True)
    assert (set(home.files("card")), last_import(home)) == ({"b.jpg"}, {f"tidy/{JULY}/a.jpg"})
    home.library.undo()
    assert (home.files(), home.ids(), home.library.folders()) == (card, {}, [])
