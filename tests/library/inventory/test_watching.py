import threading
import time

import pytest

from photoclust.library.inventory.watching import FolderWatcher

QUIET = 0.2


@pytest.fixture
def changed(folder):
    (folder / "library").mkdir()
    (folder / "old.jpg").write_bytes(b"old")
    signal = threading.Semaphore(0)
    watcher = FolderWatcher(signal.release, folder / "library", QUIET)
    watcher.watch([str(folder)])
    while not watcher.watching:
        time.sleep(0.01)
    yield signal
    watcher.close()


def test_a_burst_of_files_is_one_change(folder, changed):
    for number in range(20):
        (folder / f"{number}.jpg").write_bytes(b"new")
    assert changed.acquire(timeout=10)
    assert not changed.acquire(timeout=3 * QUIET)


def test_reading_and_the_library_itself_are_no_change(folder, changed):
    (folder / "old.jpg").read_bytes()
    (folder / "library" / "library.db").write_bytes(b"ours")
    assert not changed.acquire(timeout=4 * QUIET)


def test_a_folder_that_comes_back_is_watched_again(folder, changed):
    away = folder.rename(folder.with_name("away"))
    assert changed.acquire(timeout=10)
    away.rename(folder)
    assert changed.acquire(timeout=10)
    (folder / "old.jpg").write_bytes(b"edited")
    assert changed.acquire(timeout=10)
