"""All that a file holds beyond its picture counts, unless it is technical."""

import base64
import shlex
import struct
import zlib

import brotli
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from photoclust.files import profiles
from photoclust.files.facts import Extra
from photoclust.files.reading import read_content
from tests import samples
from tests.files.made import (
    deep_png,
    dng_of,
    encoded,
    exif_of,
    listed,
    run,
    with_iptc,
    with_segment,
    xmp_of,
)
from tests.files.test_reading import DAMAGE, DEEP, OTHER, VIDEO, animated, tiff_of, with_alpha

PICTURE = samples.painting(1, (96, 64))
JPEG = encoded(PICTURE)
GPS = {1: "S", 2: (33.0, 51.0, 36.0), 3: "E", 4: (151.0, 12.0, 0.0)}
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF"]


def facts_of(data):
    return read_content(data).facts


def lost(data, keeper=JPEG):
    return facts_of(data).extras_beyond(facts_of(keeper))


def with_exif(main=(), **groups):
    return encoded(PICTURE, exif=exif_of(main, **groups))


def with_xmp(body="", attributes="", format="JPEG"):
    return encoded(PICTURE, format, xmp=xmp_of(body, attributes))


def with_compressed_box(content):
    box = (8 + len(content)).to_bytes(4) + b"brob" + content
    return encoded(PICTURE, "JXL", use_container=True) + box


def png_with_text(key, text, **options):
    info = PngInfo()
    info.add_text(key, text, **options)
    return encoded(PICTURE, "PNG", pnginfo=info)


def png_with_chunk(kind, content):
    png = encoded(PICTURE, "PNG")
    chunk = len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
    return png[:-12] + chunk + png[-12:]


def with_faces(*faces):
    items = [
        f'<rdf:li rdf:parseType="Resource"><mwg-rs:Name>{name}</mwg-rs:Name>'
        f'<mwg-rs:Area stArea:x="{x}" stArea:y="0.5"/></rdf:li>'
        for name, x in faces
    ]
    regions = listed("mwg-rs:RegionList", *items)
    return with_xmp(f'<mwg-rs:Regions rdf:parseType="Resource">{regions}</mwg-rs:Regions>')


def maker_note(owner, origin=0, gap=4):
    fields = struct.pack("<HHHIIHHII", 2, 1, 3, 1, 7, 9, 2, 16, origin + 26 + gap)
    return fields + bytes(gap) + owner.ljust(16, b"\0")


