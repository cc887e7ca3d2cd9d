"""Tables of the keepers that the user chose, and the journal of clean-ups."""

from sqlite_utils import Database, Migrations

user = Migrations("cleanup")
cache = Migrations("cleanup")


@user()
def create_cleanup(db: Database) -> None:
    # The ids rise, so the latest choice is known when two groups become one.
    db.execute(
        "CREATE TABLE keepers (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL UNIQUE)"
    )
    db.execute("CREATE TABLE cleanups (id INTEGER PRIMARY KEY, started REAL NOT NULL)")
    db.execute(
        """CREATE TABLE moves (
            id INTEGER PRIMARY KEY,
            cleanup INTEGER NOT NULL REFERENCES cleanups,
            file INTEGER,
            path BLOB NOT NULL,
            keeper BLOB NOT NULL,
            mount BLOB NOT NULL,
            place BLOB NOT NULL,
            state TEXT NOT NULL
                CHECK (state IN ('moving', 'moved', 'restoring', 'restored', 'gone')),
            size INTEGER NOT NULL,
            modified INTEGER NOT NULL,
            inode INTEGER NOT NULL,
            digest BLOB NOT NULL
        )"""
    )
    db.table("moves").create_index(["cleanup"])
    db.table("moves").create_index(["state"])


@user()
def create_carries(db: Database) -> None:
    db.execute(
        """CREATE TABLE carries (
            id INTEGER PRIMARY KEY,
            cleanup INTEGER NOT NULL,
            file INTEGER NOT NULL,
            sidecar BLOB NOT NULL,
            before BLOB,
            after BLOB NOT NULL,
            properties TEXT NOT NULL
        )"""
    )
    db.table("moves").create_index(["cleanup", "file"])
    db.table("moves").create_index(["cleanup", "keeper"])


@user()
def create_swaps(db: Database) -> None:
    db.execute(
        """CREATE TABLE swaps (
            id INTEGER PRIMARY KEY AUTOINCREMENT, keeps BLOB NOT NULL, loses BLOB NOT NULL
        )"""
    )


@cache()
def create_symbolic_links(db: Database) -> None:
    db.execute(
        "CREATE TABLE symbolic_links (path BLOB PRIMARY KEY, target BLOB NOT NULL) WITHOUT ROWID"
    )
