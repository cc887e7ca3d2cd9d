"""The window's copy of what is in the library, kept fresh in the background."""

import os
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from photoclust.files.exclusions import Exclusions
from photoclust.gui.folder_tree import FolderTree
from photoclust.gui.jobs import Jobs, raise_refusal
from photoclust.gui.wording import moment
from photoclust.library.api import Library
from photoclust.library.duplicates.likely import with_likely_copies
from photoclust.model import Album, Flag, Folder, Group, Photo, Relation, SceneLevel, Skipped

T = TypeVar("T")
# During a scan, rest this many times as long as a reload took, and at least this long.
REST_FACTOR = 6
REST_SECONDS = 0.6
YIELD_MS = 400  # that reloading leaves to the page, once a choice has changed some groups
MOMENT = "S23"  # ISO 8601 to the millisecond


class Feed(QObject, Generic[T]):
    """One value read from the library. `read` runs on a worker and is given the last value."""

    changed = Signal()

    def __init__(self, read: Callable[[T], T], empty: T, parent: QObject) -> None:
        super().__init__(parent)
        self.read, self.value, self.loaded = read, empty, False

    def deliver(self, value: T) -> None:
        if value is not self.value or not self.loaded:
            self.value, self.loaded = value, True
            self.changed.emit()


class FlagFeed(Feed[dict[int, Flag]]):
    """A change shows before it is stored, and no reading from before then takes it back."""

    def __init__(self, library: Library, parent: QObject) -> None:
        super().__init__(self._read, {}, parent)
        self._library = library
        self._foreseen = self._stored = self._read_after = 0  # numbers of changes
        self.counts = dict.fromkeys(Flag, 0)

    def foresee(self, files: Collection[int], flag: Flag | None) -> None:
        self._foreseen += 1
        value = dict(self.value)
        if flag:
            value.update(zip(files, repeat(flag)))
        else:
            for file in files:
                del value[file]
        self._take(value)

    def note_stored(self) -> None:
        """From the worker, once for each change that was foreseen."""
        self._stored += 1

    def deliver(self, value: dict[int, Flag]) -> None:
        if self._read_after == self._foreseen:
            self._take(value)

    def _take(self, value: dict[int, Flag]) -> None:
        if value is not self.value:
            rejects = list(value.values()).count(Flag.REJECT)
            self.counts = {Flag.REJECT: rejects, Flag.FAVOURITE: len(value) - rejects}
        super().deliver(value)

    def _read(self, old: dict[int, Flag]) -> dict[int, Flag]:
        self._read_after = self._stored
        return _kept(old, self._library.flags.all())


@dataclass(frozen=True, eq=False)
class Photos:
    items: list[Photo] = field(default_factory=list)
    moments: np.ndarray = field(default_factory=lambda: np.empty(0, MOMENT))
    years: list[str] = field(default_factory=list)  # newest first
    videos: int = 0  # among the items


@dataclass(frozen=True, eq=False)
class Groups:
    items: list[Group] = field(default_factory=list)
    spare: int = 0
    shown: list[Group] = field(default_factory=list)  # with the copies that are not checked yet
    unchecked: int = 0  # how many groups have such


