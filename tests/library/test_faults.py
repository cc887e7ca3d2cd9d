"""What can go wrong around a library, met through the whole of it."""

import shutil
import subprocess
import sys

from photoclust.runtime.locking import WAITING
from photoclust.runtime.tasks import Activity, Task
from tests.library.test_scan import names, paint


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
        if progress.stage == Activity.DESCRIBING and not started:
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
