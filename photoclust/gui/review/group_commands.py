"""The commands that name, merge and split groups, and move photos between them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence

from photoclust.gui import wording
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.pages.groups import ScenesPage
from photoclust.gui.review.dragging import Dragging
from photoclust.gui.review.editing import Editor, Step
from photoclust.gui.widgets.dialogs import ask_for_name
from photoclust.gui.window import MainWindow
from photoclust.library.review.amending import Amendment
from photoclust.library.review.rearranging import LONGEST_NAME
from photoclust.model import Group, GroupKind, Photo


class GroupCommands:
    def __init__(self, window: MainWindow, editor: Editor) -> None:
        self._window, self._workspace, self._editor = window, window.workspace, editor
        self._review = window.workspace.library.review
        self._held: list[Photo] = []
        self._add_commands()
        scenes = window.find_page(ScenesPage)
        Dragging(scenes.grid, lambda: bool(scenes.kind)).dropped.connect(
            lambda photos, target: self._move(photos, target)
        )
        for page in *window.sidebar.pages, window.folder_page:
            if isinstance(page, GridPage):
                page.handlers.setdefault("undo", editor.undo)
                page.grid.heading_activated.connect(partial(self._name_section, page))

    def _add_commands(self) -> None:
        commands = self._workspace.commands

        def on(kind: type[GridPage]) -> Callable[[Photo], bool]:
            return lambda photo: isinstance(self._window.page, kind)

        def several(photo: Photo) -> bool:
            page = self._window.page
            return isinstance(page, GridPage) and int(page.grid.picks.selected.sum()) > 1

        def grouped(photo: Photo) -> bool:
            return bool(getattr(self._window.page, "kind", None))

        def in_scene(photo: Photo) -> bool:
            return on(ScenesPage)(photo) and grouped(photo)

        commands.separate("Photo")
        for text, run, key, applies in (
            ("&Name This Group…", self._name_selected, "F2", grouped),
            ("&Merge into One Scene", self._merge, "Ctrl+G", several),
            ("Spl&it from This Scene", self._split, "Ctrl+Shift+G", in_scene),
            ("Not a D&uplicate", self._separate, "Ctrl+Shift+D", on(DuplicatesPage)),
            ("Move to Anot&her Scene…", self._pick_up, "Ctrl+X", on(GridPage)),
            ("Move Here", self._put_down, "Ctrl+Shift+V", lambda photo: bool(self._held)),
        ):
            action = commands.add_for_photos(PhotoCommand(text, run, [key], False, applies))
        self._put_down_key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def _selected_group(self) -> tuple[GridPage, int] | None:
        page = self._window.page
        if isinstance(page, GridPage) and (index := page.grid.picks.leading) is not None:
            return page, page.grid.contents.section_of(index)
        return None

    def _name_selected(self, photos: list[Photo]) -> None:
        if selected := self._selected_group():
            self._name_section(*selected)

    def _name_section(self, page: GridPage, section: int) -> None:
        if not page.kind:
            return
        if (group := page.grid.contents.groups[section]).unchecked:
            self._workspace.notice_requested.emit("This group can be named once it is checked")
        else:
            self._ask_for_name(page.kind, group)

    def _ask_for_name(self, kind: GroupKind, group: Group) -> None:
        def rename(name: str) -> None:
            self._do("the name", partial(self._review.rename, kind, group, name))

        label = f"A name for {wording.count(len(group.members), 'photo')}:"
        ask_for_name(self._window, "Name This Group", label, group.name, LONGEST_NAME, rename)

    def _merge(self, photos: list[Photo]) -> None:
        self._do("the merge", partial(self._review.merge, photos), "Merged into one scene")

    def _split(self, photos: list[Photo]) -> None:
        notice = f"Took {self._with_duplicates(photos)} out of the scene"
        self._do("the split", partial(self._review.move, photos), notice)

    def _separate(self, photos: list[Photo]) -> None:
        if selected := self._selected_group():
            page, section = selected
            group = page.grid.contents.groups[section]
            own = list({member.photo for member in group.members} & set(photos))
            notice = f"Marked {wording.count(len(own), 'photo')} as different from the rest"
            self._do("“Not a Duplicate”", partial(self._review.separate, own, group), notice)

    def _pick_up(self, photos: list[Photo]) -> None:
        self._held = photos
        self._workspace.selection.changed.emit()
        self._workspace.notice_requested.emit(
            f"To move {wording.count(len(photos), 'photo')}, select a photo of the other scene "
            f"and choose Move Here ({self._put_down_key})"
        )

    def _put_down(self, photos: list[Photo]) -> None:
        held, self._held = self._held, []
        self._workspace.selection.changed.emit()
        self._move(held, self._workspace.selection.photo or photos[0])

    def _move(self, photos: list[Photo], target: Photo) -> None:
        notice = f"Moved {self._with_duplicates(photos)} to the other scene"
        self._do("the move", partial(self._review.move, photos, target), notice)

    def _with_duplicates(self, photos: list[Photo]) -> str:
        """How many photos change scenes: duplicates always stay together."""
        chosen, along = {photo.id for photo in photos}, 0
        for group in self._workspace.catalog.duplicates.value.items:
            left = sum(member.photo.id not in chosen for member in group.members)
            along += left if left < len(group.members) else 0
        count = wording.count(len(photos), "photo")
        return f"{count} and {wording.count(along, 'duplicate')}" if along else count

    def _do(self, name: str, work: Callable[[], Amendment], notice: str = "") -> None:
        self._editor.do(Step(name, work, notice))
