"""Joining edits into duplicate groups, without ever joining two exposures."""

from collections.abc import Collection, Iterable, Mapping

from photoclust.grouping.keepers import Edit
from photoclust.matching.copies.findings import PicturePair, pair_of
from photoclust.matching.relations import Change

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
        if (leader := groups.leader(edit.a)) == groups.leader(edit.b):
            inside.setdefault(leader, []).append(edit)
    close = {*lookalikes, *(pair_of(edit.a, edit.b) for edit in edits)}
    return (
        [(sorted({end for e in own for end in (e.a, e.b)}), own) for own in inside.values()],
        {(a, b) for a, b in close if groups.leader(a) != groups.leader(b)},
    )


def _strongest_first(edits: Collection[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (-edit.strength, edit.a, edit.b))


class _Groups:
    """Union-find that refuses to unite what must stay apart."""

    def __init__(self, taken: Mapping[int, str | None]) -> None:
        self._above: dict[int, int] = {}
        self._taken = dict(taken)
        self._apart: dict[int, set[int]] = {}

    def leader(self, picture: int) -> int:
        while (above := self._above.get(picture)) is not None:
            self._above[picture] = self._above.get(above, above)
            picture = self._above[picture]
        return picture

    def keep_apart(self, pairs: Iterable[PicturePair]) -> None:
        for a, b in pairs:
            self._apart.setdefault(self.leader(a), set()).add(b)
            self._apart.setdefault(self.leader(b), set()).add(a)

    def join(self, a: int, b: int) -> None:
        small, large = sorted(map(self.leader, (a, b)), key=lambda p: len(self._apart.get(p, ())))
        times = self._taken.get(small), self._taken.get(large)
        shunned = self._apart.get(small, set())
        if small == large or other_moment(*times) or large in map(self.leader, shunned):
            return
        self._above[small] = large
        self._taken[large] = max(times, key=lambda time: len(time or ""))
        self._apart.setdefault(large, set()).update(shunned)
