"""Tables of what scenes are weighed by, and of their finer and coarser levels."""

from sqlite_utils import Database, Migrations

cache = Migrations("scene levels")


@cache()
def weigh_links(db: Database) -> None:
    # Links that were found without it count alike, until the next scan finds them again.
    db.execute("ALTER TABLE links ADD COLUMN coverage REAL NOT NULL DEFAULT 1")
    db.table("neighbours").create({"picture": int, "nearest": bytes}, pk="picture")
    db.table("resemblances").create({"pairs": bytes})
    db.table("scene_levels").create({"level": str, "head": int, "picture": int})
