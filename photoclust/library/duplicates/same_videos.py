"""Finding the videos with the same bytes, or the same coded picture and sound.

Only a video with a rival is read in full: another of its size, or with its length and first frame.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from photoclust.errors import PhotoclustError
from photoclust.files.content import Inaccessible, is_fingerprint
from photoclust.files.facts import SAME_LENGTH, Tracks
from photoclust.library.duplicates import video_jobs
from photoclust.library.duplicates.scanned_files import richness, scanned_files
from photoclust.logs import log
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Killed, Workers
from photoclust.store import videos
from photoclust.store.database import Store
from photoclust.store.videos import VideoFile

SAME_TIMING = 0.05  # seconds; containers round their clocks, and count the sound's lead-in or not


def find_same_videos(store: Store, task: Task, workers: Workers) -> bool:
    """False if some file must be tried again."""
    complete = _hash_rivals(store, task, workers)
    files = videos.files(store)
    complete &= _read_tracks(store, files, task, workers)
    videos.save_same_videos(store, _originals(store, files))
    return complete


def may_pass(error: PhotoclustError, video: VideoFile) -> bool:
    log.info("The video %r could not be checked: %s", video.path, error)
    return isinstance(error, Inaccessible | Killed)


def _hash_rivals(store: Store, task: Task, workers: Workers) -> bool:
    files = videos.files(store)
    sizes, alike = Counter(video.stamp.size for video in files), _alike(files)
    by_digest = defaultdict(list)
    for video in files:
        by_digest[video.digest].append(video)
    due = [
        video
        for video in files
        if video.present and is_fingerprint(video.digest)
        if sizes[video.stamp.size] > 1 or video.digest in alike
    ]
    complete = True
    if due:
        task.begin(Activity.CHECKING_VIDEOS, len(due))
    for video, digest in workers.map(video_jobs.hash_video, due, task) if due else ():
        if isinstance(digest, PhotoclustError):
            complete &= not may_pass(digest, video)
        else:
            videos.note_digest(store, video, digest, by_digest[digest])
            by_digest[digest] = [video]
        task.advance()
    return complete


def _read_tracks(store: Store, files: list[VideoFile], task: Task, workers: Workers) -> bool:
    wanted = _alike([video for video in files if not is_fingerprint(video.digest)])
    wanted -= videos.tracks(store).keys()
    due = list({v.digest: v for v in files if v.present and v.digest in wanted}.values())
    complete = True
    if due:
        task.begin(Activity.CHECKING_VIDEOS, len(due))
    for video, read in workers.map(video_jobs.hash_tracks, due, task) if due else ():
        if not isinstance(read, PhotoclustError):
            videos.save_tracks(store, video.digest, read)
        elif may_pass(read, video):
            complete = False
        else:  # then they are like no other file's
            videos.save_tracks(store, video.digest, Tracks(video.digest, 0, 0))
        task.advance()
    return complete


def _alike(files: Iterable[VideoFile]) -> set[bytes]:
    """The digests of those that may have the coded tracks of a file with another digest."""
    starts: dict[object, dict[bytes, float]] = defaultdict(dict)
    for video in files:
        starts[video.opening, video.width, video.height, video.sound][video.digest] = video.duration
    return {
        digest
        for lengths in starts.values()
        for pair in pairwise(sorted(lengths, key=lengths.__getitem__))
        if lengths[pair[1]] - lengths[pair[0]] <= SAME_LENGTH
        for digest in pair
    }


def _originals(store: Store, files: list[VideoFile]) -> dict[int, int]:
    """The picture whose container holds the most stands for the others."""
    tracks = videos.tracks(store)
    coded: dict[bytes, dict[int, Tracks]] = defaultdict(dict)
    for video in files:
        if read := tracks.get(video.digest):
            coded[read.coded][video.picture] = read
    sets = [own for own in coded.values() if len(own) > 1]
    scanned = scanned_files(store, (picture for own in sets for picture in own))

    def standing(picture: int) -> tuple[object, ...]:
        photo, facts, _ = scanned[picture][0]
        unusual = photo.format not in ("MP4", "MOV")  # which every player and phone opens
        return photo.damaged, richness(facts), unusual, photo.modified, photo.path

    return dict(pair for own in sets for pair in _in_step(sorted(own, key=standing), own))


def _in_step(order: list[int], tracks: dict[int, Tracks]) -> Iterator[tuple[int, int]]:
    """The same frames played slower, or with the sound shifted, are another video."""
    originals: list[int] = []
    for picture in order:
        ours = tracks[picture]
        for original in originals:
            theirs = tracks[original]
            if max(abs(ours.span - theirs.span), abs(ours.lag - theirs.lag)) <= SAME_TIMING:
                yield picture, original
                break
        else:
            originals.append(picture)
