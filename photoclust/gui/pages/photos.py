"""Every photo in the library, or in one of its folders."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.filters import Filter
from photoclust.gui.folder_tree import above
from photoclust.gui.grid.contents import Contents
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.pages.arranging import Order, arrange_photos
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.widgets.buttons import Chip, push_button
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Flag, Role

FLAG_CHOICES = [
    ("Any flag", None),
    ("Favourites", {Flag.FAVOURITE}),
    ("Not rejected", {Flag.FAVOURITE, None}),
    ("Unflagged", {None}),
    ("Rejected", {Flag.REJECT}),
]
INHERITED: tuple[Role, ...] = "protected", "preferred"


class PhotosPage(GridPage):
    title, icon = "All Photos", "image"
    orders = Order.NEWEST, Order.OLDEST, Order.NAME, Order.FOLDER
    while_scanning = Notice("image", "Looking for photos…", "They appear here as they are read.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.shown_photos, Tiles(workspace.thumbnails))
        self.feed.changed.connect(lambda: self.summarise(self.total()))
        workspace.catalog.flags.changed.connect(self.follow_flags)
        self.when_empty = Notice(
            "image",
            "No photos found",
            "photoclust reads JPEG, HEIC, PNG, camera RAW and most other photo and video formats, "
            "in subfolders too. Files that it could not read are listed under Skipped.",
            "Add Another Folder…",
            workspace.commands.named["add folder"].trigger,
        )

    def total(self) -> int:
        """How many photos it has, whatever the filters."""
        return len(self.feed.value.items)

    def extra_chips(self) -> list[Chip]:
        self.flag_chip = Chip("Filter by flag", lambda: FLAG_CHOICES)
        return [self.flag_chip]

    def filter(self) -> Filter:
        flags, wanted = self.workspace.catalog.flags.value, self.flag_chip.value
        return super().filter().also(wanted and (lambda photo: flags.get(photo.id) in wanted))

    def follow_flags(self) -> None:
        if self.flag_chip.value:
            self.outdate()

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        short_path = self.workspace.catalog.short_path
        return partial(arrange_photos, self.feed.value, wanted, order, short_path)

    def describe(self, contents: Contents) -> str:
        if self.filtered:
            noun = "item" if self.feed.value.videos else "photo"
            return f"{len(contents):,} of {wording.count(self.total(), noun)}"
        return wording.items(len(contents), contents.videos)


class FolderPage(PhotosPage):
    """One of the library's folders, or any folder inside one."""

    title = "Folder"
    folder = ""
    names_albums = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._tree = workspace.catalog.tree
        self.folder_chip.hide()
        self._button = push_button("", lambda: self._leaving()[2]())
        self.tools.addWidget(self._button)
        self.handlers["reveal folder"] = lambda: show_in_folder(workspace.jobs, self.folder)
        self._tree.changed.connect(self.outdate)

    def show_folder(self, folder: str) -> None:
        if folder != self.folder:
            self.folder, self.title = folder, wording.folder_name(folder)
            self.heading.setText(self.title)
            self.start_afresh()
        for name in "remove folder", "exclude folder":
            self.handlers.pop(name, None)
        name, text, run = self._leaving()
        self.handlers[name] = run
        self._button.setText(text)

    def total(self) -> int:
        return self._tree.value.counts.get(self.folder, 0)

    def filter(self) -> Filter:
        return replace(super().filter(), folder=os.path.join(self.folder, ""))

    def describe(self, contents: Contents) -> str:
        tree, parts = self._tree.value, [super().describe(contents)]
        if any(
            tree.added[p].offline for p in (self.folder, *above(self.folder)) if p in tree.added
        ):
            parts.append("Offline: connect its drive to open the originals")
        for role in INHERITED:
            if holder := tree.holder_with(role, self.folder):
                parts.append(f"{role.title()}, as part of {wording.folder_name(holder)}")
        return wording.DOT.join([*parts, wording.printable(self.folder)])

    def _leaving(self) -> tuple[str, str, Callable[[], None]]:
        """The command that takes this folder out, its button's text, and what it does."""
        if self.folder in self._tree.value.roots:
            return "remove folder", "Remove from Library…", self._ask_to_remove
        return "exclude folder", "Exclude…", self._ask_to_exclude

    def _ask_to_remove(self) -> None:
        inner = [path for path in self._tree.value.added if self.folder in above(path)]
        confirm(
            self,
            f"Remove “{self.title}” from the library?",
            "Its photos stay where they are on your disk. photoclust only stops showing them.",
            "Remove",
            partial(self.workspace.scanner.remove_folder, *inner, self.folder),
        )

    def _ask_to_exclude(self) -> None:
        exclude = partial(self.workspace.library.exclude, [self.folder])
        confirm(
            self,
            f"Exclude “{self.title}” from the library?",
            "Its photos stay on your disk, and keep their albums and flags. To see them again, "
            "go to File › Excluded Folders and Patterns.",
            "Exclude",
            partial(self.workspace.scanner.change, exclude),
        )
