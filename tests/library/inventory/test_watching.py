import threading
import time
from contextlib import closing

import pytest
from watchdog.events import EventsLostEvent

from photoclust.library.inventory import watching
from photoclust.library.inventory.watching import FolderWatcher

QUIET = 0.2


@pytest.fixture
def observer(monkeypatch):
    made = watching._new_observer()
    monkeypatch.setattr(watching, "_new_observer", lambda: made)
    return made


@pytest.fixture
def changed(folder, observer):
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


def test_lost_events_are_a_change(folder, observer, changed):
    (emitter,) = observer.emitters
    emitter.queue_event(EventsLostEvent(str(folder), is_directory=True))
    assert changed.acquire(timeout=10)


def test_a_watch_that_ends_is_a_change_and_starts_again(folder, observer, changed):
    (emitter,) = observer.emitters
    emitter.stop()
    assert changed.acquire(timeout=10)
    (folder / "new.jpg").write_bytes(b"new")
    assert changed.acquire(timeout=10)


def test_a_network_folder_is_reported_now_and_then(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "is_remote", lambda path: True)
    monkeypatch.setattr(watching, "UNSURE_SECONDS", QUIET)
    changed = threading.Semaphore(0)
    with closing(FolderWatcher(changed.release, tmp_path / "library", QUIET)) as watcher:
        watcher.watch([str(folder)])
        assert changed.acquire(timeout=10)
        assert changed.acquire(timeout=10)
