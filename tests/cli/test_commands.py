import json
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from photoclust import __version__
from photoclust.cli.main import photoclust
from photoclust.cli.output import print_table
from tests import samples
from tests.systems import odd_name

ODD_NAME = odd_name("-[red]copy\n\x1b[2J\t\udcff.jpg")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("commands")
    for name in "cat", "motorcycle", "motorcycle right":
        samples.save(samples.photo(name), home / "photos" / f"{name}.jpg")
    shutil.copy(home / "photos/cat.jpg", home / "photos" / ODD_NAME)
    (home / "photos/broken.jpg").write_text("no photo")
    assert run(home, "scan", home / "photos").exit_code == 0
    return home


def run(home, command, *arguments):
    words = [command, "--library", home / "library", *arguments]
    return CliRunner().invoke(photoclust, list(map(str, words)), catch_exceptions=False)


def answer(home, *arguments):
    result = run(home, *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_scan_reports_counts_and_skipped_files(home, tmp_path, monkeypatch):
    monkeypatch.chdir(home)
    report = answer(tmp_path, "scan", "photos", "--quick")
    assert [report[key] for key in ("photos", "added", "changed", "missing")] == [4, 4, 0, 0]
    assert [each["path"] for each in report["skipped"]] == [str(home / "photos/broken.jpg")]
    assert "4 photos: 0 added" in run(tmp_path, "scan").stdout


def test_groups_pairs_and_clean_agree(home):
    (copies,) = answer(home, "groups", "--kind", "duplicates")
    assert [photo["relation"] for photo in copies["photos"]] == ["keeper", "identical"]
    keeper, copy = (photo["path"] for photo in copies["photos"])
    assert {keeper, copy} == {str(home / "photos" / name) for name in ("cat.jpg", ODD_NAME)}
    (scene,) = answer(home, "groups", "--kind", "scenes")
    assert len(scene["photos"]) == 2
    assert [pair["relation"] for pair in answer(home, "pairs")] == ["identical", "scene"]
    assert [(s["path"], s["keeper"]) for s in answer(home, "clean")["remove"]] == [(copy, keeper)]
    assert os.path.exists(copy)


@pytest.mark.parametrize("command", ["groups", "pairs", "clean"])
def test_a_name_stays_text_on_one_line(home, command):
    escaped = repr(ODD_NAME)[1:-1]
    assert escaped in run(home, command).stdout


def test_pairs_are_tab_separated(home):
    lines = run(home, "pairs").stdout.splitlines()
    assert [len(line.split("\t")) for line in lines] == [3, 3]


def test_a_batch_answers_as_single_searches_do(home, tmp_path):
    image = str(home / "photos/motorcycle.jpg")
    queries = [{"image": image, "box": [400, 400, 100, 100]}, {"image": image, "box": None}]
    batch = tmp_path / "batch.jsonl"
    batch.write_text("\r\n\r\n".join(map(json.dumps, queries)), "utf-8-sig")
    lines = run(home, "search", "--batch", batch, "--top", 2, "--json").stdout.splitlines()
    boxed, whole = map(json.loads, lines)
    assert boxed == answer(home, "search", image, "--box", "100,100,400,400", "--top", 2)
    assert whole == answer(home, "search", image, "--top", 2)
    assert [hit["verified"] for hit in boxed] == [True, True]
    assert boxed[0]["quad"][2] == pytest.approx([400, 400], abs=1)


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"box": null}', '{"image": 3}', '{"image": "a", "box": [1, 2, 3]}']
)
def test_a_bad_batch_line_is_named(home, tmp_path, line):
    (tmp_path / "batch").write_text("\n" + line)
    result = run(home, "search", "--batch", tmp_path / "batch")
    assert result.exit_code == 1
    assert "Line 2 of" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["scan", "nowhere"], "no folder"),
        (["search", "nothing.jpg"], "nothing.jpg"),
        (["search", "photos/cat.jpg", "--box", "900,900,999,999"], "outside"),
        (["search", "photos/cat.jpg", "--box", "9,9,9,9"], "empty"),
    ],
)
def test_a_failure_is_one_line_and_exit_1(home, monkeypatch, arguments, reason):
    monkeypatch.chdir(home)
    result = run(home, *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert reason in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [["search"], ["search", "a", "--box", "1,2,3"], ["groups", "--kind", "x"], ["scna"], ["scan"]],
)
def test_wrong_usage_is_exit_2(tmp_path, arguments):
    assert run(tmp_path, *arguments).exit_code == 2


def test_folders_go_to_the_window(tmp_path):
    calls = []

    def window(*given):
        calls.append(given)
        return 0

    for arguments in [], [str(tmp_path), "--library", str(tmp_path / "kept")]:
        assert CliRunner().invoke(photoclust, arguments, obj=window).exit_code == 0
    assert calls == [([], None), ([str(tmp_path)], tmp_path / "kept")]


def test_version():
    assert __version__ in CliRunner().invoke(photoclust, ["--version"]).stdout


def test_help_and_an_unchanged_rescan_load_nothing_heavy(home):
    for arguments in ["--help"], ["scan", "--library", home / "library"]:
        call = [sys.executable, "-X", "importtime", "-m", "photoclust", *arguments]
        log = subprocess.run(call, capture_output=True, text=True, check=True).stderr
        loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
        assert "click" in loaded
        assert not loaded & {"cv2", "numba", "PIL.Image", "PySide6", "scipy"}


def test_one_long_name_does_not_widen_every_row(capsys):
    print_table(["File", "Why"], [["a.jpg", "empty"], [], ["long" * 50, "broken"]])
    assert capsys.readouterr().out.splitlines()[:2] == ["File   Why", "a.jpg  empty"]
