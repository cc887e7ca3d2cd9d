"""Tables of what only sharpens scenes and search."""

from sqlite_utils import Database, Migrations

cache = Migrations("search")


@cache()
def create_appearances(db: Database) -> None:
    # Apart, so that reading all the short rows does not read the long ones.
    db.table("appearances").create({"picture": int, "whole": bytes}, pk="picture")
    db.table("patch_codes").create({"picture": int, "height": int, "codes": bytes}, pk="picture")


@cache()
def mark_fine_segments(db: Database) -> None:
    db.execute("ALTER TABLE segments ADD COLUMN fine INTEGER NOT NULL DEFAULT 0")


@cache()
def index_appearances(db: Database) -> None:
    db.table("appearances").create_index(["picture"])  # each search counts them