HOLDERS = {
    Extra.GPS: lambda: [
        with_exif(gps=GPS),
        with_xmp(attributes='exif:GPSLatitude="33,51.6S" exif:GPSLongitude="151,12.0E"'),
    ],
    Extra.CAPTION: lambda: [
        with_exif({270: "Grandma"}),
        with_exif({40091: "Grandma".encode("utf-16-le")}),
        with_exif(detail={37510: b"ASCII\0\0\0Grandma"}),
        with_exif(detail={37510: b"UNICODE\0" + "Grandma".encode("utf-16-be")}),
        encoded(PICTURE, comment="Grandma"),
        encoded(PICTURE, "GIF", comment="Grandma"),
        png_with_text("Description", "Grandma", zip=True),
        with_iptc(JPEG, {120: b"Grandma"}),
        with_xmp(listed("dc:title", "Grandma", form="Alt")),
    ],
    Extra.KEYWORDS: lambda: [
        with_iptc(JPEG, {25: b"family"}),
        with_xmp(listed("dc:subject", "family"), format="AVIF"),
        with_xmp(listed("digiKam:TagsList", "People/Anna", form="Seq"), format="HEIF"),
    ],
    Extra.RATING: lambda: [
        with_xmp(attributes='xmp:Rating="-1"'),
        with_xmp("<xmp:Rating>4</xmp:Rating>", format="WEBP"),
        with_exif({18246: 4}),
    ],
    Extra.HISTORY: lambda: [
        with_xmp(listed("xmpMM:History", '<rdf:li stEvt:action="cropped"/>', form="Seq")),
        with_xmp(attributes='crs:Exposure2012="+0.5"'),
    ],
    Extra.VIDEO: lambda: [
        JPEG + VIDEO,
        encoded(PICTURE, "PNG") + VIDEO,
        encoded(PICTURE, "HEIF") + (8 + len(VIDEO)).to_bytes(4) + b"mpvd" + VIDEO,
    ],
    Extra.FRAMES: lambda: [animated(f, OTHER) for f in ("GIF", "PNG", "WEBP", "TIFF", "MPO")],
    Extra.LAYERS: lambda: [tiff_of(np.asarray(PICTURE), extratags=[(37724, "B", 4, b"8BIM")])],
    Extra.TRANSPARENCY: lambda: [encoded(with_alpha(0), f) for f in ("PNG", "WEBP", "TIFF", "GIF")],
    Extra.BITS: lambda: [
        deep_png(DEEP),
        tiff_of(DEEP),
        encoded(Image.fromarray(DEEP[..., 0]), "JXL"),
        encoded(Image.fromarray(DEEP[..., 0]), "HEIF"),
    ],
    Extra.GAMUT: lambda: [encoded(PICTURE, icc_profile=profiles.profile_for_codes(12, 13))],
    Extra.CMYK: lambda: [encoded(PICTURE.convert("CMYK"))],
    Extra.GAIN_MAP: lambda: [with_xmp(attributes='hdrgm:Version="1.0"') + encoded(OTHER)],
    Extra.DEPTH_MAP: lambda: [with_xmp(attributes='GDepth:Mime="image/png"')],
    Extra.UNREAD: lambda: [
        with_compressed_box(b"xml not Brotli"),
        with_compressed_box(b"xml " + brotli.compress(xmp_of("<own:A>1</own:A>"))[:-4]),
        with_compressed_box(b"xml " + brotli.compress(bytes(1 << 28), quality=0)),
        encoded(PICTURE, xmp=b"<x:xmpmeta><dc:title>Grandma"),
        encoded(PICTURE, xmp=b'<!DOCTYPE x [<!ENTITY a "b">]>' + xmp_of("<own:A>&a;</own:A>")),
    ],
    Extra.DATE: lambda: [
        with_exif(detail={36867: "1962:07:14 12:00:00"}),
        with_exif(detail={36867: "summer of 62"}),
        with_iptc(JPEG, {55: b"19620714"}),
        with_xmp(attributes='photoshop:DateCreated="1962-07"'),
        png_with_text("Creation Time", "Sat, 14 Jul 1962 12:00:00"),
    ],
    Extra.CAMERA: lambda: [with_exif({272: "T1"}), with_exif(detail={33437: 2.8, 37385: 16})],
    Extra.MAKER_NOTES: lambda: [
        with_exif(detail={37500: note}) for note in (b"\1\2\3 opaque", maker_note(b"Anna"))
    ],
    Extra.PEOPLE: lambda: [with_xmp(listed("Iptc4xmpExt:PersonInImage", "Anna"))],
    Extra.REGIONS: lambda: [with_faces(("", 0.2))],
    Extra.PLACE: lambda: [with_iptc(JPEG, {90: b"Lund"}), with_xmp("", 'photoshop:City="Lund"')],
    Extra.CREDIT: lambda: [with_exif({33432: "Anna"}), with_iptc(JPEG, {80: b"Anna"})],
    Extra.LABEL: lambda: [with_xmp("", 'xmp:Label="Red"'), with_xmp("", 'digiKam:PickLabel="3"')],
    Extra.SOUND: lambda: [
        JPEG + b"RIFF\0\0\0\0WAVEfmt sound",
        with_xmp(attributes='GAudio:Data="c291bmQ="'),
    ],
    Extra.THERMAL: lambda: [with_segment(JPEG, 0xE1, b"FLIR\0\1\0\0FFF\0 readings")],
    Extra.FIELDS: lambda: [
        with_xmp("<own:Story>We got lost</own:Story>"),
        with_exif({65000: "We got lost"}),
        with_iptc(JPEG, {40: b"Do not publish"}),
        png_with_text("parameters", "a cat, in oils"),
        tiff_of(np.asarray(PICTURE), extratags=[(285, "s", 0, "Page one")]),
    ],
    Extra.DATA: lambda: [
        with_segment(JPEG, 0xE9, b"Something"),
        png_with_chunk(b"prVt", b"Something"),
        encoded(PICTURE, "AVIF") + b"\0\0\0\x11uuidSomething",
        *(encoded(PICTURE, format) + b"Something" for format in FORMATS),
    ],
}


@pytest.mark.parametrize("extra", HOLDERS)
def test_what_else_a_file_holds_is_noted(extra):
    for data in HOLDERS[extra]():
        assert lost(data) == {extra}
        assert not lost(data, data)


def test_a_raw_file_names_its_camera():
    assert lost(dng_of(PICTURE)) >= {Extra.BITS, Extra.CAMERA}


