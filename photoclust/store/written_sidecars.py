"""What was written to each photo's sidecar, so that it can be taken back and nothing else."""

import json
from typing import NamedTuple

from photoclust.store.database import Store


class Written(NamedTuple):
    said: str  # the flag, date and tags as JSON; empty until the write is over
    added: dict[str, str | list[str]]  # by XMP property
    replaced: dict[str, str]  # the plain values that those took the place of
    created: bool  # there was no sidecar before


def said(store: Store) -> dict[int, str]:
    return dict(store.db.execute("SELECT file, said FROM written_sidecars"))


def of(store: Store, file: int) -> Written | None:
    rows = store.db.execute("SELECT * FROM written_sidecars WHERE file = ?", [file]).fetchall()
    for _, text, added, replaced, created in rows:
        return Written(text, json.loads(added), json.loads(replaced), bool(created))
    return None


def save(store: Store, file: int, written: Written | None) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM written_sidecars WHERE file = ?", [file])
        if written:
            text, added, replaced, created = written
            values = [file, text, json.dumps(added), json.dumps(replaced), created]
            db.execute("INSERT INTO written_sidecars VALUES (?, ?, ?, ?, ?)", values)
