"""Tables of what is known of videos, and of Live Photos."""

from sqlite_utils import Database, Migrations

cache = Migrations("videos")


@cache()
def create_videos(db: Database) -> None:
    db.execute("ALTER TABLE contents ADD COLUMN duration REAL")  # NULL for a photo
    db.execute(
        """CREATE TABLE footage (
            digest BLOB PRIMARY KEY,
            opening BLOB NOT NULL,
            sound INTEGER NOT NULL,
            times TEXT NOT NULL,
            frames BLOB NOT NULL
        )"""
    )
    db.execute(
        """CREATE TABLE live_photos (
            photo BLOB NOT NULL,
            clip BLOB NOT NULL,
            folder BLOB NOT NULL,
            PRIMARY KEY (photo, clip)
        ) WITHOUT ROWID"""
    )
    db.table("live_photos").create_index(["folder"])
    # Videos were only counted, so the next scan looks at them again.
    db.execute("UPDATE other_files SET kind = 'other', settled = NULL WHERE kind != 'skipped'")


@cache()
def create_video_comparisons(db: Database) -> None:
    db.execute(
        """CREATE TABLE video_tracks (
            digest BLOB PRIMARY KEY,
            coded BLOB NOT NULL,
            span REAL NOT NULL,
            lag REAL NOT NULL
        ) WITHOUT ROWID"""
    )
    db.table("same_videos").create({"picture": int, "original": int}, pk="picture")
    db.table("grouped_videos").create({"findings": bytes})
    db.table("searched_videos").create({"picture": int}, pk="picture")
    db.table("video_pairs").create(
        {"longer": int, "shorter": int, "related": int, "change": int}, pk=("longer", "shorter")
    )
