"""What a video's container holds beyond its picture and its sound. Every tag, track, chapter and
box counts, unless it is listed as technical."""

import re
from collections.abc import Iterator, Mapping

from av.sidedata.sidedata import Type as SideData
from av.stream import AttachmentStream, Stream

from photoclust.files import exif
from photoclust.files.embedded import Embedded
from photoclust.files.metadata import read_metadata
from photoclust.files.moments import Moment, Source, read_moment
from photoclust.files.statements import Extra, Said
from photoclust.files.video import Video, is_cover
from photoclust.files.video_boxes import notable_boxes

_MAKERS = re.compile(r"^com\.(apple\.quicktime|android)\.|-[a-z]{3}$")  # and a language
_DATES = ("creationdate", "datetimeoriginal", "date_recorded", "creation_time", "date")
_POSITIONS = ("location.iso6709", "location")
_SOFTWARE = ("software", "encoder")
_TEXTS = {
    **{"title": "dc:title", "description": "dc:description", "comment": "exif:UserComment"},
    **{"artist": "dc:creator", "author": "dc:creator", "copyright": "dc:rights"},
    **{"make": "tiff:Make", "manufacturer": "tiff:Make", "model": "tiff:Model"},
}
_TECHNICAL = re.compile(
    r"major_brand|minor_version|compatible_brands|handler_name|vendor_id|duration|variant_bitrate"
    r"|bps|number_of_(frames|bytes)|_statistics_.*|wmfsdk.*|isvbr|deviceconformancetemplate"
)
_ISO_6709 = re.compile(r"([+-]\d+\.?\d*)([+-]\d+\.?\d*)([+-]\d+\.?\d*)?")
_UNSET_CLOCK = ("1904-01-01", "1970-01-01")
_UNSET_LANGUAGES = ("und", "eng")  # which muxers write unasked
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_CAMCORDER_NOTES = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_CAMCORDER_DAY, _CAMCORDER_TIME = 0x18, 0x19
_MOST_BOX_BYTES = 1 << 24
_TAG_OVERHEAD = 32  # bytes around a tag's text in its box
# How the frames are to be shown, where the container can say that in the coded data's place
_SHOWING = frozenset(
    [
        *(SideData.SPHERICAL, SideData.STEREO3D, SideData.ICC_PROFILE),
        *(SideData.MASTERING_DISPLAY_METADATA, SideData.CONTENT_LIGHT_LEVEL),
    ]
)


def further_tracks(video: Video) -> list[Stream]:
    """Other sound, subtitles, a camera's telemetry, a cover."""
    main = {track.index for track in (video.track, video.sound) if track is not None}
    return [track for track in video.container.streams if track.index not in main]


def video_said(
    video: Video,
    digest: bytes,
    tracks: Mapping[int, bytes] | None = None,
    *,
    hides_frames: bool = False,
) -> Said:
    """`tracks` are the digests of the further tracks, by index. Until they have been read, these
    count as the file's very own, as does a box that is too large to read.
    """
    found, container = Embedded(), video.container
    said, texts = found.said, set()
    if moment := _camcorder_date(video):
        said.add_date(Source.EXIF, moment)
    for owner in container, *container.streams:
        tags = [(_MAKERS.sub("", _shown(k).lower()), text) for k, text in owner.metadata.items()]
        tags = [(n, part) for n, text in tags for part in _values(n, text)]
        texts |= {_as_written(text) for _, text in tags if text}
        # The date that comes with its time zone goes first.
        for name, text in sorted(
            tags, key=lambda tag: _DATES.index(tag[0]) if tag[0] in _DATES else 0
        ):
            _read_tag(said, name, text.strip())
    for chapter in container.chapters():
        start = round(float(chapter["start"] * (chapter["time_base"] or 0)), 1)
        title = chapter["metadata"].get("title")
        said.add(Extra.CHAPTERS, "chapter", _as_written(f"{start} {title}"))
    for track in further_tracks(video):
        extra = Extra.SUBTITLES if track.type == "subtitle" else Extra.TRACKS
        if isinstance(track, AttachmentStream):
            said.add_data(Extra.DATA, track.data)
        else:
            own = digest if tracks is None else tracks[track.index]
            said.add(Extra.DATA if is_cover(track) else extra, "track", own)
    if hides_frames:  # an editor could bring back what was trimmed
        said.add(Extra.FRAMES, "hidden", digest)
    for name in _showing(video):
        said.add(Extra.FIELDS, "showing", name.encode())
    _read_boxes(found, video, digest, texts)
    said = read_metadata(found)
    said.taken = said.taken or next((date.moment for date in said.dates), None)
    return said


