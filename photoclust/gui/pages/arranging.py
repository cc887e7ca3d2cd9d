"""Sorting and filtering into sections, on a worker.

Sorting is left to NumPy, and loops to Python's own code: both let the main thread run meanwhile,
which `list.sort` does not.
"""

import os
from collections.abc import Callable, Sequence
from enum import StrEnum

import numpy as np

from photoclust.gui import wording
from photoclust.gui.catalog import MOMENT, Photos
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents, Heading, starts_of
from photoclust.model import GUESSES, Group, Photo

NAME = "S64"  # names that agree this far keep their order


class Order(StrEnum):
    NEWEST = "Newest first"
    OLDEST = "Oldest first"
    NAME = "By name"
    FOLDER = "By folder"
    LARGEST = "Largest groups first"
    SPARE = "Most space first"


def arrange_photos(
    library: Photos, wanted: Filter, order: Order, short_path: Callable[[str], str]
) -> Contents:
    photos, moments = library.items, library.moments
    if wanted != Filter():
        kept = np.fromiter((wanted.accepts(photo) for photo in photos), bool, len(photos))
        photos, moments = _picked(photos, np.flatnonzero(kept)), moments[kept]
    if not photos:
        return Contents()
    sequence, sections = _sorted(photos, moments, order)
    photos, sections = _picked(photos, sequence), sections[sequence]
    starts = np.flatnonzero(np.concatenate([[True], sections[1:] != sections[:-1], [True]]))
    is_video = np.fromiter((photo.duration is not None for photo in photos), int, len(photos))
    videos = np.add.reduceat(is_video, starts[:-1])

    def heading(section: int) -> Heading:
        first = photos[starts[section]]
        if order == Order.NAME:
            title = _initial(first)
        elif order == Order.FOLDER:
            title = short_path(os.path.dirname(first.path))
        else:
            title = wording.day(wording.moment(first), "MMMM yyyy")
        size = int(starts[section + 1] - starts[section])
        return Heading(wording.printable(title), wording.items(size, int(videos[section])))

    return Contents(photos, starts, heading, months=_months(sections[starts[:-1]], order))


def arrange_groups(
    groups: list[Group],
    wanted: Filter,
    order: Order,
    heading: Callable[[Group], Heading],
    seen: Sequence[Group] = (),
) -> Contents:
    """A group is shown whole if any of its photos passes the filter.

    What has become of the groups `seen` comes first and in their order, so that none of them jumps.
    """
    if wanted != Filter():
        groups = [
            group
            for group in groups
            if len(group.members) >= wanted.group_size
            and any(wanted.accepts(member.photo) for member in group.members)
        ]
    covers = [group.members[0].photo for group in groups]
    moments = np.fromiter((began(group) for group in groups), MOMENT, len(groups))
    sequence = _sorted(covers, moments, order)[0]
    groups = _picked(groups, sequence)
    if order == Order.NAME:
        named = sorted(
            (group for group in groups if group.name), key=lambda g: wording.natural(g.name)
        )
        groups = named + [group for group in groups if not group.name]
    if order in (Order.LARGEST, Order.SPARE):
        amounts = [group.spare if order == Order.SPARE else len(group.members) for group in groups]
        groups = _picked(groups, np.argsort(-np.array(amounts), kind="stable"))
    if seen:
        held = np.argsort(_places_among(seen, groups), kind="stable")
        groups, sequence = _picked(groups, held), sequence[held]
    members = [member for group in groups for member in group.members]
    starts = starts_of([len(group.members) for group in groups])
    photos = [member.photo for member in members]
    months = _months(moments[sequence], order)
    return Contents(photos, starts, lambda at: heading(groups[at]), members, groups, months)


def _places_among(seen: Sequence[Group], groups: list[Group]) -> list[int]:
    places = {m.photo.id: place for place, group in enumerate(seen) for m in group.members}
    found, last = [], len(seen)
    for group in groups:  # plain loops, since every choice of a keeper waits for all groups
        first = last
        for member in group.members:
            if (place := places.get(member.photo.id, last)) < first:
                first = place
        found.append(first)
    return found


def began(group: Group) -> str:
    """A date that is only a guess, such as a copy's, counts if there is no other."""
    first = None
    for member in group.members:
        date = member.photo.date_source in GUESSES, wording.moment(member.photo)
        if first is None or date < first:
            first = date
    assert first
    return first[1]


def _months(moments: np.ndarray, order: Order) -> dict[int, str]:
    """From each section's moment to `Contents.months`."""
    if order not in (Order.NEWEST, Order.OLDEST):
        return {}
    months, firsts = np.unique(moments.astype("S7"), return_index=True)
    return dict(sorted(zip(firsts.tolist(), months.astype(str).tolist(), strict=True)))


def _sorted(
    photos: list[Photo], moments: np.ndarray, order: Order
) -> tuple[np.ndarray, np.ndarray]:
    """The photos' indices in order, and for each photo a key that its section shares."""
    if order not in (Order.NAME, Order.FOLDER):
        sequence = np.argsort(moments, kind="stable")
        return sequence if order == Order.OLDEST else sequence[::-1], moments.astype("S7")
    names = np.fromiter((wording.natural(photo.name) for photo in photos), NAME, len(photos))
    label = _initial if order == Order.NAME else lambda photo: os.path.dirname(photo.path)
    labels = [label(photo) for photo in photos]
    ranks = {
        text: rank for rank, text in enumerate(sorted(dict.fromkeys(labels), key=wording.natural))
    }
    sections = np.fromiter((ranks[text] for text in labels), np.int64, len(photos))
    by_name = np.argsort(names, kind="stable")
    return by_name[np.argsort(sections[by_name], kind="stable")], sections


def _initial(photo: Photo) -> str:
    letter = photo.name[:1].upper()
    return letter if letter.isalpha() else "#"


def _picked(items: Sequence, indices: np.ndarray) -> list:
    return [items[index] for index in indices.tolist()]
