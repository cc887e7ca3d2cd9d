"""Duplicate groups: identical files, proved copies and edits, with the best file first."""

from collections.abc import Collection
from itertools import groupby

from photoclust.library.dating.giving import give_dates
from photoclust.library.duplicates import wording
from photoclust.library.duplicates.clusters import find_clusters
from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.members import build_members
from photoclust.model import SPARE, Group, Member, Photo, Relation
from photoclust.store import catalog, duplicates, grouped
from photoclust.store.among import Among
from photoclust.store.database import Store
from photoclust.store.duplicates import MemberRow
from photoclust.store.keep_choices import KeepChoices, read_choices


def regroup_duplicates(store: Store) -> None:
    """Bring the groups and the lookalikes up to date with what is stored."""
    # A verdict or a choice needs no lock, so one may arrive while the groups are being built.
    while True:
        obeyed, known = read_choices(store), grouped.signatures(store)
        edits = grouped.edits_digest(store)
        signatures, precedence = find_clusters(store, Families(store, obeyed))
        outdated = {own for picture, own in signatures.items() if known.get(picture) != own}
        due = {picture: own for picture, own in signatures.items() if own in outdated}
        members = build_members(store, obeyed, due, precedence.places)
        with store.writing():
            if read_choices(store) == obeyed and grouped.signatures(store) == known:
                duplicates.save_groups(store, signatures.keys() - due, *members)
                grouped.save_signatures(store, known.keys() - signatures, due)
                grouped.save_precedence(store, precedence.places)
                grouped.save_traits(store, precedence.traits)
                grouped.note_grouped_edits(store, edits)
                give_dates(store)
                return


def reorder_duplicates(store: Store, files: Collection[int]) -> set[int] | None:
    """After a keeper or a role was chosen that concerns these files, rebuild only their groups.

    Returns the ids of those that came out differently, or None if all had to be rebuilt.
    """

    def state() -> tuple[KeepChoices, list[MemberRow]]:
        return read_choices(store), duplicates.members(store, duplicates.groups_of(store, files))

    while True:
        obeyed, old = state()
        if not old:
            return set()
        if (rows := _reordered(store, obeyed, old)) is None:
            regroup_duplicates(store)
            return None
        before, after = _by_group(old), _by_group(rows)
        changed = {group for group, own in after.items() if own != before.get(group)}
        rows = [row for row in rows if row.group in changed]
        with store.writing():
            if state() == (obeyed, old):
                duplicates.replace_groups(store, before.keys() - (after.keys() - changed), rows)
                grouped.save_signatures(store, {row.picture for row in old}, {})
                give_dates(store, {row.file for row in rows})
                return changed


def _reordered(store: Store, choices: KeepChoices, old: list[MemberRow]) -> list[MemberRow] | None:
    """Keepers and roles never move a file to another group. None if something else has."""
    home, files = {row.picture: row.group for row in old}, {row.file for row in old}
    rows = build_members(store, choices, home, grouped.precedence(store, files)).rows
    moves = {(row.group, home.get(row.picture)) for row in rows}
    same_groups = len(moves) == len(dict(moves)) == len({row.group for row in old})
    return rows if same_groups and files == {row.file for row in rows} else None


def _by_group(rows: list[MemberRow]) -> dict[int, list[MemberRow]]:
    return {group: list(own) for group, own in groupby(rows, lambda row: row.group)}


def duplicate_groups(store: Store) -> list[Group]:
    """As last regrouped, less the files that have gone or changed since."""
    return groups_among(store, None)


def groups_among(store: Store, ids: Among) -> list[Group]:
    rows = duplicates.members(store, ids)
    files = catalog.photos_of(store, {row.picture for row in rows})
    photos = {photo.id: photo for own in files.values() for photo in own}
    groups = []
    for group, own in _by_group(rows).items():
        present = [r for r in own if r.file in photos and photos[r.file].picture == r.picture]
        if len(present) > 1 and present[0].relation == Relation.KEEPER:
            members = _members(present, photos)
            spare = sum(member.photo.size for member in members if member.relation in SPARE)
            groups.append(Group(group, members, spare))
    return groups


def _members(rows: list[MemberRow], photos: dict[int, Photo]) -> tuple[Member, ...]:
    edits = {row.file for row in rows if row.relation in (Relation.EDIT, Relation.PROBABLE)}
    return tuple(
        wording.member(
            row,
            photos[row.file],
            photos.get(row.reference) or photos[rows[0].file],
            of_an_edit=row.reference in edits,
        )
        for row in rows
    )
