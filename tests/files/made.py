"""Files that Pillow does not write by itself."""

import io
import json
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image

from photoclust.files.xmp import NAMESPACES


def encoded(picture, format="JPEG", **options):
    if format == "HEIF":
        import pillow_heif.HeifImagePlugin  # noqa: F401
    if format == "JXL":
        import pillow_jxl  # noqa: F401
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def exif_of(main=(), **groups):
    """`groups` may be `detail` and `gps`."""
    exif = Image.Exif()
    exif.update(main)
    for name, tags in groups.items():
        exif.get_ifd({"detail": 0x8769, "gps": 0x8825}[name]).update(tags)
    return exif.tobytes()


def exif_with_thumbnail(jpeg, orientation=1):
    def directory(entries, following):
        fields = b"".join(struct.pack("<HHII", *entry) for entry in entries)
        return struct.pack("<H", len(entries)) + fields + struct.pack("<I", following)

    first = directory([(274, 3, 1, orientation)], 26)
    second = directory([(0x201, 4, 1, 56), (0x202, 4, 1, len(jpeg))], 0)
    return b"Exif\0\0II*\0\x08\0\0\0" + first + second + jpeg


def with_segment(jpeg, marker, content):
    return jpeg[:2] + struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content + jpeg[2:]


def xmp_of(body="", attributes=""):
    known = NAMESPACES | {"own": "http://example.org/own/"}
    spaces = " ".join(f'xmlns:{p}="{address}"' for p, address in known.items() if p != "xml")
    description = f"<rdf:Description {attributes}>{body}</rdf:Description>"
    return f"<x:xmpmeta {spaces}><rdf:RDF>{description}</rdf:RDF></x:xmpmeta>".encode()


def listed(name, *items, form="Bag"):
    """An XMP property that is a list."""
    inner = "".join(item if item.startswith("<") else f"<rdf:li>{item}</rdf:li>" for item in items)
    return f"<{name}><rdf:{form}>{inner}</rdf:{form}></{name}>"


def with_iptc(jpeg, datasets):
    records = b"".join(struct.pack(">BBBH", 28, 2, n, len(v)) + v for n, v in datasets.items())
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + len(records).to_bytes(4) + records
    return with_segment(jpeg, 0xED, block)


def run(*command, **options):
    """Another program's output. The test is skipped without that program."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


def exiftool_reads(path):
    return json.loads(run("exiftool", "-json", "-n", "-validate", "-warning", "-xmp:all", path))[0]


def png_of(width, height, bits, colour_type, rows):
    def chunk(kind, content):
        checked = kind + content
        return struct.pack(">I", len(content)) + checked + struct.pack(">I", zlib.crc32(checked))

    packer = zlib.compressobj(1)
    data = b"".join(packer.compress(b"\0" + row) for row in rows) + packer.flush()
    header = struct.pack(">IIBB3x", width, height, bits, colour_type)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data) + chunk(b"IEND", b"")
    )


def deep_png(pixels):
    height, width, _ = pixels.shape
    return png_of(width, height, 16, 2, (row.astype(">u2").tobytes() for row in pixels))


def flat_jpeg(width, height):
    """Mid grey at any size, without holding its pixels: every block is two bits."""
    blocks = -(-width // 8) * -(-height // 8)
    one_code = bytes([1] + [0] * 15 + [0])
    segments = [
        (0xDB, b"\0" + b"\1" * 64),
        (0xC0, struct.pack(">BHHB", 8, height, width, 1) + b"\1\x11\0"),
        (0xC4, b"\0" + one_code + b"\x10" + one_code),
        (0xDA, b"\1\1\0\0\x3f\0"),
    ]
    jpeg = b"\xff\xd8" + bytes(blocks // 4 + 1) + b"\xff\xd9"
    for marker, content in reversed(segments):
        jpeg = with_segment(jpeg, marker, content)
    return jpeg


def dng_of(picture, orientation=1, preview=None, description=""):
    """`picture` behind a Bayer filter, after a thumbnail or the JPEG `preview` as cameras have."""
    light = (np.asarray(picture) / 255) ** 2.2 * 65535
    mosaic = light[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    to_camera = [32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570]
    tags = [
        (271, "s", 0, "Maker"),
        (272, "s", 0, "Model 1"),
        (274, "H", 1, orientation),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50721, "2i", 9, [part for value in to_camera for part in (value, 10000)]),
        (50728, "2I", 3, (1, 1) * 3),
    ]
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as tiff:
        thumbnail = np.asarray(preview or picture.resize((16, 12)))
        tiff.write(thumbnail, subifds=1, subfiletype=1, extratags=tags, description=description)
        pattern = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
        tiff.write(mosaic.astype(np.uint16), photometric="cfa", extratags=pattern)
    if preview:  # tifffile does not write JPEG by itself
        jpeg, end = encoded(preview), file.seek(0, io.SEEK_END)
        file.write(jpeg)
        file.seek(0)
        with tifffile.TiffFile(file) as tiff:
            for tag, value in (259, 7), (262, 6), (273, end), (279, len(jpeg)):
                tiff.pages[0].tags[tag].overwrite(value)
    return file.getvalue()
