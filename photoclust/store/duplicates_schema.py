"""Tables of proved copies and duplicate groups."""

from sqlite_utils import Database, Migrations

cache = Migrations("duplicates")

_PAIR = "a INTEGER NOT NULL, b INTEGER NOT NULL"
_BY_PAIR = "PRIMARY KEY (a, b)) WITHOUT ROWID"
_VERDICT = "finding TEXT NOT NULL, source INTEGER, misfit REAL NOT NULL"


@cache()
def create_duplicates(db: Database) -> None:
    # What was measured. It depends on two pictures' pixels alone, so it never goes stale.
    db.execute(f"CREATE TABLE glances ({_PAIR}, changed REAL NOT NULL, {_BY_PAIR}")
    for question in "copy", "edit":
        db.execute(f"CREATE TABLE {question}_verdicts ({_PAIR}, {_VERDICT}, {_BY_PAIR}")

    # The files that were searched, and what was found among them.
    db.execute(
        """CREATE TABLE sketches (
            file INTEGER PRIMARY KEY,
            digest BLOB NOT NULL,
            picture INTEGER NOT NULL,
            pixels BLOB NOT NULL
        )"""
    )
    db.execute(
        f"""CREATE TABLE copy_candidates (
            {_PAIR}, series INTEGER NOT NULL, PRIMARY KEY (a, b, series)
        ) WITHOUT ROWID"""
    )

    # What follows from it for the photos that were there at the catalog's `revision`.
    db.execute("CREATE TABLE copies_found (revision INTEGER NOT NULL)")
    db.execute(
        """CREATE TABLE copies (
            picture INTEGER PRIMARY KEY, original INTEGER NOT NULL, identical INTEGER NOT NULL
        )"""
    )
    db.execute(f"CREATE TABLE near_copies ({_PAIR}, {_VERDICT}, {_BY_PAIR}")

    db.execute(f"CREATE TABLE lookalikes ({_PAIR}, {_BY_PAIR}")
    db.execute(
        """CREATE TABLE duplicate_members (
            position INTEGER PRIMARY KEY,
            duplicate_group INTEGER NOT NULL,
            file INTEGER NOT NULL,
            picture INTEGER NOT NULL,
            relation TEXT NOT NULL,
            label TEXT NOT NULL,
            reason TEXT NOT NULL,
            gain INTEGER NOT NULL
        )"""
    )


@cache()
def store_members_as_codes(db: Database) -> None:
    for table in "duplicate_members", "copies_found":
        db.execute(f"DROP TABLE {table}")
    db.execute(
        """CREATE TABLE duplicate_members (
            position INTEGER PRIMARY KEY,
            duplicate_group INTEGER NOT NULL,
            file INTEGER NOT NULL,
            picture INTEGER NOT NULL,
            relation TEXT NOT NULL,
            reason TEXT NOT NULL,
            reference INTEGER NOT NULL,
            change INTEGER NOT NULL
        )"""
    )
    db.execute("ALTER TABLE glances RENAME TO preview_changes")
    for check in "copy", "edit":
        db.execute(f"ALTER TABLE {check}_verdicts RENAME TO {check}_comparisons")


@cache()
def note_what_groups_are_drawn_from(db: Database) -> None:
    # Each file's place among its equals, before any keeper or role is chosen.
    db.execute("CREATE TABLE precedence (file INTEGER PRIMARY KEY, place INTEGER NOT NULL)")
    db.execute(
        "CREATE TABLE grouped_pictures (picture INTEGER PRIMARY KEY, inputs INTEGER NOT NULL)"
    )
    db.execute(
        """CREATE TABLE folder_traits (
            path BLOB PRIMARY KEY, inputs INTEGER NOT NULL, by_file TEXT NOT NULL
        )"""
    )


@cache()
def note_grouped_edits(db: Database) -> None:
    db.execute("CREATE TABLE grouped_edits (digest BLOB NOT NULL)")
