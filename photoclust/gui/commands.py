"""The menu bar, and the commands that anything may add to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from photoclust.gui.selection import Selection
from photoclust.model import Photo

Key = str | QKeySequence.StandardKey
MENUS = ["&File", "&Edit", "&View", "&Photo", "&Go", "&Help"]


@dataclass(frozen=True)
class PhotoCommand:
    """Something to do with the selected photos: in the Photo menu, and on every photo's own."""

    text: str
    run: Callable[[list[Photo]], object]
    keys: Sequence[Key] = ()
    single: bool = True  # acts on the current photo alone
    applies: Callable[[Photo], bool] = lambda photo: True  # asked of the current photo


class Commands(QObject):
    def __init__(self, window: QMainWindow, selection: Selection) -> None:
        super().__init__(window)
        self._window, self._selection = window, selection
        self.menus = {title.lstrip("&"): window.menuBar().addMenu(title) for title in MENUS}
        self.named: dict[str, QAction] = {}  # for pages that show a command as a button
        self.folder_actions: list[QAction] = []  # on the menu of a folder in the sidebar
        self.album_actions: list[QAction] = []  # and of an album
        self.also_for_photos: set[QAction] = set()  # on a photo's menu, though they need no photo
        # Keys that widgets handle themselves, for the list of shortcuts: what, then which key.
        self.other_keys: dict[str, dict[str, str]] = {}
        self._page_actions: dict[str, QAction] = {}
        self.handlers: Mapping[str, Callable[[], object]] = {}
        self._photo_actions: dict[QAction, PhotoCommand] = {}
        selection.changed.connect(self._enable_photo_actions)

    def add(self, menu: str, text: str, run: Callable[[], object], *keys: Key) -> QAction:
        action = QAction(text, self)
        bindings = [
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            for key in keys
        ]
        # A key bound twice is ambiguous to Qt, and then does nothing.
        action.setShortcuts(list({k.toString(): k for group in bindings for k in group}.values()))
        action.triggered.connect(lambda: run())
        self.menus[menu].addAction(action)
        return action

    def add_for_pages(self, name: str, menu: str, text: str, *keys: Key) -> QAction:
        """A command that is on offer while the page in view has `name` among its `handlers`."""
        action = self.add(menu, text, lambda: self.handlers[name](), *keys)
        action.setEnabled(name in self.handlers)
        self.named[name] = self._page_actions[name] = action
        return action

    def add_for_photos(self, command: PhotoCommand) -> QAction:
        action = self.add("Photo", command.text, partial(self._run, command), *command.keys)
        self._photo_actions[action] = command
        self._enable_photo_actions()
        return action

    def separate(self, menu: str) -> None:
        self.menus[menu].addSeparator()

    def use_handlers(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        self.handlers = handlers
        for name, action in self._page_actions.items():
            action.setEnabled(name in handlers)

    def show_photo_menu(self, position: QPoint) -> QMenu:
        own = self.also_for_photos.union(self._photo_actions)
        actions = self.menus["Photo"].actions()
        return self.show_menu([a for a in actions if a.isSeparator() or a in own], position)

    def show_menu(self, actions: Sequence[QAction], position: QPoint) -> QMenu:
        """Of those that are enabled."""
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([action for action in actions if action.isEnabled()])
        menu.popup(position)
        return menu

    def _run(self, command: PhotoCommand) -> None:
        if photo := self._selection.photo:
            command.run([photo] if command.single else self._selection.photos())

    def _enable_photo_actions(self) -> None:
        photo = self._selection.photo
        for action, command in self._photo_actions.items():
            action.setEnabled(photo is not None and command.applies(photo))
