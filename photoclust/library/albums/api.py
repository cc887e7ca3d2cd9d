"""`Library.albums`."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from photoclust.errors import PhotoclustError
from photoclust.library.albums.naming import tidied
from photoclust.library.inventory.lookup import PhotoOrPath, file_ids
from photoclust.library.recovery import Recovery
from photoclust.model import Album
from photoclust.store import albums
from photoclust.store.database import Store

Result = TypeVar("Result")


class Albums:
    """No two have the same name, whatever the letter case. Photos are given back as their ids."""

    def __init__(self, store: Store, recovery: Recovery) -> None:
        self._store, self._run = store, recovery.run

    def all(self) -> list[Album]:
        """By name."""
        return self._run(lambda: albums.current(self._store), needs_cache=False)

    def named(self, name: str) -> Album | None:
        wanted = tidied(name).casefold()
        return next((album for album in self.all() if album.name.casefold() == wanted), None)

    def create(self, name: str, photos: Iterable[PhotoOrPath] = ()) -> Album:
        store, files = self._store, self._files(photos)

        def work() -> Album:
            checked = self._unused(name)
            album = albums.create(store, checked)
            return Album(album, checked, albums.add(store, album, files))

        return self._write(work)

    def add(self, album: Album, photos: Iterable[PhotoOrPath]) -> frozenset[int]:
        """Returns those that were not in it."""
        files = self._files(photos)
        return self._write(lambda: albums.add(self._store, album.id, files), album)

    def remove(self, album: Album, photos: Iterable[PhotoOrPath]) -> frozenset[int]:
        """Returns those that were in it. They stay in the library."""
        files = self._files(photos)
        return self._write(lambda: albums.remove(self._store, album.id, files), album)

    def rename(self, album: Album, name: str) -> None:
        self._write(lambda: albums.update(self._store, album.id, self._unused(name, album)), album)

    def delete(self, album: Album) -> None:
        """Its photos stay in the library."""
        self._write(lambda: albums.update(self._store, album.id, album.name, deleted=True), album)

    def restore(self, album: Album) -> None:
        """Take a deletion back. If its name has been taken since, it gets a number."""
        store = self._store

        def work() -> None:
            if album.id not in albums.names(store):
                albums.update(store, album.id, albums.free_name(store, album.name))

        self._write(work)

    def _files(self, photos: Iterable[PhotoOrPath]) -> frozenset[int]:
        given = list(photos)
        return self._run(lambda: file_ids(self._store, given))

    def _unused(self, name: str, own: Album | None = None) -> str:
        if not (name := tidied(name)):
            raise PhotoclustError("An album needs a name")
        for album, other in albums.names(self._store).items():
            if other.casefold() == name.casefold() and (own is None or album != own.id):
                raise PhotoclustError(f"There is already an album called {other}")
        return name

    def _write(self, work: Callable[[], Result], album: Album | None = None) -> Result:
        def written() -> Result:
            with self._store.writing(cache=False):
                if album and album.id not in albums.names(self._store):
                    raise PhotoclustError(f"The album {album.name} has been deleted")
                return work()

        return self._run(written, needs_cache=False)
