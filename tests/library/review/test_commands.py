import json
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from tests.library.review.album import SCENES


def run(album, *words, code=0):
    line = [*map(str, words), "--library", str(album.library.path), "--json"]
    result = CliRunner().invoke(photoclust, line, catch_exceptions=False)
    assert result.exit_code == code, result.stderr
    return result.stderr if code else json.loads(result.stdout)


def paths(album, names):
    return [photo.path for photo in album.photos(names)]


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        path = tmp_path / "pairs.csv"
        path.write_text("\n".join(rows))
        return path

    return write


def test_decide_and_suggested_pairs(album):
    album.plant({"x y": 0.4})
    [pair] = run(album, "pairs", "--suggested")
    assert {pair["a"], pair["b"]} == set(paths(album, "x y"))
    assert run(album, "decide", pair["a"], pair["b"], "same") == {}
    assert run(album, "pairs", "--suggested") == []
    assert [p["score"] for p in run(album, "pairs") if p["a"] in (pair["a"], pair["b"])] == [1]
    run(album, "decide", *paths(album, "y z"), "different")
    error = run(album, "decide", *paths(album, "x z"), "same", code=1)
    assert "y.jpg and z.jpg are different" in error
    assert len(error.splitlines()) == 1


def test_name_merge_and_split(album):
    run(album, "merge", *paths(album, "b1 x"))
    run(album, "name", album["x"].path, "Lake")
    run(album, "split", album["y"].path, "--to", album["b2"].path)
    run(album, "split", album["b1"].path)
    named = {group["name"]: group for group in run(album, "groups", "--kind", "scenes")}
    assert sorted(Path(p["path"]).stem for p in named["Lake"]["photos"]) == ["b2", "x", "y"]


@pytest.mark.skipif(sys.platform != "linux", reason="others refuse these names")
def test_verdicts_on_awkward_names_come_back_from_csv(own_album, tmp_path):
    album, saved = own_album, tmp_path / "verdicts.csv"
    names = [album.folder / name for name in ("=x.jpg", "y\n.jpg", os.fsdecode(b"\xff.jpg"))]
    for old, new in zip(paths(album, "x y z"), names, strict=True):
        os.rename(old, new)
    album.library.scan()
    changes = [album.review.decide(*names[:2], True), album.review.decide(*names[1:], False)]
    before = run(album, "verdicts")
    assert run(album, "verdicts", "--export", saved) == {"exported": 2}
    assert "exists" in run(album, "verdicts", "--export", saved, code=1)
    for change in changes:
        album.review.undo(change)
    assert run(album, "verdicts", "--import", saved)["added"] == 2
    assert run(album, "verdicts") == before
    assert run(album, "verdicts", "--import", saved)["known"] == 2


def test_an_import_says_what_it_leaves_out_and_keeps_what_stood(album, table):
    album.decide("x z", True)
    album.decide("b1 b2", True)
    rows = (
        "x.jpg,y.jpg,1",
        "y.jpg,z.jpg,1",
        "x.jpg,z.jpg,0",
        "gone.jpg,x.jpg,1",
        "b/b1.jpg,B2.JPG,0",
    )
    result = album.review.import_verdicts(table(*rows))
    assert (result.added, result.reversed, [row.line for row in result.left_out]) == (3, 1, [3, 4])
    assert album.verdicts() == {"x z": True, "x y": True, "y z": True, "b1 b2": False}
    album.review.undo(result.change)
    assert album.verdicts() == {"x z": True, "b1 b2": True}


@pytest.mark.parametrize(
    ("row", "cause"), [("x.jpg,z.jpg,perhaps", "line 2"), ("y.jpg,x.jpg,0", "lines 1 and 2")]
)
def test_a_bad_import_changes_nothing(album, table, row, cause):
    assert cause in run(album, "verdicts", "--import", table("x.jpg,y.jpg,1", row), code=1)
    assert (album.verdicts(), album.groups()) == ({}, SCENES)


def test_evaluate_a_folder(album, tmp_path):
    assert set(run(album, "evaluate", album.folder).values()) == {1}
    album.decide("b1 b2", False)
    album.decide("x y", True)
    album.decide("y z", True)
    figures = run(album, "evaluate", album.folder, "--plot", tmp_path / "plot.svg")
    # Of 55 pairs 8 are true; 7 of them are found, and 3 others.
    expected = {"precision": 7 / 10, "recall": 7 / 8, "f1": 14 / 18, "accuracy": 51 / 55}
    assert {key: figures[key] for key in expected} == pytest.approx(expected)
    assert figures["pair_ap"] <= 7 / 8
    assert ElementTree.parse(tmp_path / "plot.svg").find("{*}polyline").get("points")


def test_evaluate_a_table_counts_only_its_pairs(album, table):
    rows = "b1.jpg,b2.jpg,1", "x.jpg,y.jpg,1", "c1.jpg,c2.jpg,0", "x.jpg,b1.jpg,0", "z.jpg,x.jpg,0"
    figures = run(album, "evaluate", table(*rows))
    assert [figures[key] for key in ("precision", "recall", "accuracy")] == [0.5, 0.5, 0.6]


def test_evaluate_explains_a_truth_that_it_cannot_use(album, tmp_path):
    assert "scan the folder first" in run(album, "evaluate", tmp_path, code=1)
    assert "belong together" in run(album, "evaluate", album.folder / "b", code=1)
    assert "cannot be read" in run(album, "evaluate", tmp_path / "absent.csv", code=1)
