"""Where the photos' GPS tags and sidecars say that they were taken."""

from typing import NamedTuple

from photoclust.store import dates
from photoclust.store.database import Store


class Tag(NamedTuple):
    file: int
    picture: int
    latitude: float
    longitude: float


def tags(store: Store) -> list[Tag]:
    """In an order that does not depend on the files' names."""
    rows = store.db.execute(
        f"""SELECT id, files.picture, {dates.LATITUDE} AS north, {dates.LONGITUDE}
        FROM files CROSS JOIN contents USING (digest) {dates.BESIDE}
        WHERE state != 'missing' AND north IS NOT NULL AND duration IS NULL ORDER BY 2, 3, 4"""
    )
    return [Tag._make(row) for row in rows]
