import json
import shutil

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.trashing import snapshot


@pytest.fixture
def run(album):
    album.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT, "cup.jpg": CUP, "cup 2.jpg": CUP})

    def run(*words, status=0):
        arguments = [*map(str, words), "--library", str(album.library.path)]
        result = CliRunner().invoke(photoclust, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return (
            result.stderr
            if status
            else json.loads(result.stdout)
            if "--json" in words
            else result.stdout
        )

    return run


def test_clean_history_and_undo(album, run):
    before, plan = snapshot(album.folder), run("clean", "--json")
    assert "2 files can go" in run("clean")
    assert snapshot(album.folder) == before
    assert run("clean", "--apply", "--json")["remove"] == plan["remove"]
    assert [each["away"] for each in run("history", "--json")["cleanups"]] == [2]
    assert "small.jpg" in run("history", 1)
    assert run("undo", "--json")["restored"] == [step["path"] for step in plan["remove"]]
    assert snapshot(album.folder) == before
    assert run("undo", "--json")["restored"] == []
    assert "no clean-up number 7" in run("history", 7, status=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_plan_holds_although_a_scan_found_more(album, run, tmp_path, encoding):
    plan = run("clean", "--json")
    (saved := tmp_path / "plan.json").write_text(json.dumps(plan), encoding)
    shutil.copy2(album.folder / "cup.jpg", album.folder / "c.jpg")  # the new keeper
    album.scan({"later.jpg": CAT})
    assert album.removals()["cup 2.jpg"] == "c.jpg"
    assert run("clean", "--apply", "--plan", saved, "--json")["remove"] == plan["remove"]
    left = ["c.jpg", "cat.jpg", "cup.jpg", "later.jpg"]
    assert sorted(path.name for path in album.folder.glob("*.jpg")) == left


def test_a_saved_plan_can_only_limit(album, run, tmp_path):
    (outside := tmp_path / "letter.txt").write_text("mine")
    pairs = [
        ("cat.jpg", "small.jpg"),
        ("cup.jpg", "cup 2.jpg"),
        ("cup 2.jpg", "cat.jpg"),
        ("small.jpg", "small.jpg"),
        (outside, "cat.jpg"),
    ]
    steps = [{"path": str(album.folder / a), "keeper": str(album.folder / b)} for a, b in pairs]
    (saved := tmp_path / "plan.json").write_text(json.dumps({"remove": steps}))
    before = snapshot(album.folder)
    answer = run("clean", "--apply", "--plan", saved, "--json")
    assert (answer["remove"], len(answer["skipped"])) == ([], len(pairs))
    assert snapshot(album.folder) == before
    assert outside.exists()


@pytest.mark.parametrize("text", ["", "Remove  Keeper", "{}", '{"remove": [3]}', "[" * 9999])
def test_a_file_that_is_no_plan_moves_nothing(album, run, tmp_path, text):
    (saved := tmp_path / "plan.json").write_text(text)
    before = snapshot(album.folder)
    assert "not a plan" in run("clean", "--apply", "--plan", saved, status=1)
    assert snapshot(album.folder) == before


def test_keep_roles_and_picks(album, run):
    run("keep", album.folder / "cup 2.jpg")
    assert album.removals()["cup.jpg"] == "cup 2.jpg"
    pick = "--pick", album.folder / "cat.jpg", album.folder / "cup.jpg"
    assert [step["path"] for step in run("clean", *pick, "--json")["remove"]] == [str(pick[1])]
    assert run("folders", album.folder, "--role", "protected", "--json")[0]["role"] == "protected"
    assert "Nothing was moved" in run("clean", "--apply", *pick)
