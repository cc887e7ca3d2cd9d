"""What the benchmarks that run the command line share."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command_seconds(library: Path, *arguments: object) -> float:
    """One whole run of the command, start-up included."""
    call = [sys.executable, "-m", "photoclust", *map(str, arguments), "--library", str(library)]
    return seconds(lambda: subprocess.run(call, check=True, capture_output=True))
