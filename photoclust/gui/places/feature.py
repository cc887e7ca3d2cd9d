"""Going from the list of places into one, and back."""

from photoclust.gui.places.feed import DatedPlace
from photoclust.gui.places.pages import PlacePage, PlacesPage
from photoclust.gui.window import MainWindow
from photoclust.model import Photo


def add_to(window: MainWindow) -> None:
    overview, sidebar = window.find_page(PlacesPage), window.sidebar
    page = PlacePage(window.workspace, overview.places)
    page.setParent(window)
    page.hide()
    overview.places.wanted = lambda: window.page in (overview, page)

    def open_place(dated: DatedPlace, photo: Photo | None) -> None:
        page.show_place(dated, photo)
        window.go_to(page)
        sidebar.mark(overview)

    def go_back() -> None:
        if window.page is page:
            window.go_to(overview)

    overview.opened.connect(open_place)
    page.closed.connect(go_back)
    sidebar.list.itemClicked.connect(go_back)  # on Places itself, which is already the current row
    window.workspace.commands.other_keys["In a place"] = {"Back to all places": "Esc"}
