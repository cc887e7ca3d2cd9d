"""What a first scan asks of a disk: the bytes that it reads, and how far the head must jump.

    python -m benchmarks.disk FOLDER [SCAN OPTION...]

For Linux, with `strace`, which also delays each read of the folder as a hard disk would. The jumps
follow from where the files really lie. Proofs count too, so use a folder without copies.
"""

import fcntl
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

DELAY_MICROSECONDS = 10_000
NEAR_BYTES = 2_000_000  # about a track
_FIEMAP = 0xC020660B
_CALL = re.compile(r"([\d.]+) (read|lseek|close)\((\d+)<(.*?)>.* = (\d+).*<([\d.]+)>$")


class Read(NamedTuple):
    began: float
    ended: float
    path: Path
    offset: int
    length: int


def traced_scan(folder: Path, files: list[Path], options: Sequence[str]) -> list[Read]:
    with tempfile.TemporaryDirectory() as scratch:
        trace = ["strace", "-ff", "-y", "-ttt", "-T", "-xx", "-s0", "-o", f"{scratch}/calls"]
        trace += ["-e", "read,lseek,close", "-e", f"inject=read:delay_enter={DELAY_MICROSECONDS}"]
        trace += [f"-P{path}" for path in files]
        scan = ["-m", "photoclust", "scan", str(folder), "--library", f"{scratch}/library"]
        subprocess.run([*trace, sys.executable, *scan, *options], check=True, capture_output=True)
        return sorted(read for log in Path(scratch).glob("calls.*") for read in _reads(log))


def _reads(log: Path) -> Iterator[Read]:
    offsets: Counter[str] = Counter()
    for call in filter(None, map(_CALL.match, log.read_text().splitlines())):
        began, kind, descriptor, name, result, taken = call.groups()
        if kind == "read" and int(result):
            path = Path(bytes.fromhex(name.replace("\\x", "")).decode(errors="surrogateescape"))
            times = float(began), float(began) + float(taken)
            yield Read(*times, path, offsets[descriptor], int(result))
        offsets[descriptor] = offsets[descriptor] * (kind == "read") + int(result)


def place_on_disk(path: Path) -> int:
    """Of its first byte."""
    request = struct.pack("=QQIIII56x", 0, 1, 1, 0, 1, 0)
    with path.open("rb") as file:
        return struct.unpack_from("=Q", fcntl.ioctl(file, _FIEMAP, request), 40)[0]


def jumps(reads: Sequence[Read]) -> int:
    places = {path: place_on_disk(path) for path in {read.path for read in reads}}
    return sum(
        abs(places[b.path] + b.offset - places[a.path] - a.offset - a.length) > NEAR_BYTES
        for a, b in pairwise(reads)
    )


def main(folder: Path, *options: str) -> None:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    sizes = {path: path.stat().st_size for path in files}
    reads, amounts = traced_scan(folder, files, options), Counter[Path]()
    for read in reads:
        amounts[read.path] += read.length
    clashes = sum(b.began < a.ended and a.path != b.path for a, b in pairwise(reads))
    by_name = jumps([Read(0, 0, path, 0, size) for path, size in sizes.items()])
    print(f"{len(files):,} files of {sum(sizes.values()) / 1e6:,.0f} MB, in {len(reads):,} reads")
    print(f"bytes read: {amounts.total() / sum(sizes.values()):.2f} times the folder")
    print(f"the file read most: {max(amounts[path] / sizes[path] for path in files):.2f} times")
    print(f"reads begun while another file was being read: {clashes:,}")
    print(f"jumps: {jumps(reads):,}; reading each file once, by name, takes {by_name:,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
