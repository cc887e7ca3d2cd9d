"""Tables of albums and flags, and of the files that take them over."""

from sqlite_utils import Database, Migrations

user = Migrations("albums")


@user()
def create_albums(db: Database) -> None:
    # A deleted album keeps its rows: it can be restored, and its Takeout folder is not read again.
    db.execute(
        """CREATE TABLE albums (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            takeout TEXT UNIQUE,
            deleted INTEGER NOT NULL DEFAULT 0
        )"""
    )
    for table, column in ("album_files", "file"), ("takeout_pictures", "picture"):
        db.execute(
            f"""CREATE TABLE {table} (
                album INTEGER NOT NULL REFERENCES albums,
                {column} INTEGER NOT NULL,
                PRIMARY KEY (album, {column})
            ) WITHOUT ROWID"""
        )
    db.execute(
        """CREATE TABLE flags (
            file INTEGER PRIMARY KEY,
            picture INTEGER NOT NULL,
            flag TEXT NOT NULL CHECK (flag IN ('favourite', 'reject'))
        )"""
    )
    db.execute("CREATE TABLE heirs (file INTEGER PRIMARY KEY, heir INTEGER NOT NULL)")
