"""Which photos have a clip. A clip is among the other files, of the kind `video`."""

import os
from collections.abc import Iterable

from photoclust.store import catalog_updates
from photoclust.store.catalog_updates import CatalogUpdate
from photoclust.store.database import Store


def save(
    store: Store,
    folders: Iterable[bytes],
    pairs: Iterable[tuple[bytes, bytes]],
    changes: CatalogUpdate,
) -> None:
    """These `pairs` of a photo and a clip are all that these folders have."""
    with store.writing() as db:
        db.conn.executemany("DELETE FROM live_photos WHERE folder = ?", zip(folders))
        rows = [(photo, clip, os.path.dirname(photo)) for photo, clip in pairs]
        db.conn.executemany("REPLACE INTO live_photos VALUES (?, ?, ?)", rows)
        catalog_updates.save(store, changes)


def orphans(store: Store) -> list[bytes]:
    """The clips whose photo has gone, or could not be read."""
    rows = store.db.execute(
        """SELECT path FROM other_files WHERE kind = 'video' AND path NOT IN (
            SELECT clip FROM live_photos JOIN files ON path = photo WHERE state != 'missing')"""
    )
    return [path for (path,) in rows]
