"""Tables of settings, features, the index, links and scenes."""

from sqlite_utils import Database, Migrations

user = Migrations("settings")
cache = Migrations("matches")


@user()
def create_settings(db: Database) -> None:
    db.table("settings").create({"key": str, "value": str}, pk="key")


@cache()
def create_matches(db: Database) -> None:
    db.table("descriptions").create(
        {
            "picture": int,
            "width": float,
            "height": float,
            "palette": bytes,
            "frames": bytes,
            "descriptors": bytes,
        },
        pk="picture",
    )
    # Lists the pictures without reading a page of each large row.
    db.table("descriptions").create_index(["picture"])
    db.table("vocabularies").create({"name": str, "pictures": int, "active": int}, pk="name")
    db.table("segments").create({"id": int, "name": str, "vocabulary": str}, pk="id")
    db.table("synonyms").create({"vocabulary": str, "name": str, "pictures": int}, pk="vocabulary")
    db.table("matched").create({"picture": int}, pk="picture")
    db.execute(
        """CREATE TABLE links (
            a INTEGER NOT NULL,
            b INTEGER NOT NULL CHECK (a < b),
            relation TEXT NOT NULL,
            score REAL NOT NULL,
            inliers INTEGER NOT NULL,
            change INTEGER NOT NULL,
            homography BLOB,
            PRIMARY KEY (a, b)
        ) WITHOUT ROWID"""
    )
    db.table("links").create_index(["b"])
    db.table("clusterings").create({"graph": bytes, "labels": bytes}, pk="graph")
    db.table("scene_members").create({"position": int, "scene": int, "picture": int}, pk="position")
    db.table("applied_settings").create({"key": str, "value": str}, pk="key")
    db.table("milestones").create({"name": str, "revision": int}, pk="name")
