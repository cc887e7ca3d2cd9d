"""What IPTC records say, and the Photoshop resources that usually hold them."""

import io
import re
import struct
from collections.abc import Iterator

from PIL.IptcImagePlugin import IptcImageFile

from photoclust.files.containers import photoshop_resources
from photoclust.files.moments import Source, read_moment
from photoclust.files.statements import Extra, Said, is_save_stamp
from photoclust.logs import log

IPTC_RESOURCE, EXIF_RESOURCE, XMP_RESOURCE = 1028, 1058, 1060
# Print, screen and colour settings, the state of Photoshop's window, thumbnails and digests.
_TECHNICAL_RESOURCES = frozenset(
    [
        *range(1000, 1008), *range(1009, 1028), *range(1029, 1035), *range(1036, 1058), 1059,
        *range(1061, 1074), 1077, *range(1082, 1089), 1092, 1097, 3000, 10000,
    ]
)  # fmt: skip
_COPYRIGHT_FLAG, _PATHS = 1034, range(2000, 3000)
_PROPERTIES = {
    **{5: "dc:title", 25: "dc:subject", 80: "dc:creator", 90: "photoshop:City"},
    **{92: "Iptc4xmpCore:Location", 95: "photoshop:State", 100: "Iptc4xmpCore:CountryCode"},
    **{101: "photoshop:Country", 105: "photoshop:Headline", 110: "photoshop:Credit"},
    **{115: "photoshop:Source", 116: "dc:rights", 120: "dc:description"},
}
# Other datasets that programs copy to and from XMP
_TOPICS = {
    **{10: "Urgency", 15: "Category", 20: "SupplementalCategories", 40: "Instructions"},
    **{85: "AuthorsPosition", 103: "TransmissionReference", 122: "CaptionWriter"},
}
_DATES = ((55, 60), (62, 63))  # the day and the time: of creation, and of digitising
# Versions, the character set, and the program
_TECHNICAL = frozenset([(1, 0), (1, 20), (1, 22), (1, 90), (2, 0), (2, 65), (2, 70)])
_LEAST_LIMIT = 32  # the bytes to which the shortest fields are cut
_HEADER_BYTES = 5
_FACEBOOK_MARKS = {40: re.compile(rb"FBMD[0-9a-f]+"), 103: re.compile(rb"[\w-]{20}")}


class _Records(IptcImageFile):
    """Pillow's reader of IPTC, for records that come without a picture."""

    def _open(self) -> None:
        self._mode, self._size = "L", (1, 1)


def read_iptc(said: Said, block: bytes) -> None:
    datasets = list(_datasets(said, block))
    said.fields += len(datasets)
    values = {
        number: value.decode("latin-1") for (record, number), value in datasets if record == 2
    }
    known = set(_TECHNICAL)
    for day, time in _DATES:
        if moment := read_moment(f"{values.get(day, '')} {values.get(time, '')}"):
            known |= {(2, day), (2, time)}
            if not is_save_stamp(said, moment):
                # The time must have a zone, so programs write +00:00 for none.
                said.add_date(Source.IPTC, moment._replace(offset=moment.offset or None))
    for (record, number), value in datasets:
        mark = _FACEBOOK_MARKS.get(number)
        if (record, number) in known or (mark and mark.fullmatch(value)):
            continue
        if record == 2 and number in _PROPERTIES:
            name = _PROPERTIES[number]
            whole = (text.encode() for text in said.texts(name))
            cut = len(value) >= _LEAST_LIMIT or block.endswith(value)
            if not (cut and any(text.startswith(value) for text in whole)):
                said.add_text(name, value)
        elif record == 2 and number in _TOPICS:
            said.add_data(Extra.FIELDS, value, f"photoshop:{_TOPICS[number]}")
        else:
            said.add_data(Extra.FIELDS, value, f"iptc:{record}:{number}")


def read_resources(said: Said, block: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields those that hold IPTC, EXIF or XMP, by their number."""
    for number, content in photoshop_resources(block):
        if number in (IPTC_RESOURCE, EXIF_RESOURCE, XMP_RESOURCE):
            yield number, content
        elif number == _COPYRIGHT_FLAG:
            said.add_data(Extra.CREDIT, content, "copyright flag")
        elif number not in _TECHNICAL_RESOURCES:
            said.add_data(Extra.LAYERS if number in _PATHS else Extra.DATA, content)


def _datasets(said: Said, block: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
    file, position = io.BytesIO(block), 0
    records = _Records(file)
    try:
        while (header := records.field())[0]:
            yield header[0], file.read(header[1])
            position = file.tell()
    except (SyntaxError, OSError, IndexError, struct.error) as error:
        log.info("IPTC is compared as bytes from offset %d: %s", position, error)
    if len(block) - position > _HEADER_BYTES:
        said.add_data(Extra.UNREAD, block[position:])