def test_what_programs_write_unasked_says_nothing():
    camera = with_exif(
        {270: "OLYMPUS DIGITAL CAMERA   ", 18246: 0, 305: "Editor", 306: "2021:06:14 12:00:00"},
        detail={37510: bytes(264), 40962: 96},
        gps={1: "N", 2: (0.0, 0.0, 0.0), 3: "E", 4: (0.0, 0.0, 0.0), 6: 0.0},
    )
    gimp = with_xmp(
        listed("xmpMM:History", '<rdf:li stEvt:action="saved" stEvt:changed="/"/>', form="Seq")
        + listed("dc:title", "", form="Alt"),
        'GIMP:Version="2.10" dc:Format="image/jpeg" xmpMM:InstanceID="1" xmp:Rating="0" '
        'xmp:CreatorTool="GIMP 2.10" xmp:ModifyDate="2023-01-04T12:40:17" tiff:Orientation="1"',
    )
    for data in (
        camera,
        with_iptc(with_segment(gimp, 0xFE, b"Created with GIMP"), {55: b"20230104", 60: b"124017"}),
        with_iptc(JPEG, {40: b"FBMD01000a9b0d0000", 103: b"Zx3kQ9_aB-7cD2eF8gH1"}),
        with_segment(JPEG, 0xE9, bytes(8)),
        JPEG + bytes(100),
        *(encoded(PICTURE, format) for format in FORMATS),
    ):
        assert not lost(data)


def test_the_same_thing_in_another_field_makes_up_for_it():
    for extra in Extra.CAPTION, Extra.GPS, Extra.PLACE:
        first, *same = HOLDERS[extra]()
        assert not any(lost(first, other) | lost(other, first) for other in same)
    assert not lost(with_iptc(JPEG, {55: b"19620714"}), HOLDERS[Extra.DATE]()[0])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("🎂".encode(), "🎄".encode()),
        ("Бабушка".encode("cp1251"), "Дедушка".encode("cp1251")),
        (b"Dad's first digital camera", b"Mum's first digital camera"),
        (b"!!!", b"???"),
    ],
)
def test_values_are_compared_as_bytes(one, other):
    for write in (
        lambda text: with_iptc(JPEG, {120: text}),
        lambda text: with_exif({270: text}),
        lambda text: with_segment(JPEG, 0xFE, text),
    ):
        assert lost(write(one)) == lost(write(one), write(other)) == {Extra.CAPTION}


def test_each_face_counts():
    one, two = with_faces(("Anna", 0.2)), with_faces(("Ben", 0.7), ("Anna", "0.200"))
    assert (lost(one, two), lost(two, one)) == (set(), {Extra.REGIONS, Extra.PEOPLE})
    assert lost(with_faces(("Anna", 0.3)), one) == {Extra.REGIONS}


def test_other_content_of_the_same_kind_does_not_make_up_for_it():
    for one, other in (
        (animated("GIF", OTHER), animated("GIF", OTHER.rotate(180))),
        (with_segment(JPEG, 0xE1, b"FLIR\0 cold"), with_segment(JPEG, 0xE1, b"FLIR\0 warm")),
        (with_exif(gps=GPS), with_exif(gps=GPS | {2: (33.0, 51.0, 38.0)})),
        (
            with_exif(detail={36867: "2021:06:14 12:00"}),
            with_exif(detail={36867: "2021:06:14 13:00"}),
        ),
    ):
        assert len(lost(one, other)) == 1


def test_a_maker_note_is_the_same_wherever_it_is_moved():
    anna, moved, ben = (
        with_exif(detail={37500: maker_note(*args)})
        for args in [(b"Anna",), (b"Anna", 700, 0), (b"Ben",)]
    )
    assert (lost(moved, anna), lost(ben, anna)) == (set(), {Extra.MAKER_NOTES})


def test_compressed_metadata_is_read():
    exif = exif_of(detail={36867: "1962:07:14 12:00:00"}, gps=GPS)
    data = encoded(PICTURE, "JXL", exif=exif, use_container=True, compress_metadata=True)
    assert b"brob" in data
    facts, plain = (read_content(each).facts for each in (data, encoded(PICTURE, exif=exif)))
    assert facts.taken == "1962-07-14T12:00:00"
    assert (facts.marks, facts.latitude) == (plain.marks, plain.latitude)


def test_a_lossy_jpeg_xl_keeps_count_of_its_gamut():
    # Eight pixels square of Adobe RGB's green, from `cjxl -d 1`. Pillow's plugin writes no profile.
    green = base64.b64decode(
        "/wpBQAr/NgPmbw9rLk+AeWAuAGnOcm/DtFWDilIMr78kVh9OZntB4xRiI7sUlWQUzS6tn6miklDcCy7oH+DRaNdK"
        "DOB0G8gZhPNYguL4sNQGCFoG/avAmo0wsA/0ySHOH285f8y7eNUZ0wSTongHlBFODiAAMgAAkiQhATBMAEwAARAw"
        "MTFBME0EREBsSQQRBE1BRBARERREW0AUFGFpAQW1BRGfQ8qzEBZQ8RfwDQAAEogCANgAXeUSAAAVKqOMG7yc6/ny"
        "Q4fFtI3rDG21bWFJosg4NkkncEgSq8DGBRiGARAwc73dOzCaShIA"
    )
    assert Extra.GAMUT in read_content(green).facts.extras
    assert Extra.GAMUT not in read_content(encoded(PICTURE, "JXL", quality=90)).facts.extras


