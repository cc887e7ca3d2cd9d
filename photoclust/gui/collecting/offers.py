"""What could be put in an album from the page in view, the likeliest first."""

from collections.abc import Sequence
from functools import partial

from photoclust.gui import wording
from photoclust.gui.collecting.album_picker import Offer
from photoclust.gui.grid.contents import Contents
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.pages.groups import GroupsPage
from photoclust.gui.search.results import Results
from photoclust.gui.window import MainWindow
from photoclust.model import Group, Photo


def offers_on(window: MainWindow) -> list[Offer]:
    page, photos = window.page, window.workspace.selection.photos()
    offers = [selected(photos)] if photos else []
    # Among hits or on a card, one photo is selected by merely pointing; several, for a purpose.
    first = int(len(photos) > 1)
    results = window.viewer.findChild(Results)
    if results and results.isVisible():
        if matches := [hit.photo for hit in results.grid.contents.details if hit.verified]:
            offers.insert(
                first, Offer(wording.count(len(matches), "match", "matches"), matches.copy)
            )
    elif isinstance(page, GridPage) and (contents := page.grid.contents):
        if contents.groups and (at := page.grid.picks.leading) is not None:
            group = contents.groups[contents.section_of(at)]
            noun = page.noun if isinstance(page, GroupsPage) else "place"
            offers.insert(first, Offer(f"The whole {noun}", partial(_photos_of, group), group.name))
        name = page.name_field.text().strip() or (page.title if page.names_albums else "")
        count = sum(len(group.members) for group in contents.groups) or len(_all(contents))
        text = f"All {wording.count(count, 'photo')} here"
        offers.append(Offer(text, partial(_all, contents), name))
    return offers


def selected(photos: Sequence[Photo]) -> Offer:
    return Offer(wording.count(len(photos), "selected photo"), lambda: photos)


def _photos_of(*groups: Group) -> list[Photo]:
    return [member.photo for group in groups for member in group.members]


def _all(contents: Contents) -> Sequence[Photo]:
    return _photos_of(*contents.groups) or contents.read_photos()
