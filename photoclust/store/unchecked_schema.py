"""The pictures whose likely copies still await their proof."""

from sqlite_utils import Database, Migrations

cache = Migrations("unchecked")


@cache()
def create_unchecked(db: Database) -> None:
    db.execute("CREATE TABLE unchecked (picture INTEGER PRIMARY KEY)")
