"""Likely copies: what the previews suggest, to look at while the proofs are on their way.

They are never among the stored groups, so nothing that lists or removes duplicates can see them.
"""

from collections.abc import Sequence
from dataclasses import replace

from photoclust.grouping.keepers import likely_origin
from photoclust.grouping.moments import Timing, timing
from photoclust.library.duplicates import wording
from photoclust.library.duplicates.scanned_files import scanned_files
from photoclust.model import Group, Photo
from photoclust.partition import Partition
from photoclust.store import unchecked, verdicts
from photoclust.store.database import Store


def likely_copies(store: Store) -> list[list[Photo]]:
    """Files that look like one photo and are not all checked, the likeliest original first."""
    pairs, repeated = unchecked.pairs(store), unchecked.repeated(store)
    if not (pairs or repeated):
        return []
    files = scanned_files(store, {*repeated, *(picture for pair in pairs for picture in pair)})
    facts = {picture: own[0].facts for picture, own in files.items()}
    partition = Partition()
    for a, b in verdicts.different(store):
        partition.set_apart(a, b)
    for a, b in pairs:
        if a in facts and b in facts and timing(facts[a], facts[b]) != Timing.BURST:
            partition.join(a, b)
    sets = partition.sets(sorted(files, key=lambda p: (likely_origin(facts[p]), p)))
    found = ([file.photo for picture in own for file in files[picture]] for own in sets)
    return [photos for photos in found if len(photos) > 1]


def with_likely_copies(groups: list[Group], likely: Sequence[Sequence[Photo]]) -> list[Group]:
    """Each set joins the group that has one of its pictures, or else follows as a group.

    Read `likely` before `groups`: a set that is proved in between is then in both, not in neither.
    """
    if not likely:
        return groups
    shown = list(groups)
    grouped = {member.photo.id for group in groups for member in group.members}
    places = {m.photo.picture: at for at, group in enumerate(groups) for m in group.members}
    for photos in likely:
        new = tuple(wording.unchecked(photo) for photo in photos if photo.id not in grouped)
        place = next((places[p.picture] for p in photos if p.picture in places), None)
        if place is not None:
            shown[place] = replace(shown[place], members=shown[place].members + new)
        elif len(new) > 1:
            shown.append(Group(photos[0].picture, new))
    return shown
