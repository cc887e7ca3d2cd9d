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


@cache()
def create_markings(db: Database) -> None:
    db.table("markings_basis").create(
        {"pictures": int, "masked": int, "spots": bytes, "patterns": bytes}
    )
    columns = "spots", "spot_places", "patterns", "pattern_places"
    db.table("markings").create({"picture": int, **dict.fromkeys(columns, bytes)}, pk="picture")
    db.table("rivals").create({"picture": int, "others": bytes, "standouts": bytes}, pk="picture")
