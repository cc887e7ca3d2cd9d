"""Tables of what the user said about pairs and groups."""

from sqlite_utils import Database, Migrations

user = Migrations("review")
cache = Migrations("scene graph")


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


@user()
def create_stand_ins(db: Database) -> None:
    db.execute(
        """CREATE TABLE stand_ins (
            picture INTEGER NOT NULL, duplicate INTEGER NOT NULL, PRIMARY KEY (picture, duplicate)
        ) WITHOUT ROWID"""
    )


@user()
def create_names(db: Database) -> None:
    # A name is on every picture that its group had. The rows of one naming share its number.
    db.execute(
        """CREATE TABLE group_names (
            kind TEXT NOT NULL,
            picture INTEGER NOT NULL,
            naming INTEGER NOT NULL,
            name TEXT NOT NULL,
            PRIMARY KEY (kind, picture)
        ) WITHOUT ROWID"""
    )


@cache()
def create_scene_graph(db: Database) -> None:
    db.table("scene_graph").create({"ends": bytes, "scores": bytes})
