"""A video opened with FFmpeg: its tracks, and its frames as they are displayed."""

import errno
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import av
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData
from av.stream import Disposition, Stream
from av.video.frame import VideoFrame
from av.video.stream import VideoStream
from PIL import Image

from photoclust.errors import Problem, Unreadable
from photoclust.files.content import AnyPath, Inaccessible, NotAPhoto, opened_file
from photoclust.files.opening import Size, check_size, decoder_errors, fitted, turned, upright
from photoclust.logs import tolerating
from photoclust.runtime.worker_process import keep_alive

# By FFmpeg's first name for each. Nothing else is opened: a playlist would lead to other files.
CONTAINERS = {
    "mov": "MP4",
    "matroska": "Matroska",
    "avi": "AVI",
    "mpegts": "MPEG-TS",
    "mpeg": "MPEG",
    "mpegvideo": "MPEG",
    "asf": "WMV",
    "flv": "FLV",
    "dv": "DV",
    "ogg": "Ogg",
    "mxf": "MXF",
    "rm": "RealMedia",
}
# From the signs of a display matrix's upper left corner to the EXIF orientation that does the same
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
_PQ, _BT_2020 = 16, 9  # as H.273 numbers them
_FROM_BT_2020 = (
    1.6605,
    -0.5876,
    -0.0728,
    0,
    -0.1246,
    1.1329,
    -0.0083,
    0,
    -0.0182,
    -0.1006,
    1.1187,
    0,
)
_WHITE_NITS = 203
_MOST_BAD_PACKETS = 300  # in a row; a recording that starts between key frames has some
_ONWARD_SECONDS = 2  # decoding that far takes no longer than starting at a key frame
_ROUNDING = 0.015  # pixels this nearly square only make up for a side that was rounded
_STEPS_BACK = (0, 1, 4, 16)  # seconds; a container with no index seeks to any packet


