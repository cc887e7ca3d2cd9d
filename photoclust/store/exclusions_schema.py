"""Tables of what a scan leaves out."""

from sqlite_utils import Database, Migrations

user = Migrations("exclusions")


@user()
def create_exclusions(db: Database) -> None:
    db.execute("CREATE TABLE excluded_folders (path BLOB NOT NULL)")
    db.execute("CREATE TABLE excluded_patterns (pattern BLOB NOT NULL)")
