"""Which stages of a scan are up to date with the catalog, so that a rescan can skip them."""

from photoclust.store.database import Store


def reached(store: Store) -> set[str]:
    query = "SELECT name FROM milestones WHERE revision = (SELECT value FROM revision)"
    return {name for (name,) in store.db.execute(query)}


def reach(store: Store, name: str) -> None:
    with store.writing() as db:
        db.execute("REPLACE INTO milestones SELECT ?, value FROM revision", [name])


def forget(store: Store, name: str) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM milestones WHERE name = ?", [name])
