"""Which pictures to compare next, and which original each proved copy belongs to."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from photoclust.matching.copies.findings import Comparison, Finding, PicturePair, pair_of

EXACT_MISFIT = 0.05  # grey levels: no other picture could account for the copy better
LOOSE_MISFIT = 0.3  # beyond it a proof could hide a retouch, as those of WebP files can
# Another frame's misfit is clearly worse from so many times ours, and so many grey levels more.
WORSE_TIMES, WORSE_BY = 1.05, 0.01

Comparisons = Mapping[PicturePair, Comparison]


class Ancestry(NamedTuple):
    originals: dict[int, int]  # each copy's original: proved directly, and itself no copy
    probable: dict[int, int]  # the same for those that are not proved; the original is neither
    comparisons: dict[PicturePair, Comparison]  # all that were asked for


def find_originals(
    candidates: Collection[PicturePair],
    rank: Mapping[int, int],
    compare: Callable[[set[PicturePair]], Comparisons],
) -> Ancestry:
    """Ask `compare` in rounds until every copy has met the picture that it descends from.

    `rank` is lowest for the likeliest original, and decides where the pixels do not. What is
    asked depends on the arguments alone, so stored answers give the result of a fresh scan.
    """
    likeliest: dict[int, int] = {}
    for pair in candidates:
        better, worse = sorted(pair, key=rank.__getitem__)
        likeliest[worse] = min(likeliest.get(worse, better), better, key=rank.__getitem__)
    wanted = {pair_of(*pair) for pair in likeliest.items()}
    comparisons: dict[PicturePair, Comparison] = {}
    descent = _Descent(comparisons, rank)
    while wanted:
        comparisons |= compare(wanted)
        descent = _Descent(comparisons, rank)
        wanted = descent.open_pairs(candidates) - comparisons.keys()
    return Ancestry(*descent.originals(), comparisons)


def direction(
    pair: PicturePair, comparison: Comparison, rank: Mapping[int, int]
) -> tuple[int, int]:
    """The picture that came first, and the other."""
    source = min(pair, key=rank.__getitem__) if comparison.source is None else comparison.source
    return source, pair[pair[0] == source]


class _Descent:
    """The findings so far, as each picture's possible sources with the most plausible first."""

    def __init__(self, comparisons: Comparisons, rank: Mapping[int, int]) -> None:
        self._comparisons = comparisons
        directed = {direction(pair, found, rank): found for pair, found in comparisons.items()}
        self._edits = {pair for pair, found in directed.items() if found.changed}
        self._frames = {p for p, found in comparisons.items() if found.finding == Finding.LOOKALIKE}
        edited = {edit for _, edit in self._edits}
        # A small copy may be too coarse to show a retouch. It then belongs to the original.
        claims = sorted(
            (a in edited, not found.proves, max(found.misfit, EXACT_MISFIT), rank[a], a, b)
            for (a, b), found in directed.items()
            if found.proves or found.finding == Finding.PROBABLE
        )
        self._sources: dict[int, list[int]] = {}
        self._certain: set[int] = set()
        copies = {claim[-1] for claim in claims}
        refused_by: dict[int, int] = {}  # the best rank among the originals that a picture failed
        for (source, copy), found in directed.items():
            # A copy of an original is bound to differ from that original's edits.
            if not (found.proves or source in copies or (source in edited and found.changed)):
                refused_by[copy] = min(rank[source], refused_by.get(copy, rank[source]))
        self._doubted: set[tuple[int, int]] = set()
        for is_edited, unproved, misfit, source_rank, source, copy in claims:
            self._sources.setdefault(copy, []).append(source)
            # It may as well be the likelier original's copy, which only just failed its proof.
            second_best = is_edited or refused_by.get(copy, source_rank) < source_rank
            if unproved or (second_best and misfit > LOOSE_MISFIT):
                self._doubted.add((source, copy))
            elif misfit == EXACT_MISFIT and not is_edited:
                self._certain.add(copy)
        # What a likelier original accounts for but for a spot is an edit, whatever it resembles.
        for source, edit in self._edits:
            others = self._sources.get(edit, ())
            if source not in copies and all(
                (other, edit) in self._doubted and (other in copies or rank[source] < rank[other])
                for other in others
            ):
                self._sources.pop(edit, None)

    def originals(self) -> tuple[dict[int, int], dict[int, int]]:
        """Of the proved copies, and of the probable ones."""
        proved, probable = {}, {}
        for copy, sources in self._sources.items():
            roots = [source for source in sources if source not in self._sources]
            sure = [source for source in roots if (source, copy) not in self._doubted]
            # A proof against an edit does not outweigh a likely descent from its original.
            likeliest = sure and sure[0] == roots[0] and not self._has_rival(copy, roots)
            if likeliest or (sure and self._is_exact(sure[0], copy)):
                proved[copy] = sure[0]
            elif roots:
                probable[copy] = roots[0]
        return proved, probable

    def open_pairs(self, candidates: Collection[PicturePair]) -> set[PicturePair]:
        pairs = {(copy, self._ancestor(copy)) for copy in self._sources}
        for a, b in candidates:
            above_a, above_b = self._ancestor(a), self._ancestor(b)
            pairs.add((above_a, above_b))
            for picture, own, other in (a, above_a, above_b), (b, above_b, above_a):
                proved = picture != own and (own, picture) not in self._doubted
                certain = picture in self._certain and pair_of(own, other) not in self._frames
                if not (certain or (proved and (own, other) in self._edits)):
                    pairs.add((picture, other))
        return {pair_of(a, b) for a, b in pairs if a != b}

    def _has_rival(self, copy: int, sources: list[int]) -> bool:
        """Another frame accounts for it about as well as the first source. Then it has lost the
        noise that tells frames apart, and may be all that is left of a third."""
        best, *others = sources
        limit = WORSE_TIMES * self._comparisons[pair_of(best, copy)].misfit + WORSE_BY
        return any(
            self._comparisons[pair_of(other, copy)].misfit <= limit
            for other in others
            if pair_of(best, other) in self._frames
        )

    def _is_exact(self, source: int, copy: int) -> bool:
        return self._comparisons[pair_of(source, copy)].finding == Finding.IDENTICAL

    def _ancestor(self, picture: int) -> int:
        seen = set()
        while picture in self._sources and picture not in seen:
            seen.add(picture)
            picture = self._sources[picture][0]
        return picture