def test_position_and_time():
    for facts in map(facts_of, HOLDERS[Extra.GPS]()):
        assert (facts.latitude, facts.longitude) == pytest.approx((-33.86, 151.2))
    assert facts_of(with_exif(gps=GPS | {2: (500.0, 0.0, 0.0)})).latitude is None
    facts = facts_of(with_exif(detail={36867: "2021:06:14 12:30:05", 37521: "25", 36881: "-03:30"}))
    assert (facts.taken, facts.utc_offset) == ("2021-06-14T12:30:05.25", -210)


@given(DAMAGE)
def test_broken_metadata_never_costs_the_photo(damage):
    exif = exif_of({270: "Hi"}, detail={36867: "2021:06:14", 37500: maker_note(b"A")}, gps=GPS)
    blocks = [(0xE1, exif), (0xED, with_iptc(b"", {55: b"19620714", 120: b"Hi"})[4:])]
    for marker, block in blocks:
        broken = bytearray(block)
        for position, value in damage:
            broken[14 + position % (len(block) - 14)] = value
        assert facts_of(with_segment(JPEG, marker, bytes(broken))).format == "JPEG"


@given(
    st.sampled_from(["exif:GPSLatitude", "xmp:Rating", "exif:FNumber", "xmp:CreateDate"]), st.data()
)
def test_absurd_xmp_values_never_cost_the_photo(name, data):
    value = data.draw(st.text("0123456789/,.-:N ", max_size=12) | st.just("9" * 400))
    assert facts_of(with_xmp(attributes=f'{name}="{value}"')).format == "JPEG"


TAGS = [
    *("-XMP:PersonInImage=Anna", "-XMP:City=Lund", "-EXIF:Copyright=Anna", "-XMP:Label=Red"),
    *("-XMP:Description=🎂", "-XMP:Subject=cake", "-Make=Maker", "-FNumber=2.8"),
    *("-DateTimeOriginal=2021:06:14 12:30:00", "-GPSLatitude=55.7", "-GPSLongitude=13.2"),
]
TAGGED = {Extra.PEOPLE, Extra.PLACE, Extra.CREDIT, Extra.LABEL, Extra.CAPTION, Extra.KEYWORDS}
TAGGED |= {Extra.CAMERA, Extra.DATE, Extra.GPS}


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    """A folder with one picture in each format, tagged by exiftool."""
    folder = tmp_path_factory.mktemp("tagged")
    endings = {"JPEG": "jpg", "PNG": "png", "WEBP": "webp", "TIFF": "tif", "HEIF": "heic"}
    for format, ending in (endings | {"AVIF": "avif"}).items():
        (folder / f"in.{ending}").write_bytes(encoded(PICTURE, format))
    run("exiftool", "-overwrite_original", *TAGS, *folder.iterdir())
    return folder


def test_what_exiftool_writes_is_read_alike_in_every_format(tagged):
    for path in tagged.iterdir():
        assert lost(path.read_bytes()) == TAGGED
        assert not lost(path.read_bytes(), (tagged / "in.jpg").read_bytes())


EXPORTS = [
    *(f"convert IN -resize 50% out.{ending}" for ending in ("jpg", "png", "webp", "tif", "gif")),
    "convert IN -thumbnail 40x40 out.png",
    *(f"vips copy IN out.{ending}" for ending in ("jpg", "png", "webp", "tif")),
    "ffmpeg -i IN out.jpg",
    "jpegtran -copy all -outfile out.jpg IN",
    "cwebp -metadata all IN -o out.webp",
    "avifenc -s 10 IN out.avif",
]


@pytest.mark.parametrize("command", EXPORTS)
def test_a_plain_export_says_nothing_new(command, tagged, tmp_path):
    original = tagged / "in.jpg"
    run(*(original if word == "IN" else word for word in shlex.split(command)), cwd=tmp_path)
    (export,) = tmp_path.iterdir()
    assert not lost(export.read_bytes(), original.read_bytes())


def test_real_files(shared_photos, tmp_path):
    original, gimp = (shared_photos / f"formats/cameras/Issue 600 ({n}).jpg" for n in (1, 2))
    assert not lost(gimp.read_bytes(), original.read_bytes())
    for path in (shared_photos / "camera").iterdir():
        run("vipsthumbnail", path, "-s", "64", "-o", tmp_path / "out.jpg")
        assert not lost((tmp_path / "out.jpg").read_bytes(), path.read_bytes()), path.name
