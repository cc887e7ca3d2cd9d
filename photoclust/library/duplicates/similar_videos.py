"""Finding the videos that were coded anew, trimmed, turned or muted. None of this is a proof."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from photoclust.errors import PhotoclustError
from photoclust.files.facts import SAME_LENGTH
from photoclust.library.duplicates.same_videos import may_pass
from photoclust.library.duplicates.video_jobs import Recording, compare_videos
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Workers
from photoclust.store import videos
from photoclust.store.database import Store
from photoclust.store.videos import VideoFile, VideoPair


def find_similar_videos(store: Store, task: Task, workers: Workers, *, trimmed: bool) -> bool:
    """Those of one length, and if `trimmed` the others too. False if some must be tried again."""
    copies = videos.same_videos(store)
    # For each picture a file that can be read, if there is one.
    ordered = sorted(videos.files(store), key=lambda video: video.present)
    files = {video.picture: video for video in ordered if video.picture not in copies}
    videos.keep_only(store, set(files))
    if new := files.keys() - videos.searched(store):
        videos.add_candidates(store, new, list(_candidates(store, list(files.values()), new)))
    pairs = [(files[longer], files[shorter]) for longer, shorter in videos.candidates(store)]
    due = [
        (longer, shorter)
        for longer, shorter in pairs
        if longer.present and shorter.present
        if trimmed or longer.duration - shorter.duration <= SAME_LENGTH
    ]
    if not due:
        return True
    complete = True
    task.begin(Activity.COMPARING_VIDEOS, len(due))
    jobs = ((_recording(store, longer), _recording(store, shorter)) for longer, shorter in due)
    for (longer, shorter), change in workers.map(compare_videos, jobs, task):
        pair = VideoPair(longer.file.picture, shorter.file.picture)
        if not isinstance(change, PhotoclustError):
            videos.save_comparison(store, pair, change)
        elif may_pass(change, longer.file):
            complete = False
        else:
            videos.save_comparison(store, pair, None)
        task.advance()
    return complete


def _recording(store: Store, video: VideoFile) -> Recording:
    return Recording(video, videos.footage(store, video))


def _candidates(store: Store, files: list[VideoFile], new: set[int]) -> Iterator[VideoPair]:
    if len(files) < 2:
        return
    from photoclust.retrieval.footage import alike_videos, frames_of

    stored = videos.frames(store)
    frames = [frames_of(stored[video.digest]) for video in files]
    asking = np.array([video.picture in new for video in files])
    pairs = [(files[a], files[b]) for a, b in alike_videos(frames, asking)]
    for pair in *pairs, *_with_one_opening(files):
        shorter, longer = sorted(pair, key=lambda video: (video.duration, video.picture))
        if longer.picture in new or shorter.picture in new:
            yield VideoPair(longer.picture, shorter.picture)


def _with_one_opening(files: list[VideoFile]) -> Iterator[tuple[VideoFile, VideoFile]]:
    """And one length. A turned video's frames are not like the other's."""
    starts = defaultdict(list)
    for video in sorted(files, key=lambda video: video.duration):
        starts[video.opening].append(video)
    for own in starts.values():
        yield from ((a, b) for a, b in pairwise(own) if b.duration - a.duration <= SAME_LENGTH)
