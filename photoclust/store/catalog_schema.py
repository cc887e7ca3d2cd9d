"""Tables of folders, files and what the first pass reads from them."""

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
