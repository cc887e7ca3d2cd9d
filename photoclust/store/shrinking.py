"""Giving the cache's unused space back to the disk."""

import sqlite3
from contextlib import closing

from photoclust.logs import tolerating
from photoclust.runtime.tasks import Activity, Task
from photoclust.store import migrating
from photoclust.store.database import Store

WORTHWHILE_SHARE = 0.3  # of the file; less is soon filled again


def shrink(store: Store, task: Task) -> None:
    """For the holder of the write lock. It needs room for a copy, and does nothing without."""
    with closing(migrating.connect(store.cache_path)) as db:
        free, pages = (
            db.execute(f"PRAGMA {of}_count").fetchone()[0] for of in ("freelist", "page")
        )
        if free > WORTHWHILE_SHARE * pages:
            task.begin(Activity.SHRINKING)
            with store.rewriting_cache():
                with tolerating("Shrinking the cache", sqlite3.OperationalError):
                    db.execute("VACUUM")
                db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
