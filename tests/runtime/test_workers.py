import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from itertools import islice

import pytest

from photoclust.errors import Cancelled, PhotoclustError, Unreadable
from photoclust.logs import LOG_NAME, logging_to
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Crashed, Killed, Workers, worker_count
from tests.systems import WINDOWS, WINE

if WINDOWS:
    import _winapi

JOBS = """
import ctypes, faulthandler, os, re, signal, sys, time
from photoclust.errors import Problem, Unreadable
from photoclust.logs import tolerating
from photoclust.runtime.priority import yield_to_others
from photoclust.runtime.worker_process import ask, turn_at_the_disk

def niceness():
    if sys.platform != "win32":
        return os.nice(0)
    usual, idle = 0x20, 0x40
    kind = ctypes.windll.kernel32.GetPriorityClass(ctypes.c_void_p(-1))
    return {usual: 0, idle: 20}.get(kind, 19)

def behave(item):
    if item == "yield":
        yield_to_others()
    if isinstance(item, tuple):
        with turn_at_the_disk(item[0]):
            ask("begins")
            time.sleep(item[1])
            ask("ends")
    if item == "tolerate":
        with tolerating("Reading a.jpg", KeyError):
            raise KeyError("gone")
    if item == "crash":
        faulthandler._sigsegv()
    if item == "killed":
        os.kill(os.getpid(), signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
    if item == "hang":
        re.match("(a*)*b", "a" * 99)  # holding the interpreter lock
    if item == "refuse":
        raise Unreadable(Problem.SYSTEM, "No")
    if item == "bug":
        raise KeyError(item)
    if item in ("sleep", "nap"):
        ask(os.getpid())
        time.sleep(600 if item == "sleep" else 3)
    print("noise", flush=True)
    return os.getpid(), niceness(), ask(item)
"""


@pytest.fixture
def behave(tmp_path, monkeypatch):
    """In a module of its own, so that workers need not import pytest."""
    (tmp_path / "worker_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("worker_jobs").behave


@pytest.fixture
def workers():
    with Workers(2) as pool:
        yield pool


def is_running(pid):
    if WINDOWS:
        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError:
            return False
        ended = _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0
        _winapi.CloseHandle(handle)
        return not ended
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_items_are_mapped_by_the_same_few_processes(workers, behave):
    processes = set()
    for _ in range(2):
        results = dict(workers.map(behave, range(50), Task(), answer=lambda item, asked: -asked))
        assert {item: result[2] for item, result in results.items()} == {n: -n for n in range(50)}
        processes |= {pid for pid, _, _ in results.values()}
    assert len(processes) <= 2
    assert len({r[0] for _, r in workers.map(behave, range(20), Task(), serial=True)}) == 1
    workers.close()
    assert not any(map(is_running, processes))


@pytest.mark.skipif(WINE, reason="Wine 8 starts every process at the usual priority")
def test_they_run_at_lower_priority(workers, behave):
    ((_, (_, niceness, _)),) = workers.map(behave, [1], Task())
    assert niceness == 19 or (not WINDOWS and niceness > os.nice(0))


def test_one_can_lower_its_priority_further_and_does_so_once(workers, behave):
    done = workers.map(behave, [1, "yield", "yield"], Task(), serial=True)
    before, after, again = (niceness for _, (_, niceness, _) in done)
    assert after == again
    assert after > before or (not WINDOWS and after == 19)


def test_they_take_turns_at_a_slow_disk(workers, behave):
    events, reads = [], [(10**7, 0.05)] * 12
    list(workers.map(behave, reads, Task(), answer=lambda item, event: events.append(event)))
    assert [event for event in events if isinstance(event, str)] == ["begins", "ends"] * 12


def test_a_stalled_read_holds_up_no_other(workers, behave):
    reads = [(0, 600), *[(0, 0.01)] * 20]
    with closing(workers.map(behave, reads, Task())) as done:
        assert [item for item, _ in islice(done, 20)] == reads[1:]


def test_a_crash_or_hang_costs_one_item(workers, behave):
    items = [1, "crash", 2, "hang", 3, "killed", "refuse", *range(4, 20)]
    results = dict(workers.map(behave, items, Task(), seconds=2))
    failed = {item: type(r) for item, r in results.items() if isinstance(r, PhotoclustError)}
    killed = Crashed if WINDOWS else Killed  # where nothing tells a kill from a crash
    assert failed == {"crash": Crashed, "hang": Crashed, "killed": killed, "refuse": Unreadable}
    assert "more than 2 seconds" in str(results["hang"])
    assert len(results) == len(items)


def test_a_bug_is_raised_with_its_traceback(workers, behave):
    with pytest.raises(RuntimeError, match="KeyError"):
        list(workers.map(behave, ["bug"], Task()))


def test_cancelling_ends_work_under_way_and_leaves_the_pool_usable(workers, behave):
    task, busy = Task(), []

    def cancel(item, pid):
        busy.append(pid)
        task.cancel()

    with pytest.raises(Cancelled):
        list(workers.map(behave, ["sleep"] * 20, task, answer=cancel))
    assert not any(map(is_running, busy))
    assert sorted(workers.map(abs, [-1, -2], Task())) == [(-2, 2), (-1, 1)]


def test_pausing_holds_back_further_items(workers, behave):
    task, started, at_resume = Task(), [], []

    def resume():
        at_resume.append(len(started))
        task.resume()

    results = workers.map(behave, range(200), task, answer=lambda item, _: started.append(item))
    next(results)
    task.pause()
    timer = threading.Timer(0.3, resume)
    timer.start()
    assert len(list(results)) == 199
    timer.join()
    assert at_resume[0] < 20


def test_workers_of_an_unguarded_script_end_when_it_is_killed(behave, tmp_path):
    script = tmp_path / "script.py"
    job = "nap" if WINDOWS else "sleep"  # there, a worker finishes its job first
    script.write_text(
        "from photoclust.runtime.workers import Task, Workers\nfrom worker_jobs import behave\n"
        f"list(Workers(1).map(behave, [{job!r}], Task(), answer=lambda _, p: print(p, flush=True)))"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
        time.sleep(0.2)
        assert is_running(worker)
        parent.kill()
    deadline = time.monotonic() + 10
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(worker)


def test_workers_that_cannot_start_are_an_error_and_not_the_items_fault(workers, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    with pytest.raises(PhotoclustError, match="could not be started"):
        list(workers.map(abs, [1], Task()))


def test_the_count_can_be_chosen(monkeypatch):
    monkeypatch.setenv("PHOTOCLUST_WORKERS", "3")
    assert worker_count() == 3
    monkeypatch.setenv("PHOTOCLUST_WORKERS", "many")
    with pytest.raises(PhotoclustError, match="PHOTOCLUST_WORKERS"):
        worker_count()


def test_what_a_worker_tolerates_reaches_the_log(behave, tmp_path):
    with logging_to(tmp_path), Workers(1) as workers:
        list(workers.map(behave, ["tolerate"], Task()))
    assert "Reading a.jpg failed: KeyError" in (tmp_path / LOG_NAME).read_text()
