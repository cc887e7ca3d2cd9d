"""Making, filling, renaming and deleting albums, each with undo."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from photoclust.gui import wording
from photoclust.gui.collecting.album_picker import AlbumPicker
from photoclust.gui.collecting.offers import offers_on, selected
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.pages.albums import AlbumsPage
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.review.editing import Editor, Step
from photoclust.gui.search.results import Results
from photoclust.gui.widgets.buttons import action_button, push_button
from photoclust.gui.widgets.dialogs import ask_for_name, confirm
from photoclust.gui.window import MainWindow
from photoclust.library.review.rearranging import LONGEST_NAME
from photoclust.model import Album, Photo


class AlbumCommands(QObject):
    def __init__(self, window: MainWindow, editor: Editor) -> None:
        super().__init__(window)
        self._window, self._workspace, self._editor = window, window.workspace, editor
        self._albums, self._feed = window.workspace.library.albums, window.workspace.catalog.albums
        self._last = 0  # the album that was added to
        self._overview, self._page = window.find_page(AlbumsPage), window.album_page
        self._add_photo_commands()
        self._add_album_commands()
        self._overview.opened.connect(window.go_to)

    def pick(self, photos: Sequence[Photo] = ()) -> None:
        """Ask for the album to add these to, or else something from the page in view."""
        if not (offers := [selected(photos)] if photos else offers_on(self._window)):
            self._workspace.notice_requested.emit("There are no photos here to add")
            return
        albums = sorted(self._feed.value, key=lambda album: album.id != self._last)
        picker = AlbumPicker(self._window, offers, albums)
        picker.picked.connect(self.add)
        picker.open()

    def add(self, photos: Callable[[], Sequence[Photo]], album: Album | str) -> None:
        """To an album, or to a new one of that name."""

        def work() -> Callable[[], object]:
            chosen = photos()
            undo: Callable[[], object]
            if isinstance(album, str):
                target = self._albums.create(album, chosen)
                added, undo = target.files, partial(self._albums.delete, target)
            else:
                target, added = album, self._albums.add(album, chosen)
                undo = partial(self._albums.remove, album, [p for p in chosen if p.id in added])
            self._last, news = target.id, f"Added {wording.count(len(added), 'photo')} to"
            said = news if added else "Already in" if chosen else "Made the album"
            self._workspace.notice_requested.emit(f"{said} {_quoted(target)}")
            return undo

        self._do("adding to the album", work, lambda undo: undo())

    def _add_photo_commands(self) -> None:
        window, commands = self._window, self._workspace.commands
        add = commands.add("Photo", "Add to &Album…", self.pick, "A")
        commands.also_for_photos.add(add)
        window.page_changed.connect(lambda: add.setEnabled(window.browsing))
        rows = [page.tools for page in window.findChildren(GridPage)]
        for tools in rows + [results.tools for results in window.viewer.findChildren(Results)]:
            tools.insertWidget(0, action_button("bookmark-simple", add))

        def in_album(photo: Photo) -> bool:
            return window.browsing and window.origin is self._page

        command = PhotoCommand("Remove from Album", self._remove, ["Shift+A"], False, in_album)
        commands.add_for_photos(command)

    def _add_album_commands(self) -> None:
        commands = self._workspace.commands
        new = commands.add("File", "&New Album…", self._make, "Ctrl+N")
        rename = commands.add_for_pages("rename album", "File", "Rename Al&bum…")
        delete = commands.add_for_pages("delete album", "File", "&Delete Album…")
        commands.album_actions = [new, rename, delete]
        menu = commands.menus["File"]
        menu.insertActions(commands.named["reveal folder"], commands.album_actions)
        menu.insertSeparator(commands.named["reveal folder"])
        for page in self._overview, self._page:
            page.handlers["rename album"] = partial(self._with_album, self._rename)
            page.handlers["delete album"] = partial(self._with_album, self._delete)
        self._overview.handlers["undo"] = self._editor.undo
        self._overview.grid.menu_actions = [rename, delete]
        self._overview.tools.addWidget(push_button("New Album…", self._make))
        self._page.tools.addWidget(push_button("Rename…", rename.trigger))
        self._page.tools.addWidget(push_button("Delete Album…", delete.trigger))

    def _make(self) -> None:
        label = "A name for the new album:"
        ask_for_name(self._window, "New Album", label, "", LONGEST_NAME, partial(self.add, list))

    def _with_album(self, run: Callable[[Album], None]) -> None:
        if album := self._page.album if self._window.page is self._page else self._overview.album:
            run(album)
        else:
            self._workspace.notice_requested.emit("Select an album first")

    def _rename(self, album: Album) -> None:
        def rename(name: str) -> None:
            change = partial(self._albums.rename, album)
            self._do("the name", partial(change, name), lambda _: change(album.name))

        label = "A new name for the album:"
        ask_for_name(self._window, "Rename Album", label, album.name, LONGEST_NAME, rename)

    def _delete(self, album: Album) -> None:
        def delete() -> None:
            work, notice = partial(self._albums.delete, album), f"Deleted {_quoted(album)}"
            self._do("deleting the album", work, lambda _: self._albums.restore(album), notice)

        text = "Its photos stay in your library and on your disk."
        confirm(self._window, f"Delete the album {_quoted(album)}?", text, "Delete Album", delete)

    def _remove(self, photos: list[Photo]) -> None:
        if album := self._page.album:
            own = [photo for photo in photos if photo.id in album.files]
            notice = f"Took {wording.count(len(own), 'photo')} out of {_quoted(album)}"
            work = partial(self._albums.remove, album, own)
            self._do("taking them out", work, lambda _: self._albums.add(album, own), notice)

    def _do(
        self, name: str, work: Callable[[], Any], undo: Callable[[Any], object], notice: str = ""
    ) -> None:
        self._editor.do(Step(name, work, notice, undo=undo, feed=self._feed))


def _quoted(album: Album) -> str:
    return f"“{wording.printable(album.name)}”"
