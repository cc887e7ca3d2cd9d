import io
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from photoclust.errors import Unreadable
from photoclust.files.companions import Companions, Kind
from photoclust.files.content import digest_of_file, fingerprint_of_file
from photoclust.files.decoding import decode, decode_preview
from photoclust.files.formats import VIDEO, format_of
from photoclust.files.video_reading import read_video
from photoclust.files.video_tracks import read_tracks
from tests.filming import film, remux, with_box


def read(path):
    return read_video(path, digest_of_file(path))


def poster(path):
    return decode_preview(read(path).preview).astype(int)


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    return film(tmp_path_factory.mktemp("videos") / "take.mp4")


@pytest.mark.parametrize(
    ("name", "codec", "shown"),
    [
        ("a.mov", "libx265", "MOV"),
        ("a.webm", "libvpx", "Matroska"),
        ("a.avi", "mjpeg", "AVI"),
        ("a.m2ts", "libx264", "MPEG-TS"),
        ("a.vob", "mpeg2video", "MPEG"),
        ("a.asf", "wmv2", "WMV"),
        ("a.flv", "flv", "FLV"),
    ],
)
def test_containers_and_codecs(tmp_path, take, name, codec, shown):
    path = film(tmp_path / name, codec=codec, tunes=(), seconds=2, rate=25)
    facts = read(path).facts
    assert format_of(path.read_bytes()[:256]) == VIDEO
    assert (facts.format, facts.width, facts.height, facts.damaged) == (shown, 160, 96, False)
    assert facts.duration == pytest.approx(2, abs=0.2)
    assert abs(poster(path) - poster(take)).mean() < 8


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.parametrize(
    ("entries", "taken"),
    [("18 02 20 11 07 19 14 16 21 35", "2011-07-14T16:21:35"), ("18 7f 7f 7f 7f 19", None)],
)
def test_a_camcorders_date_is_read_from_its_frames(tmp_path, take, entries, taken):
    def copy(source, target, *options):
        command = [
            "ffmpeg",
            "-v",
            "error",
            "-nostdin",
            "-i",
            source,
            "-c",
            "copy",
            *options,
            target,
        ]
        subprocess.run(command, check=True)

    notes = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66" + b"MDPM\2".hex() + entries)
    message, key_frame = b"\0\0\1\6\5%c%b\x80" % (len(notes), notes), b"\0\0\1\x65"
    raw, path = tmp_path / "raw.h264", tmp_path / "00001.MTS"
    copy(take, raw, "-bsf:v", "h264_mp4toannexb,filter_units=remove_types=6")
    raw.write_bytes(raw.read_bytes().replace(key_frame, message + key_frame, 1))
    copy(raw, path, "-bsf:v", "setts=ts=N/25/TB")
    assert read(path).facts.taken == taken


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_video_is_shown_upright(tmp_path, take, quarters):
    path = remux(take, tmp_path / "turned.mp4", turn=90 * quarters)
    assert abs(poster(path) - np.rot90(poster(take), quarters)).mean() < 3
    assert decode(path).size == ((96, 160) if quarters % 2 else (160, 96))


def test_the_poster_is_not_the_black_that_a_video_fades_in_from(tmp_path):
    path = film(tmp_path / "a.mp4", retouch=lambda pixels, time: pixels * (time > 1))
    assert poster(path).mean() > 60
    assert abs(decode(path).pixels - poster(path)).mean() < 5


def test_an_iphones_date_place_and_camera(tmp_path, take):
    apple = {
        "creationdate": "2019-07-14T23:30:00-0700",
        "location.ISO6709": "-33.8568+151.2153+012.000/",
        **{"make": "Apple", "model": "iPhone 8"},
    }
    tags = {f"com.apple.quicktime.{key}": text for key, text in apple.items()}
    tags["creation_time"] = "2019-07-15T06:30:00Z"
    options = {"movflags": "use_metadata_tags"}
    facts = read(remux(take, tmp_path / "a.mov", tags=tags, options=options)).facts
    assert (facts.taken, facts.utc_offset, len(facts.dates)) == ("2019-07-14T23:30:00", -420, 1)
    assert (facts.latitude, facts.longitude, facts.camera) == (-33.8568, 151.2153, "Apple iPhone 8")
    assert facts.extras == {"GPS position"}


