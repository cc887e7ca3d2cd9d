"""Each picture's features and colours."""

from collections.abc import Iterable

import numpy as np

from photoclust.features import local
from photoclust.features.description import Description
from photoclust.store import parts
from photoclust.store.database import DamagedCache, Store


def described(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM descriptions")}


def load(store: Store, picture: int, describer: local.Describer) -> Description | None:
    query = "SELECT * FROM descriptions WHERE picture = ?"
    for _, width, height, palette, *packed in store.db.execute(query, [picture]).fetchall():
        try:
            features = local.unpack(packed[0], packed[1], (width, height), describer)
        except (ValueError, TypeError) as error:
            if parts.Part.DESCRIPTIONS in parts.outdated(store):  # until the next scan
                return None
            raise DamagedCache("description", picture) from error
        return Description(features, np.frombuffer(palette, np.uint8))
    return None


def save(store: Store, descriptions: Iterable[tuple[int, Description]]) -> None:
    rows = [
        (picture, *each.features.extent, each.palette.tobytes(), *local.pack(each.features))
        for picture, each in descriptions
    ]
    with store.writing() as db:
        db.conn.executemany("INSERT OR REPLACE INTO descriptions VALUES (?, ?, ?, ?, ?, ?)", rows)
