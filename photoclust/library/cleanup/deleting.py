"""Deleting: the user says which files go, and nothing need stay for them."""

from collections import defaultdict
from collections.abc import Sequence

from photoclust.library.cleanup.planning import files_by_id
from photoclust.library.cleanup.plans import Hold, Plan, Removal
from photoclust.library.cleanup.rules import Rules
from photoclust.model import Photo
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store

ONLY_FILE = "No other file shows this picture."
LESSER_STAYS = "What stays of it is smaller, edited, or lacks something that this file has."
DUPLICATE_STAYS = "Another file of it stays, which is at least as good."


def plan_deletion(store: Store, photos: Sequence[Photo]) -> Plan:
    """A removal is `risky` unless an equal or better file stays. Only protection bars one."""
    rules, known = Rules(store), files_by_id(store, list(photos))
    files = [known[file] for file in dict.fromkeys(photo.id for photo in photos)]
    held_back = {}
    for photo, _, digest in files:
        if reason := rules.protection(photo):
            hold = Hold.PROTECTED
        elif rules.volume(photo) is None:
            hold, reason = Hold.UNCHECKED, "It is offline, or has changed since the scan."
        else:
            continue
        holds = frozenset([hold])
        held_back[photo.id] = Removal(
            photo, photo, reason, digest, digest, barred=True, holds=holds
        )
    going = {file.photo.id for file in files} - held_back.keys()
    staying = _staying_duplicates(store, going, rules)
    removals = []
    for photo, _, digest in (file for file in files if file.photo.id in going):
        others = staying.get(photo.id, [])
        equal = next((other for other in others if _is_as_good(other, photo, rules)), None)
        reason = DUPLICATE_STAYS if equal else LESSER_STAYS if others else ONLY_FILE
        heir, companions = equal or next(iter(others), photo), rules.companions.of(photo.path)
        removal = Removal(photo, heir, reason, digest, digest, tuple(companions), risky=not equal)
        removals.append(removal._replace(picked=True, outright=True))
    return Plan(tuple(removals), tuple(held_back.values()))


def _is_as_good(other: Photo, photo: Photo, rules: Rules) -> bool:
    proved = rules.families.proved(photo, other) and not other.damaged
    return proved and not rules.attached.lost(photo, other)


def _staying_duplicates(store: Store, going: set[int], rules: Rules) -> dict[int, list[Photo]]:
    """For each file that goes, those of its group that are on the disk, the best first."""
    rows = duplicates.members(store)
    groups = {row.file: row.group for row in rows if row.file in going}
    touched = set(groups.values())
    rows = [row for row in rows if row.group in touched and row.file not in going]
    found = catalog.photos_of(store, {row.picture for row in rows})
    photos = {photo.id: photo for own in found.values() for photo in own}
    staying = defaultdict(list)
    for row in rows:
        if (photo := photos.get(row.file)) and rules.volume(photo) is not None:
            staying[row.group].append(photo)
    return {file: staying[group] for file, group in groups.items()}
