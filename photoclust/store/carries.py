"""The journal of what was carried into sidecars. Each is written down before it is done."""

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from photoclust.store.database import Store


class Carry(NamedTuple):
    id: int
    cleanup: int
    file: int  # the lesser file
    sidecar: str
    before: bytes | None  # the sidecar's content; None if there was none
    after: bytes
    values: Mapping[str, str | list[str]]  # by XMP property


def add(store: Store, carry: Carry) -> None:
    row = [*carry[1:3], os.fsencode(carry.sidecar), *carry[4:6], json.dumps(carry.values)]
    with store.writing() as db:
        db.execute("INSERT INTO carries VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)


def drop(store: Store, carry: Carry) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM carries WHERE id = ?", [carry.id])


def needless(store: Store) -> list[Carry]:
    """Their file did not move, or all that went for their keeper is back. The latest first."""
    rows = store.db.execute(
        """SELECT carries.*, own.keeper FROM carries LEFT JOIN moves AS own USING (cleanup, file)
        WHERE own.id IS NULL OR NOT EXISTS (
            SELECT 1 FROM moves
            WHERE cleanup = own.cleanup AND keeper = own.keeper AND state != 'restored'
        ) ORDER BY carries.id DESC"""
    )
    found = []
    for number, cleanup, file, sidecar, before, after, values, keeper in rows:
        # The journal of moves knows where the keeper's folder is now.
        path = os.path.join(os.path.dirname(keeper or sidecar), os.path.basename(sidecar))
        found.append(
            Carry(number, cleanup, file, os.fsdecode(path), before, after, json.loads(values))
        )
    return found
