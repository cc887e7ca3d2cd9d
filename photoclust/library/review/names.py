"""Group names. Groups come and go, so a name is kept on the pictures that its group had."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import get_args

from photoclust.model import Group, GroupKind
from photoclust.store import names
from photoclust.store.database import Store


def with_names(store: Store, kind: GroupKind, groups: list[Group]) -> list[Group]:
    """A name goes to the group with most of its pictures, unless another has more there."""
    rows = names.of_kind(store, kind)
    if not rows:
        return groups
    shares = Counter(
        (rows[picture].naming, place)
        for place, group in enumerate(groups)
        for picture in {member.photo.picture for member in group.members}
        if picture in rows
    )
    unplaced = {row.naming: row.name for row in rows.values()}
    named = list(groups)
    for naming, place in sorted(shares, key=lambda share: (-shares[share], -share[0], share[1])):
        if (name := unplaced.pop(naming, None)) and named[place] is groups[place]:
            named[place] = replace(groups[place], name=name)
    return named


def named_groups(
    store: Store, read_groups: Callable[[GroupKind], list[Group]]
) -> Iterator[tuple[GroupKind, Group]]:
    """Only those that the user has named. A kind without any is not read."""
    for kind in get_args(GroupKind):
        if names.of_kind(store, kind):
            groups = read_groups(kind)
            for group, named in zip(groups, with_names(store, kind, groups), strict=True):
                if named is not group:
                    yield kind, named
