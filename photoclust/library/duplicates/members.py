"""Working out who is in each duplicate group, in which order, and what to call them."""

from collections.abc import Iterator, Mapping

from photoclust.grouping import keepers
from photoclust.grouping.duplicates import join_edits
from photoclust.grouping.keepers import Contender, Edit
from photoclust.library.cleanup.planning import plan_for
from photoclust.library.cleanup.plans import CHOSEN
from photoclust.library.cleanup.rules import Rules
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
    copies, near = duplicates.copies(store), duplicates.near_copies(store)
    lookalikes = {
        pair for pair, comparison in near.items() if comparison.finding == Finding.LOOKALIKE
    }
    proved = [
        # A copy that is left here was proved only against another copy.
        Edit(
            a,
            b,
            Change.NONE if comparison.proves else Change.MARKED,
            -comparison.misfit,
            comparison.source,
        )
        for (a, b), comparison in near.items()
        if (a, b) not in lookalikes
    ]
    linked: list[Edit] = []
    checked = duplicates.comparisons(store, Check.EDIT)
    for link in links.edits(store):
        if link.a not in copies and link.b not in copies and (link.a, link.b) not in near:
            comparison = checked.get((link.a, link.b), Comparison(Finding.UNCLEAR))
            edits = proved if comparison.finding == Finding.EDIT else linked
            edits.append(Edit(link.a, link.b, link.change, link.inliers, comparison.source))
            if comparison.finding == Finding.LOOKALIKE:
                lookalikes.add((link.a, link.b))
    pictures = {*copies, *(copy.original for copy in copies.values())}
    pictures.update(duplicates.repeated_pictures(store))
    pictures.update(end for edit in proved + linked for end in (edit.a, edit.b))
    by_picture = scanned_files(store, pictures)
    linked = [edit for edit in linked if edit.a in by_picture and edit.b in by_picture]

    # A RAW file and its JPEG are one photo, kept twice on purpose.
    raw = {picture for picture, files in by_picture.items() if files[0].photo.format == "RAW"}
    developed = {(edit.a, edit.b) for edit in linked if (edit.a in raw) != (edit.b in raw)}
    taken = {picture: files[0].photo.taken for picture, files in by_picture.items()}
    rules = Rules(choices, copies)
    different = {(rules.original(a), rules.original(b)) for a, b in choices.different}
    joined, apart = join_edits(proved, linked, taken, lookalikes, developed | different)

    describer = _Describer(by_picture, rules)
    grouped = {picture for members, _ in joined for picture in members}
    joined += [([picture], []) for picture in describer.files if picture not in grouped]
    groups = [list(describer.rows(*group)) for group in joined]
    groups.sort(key=lambda rows: rows[0].group)
    return [row for rows in groups if len(rows) > 1 for row in rows], apart


class _Describer:
    def __init__(self, by_picture: Mapping[int, list[ScannedFile]], rules: Rules) -> None:
        self._by_picture, self._rules = by_picture, rules
        self.files = rules.families(by_picture)
        plan = plan_for(self.files.values(), rules)
        self._gains = {removal.photo.id: removal.photo.size for removal in plan.removals}
        counted = {c.path: r.photo.id for r in plan.removals for c in r.companions}
        for path, companion in plan.companions.items():
            self._gains[counted[path]] += companion.size

    def rows(self, pictures: list[int], edits: list[Edit]) -> Iterator[MemberRow]:
        order, why = keepers.rank_pictures({p: self._candidate(p) for p in pictures}, edits)
        changes, origin = keepers.changes_from(order[0], edits), order[0]
        chosen = self._rules.chosen(file for p in pictures for file in self.files[p])
        if chosen:
            best = self._rules.original(chosen.photo.picture)
            order.sort(key=lambda picture: picture != best)
            yield self._row(best, chosen, "keeper", "Best", CHOSEN)
        best = order[0]
        for picture in order:
            first, *others = self.files[picture]
            if not chosen and picture == best:
                reason = why if edits else self._over_copies(first, others) if others else ""
                yield self._row(best, first, "keeper", "Best", reason)
            elif first is not chosen:
                label = "Original" if picture == origin else keepers.edit_label(changes[picture])
                label = "Damaged" if first.photo.damaged else label
                reason = "Another version of the same shot. It goes only if you choose it."
                yield self._row(best, first, Relation.EDIT, label, reason)
            for other in others:
                if other is not chosen:
                    yield self._duplicate_row(best, other, first, of_best=picture == best)

    def _candidate(self, picture: int) -> Contender:
        photo, facts, _ = self._by_picture[picture][0]
        return Contender(facts, photo.size, len(self.files[picture]))

    def _duplicate_row(
        self, group: int, file: ScannedFile, of: ScannedFile, *, of_best: bool
    ) -> MemberRow:
        reason = self._rules.likeness(file, of)
        if not of_best:
            reason = f"A duplicate of another version. {reason}"
        if self._is_identical(file):
            return self._row(group, file, Relation.IDENTICAL, "Identical", reason)
        label = keepers.copy_label(file.facts, of.facts)
        return self._row(group, file, Relation.COPY, label, reason)

    def _is_identical(self, file: ScannedFile) -> bool:
        return self._rules.pixels(file.photo) not in self._rules.copies

    def _over_copies(self, keeper: ScannedFile, others: list[ScannedFile]) -> str:
        if resaved := [other.facts for other in others if not self._is_identical(other)]:
            return keepers.reason_over_copies(keeper.facts, resaved)
        choices, ours, theirs = self._rules.choices, keeper.photo.path, others[0].photo.path
        for role, has in ("preferred", choices.prefers), ("protected", choices.protects):
            if has(ours) and not has(theirs):
                return f"It has the same pixels as the others, and is in a {role} folder."
        return keepers.reason_over_identical(keeper.facts, others[0].facts)

    def _row(
        self, group: int, file: ScannedFile, relation: str, label: str, reason: str
    ) -> MemberRow:
        photo = file.photo
        gain = self._gains.get(photo.id, 0)
        return MemberRow(group, photo.id, photo.picture, relation, label, reason, gain)
