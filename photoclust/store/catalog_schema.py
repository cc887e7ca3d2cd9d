"""Tables of folders, files and what the first pass reads from them."""

import json

from sqlite_utils import Database, Migrations

user = Migrations("catalog")
cache = Migrations("contents")


@user()
def create_catalog(db: Database) -> None:
    db.execute(
        """CREATE TABLE folders (
            id INTEGER PRIMARY KEY,
            path BLOB NOT NULL UNIQUE,
            role TEXT NOT NULL DEFAULT 'normal' CHECK (role IN ('normal', 'preferred', 'protected'))
        )"""
    )
    db.execute(
        """CREATE TABLE files (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path BLOB NOT NULL,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            changed INTEGER NOT NULL,
            inode INTEGER NOT NULL,
            mount BLOB NOT NULL,
            digest BLOB NOT NULL,
            picture INTEGER NOT NULL,
            state TEXT NOT NULL CHECK (state IN ('present', 'offline', 'missing'))
        )"""
    )
    db.table("files").create_index(["path"])
    db.table("files").create_index(["picture"])
    db.execute("CREATE TABLE revision AS SELECT 0 AS value")


@cache()
def create_contents(db: Database) -> None:
    db.execute(
        """CREATE TABLE contents (
            digest BLOB PRIMARY KEY,
            picture INTEGER NOT NULL,
            format TEXT NOT NULL,
            width INTEGER NOT NULL,
            height INTEGER NOT NULL,
            lossless INTEGER NOT NULL,
            damaged INTEGER NOT NULL,
            taken TEXT,
            camera TEXT,
            software TEXT,
            latitude REAL,
            longitude REAL,
            metadata_fields INTEGER NOT NULL,
            extras TEXT NOT NULL
        ) WITHOUT ROWID"""
    )
    db.table("previews").create({"picture": int, "jpeg": bytes}, pk="picture")
    db.table("tinies").create(
        {"picture": int, "width": int, "height": int, "pixels": bytes}, pk="picture"
    )
    db.execute(
        """CREATE TABLE other_files (
            path BLOB PRIMARY KEY,
            kind TEXT NOT NULL CHECK (kind IN ('skipped', 'video', 'other')),
            reason TEXT NOT NULL,
            settled TEXT
        ) WITHOUT ROWID"""
    )


@cache()
def store_problems_as_codes(db: Database) -> None:
    db.execute("ALTER TABLE other_files RENAME TO worded")
    db.execute(
        """CREATE TABLE other_files (
            path BLOB PRIMARY KEY,
            kind TEXT NOT NULL CHECK (kind IN ('skipped', 'video', 'other')),
            problem TEXT NOT NULL,
            details TEXT NOT NULL,
            size INTEGER NOT NULL,
            settled TEXT
        ) WITHOUT ROWID"""
    )
    # None is settled, so the next scan looks at each again.
    db.execute(
        """INSERT INTO other_files
        SELECT path, kind, 'SYSTEM', json_array(reason), 0, NULL FROM worded"""
    )
    db.execute("DROP TABLE worded")


@cache()
def create_hard_linked(db: Database) -> None:
    db.execute("CREATE TABLE hard_linked (path BLOB PRIMARY KEY) WITHOUT ROWID")


@cache()
def note_reading_method(db: Database) -> None:
    db.execute("ALTER TABLE contents ADD COLUMN method INTEGER NOT NULL DEFAULT 1")


@cache()
def store_statements(db: Database) -> None:
    db.execute(
        """CREATE TABLE statements (
            digest BLOB PRIMARY KEY,
            marks BLOB NOT NULL,
            caption TEXT,
            keywords TEXT NOT NULL
        )"""
    )
    # Until a file is read again, it is known which kinds of things it holds.
    kinds = [
        *("GPS position", "caption", "keywords", "rating", "editing history", "embedded video"),
        *("more frames or pages", "layers", "transparency", "more than 8 bits a channel"),
        *("wide colour gamut", "print colours", "gain map", "depth map", "compressed metadata"),
    ]
    rows = db.execute("SELECT digest, extras FROM contents WHERE extras != '[]'").fetchall()
    for digest, extras in rows:
        codes = sorted({kinds.index(name) for name, _ in json.loads(extras)})
        marks = b"".join(bytes([code, 0]) + bytes([code]) * 6 for code in codes)
        db.execute("INSERT INTO statements VALUES (?, ?, NULL, '[]')", [digest, marks])
    db.execute("ALTER TABLE contents DROP COLUMN extras")
    for column in "utc_offset INTEGER", "dates TEXT NOT NULL DEFAULT ''", "saved TEXT":
        db.execute(f"ALTER TABLE contents ADD COLUMN {column}")
    db.execute("UPDATE contents SET dates = 'exif=' || taken WHERE taken IS NOT NULL")
