"""Duplicates, each group on a card. Likely copies are there while they are being checked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent

from photoclust.gui import wording
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.tiles import CardTiles
from photoclust.gui.pages.arranging import Order, arrange_groups
from photoclust.gui.pages.groups import GroupsPage, heading_of, in_copies
from photoclust.gui.scanning import ScanState
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Group, Member, Relation
from photoclust.runtime.tasks import Activity, Progress

CHECKING = "Checking…"
LOOKING = Notice(
    "copy", "Looking for duplicates…", "Copies appear as photos are read, and edits later."
)
NO_COPIES = Notice("copy", "No copies so far", "The scan is now looking for edited versions.")
AFTER_COPIES = Activity.DESCRIBING, Activity.INDEXING, Activity.RECOGNISING, Activity.MATCHING


class DuplicatesPage(GroupsPage):
    title, icon, kind = "Duplicates", "copy", "duplicates"
    orders = Order.SPARE, *GroupsPage.orders
    while_scanning = LOOKING
    when_empty = Notice(
        "check-circle",
        "No duplicates",
        "No photo is in your library twice, whether as a copy, a smaller version or an edit.",
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.catalog.duplicates, _Tiles(workspace))
        self._hold = False  # the cards that the user has seen keep their places
        self.grid.laid_out.connect(self._ask_for_those_in_view)
        self.grid.verticalScrollBar().valueChanged.connect(self._ask_for_those_in_view)
        workspace.scanner.state_changed.connect(self._follow_scan)
        workspace.scanner.progressed.connect(self._follow_stage)

    def enter(self) -> None:
        if not self.grid.top and self.grid.picks.leading is None:
            self.rearrange()  # there is no place to keep, so put the cards in their true order
        super().enter()
        self._ask_for_those_in_view()

    def rearrange(self) -> None:
        self._hold = False
        super().rearrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.scanner.in_view = ()

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        seen = self.grid.contents.groups[: self._sections_in_view().stop] if self._hold else ()
        groups = self.feed.value.shown
        return partial(arrange_groups, groups, wanted, order, self.group_heading, seen)

    def group_heading(self, group: Group) -> Heading:
        if group.unchecked:
            return heading_of(group, CHECKING if _is_checking(self.workspace) else "Not checked")
        return heading_of(group, in_copies(group.spare))

    def describe(self, contents: Contents) -> str:
        line = super().describe(contents)
        if waiting := self.feed.value.unchecked:
            state = "being checked" if _is_checking(self.workspace) else "not checked yet"
            return f"{line}{wording.DOT}{wording.count(waiting, 'group')} {state}"
        return line

    def _show(self, contents: Contents) -> None:
        self._hold = True
        super()._show(contents)

    def _follow_scan(self) -> None:
        self.subheading.setText(self.describe(self.grid.contents))
        self.grid.viewport().update()

    def _follow_stage(self, progress: Progress) -> None:
        if progress.stage in (Activity.LOOKING, *AFTER_COPIES):
            self.while_scanning = NO_COPIES if progress.stage in AFTER_COPIES else LOOKING
            self._explain()

    def _sections_in_view(self) -> range:
        top = self.grid.top
        return self.grid.places.sections_between(top, top + self.grid.viewport().height())

    def _ask_for_those_in_view(self) -> None:
        if self.isVisible():
            groups = [self.grid.contents.groups[section] for section in self._sections_in_view()]
            self.workspace.scanner.in_view = tuple(
                member.photo.picture for group in groups for member in group.members
            )


class _Tiles(CardTiles):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, captions=True)
        self._workspace = workspace

    def relation_label(self, member: Member, contents: Contents, index: int) -> str:
        if member.relation == Relation.UNCHECKED and _is_checking(self._workspace):
            return CHECKING
        return super().relation_label(member, contents, index)


def _is_checking(workspace: Workspace) -> bool:
    return workspace.scanner.state not in (ScanState.PAUSED, ScanState.STOPPED)
