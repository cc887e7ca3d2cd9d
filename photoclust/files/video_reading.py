"""All that the first pass takes from a video, which is a few frames and its container's head."""

import secrets
from collections.abc import Iterator
from dataclasses import replace

import av
import xxhash
from av.video.frame import VideoFrame
from PIL import Image, ImageStat

from photoclust.files.content import AnyPath, is_fingerprint
from photoclust.files.facts import FRAME_SIDE, PREVIEW_SIDE, Footage, Reading
from photoclust.files.opening import Opened
from photoclust.files.reading import reading_of, stated_facts
from photoclust.files.statements import Said
from photoclust.files.video import Video, open_container, open_video
from photoclust.files.video_facts import video_said
from photoclust.logs import tolerating
from photoclust.runtime.worker_process import keep_alive

MOST_SAMPLES = 12
LEAST_GAP = 0.5  # seconds between samples
# Key frames are cheap. The frames between them are decoded only up to this many pixels in all,
# which is 150 frames of Full HD.
PIXEL_BUDGET = 300_000_000
SOUND_RATE, SOUND_SECONDS = 4000, 30
_BLANK = 8  # a frame whose grey levels deviate by less makes a poor poster
_END_SECONDS = 2  # a file that holds no packet this near its stated end was cut short


def read_video(path: AnyPath, digest: bytes) -> Reading:
    """Only files with the same bytes get the same `picture`. Raises `Unreadable`."""
    with open_video(path) as video:
        stated = video.stated_duration
        end = _end(video, stated)
        damaged = stated is not None and end < stated - min(_END_SECONDS, stated / 2)
        duration = end if damaged or stated is None else stated
        times, frames, poster = _sample(video, duration)
        facts = stated_facts(video_said(video, digest), video.format, video.size, False, damaged)
        facts = replace(facts, duration=duration)
        footage = Footage(_opening(video), video.sound is not None, tuple(times), b"".join(frames))
        # Two different files can have one fingerprint, one after the other.
        number = (
            secrets.randbits(64) if is_fingerprint(digest) else xxhash.xxh3_64_intdigest(digest)
        )
        picture = number >> 1 or 1
        reading = reading_of(picture, facts, video.image(poster, PREVIEW_SIDE))
        return replace(reading, footage=footage)


def read_poster(path: AnyPath, longest: int | None) -> Opened:
    """The frame that the preview shows."""
    with open_video(path) as video:
        duration = video.stated_duration or _end(video, None)
        poster = _sample(video, duration, until_poster=True)[2]
        return Opened(video.image(poster, longest), video.format, video.size, 1)


def read_video_said(path: AnyPath) -> Said:
    """What a video's container says, in full. Raises `Unreadable`."""
    with open_video(path) as video:
        return video_said(video, b"")


def read_sound(path: AnyPath) -> bytes:
    """The start of its first sound track, as mono float32. Empty if that cannot be decoded."""
    samples = bytearray()
    with open_container(path) as (container, _), tolerating("Decoding sound", av.FFmpegError):
        resampler = av.AudioResampler("flt", "mono", SOUND_RATE)
        for frame in container.decode(audio=0):
            for part in resampler.resample(frame):
                samples += bytes(part.planes[0])[: 4 * part.samples]
            if len(samples) >= 4 * SOUND_RATE * SOUND_SECONDS:
                break
    return bytes(samples)


def small_frame(video: Video, frame: VideoFrame, side: int = FRAME_SIDE) -> Image.Image:
    """Smoothed into a square, whatever the frame's shape."""
    return video.image(frame, 8 * side).resize((side, side), Image.Resampling.BILINEAR)


def _sample(
    video: Video, duration: float, *, until_poster: bool = False
) -> tuple[list[float], list[bytes], VideoFrame]:
    """Frames spread over the video, and the first of them that is not blank."""
    times: list[float] = []
    frames: list[bytes] = []
    poster, count = None, max(1, min(MOST_SAMPLES, int(duration / LEAST_GAP)))
    for frame in spread_frames(video, duration / count, count):
        small = small_frame(video, frame)
        times.append(video.time(frame))
        frames.append(small.tobytes())
        if poster is None and ImageStat.Stat(small.convert("L")).stddev[0] >= _BLANK:
            poster = frame
            if until_poster:
                break
    return times, frames, poster or video.first


def spread_frames(video: Video, gap: float, count: int) -> Iterator[VideoFrame]:
    """Near each multiple of `gap`: a key frame if there is a new one, or else that very frame."""
    yield video.first
    last, onward = 0.0, False
    frames: Iterator[VideoFrame] = iter(())
    for step in range(1, count):
        # Where key frames are far apart, seeking would only decode the same frames again.
        if not onward or video.decoded_pixels > PIXEL_BUDGET:
            frames = video.frames_near(step * gap)
        for frame in frames:
            time = video.time(frame)
            if time >= last + gap / 2 and (frame.key_frame or time >= step * gap):
                last, onward = time, not frame.key_frame
                yield frame
                break
            if video.decoded_pixels > PIXEL_BUDGET:
                break


def _end(video: Video, stated: float | None) -> float:
    """When the last packet that the file really holds is over. Nothing is decoded."""
    for time in ([] if stated is None else [stated - _END_SECONDS]) + [0]:
        end = None
        with tolerating("Finding a video's end", av.FFmpegError):
            video.seek(time)
            for packet in video.container.demux():
                keep_alive()
                if packet.size and packet.stream and packet.stream.type in ("video", "audio"):
                    end = max(end or 0, video.end_of(packet))
        if end is not None:
            return end
    return 0


def _opening(video: Video) -> bytes:
    """Videos with the same coded frames decode to the same first frame, in any container."""
    first = video.first
    grey = first.reformat(format="gray", threads=1).to_image(threads=1)
    return xxhash.xxh3_64_digest(grey.tobytes())