class Catalog(QObject):
    first_loaded = Signal()

    def __init__(self, library: Library, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._jobs = library, jobs
        self._feeds: list[Feed[Any]] = []
        self._stale: set[Feed[Any]] = set()
        self._loading = self._loaded = self._urgent = False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._reload)
        self._yielding = QTimer(self, singleShot=True, interval=YIELD_MS)
        self._yielding.timeout.connect(self._reload)
        self._patches = 0
        library.cleanup.on_reordered = lambda groups: jobs.post(lambda: self._patch(groups))
        self._scene_level: SceneLevel = "subject"
        self.folders: Feed[list[Folder]] = self.feed(lambda old: _kept(old, library.folders()), [])
        self.flags = FlagFeed(library, self)
        self._feeds.append(self.flags)
        self.photos = self.feed(self._read_photos, Photos())
        self.exclusions = self.feed(lambda old: _kept(old, library.exclusions()), Exclusions())
        self.tree = self.feed(self._read_tree, FolderTree())
        self._tree_of: tuple[object, ...] = ()
        self.albums: Feed[list[Album]] = self.feed(lambda old: _kept(old, library.albums.all()), [])
        self.duplicates = self.feed(self._read_duplicates, Groups())
        self.scenes = self.feed(
            lambda old: _groups(old, library.scenes(self._scene_level)), Groups()
        )
        self.skipped: Feed[list[Skipped]] = self.feed(lambda old: _kept(old, library.skipped()), [])

    @property
    def settled(self) -> bool:
        return not (self._loading or self._stale)

    def feed(self, read: Callable[[T], T], empty: T) -> Feed[T]:
        """Keep one more value fresh. Feeds are read in the order they were added."""
        feed = Feed(read, empty, self)
        self._feeds.append(feed)
        return feed

    def refresh(self, *, groups_only: bool = False) -> None:
        """Reload now: the user is waiting for it. `groups_only` is for when no file has changed."""
        of_files = {self.folders, self.photos, self.skipped} if groups_only else set()
        self._stale |= set(self._feeds) - of_files
        self._urgent = True
        self._reload()

    def choose_scene_level(self, level: SceneLevel) -> None:
        """What `scenes` holds from now on. It counts as not loaded until that is read."""
        self._scene_level, self.scenes.loaded = level, False
        self.refresh_one(self.scenes)

    def refresh_one(self, feed: Feed[Any]) -> None:
        self._stale.add(feed)
        self._urgent = True
        self._reload()

    def refresh_soon(self) -> None:
        """Reload at a pace that leaves the processor to the scan."""
        self._stale = set(self._feeds)
        if not self._rest.isActive():
            self._reload()

    def short_path(self, folder: str) -> str:
        """A folder's path from the name of the library folder that holds it."""
        for root in self.folders.value:
            if os.path.join(folder, "").startswith(os.path.join(root.path, "")):
                return folder[len(os.path.dirname(root.path)) :].lstrip(os.sep) or folder
        return folder

    def _patch(self, reordered: list[Group]) -> None:
        """Show them at once. Reading all groups again takes seconds in a large library."""
        self._patches += 1
        self._yielding.start()
        if self.duplicates.loaded:
            self.duplicates.deliver(_patched(self.duplicates.value, reordered))

    def _reload(self) -> None:
        if self._stale and not (self._loading or self._yielding.isActive()):
            feeds = [feed for feed in self._feeds if feed in self._stale]
            self._loading, self._stale, self._urgent = True, set(), False
            self._read(feeds, time.monotonic())

    def _read(self, feeds: list[Feed[Any]], started: float) -> None:
        if feeds and self._yielding.isActive():
            self._loading = False
            self._stale.update(feeds)
            return
        if not feeds:
            self._loading = False
            rest = max(REST_SECONDS, REST_FACTOR * (time.monotonic() - started))
            self._rest.start(0 if self._urgent else round(rest * 1000))
            if not self._loaded:
                self._loaded = True
                self.first_loaded.emit()
            return
        feed, patches = feeds[0], self._patches

        def deliver(value: object) -> None:
            if feed is self.duplicates and patches != self._patches:  # it may be from before
                self._stale.add(feed)
            else:
                feed.deliver(value)
            self._read(feeds[1:], started)

        def fail(error: BaseException) -> None:
            deliver(feed.value)
            raise_refusal(error)

        self._jobs.start(lambda: feed.read(feed.value), deliver, fail)

    def _read_photos(self, old: Photos) -> Photos:
        photos = self._library.items()
        if not _share(old.items, photos):
            return old
        moments = np.fromiter(map(moment, photos), MOMENT, len(photos))
        years = np.unique(moments.astype("S4").view(">u4"))[::-1].astype(">u4").view("S4")
        videos = sum(photo.duration is not None for photo in photos)
        return Photos(photos, moments, [year.decode() for year in years], videos)

    def _read_duplicates(self, old: Groups) -> Groups:
        likely = self._library.likely_copies()
        groups = _groups(old, self._library.groups("duplicates"))
        shown = with_likely_copies(groups.items, likely)
        if shown == groups.shown:
            return groups
        return replace(groups, shown=shown, unchecked=sum(group.unchecked for group in shown))

    def _read_tree(self, old: FolderTree) -> FolderTree:
        sources = self.folders.value, self.photos.value, self.exclusions.value
        if sources == self._tree_of:
            return old
        self._tree_of = sources
        folders, photos, excluded = sources
        return _kept(old, FolderTree.of(folders, photos.items, excluded))


def _groups(old: Groups, groups: list[Group]) -> Groups:
    if not _share(old.items, groups):
        return old
    return Groups(groups, sum(group.spare for group in groups), groups)


def _patched(old: Groups, reordered: list[Group]) -> Groups:
    """Each takes the place and the name of the group that had its files."""
    by_picture = {member.photo.picture: group for group in reordered for member in group.members}

    def patched(group: Group) -> Group:
        new = by_picture[group.id]
        unchecked = tuple(m for m in group.members if m.relation == Relation.UNCHECKED)
        if group.name or unchecked:
            return replace(new, name=group.name, members=new.members + unchecked)
        return new

    items = [patched(group) if group.id in by_picture else group for group in old.items]
    shown = items
    if old.shown is not old.items:
        shown = [patched(group) if group.id in by_picture else group for group in old.shown]
    return Groups(items, sum(group.spare for group in items), shown, old.unchecked)


def _kept(old: T, new: T) -> T:
    return old if old == new else new


def _share(old: list[Any], new: list[Any]) -> bool:
    """Put the old object in place of each equal new one, and say whether the lists differ.

    Otherwise dropping the old list would free every photo at once, with all threads waiting.
    """
    if not old:
        return bool(new)
    known = {item.id: item for item in old}
    differ = len(old) != len(new)
    for index, item in enumerate(new):
        twin = known.get(item.id)
        if twin == item:
            new[index] = twin
        else:
            differ = True
    return differ
