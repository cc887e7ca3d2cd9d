"""Every photo in the library, or in one of its folders."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.pages.arranging import Order, arrange_photos
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace


class PhotosPage(GridPage):
    title, icon = "All Photos", "image"
    orders = Order.NEWEST, Order.OLDEST, Order.NAME, Order.FOLDER
    while_scanning = Notice("image", "Looking for photos…", "They appear here as they are read.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.catalog.photos, Tiles(workspace.thumbnails))
        self.feed.changed.connect(lambda: self.summarise(len(self.feed.value.items)))
        self.when_empty = Notice(
            "image",
            "No photos found",
            "photoclust reads JPEG, HEIC, PNG, camera RAW and most other photo and video formats, "
            "in subfolders too. Files that it could not read are listed under Skipped.",
            "Add Another Folder…",
            workspace.commands.named["add folder"].trigger,
        )

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        short_path = self.workspace.catalog.short_path
        return partial(arrange_photos, self.feed.value, wanted, order, short_path)

    def describe(self, contents: Contents) -> str:
        total = wording.items(self.count, self.feed.value.videos)
        return f"{len(contents):,} of {total}" if self.filtered else total


class FolderPage(PhotosPage):
    title = "Folder"
    folder = ""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.folder_chip.hide()
        self.tools.addWidget(push_button("Remove from Library…", self._ask_to_remove))
        self.handlers["reveal folder"] = lambda: show_in_folder(workspace.jobs, self.folder)
        self.handlers["remove folder"] = self._ask_to_remove

    def show_folder(self, folder: str) -> None:
        if folder != self.folder:
            self.folder, self.title = folder, wording.folder_name(folder)
            self.heading.setText(self.title)
            self.grid.set_contents(Contents())
            self.clear_filters()
            self.rearrange()

    def filter(self) -> Filter:
        return replace(super().filter(), folder=os.path.join(self.folder, ""))

    def describe(self, contents: Contents) -> str:
        parts = [wording.items(len(contents), contents.videos), wording.printable(self.folder)]
        folders = self.workspace.catalog.folders.value
        if any(folder.offline and folder.path == self.folder for folder in folders):
            parts.insert(1, "Offline: connect its drive to open the originals")
        return wording.DOT.join(parts)

    def _ask_to_remove(self) -> None:
        confirm(
            self,
            f"Remove “{self.title}” from the library?",
            "Its photos stay where they are on your disk. photoclust only stops showing them.",
            "Remove",
            partial(self.workspace.scanner.remove_folder, self.folder),
        )
