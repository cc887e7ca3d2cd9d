"""Pages of groups, each on a card."""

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
from photoclust.gui.pages.scene_levels import LEVELS, level_buttons
from photoclust.gui.widgets.boxes import row
from photoclust.gui.widgets.buttons import Chip, segmented
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Group, GroupKind, SceneLevel

GROUP_SIZES = [
    ("Any group size", 0),
    *((f"{size} photos or more", size) for size in (3, 5, 10, 25)),
]


class GroupsPage(GridPage):
    orders: tuple[Order, ...] = Order.LARGEST, Order.NEWEST, Order.OLDEST, Order.NAME, Order.FOLDER
    noun = "group"

    def __init__(self, workspace: Workspace, feed: Feed[Groups], tiles: CardTiles) -> None:
        super().__init__(workspace, feed, tiles)
        feed.changed.connect(
            lambda: self.summarise(len(feed.value.shown), in_copies(feed.value.spare))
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
        total = wording.count(self.count, self.noun)
        if not self.count:
            return total
        if self.filtered:
            return f"{len(contents.starts) - 1:,} of {total}"
        parts = [total, wording.items(len(contents), contents.videos), self.note]
        return wording.DOT.join(filter(None, parts))


class ScenesPage(GroupsPage):
    title, icon = "Scenes", "stack"
    kind: GroupKind | None
    orders = Order.NEWEST, Order.OLDEST, Order.LARGEST, Order.NAME, Order.FOLDER
    while_scanning = Notice(icon, "Looking for scenes…", "They appear near the end of the scan.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.catalog.scenes, CardTiles(workspace, captions=False))
        self.levels = level_buttons(self._choose)
        self._meaning = Label(muted=True, wrap=True)
        switch = row(segmented(*self.levels.values()), self._meaning, spacing=14)
        switch.setStretchFactor(self._meaning, 1)
        self.bar.addLayout(switch)
        self._show_level("subject")

    def _choose(self, level: SceneLevel) -> None:
        self.workspace.catalog.choose_scene_level(level)
        self._show_level(level)
        self.rearrange()

    def _show_level(self, level: SceneLevel) -> None:
        words = LEVELS[level]
        self.levels[level].setChecked(True)
        self._meaning.setText(words.meaning)
        self.noun, self.when_empty = (
            words.noun,
            Notice(self.icon, words.none_title, words.none_text),
        )
        # Names and verdicts are about subjects, so only that level can be rearranged.
        self.kind = "scenes" if level == "subject" else None


def heading_of(group: Group, note: str) -> Heading:
    size = wording.tally([member.photo for member in group.members])
    if not group.name:
        return Heading(size, note)
    return Heading(wording.printable(group.name), wording.DOT.join(filter(None, [size, note])))


def in_copies(size: int) -> str:
    return f"{wording.file_size(size)} in copies" if size else ""
