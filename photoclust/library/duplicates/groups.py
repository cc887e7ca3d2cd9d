"""Duplicate groups: identical files, proved copies and edits, with the best file first."""

from itertools import groupby

from photoclust.model import Group, Member
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.keep_choices import read_choices


def regroup_duplicates(store: Store, task: Task | None = None) -> None:
    """Rebuild the groups and the lookalikes from what is stored.

    With a task, new edits are first looked at in full size. Without one, no photo is opened.
    """
    from photoclust.library.duplicates.edit_checks import check_edits
    from photoclust.library.duplicates.members import build_members

    if task:
        check_edits(store, task)
    # A verdict or a choice needs no lock, so one may arrive while the groups are being built.
    while True:
        obeyed = read_choices(store)
        groups = build_members(store, obeyed)
        with store.writing():
            if read_choices(store) == obeyed:
                duplicates.save_groups(store, *groups)
                return


def duplicate_groups(store: Store) -> list[Group]:
    """As last regrouped, less the files that have gone or changed since."""
    rows = duplicates.members(store)
    files = catalog.photos_of(store, {row.picture for row in rows})
    photos = {(photo.id, photo.picture): photo for own in files.values() for photo in own}
    groups = []
    for group, grouped in groupby(rows, lambda row: row.group):
        present = [row for row in grouped if (row.file, row.picture) in photos]
        if len(present) > 1 and present[0].relation == "keeper":
            members = tuple(
                Member(photos[row.file, row.picture], row.relation, row.label, row.reason)
                for row in present
            )
            groups.append(Group(group, members, sum(row.gain for row in present)))
    return groups
