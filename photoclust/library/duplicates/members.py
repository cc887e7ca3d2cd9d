"""Working out who is in each duplicate group, and in which order."""

from collections.abc import Iterator, Mapping

from photoclust.grouping import keepers
from photoclust.grouping.duplicates import join_edits
from photoclust.grouping.keepers import Contender, Edit, Reason
from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.scanned_files import ScannedFile, scanned_files
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair
from photoclust.matching.relations import Change
from photoclust.model import Relation
from photoclust.store import duplicates, links
from photoclust.store.database import Store
from photoclust.store.duplicates import MemberRow
from photoclust.store.keep_choices import KeepChoices


def build_members(store: Store, choices: KeepChoices) -> tuple[list[MemberRow], set[PicturePair]]:
    """The rows of all groups, and the pairs that look like duplicates but are not."""
    families = Families(store, choices)
    proved, linked, lookalikes = _edits(store, families)
    ends = {end for edit in proved + linked for end in (edit.a, edit.b)}
    files = scanned_files(store, families.pictures() | ends)
    proved, linked = ([e for e in own if e.a in files and e.b in files] for own in (proved, linked))
    # A RAW file and its JPEG are one photo, kept twice on purpose.
    raw = {picture for picture, own in files.items() if own[0].photo.format == "RAW"}
    developed = {(edit.a, edit.b) for edit in linked if (edit.a in raw) != (edit.b in raw)}
    taken = {picture: own[0].photo.taken for picture, own in files.items()}
    different = {(families.original(a), families.original(b)) for a, b in choices.different}
    joined, apart = join_edits(proved, linked, taken, lookalikes, developed | different)
    describer = _Describer(files, families)
    grouped = {picture for members, _ in joined for picture in members}
    joined += [([picture], []) for picture in describer.family if picture not in grouped]
    groups = [list(describer.rows(*group)) for group in joined]
    groups.sort(key=lambda rows: rows[0].group)
    return [row for rows in groups if len(rows) > 1 for row in rows], apart


def _edits(store: Store, families: Families) -> tuple[list[Edit], list[Edit], set[PicturePair]]:
    """Those seen at full size, those seen only on previews, and the pairs that are neither."""
    copies, near = families.copies, duplicates.near_copies(store)
    lookalikes = {pair for pair, found in near.items() if found.finding == Finding.LOOKALIKE}
    proved = [
        # A copy that is left here was proved only against another copy.
        Edit(a, b, Change.NONE if found.proves else Change.MARKED, -found.misfit, found.source)
        for (a, b), found in near.items()
        if (a, b) not in lookalikes
    ]
    linked: list[Edit] = []
    checked = duplicates.comparisons(store, Check.EDIT)
    for link in links.edits(store):
        if link.a not in copies and link.b not in copies and (link.a, link.b) not in near:
            found = checked.get((link.a, link.b), Comparison(Finding.UNCLEAR))
            edits = proved if found.finding == Finding.EDIT else linked
            edits.append(Edit(link.a, link.b, link.change, link.inliers, found.source))
            if found.finding == Finding.LOOKALIKE:
                lookalikes.add((link.a, link.b))
    return proved, linked, lookalikes


class _Describer:
    def __init__(self, files: Mapping[int, list[ScannedFile]], families: Families) -> None:
        self._files, self._families = files, families
        self.family = families.of(files)

    def rows(self, pictures: list[int], edits: list[Edit]) -> Iterator[MemberRow]:
        families = self._families
        order, why = keepers.rank_pictures({p: self._contender(p) for p in pictures}, edits)
        changes, origin = keepers.changes_from(order[0], edits), order[0]
        chosen = families.chosen(file for p in pictures for file in self.family[p])
        best = families.original(chosen.photo.picture) if chosen else origin
        order.sort(key=lambda picture: picture != best)

        def row(file: ScannedFile, relation: Relation, why: Reason, of: ScannedFile) -> MemberRow:
            photo, change = file.photo, changes[families.original(file.photo.picture)].value
            return MemberRow(best, photo.id, photo.picture, relation, why, of.photo.id, change)

        if chosen:
            yield row(chosen, Relation.KEEPER, Reason.CHOSEN, chosen)
        for picture in order:
            first, *others = self.family[picture]
            if not chosen and picture == best:
                reason = why if edits else self._over(first, others) if others else Reason.NONE
                yield row(first, Relation.KEEPER, reason, next(iter(others), first))
            elif first is not chosen:
                reason = Reason.UNEDITED if picture == origin else Reason.EDITED
                yield row(first, Relation.EDIT, reason, first)
            for other in others:
                if other is not chosen:
                    relation = (
                        Relation.COPY if families.is_copy(other.photo) else Relation.IDENTICAL
                    )
                    yield row(other, relation, families.likeness(other, first), first)

    def _contender(self, picture: int) -> Contender:
        photo, facts, _ = self._files[picture][0]
        return Contender(facts, photo.size, len(self.family[picture]))

    def _over(self, keeper: ScannedFile, others: list[ScannedFile]) -> Reason:
        if copies := [other.facts for other in others if self._families.is_copy(other.photo)]:
            return keepers.reason_over_copies(keeper.facts, copies)
        choices, ours, theirs = self._families.choices, keeper.photo.path, others[0].photo.path
        for role, has in (Reason.PREFERRED, choices.prefers), (Reason.PROTECTED, choices.protects):
            if has(ours) and not has(theirs):
                return role
        return keepers.reason_over_identical(keeper.facts, others[0].facts)
