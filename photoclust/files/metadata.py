"""Reading a file's blocks of EXIF, XMP and IPTC into one account of what it says."""

from photoclust.files import exif, iptc
from photoclust.files.embedded import Embedded
from photoclust.files.moments import Source
from photoclust.files.statements import Extra, Said
from photoclust.files.xmp import packets_in
from photoclust.files.xmp_statements import read_xmp

_LONGEST_NAME = 100


def read_metadata(found: Embedded) -> Said:
    """What cannot be read counts as its bytes."""
    said = found.said
    _read_exif(found)
    for block in found.photoshop:
        for number, content in iptc.read_resources(said, block):
            if number == iptc.EXIF_RESOURCE:
                found.add_exif(content)
            else:
                (found.xmp if number == iptc.XMP_RESOURCE else found.iptc).append(content)
    _read_exif(found)
    for block in found.xmp:
        for packet in packets_in(block):
            read_xmp(said, packet)
    for block in found.iptc:
        iptc.read_iptc(said, block)
    said.dates.sort(key=lambda date: list(Source).index(date.source))
    for position in said.positions[1:]:
        said.add(Extra.GPS, "position", "{:.4f} {:.4f}".format(*position).encode())
    return said


def camera_of(said: Said) -> str | None:
    make, model = (_name(*said.texts(name)[:1]) for name in ("tiff:Make", "tiff:Model"))
    brand = make.partition(" ")[0]
    return _name(model if model.lower().startswith(brand.lower()) else f"{make} {model}") or None


def software_of(said: Said) -> str | None:
    return _name(said.software) or None


def _name(text: str = "") -> str:
    return " ".join(text.split())[:_LONGEST_NAME]


def _read_exif(found: Embedded) -> None:
    while found.exif:
        tiff, group = found.exif.pop(0)
        main = exif.read_exif(found.said, tiff, group)
        if not main:
            found.said.add_data(Extra.UNREAD, tiff.data[8:])
        if exif.XMP_TAG in main:
            found.xmp.append(bytes(main[exif.XMP_TAG].value))
        for tag in main.keys() & {exif.IPTC_TAG, exif.PHOTOSHOP_TAG}:
            found.add_iptc(bytes(main[tag].value))
