"""Joining edits into duplicate groups, without ever joining two exposures."""

from collections.abc import Collection, Iterable, Mapping

from photoclust.files.facts import Facts
from photoclust.grouping.keepers import Edit
from photoclust.grouping.moments import Timing, timing
from photoclust.matching.copies.findings import PicturePair, pair_of
from photoclust.matching.relations import Change
from photoclust.partition import Partition

_IN_PLACE = Change.MARKED | Change.FILTERED  # all that previews of two frames may differ by


def join_edits(
    proved: Collection[Edit],
    linked: Collection[Edit],
    facts: Mapping[int, Facts],
    lookalikes: Collection[PicturePair],
    different: Iterable[PicturePair] = (),
) -> tuple[list[tuple[list[int], list[Edit]]], set[PicturePair]]:
    """Groups of pictures with the edits inside them, and the close pairs that stay apart.

    `proved` edits were seen at full size and `linked` ones only on previews, so `lookalikes`
    overrule the second kind. Pictures that are `different` or were taken at different times never
    share a group, not even through others.
    """
    groups = _Groups(facts)
    groups.keep_apart(different)
    for edit in _strongest_first(proved):
        groups.unite(edit, zoned=True)
    groups.keep_apart(lookalikes)
    # Not every two frames of a series are compared, but each is known to belong to one.
    in_series = {picture for pair in lookalikes for picture in pair}
    for edit in _strongest_first(linked):
        in_place = edit.change in _IN_PLACE
        if not (in_place and edit.a in in_series and edit.b in in_series):
            groups.unite(edit, zoned=not in_place)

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


def with_probable(
    groups: Iterable[tuple[list[int], list[Edit]]],
    probable: Mapping[int, int],
    different: Collection[PicturePair],
) -> list[tuple[list[int], list[Edit]]]:
    """Each probable copy, so far alone, joins its source. It never joins two groups."""
    home = {picture: group for group in groups for picture in group[0]}
    doubted = {picture for pair in different for picture in pair}
    for picture, source in sorted(probable.items()):
        if picture not in home or source not in home:
            continue
        pictures, edits = home[source]
        if picture not in doubted or all(pair_of(picture, p) not in different for p in pictures):
            del home[picture]
            pictures.append(picture)
            edits.append(Edit(source, picture, Change.NONE, 0, source))
    return [group for picture, group in home.items() if picture == group[0][0]]


def _strongest_first(edits: Collection[Edit]) -> list[Edit]:
    return sorted(edits, key=lambda edit: (-edit.strength, edit.a, edit.b))


class _Groups(Partition):
    """Also refuses to join pictures that were taken at different times."""

    def __init__(self, facts: Mapping[int, Facts]) -> None:
        super().__init__()
        self._timed = {picture: own for picture, own in facts.items() if own.taken}  # by root

    def keep_apart(self, pairs: Iterable[PicturePair]) -> None:
        for a, b in pairs:
            self.set_apart(a, b)

    def unite(self, edit: Edit, *, zoned: bool) -> None:
        """`zoned`: the two are no frames of a time-lapse, so whole hours apart is a time zone."""
        roots = self.root(edit.a), self.root(edit.b)
        timed = [self._timed[root] for root in roots if root in self._timed]
        when = timing(*timed) if len(timed) == 2 else Timing.SAME
        at_once = when == Timing.SAME or (zoned and when == Timing.ZONED)
        if at_once and self.implied(edit.a, edit.b) is None:
            self.join(edit.a, edit.b)
            if timed:
                self._timed[self.root(edit.a)] = max(timed, key=lambda own: len(own.taken or ""))
