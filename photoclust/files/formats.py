"""Telling a file's format from its content."""

import re

from photoclust.files.tiff import Tiff, whole_numbers

HEAD_BYTES = 256  # enough to recognise every format
VIDEO = "video"

_SIGNATURES = {
    "JPEG": (b"\xff\xd8\xff",),
    "PNG": (b"\x89PNG\r\n\x1a\n",),
    "PSD": (b"8BPS\0\1", b"8BPS\0\2"),
    "GIF": (b"GIF87a", b"GIF89a"),
    "JPEG XL": (b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    # Fujifilm, Olympus, Panasonic, Minolta, Sigma and early Canon
    "RAW": (b"FUJIFILM", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"\0MRM", b"FOVb", b"II\x1a\0\0\0HE"),
    VIDEO: (
        *(b"\x1a\x45\xdf\xa3", b"\0\0\x01\xba", b"\x30\x26\xb2\x75"),  # Matroska, MPEG, WMV
        *(b"FLV\x01", b"\x1f\x07\0", b"\x06\x0e\x2b\x34", b".RMF"),  # FLV, DV, MXF, RealMedia
    ),
}
_BRANDS = {
    "RAW": {b"crx "},
    "AVIF": {b"avif", b"avis"},
    "HEIC": {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"},
}
_QUICKTIME_STARTS = (b"moov", b"mdat", b"wide", b"pnot")  # before there were brands
# Packets of 188 bytes, which camcorders lead with 4 more. The first starts one of the tables.
_TRANSPORT_STREAM = re.compile(rb"G@.{186}G|.{4}G@.{190}G", re.DOTALL)
_AUDIO_BRANDS = (b"M4A ", b"M4B ", b"M4P ")
_BMP_HEADER_SIZES = (12, 40, 52, 56, 64, 108, 124)

_SUBFILE_TYPE, _WIDTH, _COMPRESSION, _PHOTOMETRIC, _MAKE = 254, 256, 259, 262, 271
_RAW_TAGS = {33421, 33422, 50706}  # the colour filter's pattern; the DNG version
_RAW_PHOTOMETRICS = {32803, 34892}  # colour filter array, linear raw
_COLOUR_PHOTOMETRICS = {2, 3, 5, 6, 8}
_RAW_COMPRESSIONS = {32767, 32769, 32770, 34713, 65000, 65535}  # camera makers' own


def format_of(data: bytes) -> str | None:
    """A photo format, VIDEO or None. Only whole files tell a TIFF from a RAW built like one."""
    for name, signatures in _SIGNATURES.items():
        if data.startswith(signatures):
            return "RAW" if name == "TIFF" and _holds_sensor_data(data) else name
    if data[:4] == b"RIFF":
        return {b"WEBP": "WebP", b"AVI ": VIDEO}.get(data[8:12])
    if data[4:8] == b"ftyp":
        end = min(int.from_bytes(data[:4]), HEAD_BYTES)
        brands = {data[start : start + 4] for start in range(8, end, 4)}
        other = None if data[8:12] in _AUDIO_BRANDS else VIDEO
        return next((name for name, known in _BRANDS.items() if brands & known), other)
    if data[:2] == b"BM" and int.from_bytes(data[14:18], "little") in _BMP_HEADER_SIZES:
        return "BMP"
    if (
        data[4:8] in _QUICKTIME_STARTS
        or _TRANSPORT_STREAM.match(data)
        or b"\x80theora" in data[:40]
    ):
        return VIDEO
    return None


def _holds_sensor_data(data: bytes) -> bool:
    if data[8:11] == b"CR\x02" or data[8:12] in (b"IIII", b"MMMM"):  # Canon, Phase One
        return True
    for index, tags in enumerate(Tiff(data).directories()):
        # Converters leave such tags in the colour pictures that they make.
        developed = whole_numbers(tags, _SUBFILE_TYPE) != (1,) and (
            _COLOUR_PHOTOMETRICS.intersection(whole_numbers(tags, _PHOTOMETRIC))
        )
        if (
            (_RAW_TAGS & tags.keys() and not developed)
            or _RAW_PHOTOMETRICS.intersection(whole_numbers(tags, _PHOTOMETRIC))
            or _RAW_COMPRESSIONS.intersection(whole_numbers(tags, _COMPRESSION))
        ):
            return True
        only_a_thumbnail = whole_numbers(tags, _SUBFILE_TYPE) == (1,) or _WIDTH not in tags
        if index == 0 and _MAKE in tags and only_a_thumbnail:
            return True
    return False
