"""What does the first pass cost for each format, and for a folder that is half copies?

    python -m benchmarks.formats FOLDER [--raw FOLDER] [--count N] [--only NAME ...]

The JPEGs in FOLDER are converted in a temporary folder. Times are processor time, that of worker
processes included; start-up, which is measured on one small photo, is taken off. Unix only.
"""

import argparse
import io
import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pillow_heif
from PIL import Image

from benchmarks.timing import command_seconds
from photoclust.files.opening import open_photo
from photoclust.files.walking import RAW_SUFFIXES, suffix

RUNS = 3


def converted(source: Path, longest: int | None = None, **options: object) -> bytes:
    image, file = Image.open(source).convert("RGB"), io.BytesIO()
    if longest:
        image.thumbnail((longest, longest), Image.Resampling.LANCZOS, reducing_gap=None)
    image.save(file, exif=image.info.get("exif", b""), **options)
    return file.getvalue()


same = Path.read_bytes
# The files that each photo becomes.
KINDS: dict[str, list[Callable[[Path], bytes]]] = {
    "JPEG": [same],
    "HEIC": [partial(converted, format="HEIF", quality=50, enc_params={"preset": "ultrafast"})],
    "PNG": [partial(converted, format="PNG", compress_level=1)],
    "identical": [same, same],
    "reduced": [same, partial(converted, longest=1600, format="JPEG", quality=80)],
    "recompressed": [same, partial(converted, format="JPEG", quality=75)],
}


def cpu_seconds(work: Callable[[], object]) -> float:
    """The least of a few runs."""
    times = []
    for _ in range(RUNS):
        start = sum(os.times()[:4])
        work()
        times.append(sum(os.times()[:4]) - start)
    return min(times)


def scan_seconds(folder: Path) -> float:
    def scan() -> None:
        with tempfile.TemporaryDirectory() as library:
            command_seconds(Path(library), "scan", folder, "--quick")

    return cpu_seconds(scan)


def start_up_seconds(sources: list[Path], makers: list[Callable[[Path], bytes]]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        small = Path(scratch, ".small.jpg")
        small.write_bytes(converted(sources[0], 200, format="JPEG", quality=95))
        for number, make in enumerate(makers):
            Path(scratch, str(number)).write_bytes(make(small))
        return scan_seconds(Path(scratch))


def report(name: str, folder: Path, start_up: float) -> None:
    files = list(folder.iterdir())
    decoding = cpu_seconds(lambda: [open_photo(file.read_bytes()).size for file in files])
    scanning = scan_seconds(folder) - start_up
    each = 1000 * scanning / len(files)
    print(f"{name:14}{len(files):4} files {each:5.0f} ms each {scanning / decoding:6.2f} decodes")


def main(folder: Path, raw: Path | None, count: int, only: list[str]) -> None:
    pillow_heif.register_heif_opener()
    os.environ["PHOTOCLUST_WORKERS"] = "1"  # so that every scan starts as many processes
    jpegs = [p for p in sorted(folder.iterdir()) if p.suffix.lower() in (".jpg", ".jpeg")][:count]
    for name in only:
        with tempfile.TemporaryDirectory() as scratch:
            for number, make in enumerate(KINDS[name]):
                for source in jpegs:
                    Path(scratch, f"{number} {source.name}").write_bytes(make(source))
            report(name, Path(scratch), start_up_seconds(jpegs, KINDS[name]))
    if raw:
        with tempfile.TemporaryDirectory() as scratch:
            found = [path for path in sorted(raw.rglob("*")) if suffix(bytes(path)) in RAW_SUFFIXES]
            for path in found[:count]:
                shutil.copy(path, scratch)
            report("RAW", Path(scratch), start_up_seconds(jpegs, [same]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="of JPEGs")
    parser.add_argument("--raw", type=Path, metavar="FOLDER", help="of RAW files")
    parser.add_argument("--count", type=int, default=20, help="photos to take")
    parser.add_argument("--only", nargs="*", choices=KINDS, default=list(KINDS))
    main(**vars(parser.parse_args()))
