"""Duplicates and scenes, each group on a card."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from photoclust.gui import wording
from photoclust.gui.catalog import Feed, Groups
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.tiles import CardTiles
from photoclust.gui.pages.arranging import Order, arrange_groups
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.widgets.buttons import Chip
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Group

GROUP_SIZES = [
    ("Any group size", 0),
    *((f"{size} photos or more", size) for size in (3, 5, 10, 25)),
]


class GroupsPage(GridPage):
    orders: tuple[Order, ...] = Order.LARGEST, Order.NEWEST, Order.OLDEST, Order.NAME, Order.FOLDER
    noun = "group"

    def __init__(self, workspace: Workspace, feed: Feed[Groups], *, captions: bool) -> None:
        super().__init__(workspace, feed, CardTiles(workspace, captions=captions))
        feed.changed.connect(
            lambda: self.summarise(len(feed.value.items), _spare(feed.value.spare))
        )

    def extra_chips(self) -> list[Chip]:
        self.size_chip = Chip("Filter by group size", lambda: GROUP_SIZES)
        return [self.size_chip]

    def filter(self) -> Filter:
        return replace(super().filter(), group_size=self.size_chip.value)

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        return partial(arrange_groups, self.feed.value.items, wanted, order, self.group_heading)

    def group_heading(self, group: Group) -> Heading:
        days = sorted(wording.moment(member.photo)[:10] for member in group.members)
        span = " – ".join(map(wording.day, dict.fromkeys([days[0], days[-1]])))
        return heading_of(group, span)

    def describe(self, contents: Contents) -> str:
        if not self.count:
            return "None so far"
        total = wording.count(self.count, self.noun)
        if self.filtered:
            return f"{len(contents.starts) - 1:,} of {total}"
        parts = [total, wording.count(len(contents), "photo"), self.note]
        return wording.DOT.join(filter(None, parts))


class DuplicatesPage(GroupsPage):
    title, icon, kind = "Duplicates", "copy", "duplicates"
    orders = Order.SPARE, *GroupsPage.orders
    while_scanning = Notice(
        icon, "Looking for duplicates…", "Copies appear once every photo is read, and edits later."
    )
    when_empty = Notice(
        "check-circle",
        "No duplicates",
        "No photo is in your library twice, whether as a copy, a smaller version or an edit.",
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.catalog.duplicates, captions=True)

    def group_heading(self, group: Group) -> Heading:
        return heading_of(group, _spare(group.spare))


class ScenesPage(GroupsPage):
    title, icon, noun, kind = "Scenes", "stack", "scene", "scenes"
    while_scanning = Notice(icon, "Looking for scenes…", "They appear near the end of the scan.")
    when_empty = Notice(
        icon,
        "No scenes",
        "A scene is several shots of one subject: a burst, a retake, or the same place from "
        "another side. None of your photos share one.",
    )

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.catalog.scenes, captions=False)


def heading_of(group: Group, note: str) -> Heading:
    size = wording.count(len(group.members), "photo")
    if not group.name:
        return Heading(size, note)
    return Heading(wording.printable(group.name), wording.DOT.join(filter(None, [size, note])))


def _spare(size: int) -> str:
    return f"{wording.file_size(size)} in copies" if size else ""
