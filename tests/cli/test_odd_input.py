"""Whatever is typed or listed in a file, a command answers with a result or with one line."""

import json

import pytest

from tests.cli.test_commands import home, run
from tests.systems import WINDOWS

__all__ = ["home"]

NO_TEXT, HUGE = "caf\udce9", "9" * 400  # the first is what a Latin-1 terminal sends for "café"
PHOTO = "photos/motorcycle.jpg"


@pytest.mark.parametrize(
    "line",
    [
        '{"image": "a\\u0000b"}',
        pytest.param(
            '{"image": "a\\ud800"}',
            marks=pytest.mark.skipif(WINDOWS, reason="On Windows a file can have this name"),
        ),
        f'{{"image": "a", "box": [0, 0, 1, {HUGE}]}}',
        f'{{"image": "a", "box": [0, 0, 1, {"9" * 5000}]}}',
        '{"image": "a", "box": [0, 0, 1, NaN]}',
        '{"image": "a", "box": [0, 0, true, "2"]}',
        "[" * 100_000,
    ],
    ids=lambda line: line[:40],
)
def test_a_batch_line_that_names_no_file_or_box_is_refused(home, tmp_path, line):
    (tmp_path / "batch").write_text(json.dumps({"image": str(home / PHOTO)}) + "\n" + line)
    result = run(home, "search", "--batch", tmp_path / "batch")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "Line 2 of" in result.stderr


@pytest.mark.parametrize(
    "words",
    [
        f"search {PHOTO} --box 0,0,1e-320,1e-320",
        f"search {PHOTO} --box 0,0,0.01,300",
        f"search {PHOTO} --box -1e308,-1e308,1e308,1e308",
        f"search {PHOTO} --top {HUGE}",
        f"search {PHOTO} --right {NO_TEXT}",
        f"search {NO_TEXT}",
        f"history {HUGE}",
        f"history --gather {HUGE}",
        f"undo {HUGE}",
        f"undo --gather {HUGE}",
        f"album {NO_TEXT} add {PHOTO}",
        f"album {NO_TEXT} remove {PHOTO}",
        f"photos {NO_TEXT} {HUGE}",
        f"photos --album {NO_TEXT}",
        f"name {PHOTO} {NO_TEXT}",
        f"config scoring {NO_TEXT}",
        f"exclude --pattern {NO_TEXT}",
        f"date {PHOTO} --set {NO_TEXT}",
        f"date {PHOTO} --set {HUGE}",
        f"date {PHOTO} --shift {HUGE}h",
        f"date {PHOTO} --shift +99999999d",
        f"gather tidy --pattern {NO_TEXT}",
        f"clean --pick {NO_TEXT}",
        f"decide {NO_TEXT} {PHOTO} same",
    ],
    ids=lambda words: ascii(words[:50]),
)
def test_no_argument_ends_in_a_traceback(home, monkeypatch, words):
    monkeypatch.chdir(home)
    result = run(home, *words.split())
    assert result.exit_code == 0 or result.stderr.splitlines()[-1].startswith("Error: ")