class Video:
    """Times are seconds from the first frame."""

    def __init__(self, container: InputContainer, file: BinaryIO) -> None:
        self.container, self.file = container, file
        moving = [s for s in container.streams.video if not is_cover(s)]
        if not moving:
            raise NotAPhoto(Problem.NO_PICTURE)
        self.track: VideoStream = moving[0]
        self.sound = next(iter(container.streams.audio), None)
        coder = self.track.codec_context
        if coder is None:
            raise Unreadable(Problem.DAMAGED, "video")
        check_size((coder.width, coder.height))
        coder.thread_count = 1  # there is already a process on each core
        self.decoded_pixels, self._start, self._played = 0, 0.0, 0.0
        self._playing: Iterator[VideoFrame] | None = None
        if (first := next(self._decoded(), None)) is None:
            raise Unreadable(Problem.DAMAGED, "video")
        self.first, self._start = first, self.time(first)
        self.orientation = _orientation(first)
        stretch = float(self.track.sample_aspect_ratio or 1)
        if abs(stretch - 1) < _ROUNDING:
            stretch = 1
        self.size: Size = turned(
            (max(1, round(first.width * stretch)), first.height), self.orientation
        )

    @property
    def format(self) -> str:
        if self.container.metadata.get("major_brand", "").startswith("qt"):
            return "MOV"
        return CONTAINERS[self.container.format.name.partition(",")[0]]

    @property
    def is_wide_gamut(self) -> bool:
        return self.first.color_primaries == _BT_2020

    @property
    def stated_duration(self) -> float | None:
        """A recording that was broken off, or streamed to its file, states none."""
        if self.track.duration and self.track.time_base and self.track.duration > 0:
            return float(self.track.duration * self.track.time_base)
        return max(0, self.container.duration or 0) / av.time_base or None

    def time(self, frame: VideoFrame) -> float:
        ticks = frame.dts if frame.pts is None else frame.pts
        return float((ticks or 0) * (self.track.time_base or 0)) - self._start

    def end_of(self, packet: av.Packet) -> float:
        ticks = packet.dts if packet.pts is None else packet.pts
        return float(((ticks or 0) + (packet.duration or 0)) * packet.time_base) - self._start

    def seek(self, time: float) -> None:
        self._playing = None
        ticks = (self._start + time) / (self.track.time_base or 1)
        self.container.seek(max(0, math.ceil(ticks)), stream=self.track)

    def frames_near(self, time: float) -> Iterator[VideoFrame]:
        """From the last key frame at or before `time`, where the container can find that."""
        for back in _STEPS_BACK:
            with tolerating("Seeking in a video", av.FFmpegError):
                self.seek(time - back)
                frames = self._decoded()
                if (frame := next(frames, None)) is None:
                    continue
                if self.time(frame) <= time + 0.001 or back >= min(time + 1, _STEPS_BACK[-1]):
                    yield frame
                    yield from frames
                    return

    def frames_from(self, time: float) -> Iterator[VideoFrame]:
        """Those at or after `time`. It goes on from the last call if that stopped just before."""
        if self._playing is None or not 0 < time - self._played <= _ONWARD_SECONDS:
            self._playing = self.frames_near(time)
        playing = self._playing
        for frame in playing:
            self._playing, self._played = playing, self.time(frame)
            if self._played >= time:
                yield frame

    def image(self, frame: VideoFrame, longest: int | None) -> Image.Image:
        """Upright RGB, with square pixels."""
        size = turned(fitted(self.size, longest), self.orientation)
        image = frame.to_image(width=size[0], height=size[1], interpolation="AREA", threads=1)
        # FFmpeg's own tone mapping takes seconds to set up. HLG looks right without any.
        if frame.color_trc == _PQ:
            image = image.point([_pq_to_srgb(level) for level in range(256)] * 3)
        if self.is_wide_gamut:
            image = image.convert("RGB", _FROM_BT_2020)
        return upright(image, self.orientation)

    def _decoded(self) -> Iterator[VideoFrame]:
        """Up to the end, or to where the file breaks off."""
        bad = 0
        with tolerating("Reading a video's packets", av.FFmpegError):
            for packet in self.container.demux(self.track):
                frames, bad = [], bad + 1
                with tolerating("Decoding a frame", av.InvalidDataError):
                    frames = packet.decode()
                for frame in frames:
                    keep_alive()
                    self.decoded_pixels += frame.width * frame.height
                    bad = 0
                    yield frame
                if bad > _MOST_BAD_PACKETS:
                    return


@contextmanager
def open_container(path: AnyPath) -> Iterator[tuple[InputContainer, BinaryIO]]:
    """Raises `Unreadable`, also for what goes wrong in the caller's block."""
    options = {"format_whitelist": ",".join(CONTAINERS)}
    with opened_file(path) as file, decoder_errors("video"):
        try:
            with av.open(file, "r", container_options=options) as opened:
                yield opened, file
        except av.error.MemoryError as error:  # its answer to an absurd count in an index
            raise Unreadable(Problem.DAMAGED, "video") from error
        except OSError as error:
            # EINVAL is a seek to where a damaged index points.
            if isinstance(error, av.FFmpegError) or error.errno == errno.EINVAL:
                raise
            raise Inaccessible(Problem.SYSTEM, error.strerror) from error


@contextmanager
def open_video(path: AnyPath) -> Iterator[Video]:
    with open_container(path) as (container, file):
        yield Video(container, file)


def is_cover(track: Stream) -> bool:
    return bool(track.disposition & Disposition.attached_pic)


def _pq_to_srgb(level: int) -> int:
    root = (level / 255) ** (1 / 78.84375)
    nits = 10_000 * (max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
    return round(255 * math.tanh(nits / _WHITE_NITS) ** (1 / 2.2))


def _orientation(frame: VideoFrame) -> int:
    if (matrix := frame.side_data.get(SideData.DISPLAYMATRIX)) is None:
        return 1
    a, b, _, c, d = memoryview(matrix).cast("i")[:5]
    largest = max(map(abs, (a, b, c, d))) or 1
    a, b, c, d = (round(value / largest) for value in (a, b, c, d))
    return _ORIENTATIONS.get((a, b, c, d), 1)
