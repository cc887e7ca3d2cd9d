"""Working out who is in each duplicate group, in which order, and what to call them."""

from collections.abc import Iterator, Mapping

from photoclust.grouping import keepers
from photoclust.grouping.duplicates import join_edits
from photoclust.grouping.keepers import Candidate, Edit
from photoclust.library.cleanup_plan import families, likeness, plan_for
from photoclust.library.versions import Version, versions_of
from photoclust.matching.findings import Finding, Pair, Question, Verdict
from photoclust.matching.relations import Change, Relation
from photoclust.store import duplicates, links
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy, MemberRow


def build_members(store: Store) -> tuple[list[MemberRow], set[Pair]]:
    """The rows of all groups, and the pairs that look like duplicates but are not."""
    copies, near = duplicates.copies(store), duplicates.near_copies(store)
    lookalikes = {pair for pair, verdict in near.items() if verdict.finding == Finding.LOOKALIKE}
    proved = [
        # A copy that is left here was proved only against another copy.
        Edit(
            a, b, Change.NONE if verdict.proves else Change.MARKED, -verdict.misfit, verdict.source
        )
        for (a, b), verdict in near.items()
        if (a, b) not in lookalikes
    ]
    linked: list[Edit] = []
    checked = duplicates.comparisons(store, Question.EDIT)
    for link in links.edits(store):
        if link.a not in copies and link.b not in copies and (link.a, link.b) not in near:
            verdict = checked.get((link.a, link.b), Verdict(Finding.UNCLEAR))
            edits = proved if verdict.finding == Finding.EDIT else linked
            edits.append(Edit(link.a, link.b, link.change, link.inliers, verdict.source))
            if verdict.finding == Finding.LOOKALIKE:
                lookalikes.add((link.a, link.b))
    pictures = {*copies, *(copy.original for copy in copies.values())}
    pictures.update(duplicates.repeated_pictures(store))
    pictures.update(end for edit in proved + linked for end in (edit.a, edit.b))
    versions = versions_of(store, pictures)
    linked = [edit for edit in linked if edit.a in versions and edit.b in versions]

    # A RAW file and its JPEG are one photo, kept twice on purpose.
    raw = {picture for picture, files in versions.items() if files[0].photo.format == "RAW"}
    developed = {(edit.a, edit.b) for edit in linked if (edit.a in raw) != (edit.b in raw)}
    taken = {picture: files[0].photo.taken for picture, files in versions.items()}
    joined, apart = join_edits(proved, linked, taken, lookalikes, developed)

    describer = _Describer(versions, copies)
    grouped = {picture for members, _ in joined for picture in members}
    joined += [([picture], []) for picture in describer.files if picture not in grouped]
    groups = [list(describer.rows(*group)) for group in joined]
    groups.sort(key=lambda rows: rows[0].group)
    return [row for rows in groups if len(rows) > 1 for row in rows], apart


class _Describer:
    def __init__(self, versions: Mapping[int, list[Version]], copies: Mapping[int, Copy]) -> None:
        self._copies = copies
        self._removed = {removal.photo.id for removal in plan_for(versions, copies).removals}
        # For each picture that is no copy: its own files, then those of its copies.
        self.files = {
            original: [version for picture in pictures for version in versions[picture]]
            for original, pictures in families(versions, copies).items()
        }

    def rows(self, pictures: list[int], edits: list[Edit]) -> Iterator[MemberRow]:
        files = {picture: self.files[picture] for picture in pictures}
        order, why = keepers.rank_pictures(
            {p: Candidate(own[0].facts, own[0].photo.size, len(own)) for p, own in files.items()},
            edits,
        )
        best, changes = order[0], keepers.changes_from(order[0], edits)
        for picture in order:
            first, *others = files[picture]
            if picture == best:
                reason = why if edits else self._over_copies(first, others) if others else ""
                yield self._row(best, first, "keeper", "Best", reason)
            else:
                label = "Damaged" if first.photo.damaged else keepers.edit_label(changes[picture])
                reason = "Another version of the same shot. It goes only if you choose it."
                yield self._row(best, first, Relation.EDIT, label, reason)
            for other in others:
                reason = likeness(other, first, self._copies)
                if picture != best:
                    reason = f"A duplicate of one of the edits. {reason}"
                if self._is_identical(other):
                    yield self._row(best, other, Relation.IDENTICAL, "Identical", reason)
                else:
                    label = keepers.copy_label(other.facts, first.facts)
                    yield self._row(best, other, Relation.COPY, label, reason)

    def _is_identical(self, version: Version) -> bool:
        copy = self._copies.get(version.photo.picture)
        return copy is None or copy.identical

    def _over_copies(self, keeper: Version, others: list[Version]) -> str:
        if resaved := [other.facts for other in others if not self._is_identical(other)]:
            return keepers.reason_over_copies(keeper.facts, resaved)
        return keepers.reason_over_identical(keeper.facts, others[0].facts)

    def _row(self, group: int, file: Version, relation: str, label: str, reason: str) -> MemberRow:
        photo = file.photo
        gain = photo.size if photo.id in self._removed else 0
        return MemberRow(group, photo.id, photo.picture, relation, label, reason, gain)
