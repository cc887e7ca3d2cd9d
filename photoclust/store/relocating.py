"""Carrying all that is stored under a folder's path over to its new path."""

import os
from collections.abc import Iterable

from photoclust.files.walking import as_prefix
from photoclust.store import catalog_updates
from photoclust.store.database import Store

# The columns that name a folder which the user said something about. Library folders aside.
_CHOICES = {"swaps": ["keeps", "loses"], "excluded_folders": ["path"]}
_OTHER_PATHS = {
    "carries": ["sidecar"],
    "moves": ["keeper"],
    "gathers": ["destination"],
    "transfers": ["source", "target"],
}
_STRENGTH = "normal", "preferred", "protected"


def remembered_folders(store: Store) -> set[bytes]:
    """The folders that a choice or an undo depends on."""
    columns = [(table, column) for table, own in _CHOICES.items() for column in own]
    query = " UNION ".join(f"SELECT {c} FROM {t}" for t, c in [("folders", "path"), *columns])
    away = store.db.execute("SELECT path FROM moves WHERE state != 'restored'")
    return {os.path.dirname(path) for (path,) in away} | {p for (p,) in store.db.execute(query)}


def moved(path: bytes, old: bytes, new: bytes) -> bytes:
    """Where `path` is once the folder `old` is `new`."""
    if path == old:
        return new
    prefix = as_prefix(old)
    return as_prefix(new) + path[len(prefix) :] if path.startswith(prefix) else path


def move_choices(store: Store, old: bytes, new: bytes, *, keep_old: bool) -> None:
    """Roles and swaps. Of two roles for one folder, the one that removes less stays."""
    with store.writing() as db:
        roles = dict(db.execute("SELECT path, role FROM folders"))
        for path, role in roles.items():
            if (there := moved(path, old, new)) != path:
                role = max(role, roles.get(there, role), key=_STRENGTH.index)
                db.execute("REPLACE INTO folders (path, role) VALUES (?, ?)", [there, role])
                if not keep_old:
                    db.execute("DELETE FROM folders WHERE path = ?", [path])
        db.conn.create_function("moved", 1, lambda path: moved(path, old, new))
        for table, columns in (_CHOICES | _OTHER_PATHS).items():
            db.execute(f"UPDATE {table} SET {', '.join(f'{c} = moved({c})' for c in columns)}")
        for table in "other_files", "hard_linked", "symbolic_links":  # the scan lists them anew
            db.execute(f"DELETE FROM {table} WHERE moved(path) != path")


def move_files(
    store: Store, rows: Iterable[catalog_updates.FileRow], old: bytes, new: bytes
) -> None:
    files = [row._replace(path=moved(row.path, old, new)) for row in rows]
    catalog_updates.save(store, catalog_updates.CatalogUpdate(files=files))
