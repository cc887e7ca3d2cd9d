"""Every call into the library goes through here, so that none answers from a damaged cache."""

import threading
from collections.abc import Callable
from typing import TypeVar

from photoclust.logs import log
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Task
from photoclust.store import damage, parts
from photoclust.store.database import DamagedCache, Store
from photoclust.store.parts import Part

Result = TypeVar("Result")

_NAMES = {
    "database": "The library's cache",
    "index": "Part of the search index",
    "preview": "A stored preview",
    "description": "A photo's stored description",
}
_REBUILT = "was damaged or missing, and is being rebuilt. Your photos and choices are safe."


class Recovery:
    """`on_damage` gets a sentence for the user once damage is cleared away, and sees to a scan."""

    def __init__(self, store: Store, on_damage: Callable[[str], object]) -> None:
        self._store, self._on_damage = store, on_damage
        self._first_use, self._opened = threading.RLock(), False
        self._untold = ""

    def run(self, work: Callable[[], Result], *, needs_cache: bool = True) -> Result:
        """Do `work`, with storage failures as clear errors. After damage it starts again.

        Work that does not need a complete cache does not wait for one.
        """
        met: set[tuple[str, int]] = set()
        while True:
            try:
                with self._store.explained():
                    self._open()
                    if needs_cache:
                        self._tell()
                    return work()
            except DamagedCache as error:
                if (error.what, error.picture) in met:
                    raise
                met.add((error.what, error.picture))
                log.info("%s is damaged: %r", _NAMES[error.what], error.__cause__)
                with sole_writer(self._store.root, Task()), self._store.explained():
                    damage.discard(self._store, error)
                self._untold = _NAMES[error.what]

    def _open(self) -> None:
        with self._first_use:
            if self._opened:
                return
            store = self._store
            if store.opened_damaged:
                raise DamagedCache("database")
            if Part.GROUPS in parts.outdated(store):  # these need no file, and so no scan
                from photoclust.library.scenes.regrouping import regroup

                with store.writing():
                    parts.drop(store, Part.GROUPS)
                    regroup(store)
            self._untold, self._opened = self._untold or _NAMES["database"], True

    def _tell(self) -> None:
        what, self._untold = self._untold, ""
        if what and damage.rebuild_due(self._store) is not None:
            self._on_damage(f"{what} {_REBUILT}")
