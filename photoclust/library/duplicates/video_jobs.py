"""What a worker process does to a whole video. The scan itself never loads FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from photoclust.errors import Problem
from photoclust.files.content import Inaccessible, digest_of_file
from photoclust.files.facts import Footage, Tracks
from photoclust.files.statements import Said
from photoclust.files.walking import Stamp
from photoclust.library.inventory.read_job import current_stamp
from photoclust.matching.relations import Change
from photoclust.store.videos import VideoFile


class Recording(NamedTuple):
    file: VideoFile
    footage: Footage


def hash_video(video: VideoFile) -> bytes:
    with _as_scanned(video.path, video.stamp):
        return digest_of_file(video.path)


def hash_tracks(video: VideoFile) -> Tracks:
    from photoclust.files.video_tracks import read_tracks

    with _as_scanned(video.path, video.stamp):
        return read_tracks(video.path, video.digest)


def video_statements(path: str) -> Said:
    from photoclust.files.video_reading import read_video_said

    return read_video_said(path)


def compare_videos(pair: tuple[Recording, Recording]) -> Change | None:
    from photoclust.library.duplicates.video_comparing import change_between

    first, second = (recording.file for recording in pair)
    with _as_scanned(first.path, first.stamp), _as_scanned(second.path, second.stamp):
        return change_between(*pair)


@contextmanager
def _as_scanned(path: bytes, stamp: Stamp) -> Iterator[None]:
    if current_stamp(path) == stamp:
        yield
        if current_stamp(path) == stamp:
            return
    raise Inaccessible(Problem.CHANGED)
