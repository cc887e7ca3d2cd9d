"""The files that could not be read, each with its reason."""

import os

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import column, inset
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import TABLE_MARGINS, Table
from photoclust.gui.workspace import Workspace
from photoclust.model import Skipped


class SkippedPage(Page):
    title, icon, key = "Skipped", "warning-circle", "Ctrl+K"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = Table("Skipped files", ["File", "Why it was skipped", "Folder"], self._cells)
        self.table.narrow(0, 2)
        self.table.activated.connect(self._show_in_folder)
        self._button = push_button("Show in Folder", self._show_in_folder)
        self.body = NoticeStack(inset(self.table, TABLE_MARGINS))
        self.setLayout(column(self.header(self._button), self.body))
        self.setFocusProxy(self.body)
        workspace.catalog.skipped.changed.connect(self._update)

    @property
    def listed(self) -> bool:
        return bool(self.count)

    def _update(self) -> None:
        files = self.workspace.catalog.skipped.value
        self.table.show_rows(files, keep_place=True)
        if not self.table.current:
            self.table.selectRow(0)
        self._button.setVisible(bool(files))
        self.summarise(len(files))
        self.subheading.setText(f"{wording.count(len(files), 'file')} could not be read")
        text = "A photo or video that cannot be read would be listed here, with the reason."
        self.body.show_notice(None if files else Notice("check-circle", "No photos skipped", text))

    def _cells(self, file: Skipped) -> tuple[str, str, str]:
        folder, name = os.path.split(file.path)
        reason = file.reason[:1].upper() + file.reason[1:]
        return name, reason, self.workspace.catalog.short_path(folder)

    def _show_in_folder(self) -> None:
        if file := self.table.current:
            show_in_folder(self.workspace.jobs, file.path)
