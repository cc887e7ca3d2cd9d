"""`Library.flags`."""

from collections.abc import Iterable, Mapping

from photoclust.library.inventory.lookup import PhotoOrPath, file_ids
from photoclust.library.recovery import Recovery
from photoclust.model import Flag
from photoclust.store import flags
from photoclust.store.database import Store
from photoclust.store.flags import Rejected


class Flags:
    def __init__(self, store: Store, recovery: Recovery) -> None:
        self._store, self._run = store, recovery.run

    def all(self) -> dict[int, Flag]:
        """By `Photo.id`."""
        return self._run(lambda: flags.current(self._store), needs_cache=False)

    def set(self, photos: Iterable[PhotoOrPath], flag: Flag | None) -> None:
        """None takes the flag off."""
        given = list(photos)
        self.save(dict.fromkeys(self._run(lambda: file_ids(self._store, given)), flag))

    def save(self, changes: Mapping[int, Flag | None]) -> None:
        """Give each photo, by its id, a flag of its own."""
        self._run(lambda: flags.save(self._store, changes), needs_cache=False)

    def rejected(self) -> Rejected:
        """What has been flagged as a reject or deleted, whether or not its file is still there."""
        return self._run(lambda: flags.rejected(self._store), needs_cache=False)
