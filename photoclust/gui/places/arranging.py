"""Places as covers, and one place as views, on a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from photoclust.gui import wording
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents, Heading, starts_of
from photoclust.gui.pages.arranging import Order
from photoclust.gui.places.feed import DatedPlace
from photoclust.model import Member, Place

COVERS = 6  # of a place's largest views: about one row


@dataclass(frozen=True, slots=True)
class Cover(Member):
    """A view's reference photo, standing for the view."""

    photos: int = 1
    of: DatedPlace | None = None


def arrange_places(places: list[DatedPlace], wanted: Filter, order: Order) -> Contents:
    """`places` come largest first."""
    if order == Order.NAME:
        places = sorted(places, key=lambda dated: dated.place.name.casefold())
    elif order == Order.NEWEST:
        places = sorted(places, key=lambda dated: dated.last, reverse=True)
    elif order == Order.OLDEST:
        places = sorted(places, key=lambda dated: (not dated.first, dated.first))
    shown, sections = [], []
    for dated in places:
        views = islice(_views(dated.place, wanted), COVERS)
        covers = [
            Cover(v[0].photo, v[0].relation, v[0].label, v[0].reason, len(v), dated) for v in views
        ]
        if covers:
            shown.append(dated)
            sections.append(covers)

    def heading(section: int) -> Heading:
        dated = shown[section]
        note = filter(None, [wording.count(len(dated.place.members), "photo"), days(dated)])
        return Heading(wording.printable(dated.place.name), wording.DOT.join(note))

    return _contents(sections, heading, [dated.place for dated in shown])


def arrange_views(place: Place, wanted: Filter, order: Order) -> Contents:
    """A card for each view of several photos, and one for all the other photos."""
    views: list[Sequence[Member]] = []
    others: list[Sequence[Member]] = []
    for view in _views(place, wanted):
        (views if len(view) > 1 else others).append(view)
    if order != Order.LARGEST:
        for own in views, others:
            own.sort(key=lambda view: wording.moment(view[0].photo), reverse=order == Order.NEWEST)
    sections = [*views, [member for view in others for member in view]] if others else views

    def heading(section: int) -> Heading:
        photos = wording.count(len(sections[section]), "photo")
        if section < len(views):
            return Heading("Same view", photos)
        return Heading("Other photos" if views else "Photos", photos)

    return _contents(sections, heading)


def days(dated: DatedPlace) -> str:
    """The days if they are in one year, and else the years."""
    first, last = dated.first[:10], dated.last[:10]
    if first == last:
        return first and wording.day(first)
    if first[:4] == last[:4]:
        pattern = "d" if first[:7] == last[:7] else "d MMM"
        return f"{wording.day(first, pattern)} – {wording.day(last)}"
    return f"{first[:4]} – {last[:4]}"


def _views(place: Place, wanted: Filter) -> Iterator[tuple[Member, ...]]:
    """Those with a photo that passes the filter."""
    start = 0
    for size in place.views:
        view, start = place.members[start : start + size], start + size
        if any(wanted.accepts(member.photo) for member in view):
            yield view


def _contents(
    sections: Sequence[Sequence[Member]],
    heading: Callable[[int], Heading],
    places: Sequence[Place] = (),
) -> Contents:
    members = [member for section in sections for member in section]
    starts = starts_of([len(section) for section in sections])
    return Contents([member.photo for member in members], starts, heading, members, places)
