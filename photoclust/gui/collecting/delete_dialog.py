"""The one question before photos are deleted, with every one of them in view."""

from collections import Counter
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents, Heading, starts_of
from photoclust.gui.grid.layout import GridLayout, Metrics
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.look import theme
from photoclust.gui.widgets.boxes import column, frame
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import button_box, on_screen
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.deleting import DUPLICATE_STAYS, LESSER_STAYS, ONLY_FILE
from photoclust.library.cleanup.plans import Plan
from photoclust.model import Album, Flag

TILE_SIZE, WIDTH, MOST_HEIGHT = 104, 600, 420
SECTIONS = {
    ONLY_FILE: "Without a duplicate",
    LESSER_STAYS: "Only a lesser or edited version stays",
    DUPLICATE_STAYS: "An equal or better file stays",
}
WAY_BACK = "You can undo this until the trash is emptied."


class Deletion(NamedTuple):
    """A plan as it is shown. Made on a worker."""

    plan: Plan
    title: str
    warning: str
    notes: str
    contents: Contents

    @classmethod
    def of(cls, plan: Plan, flags: dict[int, Flag], albums: list[Album], lead: str) -> "Deletion":
        every = {
            t: [r.photo for r in plan.removals if r.reason == why] for why, t in SECTIONS.items()
        }
        sections = {title: own for title, own in every.items() if own}
        photos = [photo for own in sections.values() for photo in own]
        headings = [Heading(title, f"{len(own):,}") for title, own in sections.items()]
        starts = starts_of([len(own) for own in sections.values()])
        kinds = Counter(photo.kind for photo in photos)
        what = " and ".join(wording.count(kinds[kind], kind) for kind in sorted(kinds))
        what = f"“{wording.printable(photos[0].name)}”" if len(photos) == 1 else what
        along = wording.count(len(plan.companions), "sidecar or clip goes", "sidecars or clips go")
        notes = [lead, f"{along} along." * bool(plan.companions), *why_kept(plan), WAY_BACK]
        return cls(
            plan,
            f"Move {what} to the trash?",
            _warning(plan, flags, albums, of_duplicates=not lead),
            " ".join(filter(None, notes)),
            Contents(photos, starts, headings.__getitem__),
        )


def why_kept(plan: Plan) -> list[str]:
    reasons = Counter(removal.reason for removal in plan.held_back)
    return [
        f"{wording.count(count, 'file stays', 'files stay')}: {why[0].lower()}{why[1:]}"
        for why, count in reasons.items()
    ]


def _warning(
    plan: Plan, flags: dict[int, Flag], albums: list[Album], *, of_duplicates: bool
) -> str:
    """In culling, it goes without saying that a frame is the only file of itself."""
    last, single = {r.photo.id for r in plan.removals if r.risky}, len(plan.removals) == 1
    parts = []
    if last and of_duplicates and single:
        which = "only" if plan.removals[0].reason == ONLY_FILE else "best"
        parts.append(f"This is your {which} file of this picture.")
    elif last and of_duplicates:
        some = "these" if len(last) == len(plan.removals) else f"{len(last):,} of these"
        parts.append(f"You have no other copy of {some}, or none as good.")
    favourites = sum(flags.get(file) is Flag.FAVOURITE for file in last)
    collected = len(set[int]().union(*(album.files & last for album in albums)))
    counts = (favourites, "a favourite", "favourites"), (collected, "in an album", "in albums")
    for count, one, several in counts:
        if count:
            said = wording.count(count, f"is {one}", f"are {several}")
            parts.append(f"It is {one}." if single else f"{said}.")
    return " ".join(parts)


class DeleteDialog(QDialog):
    def __init__(self, workspace: Workspace, deletion: Deletion) -> None:
        super().__init__(workspace.window)
        self.deletion = deletion
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Move to Trash")
        self.setAccessibleDescription(" ".join([deletion.title, deletion.warning, deletion.notes]))
        texts = [Label(deletion.title, scale=1.25, strong=True)]
        if deletion.warning:
            texts.append(Label(deletion.warning, strong=True, wrap=True))
            texts[-1].setObjectName("warning")
        texts.append(Label(deletion.notes, muted=True, wrap=True))
        tiles = _SmallTiles(workspace)
        self.grid = PhotoGrid(workspace, tiles, "What would go", TILE_SIZE, for_show=True)
        self.grid.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.grid.set_contents(deletion.contents)
        self.move_button = push_button("Move to Trash", self.accept, primary=True)
        buttons = button_box(push_button("Cancel", self.reject), self.move_button)
        head = frame(column(*texts, spacing=8, margins=(20, 18, 20, 0)))
        foot = frame(column(buttons, margins=(20, 10, 20, 16)))
        self.setLayout(layout := column(head, self.grid, foot))
        layout.setStretchFactor(self.grid, 1)
        pictures = GridLayout(deletion.contents.starts, WIDTH, TILE_SIZE, tiles.metrics).height
        height = head.heightForWidth(WIDTH) + min(pictures, MOST_HEIGHT) + foot.sizeHint().height()
        self.resize(WIDTH, height + 8)
        self.resize(on_screen(self.size(), workspace.window))
        self.move_button.setDefault(True)
        self.move_button.setFocus()


class _SmallTiles(Tiles):
    veils_rejects = False  # this is the last look at them

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.thumbnails)
        self.title_font, self.metrics = theme.font(strong=True), Metrics(margin=20, header=42)
