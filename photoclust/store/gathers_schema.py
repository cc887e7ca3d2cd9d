"""Tables of the journal of gathers and imports."""

from sqlite_utils import Database, Migrations

user = Migrations("gathers")


@user()
def create_gathers(db: Database) -> None:
    # `role` is the one that the destination had before, and NULL if the library did not have it.
    db.execute(
        """CREATE TABLE gathers (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            started REAL NOT NULL,
            destination BLOB NOT NULL,
            imported INTEGER NOT NULL,
            role TEXT,
            finished INTEGER NOT NULL DEFAULT 0
        )"""
    )
    db.execute(
        """CREATE TABLE transfers (
            id INTEGER PRIMARY KEY,
            gather INTEGER NOT NULL REFERENCES gathers,
            bundle INTEGER NOT NULL,
            source BLOB NOT NULL,
            target BLOB NOT NULL,
            mount BLOB NOT NULL,
            move INTEGER NOT NULL,
            item INTEGER NOT NULL,
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            state TEXT NOT NULL CHECK (state IN ('open', 'done', 'undoing', 'undone', 'gone')),
            file INTEGER
        )"""
    )
    db.table("transfers").create_index(["gather", "bundle"])
    db.table("transfers").create_index(["state", "item", "file"])
