"""The favourites, and the rejects."""

from photoclust.gui.filters import Filter
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Flag


class FlaggedPage(PhotosPage):
    flag: Flag
    none = how = ""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.flag_chip.hide()
        self.grid.tiles.veils_rejects = False  # here they get a last look before they go
        self.while_scanning = self.when_empty = Notice(self.icon, self.none, self.how)

    def total(self) -> int:
        return self.workspace.catalog.flags.counts[self.flag]

    def filter(self) -> Filter:
        flags, wanted = self.workspace.catalog.flags.value, self.flag
        return super().filter().also(lambda photo: flags.get(photo.id) is wanted)

    def follow_flags(self) -> None:
        self.summarise(self.total())
        self.outdate()


class FavouritesPage(FlaggedPage):
    title, icon, flag = "Favourites", "heart", Flag.FAVOURITE
    none = "No favourites"
    how = "Select a photo and press K to make it a favourite."


class RejectedPage(FlaggedPage):
    title, icon, flag, key = "Rejected", "x-circle", Flag.REJECT, "Ctrl+J"
    none = "No rejected photos"
    how = "Select a photo and press X to reject it. It stays on your disk until you delete it."

    @property
    def listed(self) -> bool:
        return bool(self.count)
