"""Which stages are up to date with the catalog, so that a rescan can skip them."""

from typing import Literal

from photoclust.store import catalog
from photoclust.store.database import Store

Milestone = Literal["grouped", "matched"]


def is_reached(store: Store, name: Milestone) -> bool:
    rows = store.db.execute("SELECT revision FROM milestones WHERE name = ?", [name]).fetchall()
    return rows == [(catalog.revision(store),)]


def reach(store: Store, name: Milestone) -> None:
    with store.writing() as db:
        db.execute("REPLACE INTO milestones VALUES (?, ?)", [name, catalog.revision(store)])
