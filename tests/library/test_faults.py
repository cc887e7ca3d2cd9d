"""What can go wrong around a library, met through the whole of it."""

import os
import shutil
import subprocess
import sys

import pytest

from photoclust.library.api import Library
from photoclust.runtime.locking import WAITING
from photoclust.runtime.tasks import Stage, Task
from tests.library.test_scan import names, outcome, paint
from tests.trashing import own_trash  # noqa: F401


def overwrite(cache, start):
    size = (cache / "cache.db").stat().st_size
    with open(cache / "cache.db", "r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (size - start))


DAMAGE = {
    "deleted": shutil.rmtree,
    "header": lambda cache: overwrite(cache, 0),
    "pages": lambda cache: overwrite(cache, 20 * 4096),
    "cut short": lambda cache: os.truncate(cache / "cache.db", 100_000),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt_with_verdicts_names_and_history(folder, tmp_path, damage):
    paint(folder, range(3))
    twin = shutil.copy(folder / "2-0.jpg", folder / "2-0 copy.jpg")
    with Library(tmp_path / "library") as library:
        library.scan(folder)
        library.decide(folder / "0-0.jpg", folder / "1-0.jpg", True)
        library.review.rename("scenes", library.groups("scenes")[0], "Summer")
        library.cleanup.apply(library.cleanup.plan())
        library.scan()
        before = outcome(library)[0], library.review.verdicts(), library.cleanup.history()
    assert not twin.exists()
    DAMAGE[damage](library.path / "cache")
    with Library(library.path) as library:
        library.scan()
        assert (outcome(library)[0], library.review.verdicts(), library.cleanup.history()) == before
        assert [group.name for group in library.groups("scenes")] == ["Summer", ""]
        library.cleanup.undo()
    assert twin.read_bytes() == (folder / "2-0.jpg").read_bytes()


def test_during_a_scan_another_command_reads_and_another_scan_waits(library, folder):
    truth = paint(folder, range(3))
    shutil.copy(folder / "0-0.jpg", folder / "0-0 copy.jpg")
    truth[0] = sorted([*truth[0], "0-0 copy.jpg"])
    started = []

    def start(*arguments):
        call = [sys.executable, "-m", "photoclust", *arguments, "--library", library.path]
        started.append(
            subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        )
        return started[-1]

    def meanwhile(progress):
        if progress.stage == Stage.DESCRIBING and not started:
            assert "0-0 copy.jpg" in start("groups", "--kind", "duplicates").communicate()[0]
            assert any(line.startswith(WAITING) for line in start("scan").stderr)

    library.scan(folder, task=Task(meanwhile))
    started[-1].communicate(timeout=120)
    assert [command.returncode for command in started] == [0, 0]
    assert names(library) == truth


def test_an_unplugged_drive_keeps_its_groups(library, folder, tmp_path):
    truth = paint(folder, range(2))
    library.scan(folder)
    folder.rename(tmp_path / "away")
    folder.mkdir()
    assert library.scan().missing == 0
    assert [photo.offline for photo in library.photos()] == [True] * 4
    assert all(map(library.preview, library.photos()))
    assert names(library) == truth
    folder.rmdir()
    (tmp_path / "away").rename(folder)
    assert library.scan().added == 0
    assert [photo.offline for photo in library.photos()] == [False] * 4
    assert names(library) == truth
