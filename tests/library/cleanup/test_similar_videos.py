import shutil
import subprocess

import numpy as np
import pytest

from tests import samples
from tests.filming import film, remux

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], check=True)


def grouped(album):
    album.library.scan([album.folder])
    return [dict(group) for group in album.groups()]


def subtitled(pixels, time):
    pixels[76:84, 60:100] = 255
    return pixels


def test_what_was_done_to_a_video_is_named_and_nothing_is_ticked(album):
    folder = album.folder
    take = film(folder / "take.mp4", seconds=6, tags={"creation_time": "2019-07-14T10:11:12Z"})
    film(folder / "sent.mp4", seconds=6, size=(80, 48), rate=5, crf=30)
    film(folder / "converted.mkv", seconds=6, codec="mpeg4", tags={"creation_time": "2024-01-01"})
    (folder / "converted.mkv").rename(folder / "converted.bin")
    film(folder / "cut.mp4", start=1.7, seconds=2.5, tags={"creation_time": "2020-01-01T10:00:00Z"})
    film(folder / "music.mp4", seconds=6, tunes=(2,), crf=26)
    film(folder / "titled.mp4", seconds=6, crf=26, retouch=subtitled)
    remux(take, folder / "turned.mp4", turn=90)
    remux(take, folder / "silent.mp4", tracks=[0])
    film(folder / "other.mp4", "coffee", seconds=6)
    film(folder / "other take.mp4", seconds=6, speed=1.5)
    assert grouped(album) == [
        {
            "take.mp4": "Best",
            **dict.fromkeys(["sent.mp4", "converted.bin"], "Probable copy"),
            **{"cut.mp4": "Trimmed", "turned.mp4": "Turned", "silent.mp4": "Muted"},
            **{"music.mp4": "Other sound", "titled.mp4": "Retouched"},
        }
    ]
    assert album.removals() == {}
    assert album.library.groups("scenes") == []
    relations = {(pair.a.name, pair.b.name): pair.relation for pair in album.library.pairs()}
    assert (relations["take.mp4", "sent.mp4"], relations["take.mp4", "cut.mp4"]) == (
        "probable",
        "edit",
    )


def test_the_whole_video_is_the_best_even_if_a_part_has_more_pixels(album):
    film(album.folder / "whole.mp4", seconds=6, size=(120, 72))
    film(album.folder / "part.mp4", start=2, seconds=3)
    assert grouped(album) == [{"whole.mp4": "Best", "part.mp4": "Trimmed"}]


def test_recordings_from_a_tripod_stay_apart(album):
    def passer_by(row):
        def draw(pixels, time):
            pixels[row : row + 14, int(30 * time) : int(30 * time) + 8] = 0
            return pixels

        return draw

    for row in 10, 30, 60:
        film(album.folder / f"{row}.mp4", speed=0, retouch=passer_by(row), seconds=4 - row // 60)
    for day in 1, 2:
        tags = {"creation_time": f"2020-01-0{day}T10:00:00Z"}
        film(album.folder / f"empty {day}.mp4", "coffee", speed=0, crf=20 + day, tags=tags)
        film(album.folder / f"dark {day}.mp4", retouch=lambda p, t, d=day: np.full_like(p, d * 3))
    assert grouped(album) == []


def test_a_verdict_parts_two_videos_and_a_late_one_finds_its_group(album):
    take, sent = (film(album.folder / f"{crf}.mp4", crf=crf) for crf in (20, 30))
    assert grouped(album) == [{"20.mp4": "Best", "30.mp4": "Probable copy"}]
    album.library.decide(take, sent, False)
    assert album.groups() == []
    album.library.decide(take, sent, None)
    film(album.folder / "better.mp4", size=(320, 192))
    assert grouped(album) == [
        {"better.mp4": "Best", "20.mp4": "Probable copy", "30.mp4": "Probable copy"}
    ]


def test_videos_change_nothing_for_the_photos_that_they_show(album):
    def answers():
        library = album.library
        library.scan([album.folder])
        hits = library.search(album.folder / "left.jpg", (100, 100, 400, 350)).hits
        kinds = "duplicates", "scenes", "places"
        return [library.groups(kind) for kind in kinds], library.pairs(), [h.photo for h in hits]

    for name, sample in ("left", "motorcycle"), ("right", "motorcycle right"), ("cat", "cat"):
        samples.save(samples.photo(sample), album.folder / f"{name}.jpg")
    before = answers()
    assert len(before[0][1]) == 1
    for sample in "motorcycle", "cat":
        film(album.folder / f"a {sample}.mp4", sample, tags={"location": "+48.8577+002.2950/"})
    assert answers() == before


@needs_ffmpeg
def test_ffmpegs_versions(album, tmp_path):
    folder = album.folder
    take = film(folder / "take.mp4", seconds=6)
    (subtitles := tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    copy = "-i", take, "-c", "copy"
    ffmpeg("-i", subtitles, *copy, "-map", "1", "-map", "0", folder / "subtitled.mkv")
    ffmpeg(*copy, "-metadata", "title=Paris", folder / "titled.mov")
    ffmpeg(*copy, folder / "plain.m2ts")
    ffmpeg("-ss", 1.5, *copy, folder / "edit list.mp4")
    ffmpeg("-i", take, "-qscale", 4, "-ar", 22050, folder / "old.wmv")
    ffmpeg("-itsscale", 2, *copy, folder / "slow.mp4")
    (group,) = grouped(album)
    assert (group.pop("edit list.mp4"), group.pop("old.wmv")) == ("Trimmed", "Probable copy")
    assert sorted(group.values()) == ["Best", "Identical", "Identical", "Identical"]
    assert album.removals().keys() == {"take.mp4"}
    held = album.held()
    assert "MPEG-TS container may hold more" in held.pop("plain.m2ts")
    (reason,) = (why for name, why in held.items() if name != "old.wmv")
    assert "subtitles." in reason or "caption." in reason
