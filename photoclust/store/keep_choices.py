"""What the user has said about which files stay."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from photoclust.model import Role
from photoclust.store import verdicts
from photoclust.store.database import Store


@dataclass(frozen=True, slots=True)
class KeepChoices:
    keepers: dict[int, int]  # by file id; higher for a later choice
    preferred: tuple[str, ...]  # folders, each ending in a separator
    protected: tuple[str, ...]
    different: set[tuple[int, int]]  # pictures, the lower id first
    swaps: dict[tuple[str, str], int]  # a folder and one that it beats; higher for a later choice

    def prefers(self, path: str) -> bool:
        return path.startswith(self.preferred)

    def protects(self, path: str) -> bool:
        return path.startswith(self.protected)

    def separates(self, first: int, second: int) -> bool:
        return (min(first, second), max(first, second)) in self.different


def read_choices(store: Store) -> KeepChoices:
    def folders(role: Role) -> tuple[str, ...]:
        rows = store.db.execute("SELECT path FROM folders WHERE role = ? ORDER BY 1", [role])
        return tuple(os.path.join(os.fsdecode(path), "") for (path,) in rows)

    rows = store.db.execute("SELECT keeps, loses, id FROM swaps")
    swaps = {(os.fsdecode(keeps), os.fsdecode(loses)): number for keeps, loses, number in rows}
    keepers = dict(store.db.execute("SELECT file, id FROM keepers"))
    return KeepChoices(
        keepers, folders("preferred"), folders("protected"), verdicts.different(store), swaps
    )


def save_keeper(store: Store, file: int | None, instead_of: Iterable[int]) -> None:
    with store.writing() as db:
        db.conn.executemany("DELETE FROM keepers WHERE file = ?", [[old] for old in instead_of])
        if file is not None:
            db.execute("REPLACE INTO keepers (file) VALUES (?)", [file])


def save_swap(store: Store, keeps: bytes, loses: bytes) -> None:
    with store.writing() as db:
        db.execute(
            "DELETE FROM swaps WHERE keeps IN (?1, ?2) AND loses IN (?1, ?2)", [keeps, loses]
        )
        db.execute("INSERT INTO swaps (keeps, loses) VALUES (?, ?)", [keeps, loses])


def save_role(store: Store, folder: bytes, role: Role) -> None:
    with store.writing() as db:
        db.execute("UPDATE folders SET role = ? WHERE path = ?", [role, folder])
