"""Libraries as released versions left them.

Each archive holds `library`, and the folder `photos` that it knew as /photos. The pictures are
scikit-image's samples. Never make an archive again with a later version.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from photoclust import Library

PATH_COLUMNS = {
    "library.db": {"folders": ["path"], "files": ["path"], "moves": ["path", "keeper", "place"]},
    "cache/cache.db": {"other_files": ["path"]},
}


@pytest.fixture
def home(tmp_path):
    """Format 1, unpacked, and with its paths leading to where the photos are now."""
    shutil.unpack_archive(Path(__file__).parent / "released/format-1.zip", tmp_path)
    home = tmp_path.resolve()

    def here(path):
        return os.fsencode(home / os.fsdecode(path).lstrip("/"))

    for name, tables in PATH_COLUMNS.items():
        with closing(sqlite3.connect(home / "library" / name)) as db, db:
            db.create_function("here", 1, here)
            db.create_function("anchor", 0, lambda: os.fsencode(home.anchor))
            for table, columns in tables.items():
                db.execute(f"UPDATE {table} SET {', '.join(f'{c} = here({c})' for c in columns)}")
                if table in ("files", "moves"):
                    db.execute(f"UPDATE {table} SET mount = anchor()")
    return home


def groups(library, kind):
    return {
        tuple(Path(member.photo.path).parts[-2:] for member in group.members): group.name
        for group in library.groups(kind)
    }


def assert_intact(library):
    assert library.settings().scoring == "tfidf"
    assert {Path(folder.path).name: folder.role for folder in library.folders()} == {
        "photos": "normal",
        "Album": "preferred",
        "Archive": "protected",
    }
    assert [({a.name, b.name}, same) for a, b, same in library.review.verdicts()] == [
        ({"cat.jpg", "coffee chosen.jpg"}, True),
        ({"rocket.jpg", "astronaut.jpg"}, False),
    ]
    assert groups(library, "duplicates") == {
        (("Album", "astronaut.jpg"), ("Archive", "astronaut small.jpg")): "",
        (("Album", "rocket.jpg"), ("Archive", "rocket.jpg")): "Launch ✦",
        (("Inbox", "coffee chosen.jpg"), ("Inbox", "coffee.jpg")): "",
    }
    assert {
        frozenset(n for _, n in own): name for own, name in groups(library, "scenes").items()
    } == {
        frozenset(["cat.jpg", "coffee chosen.jpg", "coffee.jpg"]): "",
        frozenset(["left.jpg", "right.jpg"]): "Workshop",
    }
    assert [each.path.endswith("broken.jpg") for each in library.skipped()] == [True]
    assert [(run.files, run.away) for run in library.cleanup.history()] == [(3, 3)]


def test_format_1_opens_whole_and_its_clean_up_can_be_undone(home):
    photos = home / "photos"
    quarantined = {path.name: path.read_bytes() for path in photos.glob(".photoclust*/*/*/*")}
    with Library(home / "library") as library:
        assert_intact(library)
        hits = library.search(photos / "Album/left.jpg").hits
        assert [hit.photo.name for hit in hits if hit.verified] == ["left.jpg", "right.jpg"]

        report = library.scan()
        assert (report.photos, report.added, report.changed, report.missing) == (9, 0, 0, 0)
        assert_intact(library)
        assert [removal.photo.name for removal in library.cleanup.plan().removals] == ["coffee.jpg"]

        restored = library.cleanup.undo().paths
    assert len(restored) == 3
    assert {Path(path).name: Path(path).read_bytes() for path in restored} == quarantined


def test_format_1_shows_its_photos_while_their_drive_is_away(home):
    (home / "photos").rename(home / "away")
    with Library(home / "library") as library:
        library.scan()
        assert [photo.offline for photo in library.photos()] == [True] * 9
        assert all(map(library.preview, library.photos()))
