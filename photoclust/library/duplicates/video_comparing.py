"""Decoding the same instants of two videos, in a worker process."""

from collections.abc import Iterator

import numpy as np
from av.video.frame import VideoFrame

from photoclust.files.facts import SAME_LENGTH
from photoclust.files.video import Video, open_video
from photoclust.files.video_reading import read_sound, small_frame, spread_frames
from photoclust.library.duplicates.video_jobs import Recording
from photoclust.matching import footage
from photoclust.matching.footage import MOST_MISFIT, SIDE, fit
from photoclust.matching.relations import Change
from photoclust.retrieval.footage import frames_of, nearest_samples

INSTANTS = 6
SLACK = 0.12  # seconds by which a frame may move when a video gets another rate or container
LONGEST_SEARCH = 20  # seconds of a video that are decoded to find one frame
SAME_SHAPE = 0.04  # encoders round a frame's sides to blocks
ANCHORS = 2


def change_between(longer: Recording, shorter: Recording) -> Change | None:
    """From the first to the second, or None if they are two recordings."""
    with open_video(longer.file.path) as first, open_video(shorter.file.path) as second:
        turns = _turns(first, second)
        if turns is None:
            return None
        turned = Change.TURNED if turns else Change.NONE
        if longer.file.duration - shorter.file.duration > SAME_LENGTH:
            for start in _starts(first, second, longer, shorter, turns):
                pairs = _frame_pairs(first, second, start, shorter.file.duration, turns)
                if pairs and footage.change_in(pairs, trust_stills=False) is not None:
                    return Change.TRIMMED | turned
            return None
        dates = {longer.file.taken, shorter.file.taken} - {None}
        pairs = _frame_pairs(first, second, 0, shorter.file.duration, turns)
        change = footage.change_in(pairs, trust_stills=len(dates) < 2) if pairs else None
    return None if change is None else change | turned | _sound_change(longer, shorter)


def _turns(first: Video, second: Video) -> int | None:
    """The quarter turns that lay the second on the first. None if their shapes differ."""
    shape, (width, height) = first.size[0] / first.size[1], second.size
    fitting = [
        turns
        for turns in range(4)
        if abs(shape / (height / width if turns % 2 else width / height) - 1) <= SAME_SHAPE
    ]
    ours, theirs = _small(first, first.first), _small(second, second.first)
    misfits = {turns: fit(ours, np.rot90(theirs, turns)).misfit for turns in fitting}
    best = min(misfits, key=misfits.__getitem__, default=None)
    if 0 in misfits and best and misfits[best] >= min(misfits[0] / 2, MOST_MISFIT):
        return 0
    return best


def _starts(
    first: Video, second: Video, longer: Recording, shorter: Recording, turns: int
) -> Iterator[float]:
    """The times in the longer at which the shorter may start."""
    latest = longer.file.duration - shorter.file.duration + SAME_LENGTH
    ours, theirs = longer.footage, shorter.footage
    if fit(frames_of(ours.frames)[0], np.rot90(frames_of(theirs.frames)[0], turns)).misfit <= 2:
        yield 0
    for row, column in nearest_samples(ours, theirs)[:ANCHORS]:
        here, there = _around(longer, row), _around(shorter, column)
        # Only the longer is sure to hold the other's frame, but its samples may be far apart.
        if here[1] - here[0] <= LONGEST_SEARCH:
            time = theirs.times[column]
            found = _find(
                second, time, first, (max(here[0], time), min(here[1], time + latest)), turns
            )
            start = None if found is None else found - time
        else:
            found = _find(first, ours.times[row], second, there, -turns)
            start = None if found is None else ours.times[row] - found
        if start is not None and -SLACK <= start <= latest:
            yield start


def _around(recording: Recording, sample: int) -> tuple[float, float]:
    """From the sample before to the one after."""
    times = [0, *recording.footage.times, recording.file.duration]
    middle, reach = times[sample + 1], LONGEST_SEARCH * 0.51
    return max(times[sample], middle - reach), min(times[sample + 2], middle + reach)


def _find(
    source: Video, time: float, target: Video, window: tuple[float, float], turns: int
) -> float | None:
    """When, within `window`, `target` shows what `source` does at `time`."""
    wanted = next(_between(source, time - 0.001, time + 1), None)
    if wanted is None:
        return None
    frame = np.rot90(wanted[1], turns)
    misfits = [(fit(frame, other).misfit, at) for at, other in _between(target, *window)]
    return min(misfits)[1] if misfits and min(misfits)[0] <= MOST_MISFIT else None


def _frame_pairs(
    first: Video, second: Video, start: float, duration: float, turns: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Of the same instants, if the second starts at `start`. Empty once two do not fit."""
    # Each frame of the slower one is among the other's.
    if (first.track.average_rate or 0) < (second.track.average_rate or 0) and not start:
        first, second, turns = second, first, -turns
    pairs, misses = [], 0
    for frame in spread_frames(second, duration / INSTANTS, INSTANTS):
        time, ours = start + second.time(frame), np.rot90(_small(second, frame), turns)
        near = [other for _, other in _between(first, time - SLACK, time + SLACK)]
        best = min(near, key=lambda other: fit(ours, other).misfit, default=None)
        misses += best is None or fit(ours, best).misfit > MOST_MISFIT
        if misses > 1:
            return []
        if best is not None:
            pairs.append((ours, best))
    return pairs


def _between(video: Video, start: float, end: float) -> Iterator[tuple[float, np.ndarray]]:
    for frame in video.frames_from(start):
        if (time := video.time(frame)) > end:
            return
        yield time, _small(video, frame)


def _small(video: Video, frame: VideoFrame) -> np.ndarray:
    return np.asarray(small_frame(video, frame, SIDE))


def _sound_change(longer: Recording, shorter: Recording) -> Change:
    if longer.file.sound != shorter.file.sound:
        return Change.MUTED if longer.file.sound else Change.VOICED
    sounds = (np.frombuffer(read_sound(each.file.path), np.float32) for each in (longer, shorter))
    return Change.NONE if not longer.file.sound or footage.same_sound(*sounds) else Change.DUBBED
