"""Albums. A file that has gone is shown as its heir."""

from collections.abc import Collection, Iterable, Mapping

from photoclust.model import Album
from photoclust.store.database import Store
from photoclust.store.heirs import Heirs


def current(store: Store) -> list[Album]:
    """By name."""
    heirs = Heirs(store)
    return [
        Album(album, name, frozenset(_shown(store, album, heirs).values()))
        for album, name in sorted(names(store).items(), key=lambda each: each[1].casefold())
    ]


def names(store: Store) -> dict[int, str]:
    return dict(store.db.execute("SELECT id, name FROM albums WHERE NOT deleted"))


def free_name(store: Store, wanted: str) -> str:
    """With a number, if an album has it in any letter case."""
    taken = {name.casefold() for name in names(store).values()}
    numbered = (f"{wanted} ({number})" for number in range(2, len(taken) + 2))
    return next(name for name in (wanted, *numbered) if name.casefold() not in taken)


def create(store: Store, name: str, takeout: str | None = None) -> int:
    with store.writing(cache=False) as db:
        added = db.execute("INSERT INTO albums (name, takeout) VALUES (?, ?)", [name, takeout])
    return added.lastrowid or 0


def update(store: Store, album: int, name: str, *, deleted: bool = False) -> None:
    with store.writing(cache=False) as db:
        db.execute("UPDATE albums SET name = ?, deleted = ? WHERE id = ?", [name, deleted, album])


def add(store: Store, album: int, files: Iterable[int]) -> frozenset[int]:
    """Returns those that it did not show before."""
    with store.writing(cache=False) as db:
        new = frozenset(files).difference(_shown(store, album, Heirs(store)).values())
        rows = [(album, file) for file in sorted(new)]
        db.conn.executemany("REPLACE INTO album_files VALUES (?, ?)", rows)
    return new


def remove(store: Store, album: int, files: Collection[int]) -> frozenset[int]:
    """Returns those that it did show."""
    with store.writing(cache=False) as db:
        shown = _shown(store, album, Heirs(store))
        rows = [(album, file) for file in shown if shown[file] in files]
        db.conn.executemany("DELETE FROM album_files WHERE album = ? AND file = ?", rows)
    return frozenset(shown[file] for _, file in rows)


def take_in(store: Store, takeout: str, files: Mapping[int, int]) -> None:
    """Add files, given with their pictures, to the album that a Takeout calls so.

    A picture is added once, so what the user took out stays out.
    """
    with store.writing(cache=False) as db:
        rows = db.execute("SELECT id FROM albums WHERE takeout = ?", [takeout]).fetchall()
        album = rows[0][0] if rows else create(store, free_name(store, takeout), takeout)
        query = "SELECT picture FROM takeout_pictures WHERE album = ?"
        seen = {picture for (picture,) in db.execute(query, [album])}
        new = {picture: file for file, picture in files.items() if picture not in seen}
        write = db.conn.executemany
        write("INSERT INTO takeout_pictures VALUES (?, ?)", [(album, each) for each in new])
        write("REPLACE INTO album_files VALUES (?, ?)", [(album, file) for file in new.values()])


def _shown(store: Store, album: int, heirs: Heirs) -> dict[int, int]:
    """For each file that was put in the album, the one that stands there now."""
    query = "SELECT id, state = 'missing' FROM album_files JOIN files ON id = file WHERE album = ?"
    rows = store.db.execute(query, [album]).fetchall()
    return {file: shown for file, gone in rows if (shown := heirs.of(file) if gone else file)}