def _read_tag(said: Said, name: str, text: str) -> None:
    if not text or _TECHNICAL.fullmatch(name) or (name == "language" and text in _UNSET_LANGUAGES):
        return
    if name in _SOFTWARE:
        said.software = said.software or _shown(text)
        return
    said.fields += 1
    if name in _DATES and (moment := _moment(text)):
        if not moment.clock.startswith(_UNSET_CLOCK):
            said.add_date(Source.EXIF, moment)
    elif name in _POSITIONS and (place := _ISO_6709.fullmatch(text.partition("/")[0])):
        said.add_position(float(place[1]), float(place[2]))
        exif.add_altitude(said, float(place[3] or 0))
        said.add_text("Iptc4xmpCore:Location", _as_written(text.partition("/")[2]))
    elif name in _TEXTS:
        said.add_text(_TEXTS[name], _as_written(text))
    elif name == "keywords":
        for keyword in text.split(","):
            said.add_text("dc:subject", _as_written(keyword))
    else:
        said.add_data(Extra.FIELDS, _as_written(text), f"video:{name}")


def _values(name: str, text: str) -> list[str]:
    """FFmpeg joins those of a tag that is stated twice, as in the head and in a list of keys."""
    return text.split(";") if name in _DATES + _POSITIONS else [text]


def _as_written(text: str) -> bytes:
    """PyAV keeps the bytes that are not UTF-8 as surrogates."""
    return text.encode(errors="surrogateescape")


def _shown(text: str) -> str:
    return _as_written(text).decode(errors="replace")


def _moment(text: str) -> Moment | None:
    """Containers keep their date in UTC, and say nothing of the clocks where it was made."""
    moment = read_moment(text)
    return Moment(moment.clock[:19], 0, True) if moment and text.endswith("Z") else moment


def _camcorder_date(video: Video) -> Moment | None:
    """AVCHD keeps it in the coded frames: a count, then tags of one byte with values of four."""
    notes = video.first.side_data  # by index, since several can be of one type
    for data in (bytes(notes[at]) for at in range(len(notes))):
        if data.startswith(_CAMCORDER_NOTES):
            entries = data[len(_CAMCORDER_NOTES) + 1 :]
            values = {entries[at]: entries[at + 1 : at + 5] for at in range(0, len(entries), 5)}
            # A time zone, and then decimal digits in half a byte each
            digits = values.get(_CAMCORDER_DAY, b"")[1:] + values.get(_CAMCORDER_TIME, b"")
            return read_moment(digits.hex())
    return None


def _showing(video: Video) -> Iterator[str]:
    frame = video.first
    yield from (kind.name for kind in _SHOWING if frame.side_data.get(kind) is not None)
    if video.is_wide_gamut:
        yield f"colours {frame.color_primaries} {frame.color_trc}"


def _read_boxes(found: Embedded, video: Video, digest: bytes, texts: set[bytes]) -> None:
    """Those whose text FFmpeg has reported as a tag are not counted again."""
    file, resume = video.file, video.file.tell()
    for kind, start, end in notable_boxes(file):
        if end - start > _MOST_BOX_BYTES:
            found.said.add(Extra.DATA, "box", digest)
            continue
        file.seek(start)
        content = file.read(end - start)
        if kind in (b"XMP_", b"_PMX") or content.startswith(_XMP_UUID):
            found.xmp.append(content.removeprefix(_XMP_UUID))
        elif not any(len(content) <= len(t) + _TAG_OVERHEAD and t in content for t in texts):
            found.said.add_data(Extra.DATA, content)
    file.seek(resume)
