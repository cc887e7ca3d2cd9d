"""Tables of folders, files and what the first pass reads from them."""

from sqlite_utils import Database, Migrations

user = Migrations("catalog")
cache = Migrations("contents")


@user()
def create_catalog(db: Database) -> None:
    db.table("folders").create({"id": int, "path": bytes}, pk="id")
    db.table("folders").create_index(["path"], unique=True)


@cache()
def create_contents(db: Database) -> None:
    db.table("previews").create({"picture": int, "jpeg": bytes}, pk="picture")