def test_titles_in_another_encoding_are_told_apart(tmp_path, take):
    marks = set()
    for title in "Дача", "Люди":
        path = remux(take, tmp_path / "a.mkv", tags={"title": "four"})
        path.write_bytes(path.read_bytes().replace(b"four", title.encode("cp1251"), 1))
        marks.add(read(path).facts.marks)
    assert len(marks) == 2


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_video_that_was_cut_short_is_damaged(tmp_path, take, name):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = remux(take, tmp_path / name, options=options)
    os.truncate(path, path.stat().st_size * 4 // 10)
    facts = read(path).facts
    assert facts.damaged
    assert 0 < facts.duration < 2


def test_what_cannot_be_read(tmp_path, take):
    (tmp_path / "no index.mp4").write_bytes(take.read_bytes()[:9000])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile take.mp4\n")
    shutil.copy(take, tmp_path)
    remux(take, tmp_path / "song.mp4", tracks=[1])
    for name, reason in {"no index": "damaged", "list": "damaged", "song": "no moving"}.items():
        with pytest.raises(Unreadable, match=reason):
            read(tmp_path / f"{name}.mp4")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_damage_anywhere_gives_a_poster_or_a_reason(tmp_path, take, name):
    whole, random = remux(take, tmp_path / name).read_bytes(), np.random.default_rng(1)
    outcomes = set()
    for number in range(20):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(-2500, 600, 3 * number)] = random.integers(0, 256, 3 * number)
        (tmp_path / name).write_bytes(data.tobytes())
        try:
            outcomes.add(Image.open(io.BytesIO(read(tmp_path / name).preview)).format)
            read_tracks(tmp_path / name, b"")
        except Unreadable as error:
            outcomes.add(error.problem.name)
    assert "JPEG" in outcomes
    assert outcomes <= {"JPEG", "DAMAGED", "NO_PICTURE", "TOO_MANY_PIXELS"}


def test_a_video_of_20_gb_is_read_without_going_through_it(tmp_path, take):
    if os.name == "nt":
        pytest.skip("files are not sparse unasked")
    path = with_box(shutil.copy(take, tmp_path / "huge.mp4"), b"mdat", length=20 * 10**9)
    assert read_video(path, fingerprint_of_file(path)).facts.duration == pytest.approx(4)


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
@pytest.mark.parametrize(
    ("tag", "extra"),
    [
        ("-XMP:Rating=4", "rating"),
        ("-Keys:Description=Hello", "caption"),
        ("-UserData:Title=Hello", "caption"),
        ("-ItemList:Keyword=Hello", "keywords"),
        ("-Microsoft:Category=Hello", "another program's data"),
    ],
)
def test_what_exiftool_attaches_counts(tmp_path, take, tag, extra):
    subprocess.run(["exiftool", "-q", tag, "-o", tmp_path / "a.mp4", take], check=True)
    assert read(tmp_path / "a.mp4").facts.extras_beyond(read(take).facts) == {extra}


def test_only_a_brief_video_beside_a_photo_is_its_clip(tmp_path, take):
    film(tmp_path / "long.mp4", seconds=7, tunes=())
    for name in "live.mp4", "film.mp4":
        shutil.copy(take, tmp_path / name)
    for name in "live.jpg", "long.jpg", "long.mp4.json", "film.avi", "film.xmp", "film.srt":
        (tmp_path / name).touch()

    def of(name):
        return {os.path.basename(c.path): c.kind for c in Companions().of(str(tmp_path / name))}

    assert of("live.jpg") == {"live.mp4": Kind.VIDEO}
    assert (of("long.jpg"), of("long.mp4")) == (
        {"long.mp4": Kind.NAMESAKE},
        {"long.mp4.json": Kind.JSON},
    )
    assert of("film.mp4") == of("film.avi") == {"film.xmp": Kind.XMP, "film.srt": Kind.NAMESAKE}
