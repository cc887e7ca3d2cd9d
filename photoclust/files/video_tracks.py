"""Reading a video's coded tracks from end to end, to know them again in any container."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import av
import xxhash
from av.bitstream import BitStreamFilterContext
from av.stream import Stream

from photoclust.files.content import AnyPath
from photoclust.files.facts import Tracks
from photoclust.files.video import Video, open_container, open_video
from photoclust.files.video_facts import further_tracks, video_said
from photoclust.runtime.worker_process import keep_alive


class _Units(NamedTuple):
    """How a codec's frames are cut into units, which containers frame in their own ways."""

    shift: int  # of the type in a unit's first byte
    mask: int
    settings: range  # kept once in the head of some containers, and repeated in others
    delimiter: int


_UNITS = {"h264": _Units(0, 31, range(7, 9), 9), "hevc": _Units(1, 63, range(32, 35), 35)}
_START_CODE = b"\0\0\1"
_FULL_RANGE = 2


def read_tracks(path: AnyPath, digest: bytes) -> Tracks:
    """Holds one packet at a time. Raises `Unreadable`."""
    # Opened twice, since not every container can seek back to its very first packet.
    with open_video(path) as video, open_container(path) as (container, _):
        read = {track.index: _Track(track) for track in container.streams}
        for packet in container.demux():
            keep_alive()
            if packet.size:
                read[packet.stream_index].add(packet)
        picture = read[video.track.index]
        sound = None if video.sound is None else read[video.sound.index]
        further = {track.index: read[track.index].digest() for track in further_tracks(video)}
        hides = video.format in ("MP4", "MOV") and video.track.frames > picture.packets
        parts = _shown(video), picture.digest(), sound.digest() if sound else b""
        return Tracks(
            xxhash.xxh3_128_digest(b"".join(parts)),
            picture.end - picture.start if picture.start < picture.end else 0,
            sound.start - picture.start
            if sound and max(sound.start, picture.start) < math.inf
            else 0,
            video_said(video, digest, further, hides_frames=hides).marks(),
        )


def _shown(video: Video) -> bytes:
    """What a container can say of the frames that changes how they look."""
    first = video.first
    colours = first.color_range == _FULL_RANGE, first.colorspace, first.color_trc
    return f"{video.size} {video.orientation} {colours}".encode()


class _Track:
    def __init__(self, track: Stream) -> None:
        coder, self._type = track.codec_context, track.type
        self._codec = coder.name if coder else ""
        self.packets, self.start, self.end = 0, math.inf, -math.inf
        self._digest = xxhash.xxh3_128(self._codec.encode())
        if isinstance(coder, av.AudioCodecContext):
            self._digest.update(f"{coder.sample_rate} {coder.channels}".encode())
        self._headed = self._codec == "aac" and not (coder and coder.extradata)
        self._units, self._settings = _UNITS.get(self._codec), set[bytes]()
        if self._units:
            self._unframing = BitStreamFilterContext(f"{self._codec}_mp4toannexb", track)

    def add(self, packet: av.Packet) -> None:
        self.packets += 1
        ticks = (packet.dts if packet.pts is None else packet.pts) or 0
        tick = float(packet.time_base or 0)
        start, end = ticks * tick, (ticks + (packet.duration or 0)) * tick
        if self._type == "video" and packet.is_discard:  # trimmed away without coding anew
            self._digest.update(b"hidden")
        elif packet.pts is not None or packet.dts is not None:
            self.start, self.end = min(self.start, start), max(self.end, end)
        if self._type == "subtitle":
            self._digest.update(f"{start:.1f} {end:.1f}".encode())
        if self._units:
            for whole in self._unframing.filter(packet):
                self._add_units(self._units, bytes(whole).split(_START_CODE))
        else:
            data = memoryview(packet)
            # In a transport stream each packet of AAC has a header, with a checksum or without.
            headed = self._headed and len(data) > 9 and data[0] == 0xFF
            self._digest.update(data[9 - 2 * (data[1] & 1) :] if headed else data)

    def digest(self) -> bytes:
        return xxhash.xxh3_128_digest(
            _START_CODE.join([self._digest.digest(), *sorted(self._settings)])
        )

    def _add_units(self, units: _Units, padded: Iterable[bytes]) -> None:
        for unit in filter(None, (each.rstrip(b"\0") for each in padded)):
            kind = unit[0] >> units.shift & units.mask
            if kind in units.settings:
                self._settings.add(unit)
            elif kind != units.delimiter:
                self._digest.update(_START_CODE)
                self._digest.update(unit)
