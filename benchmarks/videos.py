"""Measure how videos are read and grouped. All times are CPU time.

    python -m benchmarks.videos reading         one video of each usual kind
    python -m benchmarks.videos growth [COUNT]  grouping, up to 100,000 synthetic videos
    python -m benchmarks.videos huge            a scan of sparse files of 20 GB
    python -m benchmarks.videos finding OUT PHOTO...

`finding` films each photo twice with a shaking camera, has ffmpeg make versions of the first take
in OUT, and says what a scan makes of them.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import av
import numpy as np

from benchmarks.catalogs import drifting_frames
from benchmarks.timing import cpu_seconds
from photoclust import Library
from photoclust.files.content import digest_of, digest_of_file, fingerprint_of_file
from photoclust.files.facts import Facts, Footage, Reading
from photoclust.files.video_reading import MOST_SAMPLES, read_video
from photoclust.files.video_tracks import read_tracks
from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.library.duplicates.same_videos import find_same_videos
from photoclust.library.duplicates.similar_videos import find_similar_videos
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog_updates, videos
from photoclust.store.catalog_updates import CatalogUpdate, FileRow
from photoclust.store.database import Store
from tests.filming import film, with_box

QUICKLY = "-preset ultrafast"
KINDS = {
    "Full HD H.264, 30 s": ("1920x1080", 30, f"-c:v libx264 {QUICKLY} -g 30"),
    "4K HEVC, 15 s": ("3840x2160", 15, f"-c:v libx265 {QUICKLY} -g 30 -x265-params log-level=0"),
}
VERSIONS = {
    "remuxed.mkv": "-c copy",
    "sent.mp4": "-vf scale=320:-2,fps=15 -crf 32 -preset veryfast -ar 22050 -b:a 32k",
    "converted.avi": "-c:v mpeg4 -b:v 400k",
    "trimmed.mp4": "-ss 2.3 -t 3.5 -preset veryfast",
    "marked.mp4": "-vf drawbox=20:20:40:16:white:fill -preset veryfast",
}


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def decode_all(path: Path) -> None:
    with av.open(path) as container:
        container.streams.video[0].cctx.thread_count = 1
        for _ in container.decode(video=0):
            pass


def reading(scratch: Path) -> None:
    second, path = scratch / "second.mp4", scratch / "video.mp4"
    for name, (size, seconds, coding) in KINDS.items():
        ffmpeg("-f", "lavfi", "-i", f"testsrc2={size}:30:1", *coding.split(), second)
        ffmpeg("-stream_loop", seconds - 1, "-i", second, "-c", "copy", path)
        whole = seconds * cpu_seconds(lambda: decode_all(second))
        print(f"{name}, {path.stat().st_size / 1e6:.0f} MB: {whole:.1f} s to decode every frame")
        for step, work in {
            "first pass": lambda: read_video(path, fingerprint_of_file(path)),
            "digest": lambda: digest_of_file(path),
            "coded tracks": lambda: read_tracks(path, b""),
        }.items():
            took = cpu_seconds(work)
            print(f"  {step:14}{took:6.2f} s, {took / whole:.3f} of that")


def fill(store: Store, numbers: range) -> None:
    """Offline videos whose smooth random frames drift. One in 50 is the one before, recoded."""
    random, changes = np.random.default_rng(numbers.start), CatalogUpdate()
    frames = drifting_frames(random, len(numbers))
    for row, number in enumerate(numbers):
        recoded = number % 50 == 1
        own = frames[row - recoded] + recoded * random.normal(0, 1.5, frames.shape[1:])
        path, duration = (
            b"/away/%d/%d.mp4" % (number // 100, number),
            12.0 + (number - recoded) % 60,
        )
        digest, times = digest_of(path), tuple(np.linspace(0, duration, MOST_SAMPLES, False))
        footage = Footage(digest, True, times, own.clip(0, 255).astype(np.uint8).tobytes())
        facts = Facts("MP4", 1920, 1080, duration=duration)
        changes.readings[digest] = Reading(number + 1, facts, b"", b"", footage)
        stamp = 10**7 + number, 0, 0
        changes.files.append(FileRow(None, path, *stamp, 0, b"/", digest, number + 1, "offline"))
    catalog_updates.save(store, changes)


def growth(scratch: Path, most: str = "100000") -> None:
    for count in int(most) // 10, int(most):
        with closing(Store(scratch / str(count))) as store:

            def group(store: Store = store) -> None:
                find_same_videos(store, Task(), Workers())
                find_similar_videos(store, Task(), Workers(), trimmed=True)
                regroup_duplicates(store)

            for start in range(0, count, 10_000):
                fill(store, range(start, min(count, start + 10_000)))
            first = cpu_seconds(group)
            pairs = videos.candidates(store)
            planted = sum(min(pair) % 50 == 1 and max(pair) == min(pair) + 1 for pair in pairs)
            fill(store, range(count, count + 100))
            print(
                f"{count:,} videos: {first:.1f} s, {first / count * 1000:.2f} ms each; "
                f"{planted} of {count // 50} planted pairs among {len(pairs)} candidates; "
                f"100 more: {cpu_seconds(group):.1f} s"
            )


def huge(scratch: Path) -> None:
    import resource

    take = film(scratch / "take.mp4")
    (folder := scratch / "videos").mkdir()
    with Library(scratch / "library") as library:
        for name in "alone", "twin":
            with_box(shutil.copy(take, folder / f"{name}.mp4"), b"mdat", length=20 * 10**9)
            took = cpu_seconds(lambda: library.scan([folder], quick=True))
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
            going = len(library.cleanup.plan().removals)
            print(f"{name}: {took:.1f} s, workers within {peak:.0f} MB, {going} to remove")


def finding(scratch: Path, out: str, *photos: str) -> None:
    for number, photo in enumerate(photos):
        if (folder := Path(out, str(number))).exists():
            continue
        folder.mkdir(parents=True)
        for name, phase in ("take", 0), ("retake", 1.3):
            pan = f"(iw-ow)*(0.5+0.45*sin(t*{0.15 + number % 4 * 0.12}+{phase}))+5*sin(t*7)"
            tilt = f"165+40*sin(t+{phase})+4*sin(t*9)"
            view = f"scale=800:600,loop=-1:1,fps=30,crop=480:270:{pan}:{tilt}"
            sound = f"anoisesrc=d=8:c=pink:seed={number}{int(phase)},tremolo=f=1.5:d=0.9"
            ffmpeg(
                *(
                    "-i",
                    photo,
                    "-f",
                    "lavfi",
                    "-i",
                    sound,
                    "-vf",
                    f"{view},format=yuv420p",
                    "-t",
                    8,
                ),
                *("-preset", "veryfast", "-g", 30, "-crf", 19),
                *(
                    "-metadata",
                    f"creation_time=2020-01-01T10:0{int(phase)}:00Z",
                    folder / f"{name}.mp4",
                ),
            )
        for name, options in VERSIONS.items():
            ffmpeg("-i", folder / "take.mp4", *options.split(), folder / name)
    with Library(scratch) as library:
        took, found = cpu_seconds(lambda: library.scan([out])), Counter[tuple[str, str]]()
        for group in library.groups("duplicates"):
            takes = {
                os.path.dirname(m.photo.path) for m in group.members if m.photo.name == "take.mp4"
            }
            for member in group.members:
                own = takes == {os.path.dirname(member.photo.path)}
                found[member.photo.name, member.label if own else "in another group"] += 1
        print(f"{library.videos()} videos, {took:.0f} s")
    for name in "take.mp4", *VERSIONS, "retake.mp4":
        labels = {label: count for (file, label), count in found.items() if file == name}
        print(f"{name:14}", labels | {"alone": len(photos) - sum(labels.values())})


if __name__ == "__main__":
    measures = {each.__name__: each for each in (reading, growth, huge, finding)}
    if not sys.argv[1:] or sys.argv[1] not in measures:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        measures[sys.argv[1]](Path(temporary), *sys.argv[2:])
