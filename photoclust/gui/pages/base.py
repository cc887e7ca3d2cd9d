"""What the window expects of a page."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QWidget

from photoclust.gui import wording
from photoclust.gui.scanning import ScanState
from photoclust.gui.widgets.boxes import Part, column, frame, row
from photoclust.gui.widgets.flow import Flow
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo

TITLE_WIDTH = 230  # with less left for a long title, the tools go below it


class Page(QWidget):
    """Fills the window beside the sidebar. To add one, list it in `assembly.PAGES`."""

    title = ""
    icon = ""
    key = ""  # that leads here, if not Ctrl and its number in the sidebar
    has_photos = False  # whether the inspector has anything to say beside it
    summary_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.count, self.note = 0, ""
        # What it does for the commands made with `Commands.add_for_pages`, by their names.
        self.handlers: dict[str, Callable[[], object]] = {}
        self.heading = Label(self.title, scale=1.6, strong=True)
        self.subheading = Label(muted=True)
        self.setAccessibleName(self.title)

    @property
    def listed(self) -> bool:
        """Whether the sidebar shows it. The Go menu always does."""
        return True

    def header(
        self, *tools: Part, below: QBoxLayout | None = None, back: QWidget | None = None
    ) -> QFrame:
        """The page's title with `tools` at its right."""
        titles = frame(column(self.heading, self.subheading, spacing=2))
        titles = frame(row(back, titles)) if back else titles
        tool_row = row(*tools)
        tool_row.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)  # a tool shows at once
        rows: list[Part] = [
            Flow(TITLE_WIDTH, titles, frame(tool_row)),
            *([below] if below else []),
        ]
        return frame(column(*rows, spacing=12, margins=(24, 16, 24, 12)), "bar")

    def summarise(self, count: int, note: str = "") -> None:
        """Set what the sidebar shows beside and below the title."""
        self.count, self.note = count, note
        self.summary_changed.emit()

    def why_empty(self, while_scanning: Notice, when_scanned: Notice) -> Notice:
        """Only a finished scan can say that there is nothing to find."""
        scanner = self.workspace.scanner
        if scanner.problem:
            text = wording.printable(scanner.problem)
            return Notice("warning-circle", "The scan failed", text, "Try Again", scanner.rescan)
        if scanner.state == ScanState.STOPPED:
            text = "The scan was stopped before it found anything to show here."
            return Notice("pause", "Scan not finished", text, "Continue Scan", scanner.rescan)
        return when_scanned if scanner.state == ScanState.IDLE else while_scanning

    def enter(self) -> None:
        """The page has come into view."""
        self.workspace.selection.set(None)

    def reveal(self, photo: Photo) -> None:
        """The user is back from the viewer, where this photo was the last."""
