"""Working out who is in each duplicate group, and in which order."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from photoclust.grouping import keepers
from photoclust.grouping.duplicates import join_edits, with_probable
from photoclust.grouping.keepers import Contender, Edit, Reason
from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.scanned_files import ScannedFile, scanned_files
from photoclust.library.duplicates.videos import video_relations
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.matching.relations import Change, Link
from photoclust.model import Relation
from photoclust.store import duplicates, links
from photoclust.store.database import Store
from photoclust.store.duplicates import MemberRow
from photoclust.store.keep_choices import KeepChoices

_CHANGES = {Finding.RETOUCH: Change.MARKED, Finding.FILTER: Change.FILTERED}


class Members(NamedTuple):
    rows: list[MemberRow]
    lookalikes: set[PicturePair]  # pairs that look like duplicates but are not


def build_members(
    store: Store, choices: KeepChoices, home: Mapping[int, int], precedence: Mapping[int, int]
) -> Members:
    """Of the pictures in `home`. Only what is known of two with the same home counts."""

    def counts(a: int, b: int) -> bool:
        return a in home and home[a] == home.get(b)

    families = Families(store, choices, home, precedence)
    near = {pair: c for pair, c in duplicates.near_copies(store, home).items() if counts(*pair)}
    edit_links = [link for link in links.edits(store, home) if counts(link.a, link.b)]
    different = {pair_of(families.original(a), families.original(b)) for a, b in choices.different}
    probable = duplicates.unproved(near)
    checked = duplicates.comparisons(store, Check.EDIT, home)
    copies = families.copies.keys() | probable.keys()
    proved, linked, lookalikes = _edits(near, edit_links, checked, copies)
    originals = {picture: copy.original for picture, copy in families.copies.items()}
    recoded, recut = video_relations(store, originals, different, counts)
    probable, proved = probable | recoded, proved + recut
    files = scanned_files(store, home)
    proved, linked = ([e for e in own if e.a in files and e.b in files] for own in (proved, linked))
    # A RAW file and its JPEG are one photo, kept twice on purpose.
    raw = {picture for picture, own in files.items() if own[0].photo.format == "RAW"}
    developed = {(edit.a, edit.b) for edit in linked if (edit.a in raw) != (edit.b in raw)}
    # Video editors stamp their files with the time of saving, so a video's date parts nothing.
    facts = {p: own[0].facts for p, own in files.items() if own[0].photo.kind == "photo"}
    joined, apart = join_edits(proved, linked, facts, lookalikes, developed | different)
    describer = _Describer(
        files, families, probable, duplicates.comparisons(store, Check.COPY, home)
    )
    grouped = {picture for members, _ in joined for picture in members}
    joined += [([picture], []) for picture in describer.family if picture not in grouped]
    groups = [list(describer.rows(*group)) for group in with_probable(joined, probable, different)]
    return Members([row for own in groups if len(own) > 1 for row in own], apart)


def _edits(
    near: Mapping[PicturePair, Comparison],
    edit_links: list[Link],
    checked: Mapping[PicturePair, Comparison],
    copies: Collection[int],
) -> tuple[list[Edit], list[Edit], set[PicturePair]]:
    """Those seen at full size, those seen only on previews, and the pairs that are neither."""
    lookalikes = {pair for pair, found in near.items() if found.finding == Finding.LOOKALIKE}
    named = {(link.a, link.b): link.change for link in edit_links}  # features name changes better
    proved = [
        Edit(*pair, named.get(pair) or _CHANGES[found.finding], -found.misfit, found.source)
        for pair, found in near.items()
        if found.changed
    ]
    linked: list[Edit] = []
    for link in edit_links:
        if link.a not in copies and link.b not in copies and (link.a, link.b) not in near:
            found = checked.get((link.a, link.b), Comparison(Finding.UNCLEAR))
            edits = proved if found.finding == Finding.EDIT else linked
            edits.append(Edit(link.a, link.b, link.change, link.inliers, found.source))
            if found.finding == Finding.LOOKALIKE:
                lookalikes.add((link.a, link.b))
    return proved, linked, lookalikes


class _Describer:
    def __init__(
        self,
        files: Mapping[int, list[ScannedFile]],
        families: Families,
        probable: Mapping[int, int],
        compared: Collection[PicturePair],
    ) -> None:
        self._files, self._families = files, families
        self._probable, self._compared = probable, compared
        self.family = families.of(files)

    def rows(self, pictures: list[int], edits: list[Edit]) -> Iterator[MemberRow]:
        families = self._families
        unproved = [p for p in pictures if self._probable.get(p) in pictures]
        contenders = {p: self._contender(p) for p in pictures if p not in unproved}
        worked = [edit for edit in edits if edit.a in contenders and edit.b in contenders]
        order, why = list(contenders), Reason.NONE
        if len(contenders) > 1:
            order, why = keepers.rank_pictures(contenders, worked)
        order += unproved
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
                lesser = [self.family[p][0] for p in unproved]
                reason = why if worked else self._over(first, others, lesser)
                yield row(first, Relation.KEEPER, reason, next(iter(others), first))
            elif first is not chosen and (source := self._likely_source(picture, best, changes)):
                yield row(first, Relation.PROBABLE, Reason.UNPROVED, self.family[source][0])
            elif first is not chosen:
                reason = Reason.UNEDITED if picture == origin else Reason.EDITED
                yield row(first, Relation.EDIT, reason, first)
            for other in others:
                if other is not chosen:
                    relation = (
                        Relation.COPY if families.is_copy(other.photo) else Relation.IDENTICAL
                    )
                    yield row(other, relation, families.likeness(other, first), first)

    def _likely_source(self, picture: int, best: int, changes: Mapping[int, Change]) -> int | None:
        """What it is probably a copy of: a picture is an edit only if a change was found."""
        if (source := self._probable.get(picture)) and source in changes:
            return best if changes[source] == changes[best] and source != best else source
        origin = next(iter(changes))
        seen = self._files[picture][0].photo.damaged or pair_of(picture, best) in self._compared
        return None if seen or picture == origin or changes[picture] != changes[best] else best

    def _contender(self, picture: int) -> Contender:
        photo, facts, _ = self._files[picture][0]
        return Contender(facts, photo.size, len(self.family[picture]))

    def _over(
        self, keeper: ScannedFile, others: list[ScannedFile], unproved: list[ScannedFile]
    ) -> Reason:
        if copies := [other.facts for other in others if self._families.is_copy(other.photo)]:
            return keepers.reason_over_copies(keeper.facts, copies)
        if unproved or not others:
            return Reason.LIKELY_ORIGINAL if unproved else Reason.NONE
        choices, ours, theirs = self._families.choices, keeper.photo.path, others[0].photo.path
        for role, has in (Reason.PREFERRED, choices.prefers), (Reason.PROTECTED, choices.protects):
            if has(ours) and not has(theirs):
                return role
        return keepers.reason_over_identical(keeper.facts, others[0].facts)
