"""Ways to time work."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds(work: Callable[[], object]) -> float:
    """With that of the processes which it starts and ends."""
    start = sum(os.times()[2:4]) + time.process_time()
    work()
    return sum(os.times()[2:4]) + time.process_time() - start


def command_seconds(library: Path, *arguments: object) -> float:
    """One whole run of the command, start-up included."""
    call = [sys.executable, "-m", "photoclust", *map(str, arguments), "--library", str(library)]
    return seconds(lambda: subprocess.run(call, check=True, capture_output=True))
