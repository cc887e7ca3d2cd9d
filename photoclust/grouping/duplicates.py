"""Joining edits into duplicate groups, without ever joining two exposures."""

from collections.abc import Collection, Iterable, Mapping

from photoclust.grouping.keepers import Edit
from photoclust.matching.copies.findings import PicturePair, pair_of
from photoclust.matching.relations import Change
from photoclust.partition import Partition

_IN_PLACE = Change.MARKED | Change.FILTERED  # all that previews of two frames may differ by


def other_moment(first: str | None, second: str | None) -> bool:
    """Two capture times differ. An export may drop the fraction of a second."""
    return bool(first and second and not (first.startswith(second) or second.startswith(first)))


def join_edits(
    proved: Collection[Edit],
    linked: Collection[Edit],
    taken: Mapping[int, str | None],
    lookalikes: Collection[PicturePair],
    different: Iterable[PicturePair] = (),
) -> tuple[list[tuple[list[int], list[Edit]]], set[PicturePair]]:
    """Groups of pictures with the edits inside them, and the close pairs that stay apart.

    `proved` edits were seen at full size and `linked` ones only on previews, so `lookalikes`
    overrule the second kind. Pictures that are `different` or were taken at different times never
    share a group, not even through others.
    """
    groups = _Groups(taken)
    groups.keep_apart(different)
    for edit in _strongest_first(proved):
        groups.join(edit.a, edit.b)
    groups.keep_apart(lookalikes)
    # Not every two frames of a series are compared, but each is known to belong to one.
    in_series = {picture for pair in lookalikes for picture in pair}
    for edit in _strongest_first(linked):
        if not (edit.change in _IN_PLACE and edit.a in in_series and edit.b in in_series):
            groups.join(edit.a, edit.b)

    inside: dict[int, list[Edit]] = {}
    edits = [*proved, *linked]
    for edit in edits:
        if (root := groups.root(edit.a)) == groups.root(edit.b):
            inside.setdefault(root, []).append(edit)
    close = {*lookalikes, *(pair_of(edit.a, edit.b) for edit in edits)}
    return (
        [(sorted({end for e in own for end in (e.a, e.b)}), own) for own in inside.values()],
        {(a, b) for a, b in close if groups.root(a) != groups.root(b)},
    )


def _strongest_first(edits: Collection[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (-edit.strength, edit.a, edit.b))


class _Groups(Partition):
    """Also refuses to join pictures that were taken at different times."""

    def __init__(self, taken: Mapping[int, str | None]) -> None:
        super().__init__()
        self._taken = dict(taken)  # by root

    def keep_apart(self, pairs: Iterable[PicturePair]) -> None:
        for a, b in pairs:
            self.set_apart(a, b)

    def join(self, a: int, b: int) -> None:
        times = self._taken.get(self.root(a)), self._taken.get(self.root(b))
        if self.implied(a, b) is None and not other_moment(*times):
            super().join(a, b)
            self._taken[self.root(a)] = max(times, key=lambda time: len(time or ""))
