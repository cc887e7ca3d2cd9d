"""Limiting a query to some ids."""

import json
import sqlite3
from collections.abc import Iterable

from photoclust.store.database import Store

Among = Iterable[int] | None  # None is for all


def execute_among(store: Store, query: str, column: str, ids: Among) -> sqlite3.Cursor:
    """Where `query` says AMONG, the column must hold one of the ids."""
    if ids is None:
        return store.db.execute(query.replace("AMONG", "1"))
    condition = f"{column} IN (SELECT value FROM json_each(?))"
    return store.db.execute(query.replace("AMONG", condition), [json.dumps(list(map(int, ids)))])
