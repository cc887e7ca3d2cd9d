"""All albums as covers, and one album's photos."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter

from photoclust.gui import wording
from photoclust.gui.catalog import Photos
from photoclust.gui.filters import Filter, filter_field
from photoclust.gui.grid.contents import Contents, Heading, starts_of
from photoclust.gui.grid.layout import Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.grid.tiles import RADIUS, Tiles
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.jobs import Latest
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.pages.arranging import Order
from photoclust.gui.pages.base import Page
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.drawing import draw_text, fill_rounded
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.workspace import Workspace
from photoclust.library.finding.terms import folded
from photoclust.model import Album, Flag, Photo

COVER_SIZE = 180
HOW = "Select some photos and press A, or drag them onto the sidebar."


class AlbumsPage(Page):
    title, icon = "Albums", "books"
    opened = Signal(int)  # an album's id

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._arranging = Latest(workspace.jobs)
        tiles = _CoverTiles(workspace.thumbnails)
        self.grid = PhotoGrid(workspace, tiles, self.title, COVER_SIZE, for_show=True)
        self.body = NoticeStack(self.grid)
        self.name_field, self.tools = filter_field("Find an album"), row()
        below = row(self.name_field, STRETCH)
        below.setStretchFactor(self.name_field, 100)
        self.setLayout(column(self.header(self.tools, below=below), self.body))
        self.setFocusProxy(self.body)
        self.handlers["filter"] = self.name_field.setFocus
        self.grid.activated.connect(lambda at: self.opened.emit(self.grid.contents.details[at].id))
        self.name_field.returnPressed.connect(self.body.setFocus)
        catalog = workspace.catalog
        for changed in self.name_field.textChanged, catalog.albums.changed, catalog.photos.changed:
            changed.connect(lambda: self._arrange())

    @property
    def settled(self) -> bool:
        return not self._arranging.busy

    @property
    def album(self) -> Album | None:
        """The selected one."""
        at = self.grid.picks.leading
        return None if at is None else self.grid.contents.details[at]

    def enter(self) -> None:
        super().enter()
        self._arrange()

    def _arrange(self) -> None:
        catalog, words = self.workspace.catalog, folded(self.name_field.text()).split()
        albums, photos, flags = catalog.albums.value, catalog.photos.value, catalog.flags.value
        self.summarise(len(albums))
        self.subheading.setText(wording.count(len(albums), "album") if albums else "None so far")
        if self.isVisible():
            wanted = [album for album in albums if all(w in folded(album.name) for w in words)]
            self._arranging.start(lambda task: _covers(wanted, photos, flags), self._show)

    def _show(self, contents: Contents) -> None:
        self.grid.set_contents(contents)
        text = f"{HOW} The album folders of a Google Takeout become albums by themselves."
        notice = Notice(self.icon, "No albums", text)
        if self.name_field.text().strip():
            text = "No album has that in its name."
            notice = Notice("funnel", "No matches", text, "Show All", self.name_field.clear)
        self.body.show_notice(None if contents else notice)


class AlbumPage(PhotosPage):
    title = "Album"
    orders = Order.OLDEST, Order.NEWEST, Order.NAME, Order.FOLDER
    album: Album | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.while_scanning = self.when_empty = Notice(AlbumsPage.icon, "This album is empty", HOW)
        workspace.catalog.albums.changed.connect(
            lambda: self._take(self.album.id if self.album else 0)
        )

    def show_album(self, album: int) -> None:
        if self.album is None or album != self.album.id:
            self._take(album)
            self.start_afresh()

    def total(self) -> int:
        return len(self.album.files) if self.album else 0

    def filter(self) -> Filter:
        files = self.album.files if self.album else frozenset()
        return super().filter().also(lambda photo: photo.id in files)

    def _take(self, wanted: int) -> None:
        album = next((a for a in self.workspace.catalog.albums.value if a.id == wanted), None)
        if album != self.album:
            self.album, self.title = album, wording.printable(album.name) if album else "Album"
            self.heading.setText(self.title)
            self.outdate()


def _covers(albums: Sequence[Album], library: Photos, flags: dict[int, Flag]) -> Contents:
    """Each album's first favourite, or else its first photo."""
    if not (albums and library.items):
        return Contents()
    photos = {photo.id: photo for photo in library.items}
    ranks = {Flag.FAVOURITE: 0, None: 1, Flag.REJECT: 2}

    def cover(album: Album) -> Photo:
        own = (photos[file] for file in album.files if file in photos)
        first = min(
            own, key=lambda p: (ranks[flags.get(p.id)], wording.moment(p)), default=library.items[0]
        )
        return first._replace(id=-album.id)  # a tile is known by its id, and stands for the album

    return Contents([cover(album) for album in albums], starts_of([len(albums)]), details=albums)


class _CoverTiles(Tiles):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self.metrics = Metrics(gap=16, header=16, caption=2 * self.line + 10)

    def paint_reminder(self, painter: QPainter, rect: QRectF, top: int, heading: Heading) -> None:
        """There is only one section."""

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        album, area = contents.details[index], rect.adjusted(0, 0, 0, -self.metrics.caption)
        if album.files:
            super().paint_tile(painter, area, contents, index)
        else:
            fill_rounded(painter, area, theme.PANEL, RADIUS)
            inset = area.width() * 0.38
            middle = area.adjusted(inset, inset, -inset, -inset).toRect()
            icon("image", theme.FAINT).paint(painter, middle)
        line = QRectF(area.left(), area.bottom() + 6, area.width(), self.line + 2)
        name, size = map(wording.printable, self.describe(contents, index))
        draw_text(painter, line, name, theme.font(strong=True), theme.TEXT)
        draw_text(painter, line.translated(0, self.line + 2), size, self.small_font, theme.MUTED)
        return area

    def describe(self, contents: Contents, index: int) -> list[str]:
        album = contents.details[index]
        return [album.name, wording.count(len(album.files), "photo")]
