"""Tables of what the user said about pairs and groups."""

from sqlite_utils import Database, Migrations

user = Migrations("review")


@user()
def create_review(db: Database) -> None:
    # The ids rise, so they give the order in which things were said.
    db.execute(
        """CREATE TABLE verdicts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            a INTEGER NOT NULL,
            b INTEGER NOT NULL CHECK (a < b),
            same INTEGER NOT NULL,
            UNIQUE (a, b)
        )"""
    )
