"""The table of what has been written to XMP sidecars."""

from sqlite_utils import Database, Migrations

user = Migrations("sidecars")


@user()
def create_written_sidecars(db: Database) -> None:
    db.execute(
        """CREATE TABLE written_sidecars (
            file INTEGER PRIMARY KEY,
            said TEXT NOT NULL,
            added TEXT NOT NULL,
            replaced TEXT NOT NULL,
            created INTEGER NOT NULL
        )"""
    )
