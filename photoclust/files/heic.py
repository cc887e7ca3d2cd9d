"""A phone's HEIC at reduced size, in well under half the time that libheif takes for it in full.

FFmpeg decodes the tiles, and each is reduced before its colours are converted. The pixels are close
to libheif's and not the same, so they serve previews and features, and never a proof.
"""

import math
import struct
from typing import NamedTuple

import av
from av.video.frame import VideoFrame
from PIL import Image

from photoclust.files import containers
from photoclust.files.containers import Part
from photoclust.logs import tolerating

# Any other property may change the picture in a way that only libheif follows.
_KNOWN_PROPERTIES = {b"hvcC", b"ispe", b"pixi", b"colr", b"irot", b"clli"}
# Red's and blue's shares of luma, by H.273's number of the matrix. 2 is "not stated".
_LUMA_SHARES = {1: (0.2126, 0.0722), **dict.fromkeys((2, 5, 6), (0.299, 0.114))}
_MOST_TILE_PIXELS = 50_000_000  # bounds the memory
_FULL_RANGE = 2  # as FFmpeg numbers it
# The filter only hides block edges, as reducing does. No block of a still is predicted from it.
_OPTIONS = {"skip_loop_filter": "all", "err_detect": "explode"}


class Reduced(NamedTuple):
    image: Image.Image  # RGB, turned as the file's own rotation says
    coded: list[bytes]  # all that decides the pixels at full size


class _Layout(NamedTuple):
    size: tuple[int, int]  # before the rotation
    columns: int
    tile_size: tuple[int, int]
    tiles: list[bytes]
    properties: list[Part]  # those that all tiles have, and then the whole picture's


def reduced(data: bytes, longest: int) -> Reduced | None:
    """With a longer side of `longest`. None for any but a plain 8-bit picture of twice that."""
    with tolerating("Reading a HEIC's tiles", av.FFmpegError, struct.error, LookupError):
        if (layout := _layout(data)) and (image := _decoded(layout, longest)):
            shape = f"{layout.size} {layout.columns} {list(map(len, layout.tiles))}".encode()
            stated = [b"%s%d:%s" % (kind, len(own), own) for kind, own in layout.properties]
            return Reduced(image, [shape, *stated, *layout.tiles])
    return None


def _layout(data: bytes) -> _Layout | None:
    main, properties = containers.main_item(data), containers.properties_by_item(data)
    items = containers.items(data, whole=True)  # FFmpeg would make up the rest of a tile
    kind, pieces = items[main]
    size = struct.unpack(">4xII", dict(properties[main])[b"ispe"])
    tiles, rows, columns = [main], 1, 1
    if kind == b"grid":
        grid, tiles = b"".join(pieces), containers.sources_of(data, main)
        rows, columns = grid[2] + 1, grid[3] + 1
        if struct.unpack_from(">II" if grid[1] % 2 else ">HH", grid, 4) != size:
            return None
    shared = properties[tiles[0]]
    own = properties[main] if kind == b"grid" else []
    tile_size = struct.unpack(">4xII", dict(shared)[b"ispe"])
    is_plain = (
        len(tiles) == rows * columns
        and all(items[tile][0] == b"hvc1" and properties[tile] == shared for tile in tiles)
        and dict(shared + own).keys() <= _KNOWN_PROPERTIES
        and not (own and b"irot" in dict(shared))
        and columns * tile_size[0] >= size[0]
        and math.prod(tile_size) <= _MOST_TILE_PIXELS
        and rows * tile_size[1] >= size[1]
    )
    if not is_plain:
        return None
    coded = [b"".join(items[tile][1]) for tile in tiles]
    return _Layout(size, columns, tile_size, coded, shared + own)


def _decoded(layout: _Layout, longest: int) -> Image.Image | None:
    (width, height), (across, down) = layout.size, layout.tile_size
    if max(width, height) < 2 * longest:
        return None
    factor = math.gcd(across, down, 2 ** int(math.log2(max(width, height) / longest)))
    decoder = av.CodecContext.create("hevc", "r")
    decoder.extradata = bytes(dict(layout.properties)[b"hvcC"])
    decoder.thread_count, decoder.options = 1, dict(_OPTIONS)
    planes = [Image.new("L", (-(-width // factor), -(-height // factor))) for _ in "YUV"]
    count, matrix = 0, None
    for packet in (*map(av.Packet, layout.tiles), None):
        for frame in decoder.decode(packet):
            assert isinstance(frame, VideoFrame)
            is_usual = frame.format.name in ("yuv420p", "yuvj420p") and frame.key_frame
            matrix = matrix or _colour_matrix(layout.properties, frame)
            if not (is_usual and matrix and factor > 1) or frame.is_corrupt:
                return None
            if (frame.width, frame.height) != layout.tile_size:
                return None
            row, column = divmod(count, layout.columns)
            for whole, part in zip(planes, frame.planes, strict=True):
                shape = part.width, part.height
                tile = Image.frombuffer("L", shape, bytes(part), "raw", "L", part.line_size, 1)
                small = tile.reduce(factor * part.width // across)
                whole.paste(small, (column * across // factor, row * down // factor))
            count += 1
    if count != len(layout.tiles):
        return None
    scale = longest / max(width, height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    box = 0, 0, width / factor, height / factor
    image = Image.merge("RGB", planes).resize(size, Image.Resampling.HAMMING, box)
    quarters = dict(layout.properties).get(b"irot", b"\0")[0] % 4
    return image.convert("RGB", matrix).rotate(90 * quarters, expand=True)


def _colour_matrix(properties: list[Part], frame: VideoFrame) -> tuple[float, ...] | None:
    """From luma and chroma to RGB. What the container states goes before what the frame does."""
    number, is_full = frame.colorspace, frame.color_range == _FULL_RANGE
    for kind, content in properties:
        if kind == b"colr" and content[:4] == b"nclx":
            number, is_full = struct.unpack_from(">H?", content, 8)
    if number not in _LUMA_SHARES:
        return None
    red, blue = _LUMA_SHARES[number]
    black, luma, chroma = (0, 1.0, 2.0) if is_full else (16, 255 / 219, 2 * 255 / 224)
    to_red, to_blue, green = chroma * (1 - red), chroma * (1 - blue), 1 - red - blue
    rows = (0, to_red), (-to_blue * blue / green, -to_red * red / green), (to_blue, 0)
    return tuple(each for u, v in rows for each in (luma, u, v, -black * luma - 128 * (u + v)))
