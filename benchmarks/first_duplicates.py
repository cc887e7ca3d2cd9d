"""How soon a folder's duplicates are in the window, against Czkawka's time for finding them.

    pip install '.[peers]'
    python -m benchmarks.first_duplicates FOLDER [--rounds N]

Each round starts both as fresh processes with no cache, and counts from the start of the process.
The window opens on the folder and goes to Duplicates. It needs a display, or Qt's offscreen one.

- first group: a card is on the page.
- all groups: every file that turns out to be identical or a copy is on a card with its keeper.
  Where there is none, it is the moment from which the page shows what all photos amount to.
- all checked: no card is waiting for its proof.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOMENTS = "window", "first group", "all groups", "all checked"
CZKAWKA = """import sys, czkawka
finder = czkawka.ImageSimilarity()
finder.set_directories([sys.argv[1]])
finder.find_similar()"""


def watch(folder: str, library: Path) -> None:
    """In the window's process, started as `photoclust FOLDER` is. Prints when each moment came."""
    from photoclust import __main__

    def open_window(folders: list[str], library: Path) -> int:
        from benchmarks.first_duplicates_watcher import watch_next_window
        from photoclust.gui.app import run

        watch_next_window()
        return run(folders, library)

    __main__._open_window = open_window
    sys.argv[1:] = [folder, "--library", str(library)]
    __main__.main()


def one_round(folder: Path, scratch: str) -> dict[str, float]:
    fresh = {**os.environ, "CZKAWKA_CACHE_PATH": scratch, "XDG_CACHE_HOME": scratch}
    started = time.time()
    subprocess.run([sys.executable, "-c", CZKAWKA, folder], env=fresh, check=True)
    peer = time.time() - started
    call = [sys.executable, "-m", __spec__.name, folder, "--watch", Path(scratch, "library")]
    started = time.time()
    output = subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout
    return {"Czkawka": peer} | {name: at - started for name, at in json.loads(output).items()}


def compare(folder: Path, rounds: int) -> None:
    for path in filter(Path.is_file, folder.rglob("*")):
        path.read_bytes()  # so that neither is the first to wait for the disk
    results = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(one_round(folder, scratch))
    print(f"{'':12}{'seconds':>8}{'× Czkawka':>11}   (medians of {rounds})")
    for name in filter(results[0].__contains__, ("Czkawka", *MOMENTS)):
        taken = statistics.median(result[name] for result in results)
        ratio = statistics.median(result[name] / result["Czkawka"] for result in results)
        print(f"{name:12}{taken:8.2f}{ratio:11.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--watch", type=Path, metavar="LIBRARY", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.watch:
        watch(str(options.folder), options.watch)
    else:
        compare(options.folder.absolute(), options.rounds)
