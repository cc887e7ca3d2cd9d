"""The photos and videos that the last import brought."""

from photoclust.gui.catalog import Feed
from photoclust.gui.filters import Filter
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace


class LastImportPage(PhotosPage):
    title, icon, key = "Last Import", "download-simple", "Ctrl+L"

    def __init__(self, workspace: Workspace) -> None:
        self._files: Feed[set[int]] = workspace.catalog.feed(self._read, set())
        super().__init__(workspace)
        self.when_empty = Notice(
            self.icon,
            "Nothing has been imported",
            "Import from a card or a folder, and only what your library lacks is brought.",
            "Import…",
            lambda: workspace.commands.named["import"].trigger(),
        )
        self._files.changed.connect(self._follow)

    @property
    def listed(self) -> bool:
        return bool(self.count)

    def total(self) -> int:
        return len(self._files.value)

    def filter(self) -> Filter:
        files = self._files.value
        return super().filter().also(lambda photo: photo.id in files)

    def _read(self, old: set[int]) -> set[int]:
        files = self.workspace.library.gathering.last_import()
        return old if files == old else files

    def _follow(self) -> None:
        self.summarise(self.total())
        self.outdate()
