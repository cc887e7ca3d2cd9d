"""Tables about the cache itself: its methods, its files' checksums, and repairs under way."""

from sqlite_utils import Database, Migrations

cache = Migrations("upkeep")


@cache()
def create_upkeep(db: Database) -> None:
    db.table("methods").create({"part": str, "method": int}, pk="part")
    db.table("index_checksums").create(
        {"folder": str, "file": str, "size": int, "modified": int, "digest": bytes},
        pk=("folder", "file"),
    )
    db.table("rebuild_due").create({"quick": int})
