"""Which pictures to compare next, and which original each proved copy belongs to."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from photoclust.matching.copies.findings import Comparison, Finding, PicturePair, pair_of

EXACT_MISFIT = 0.01  # grey levels: no other picture could account for the copy better
LOOSE_MISFIT = 0.3  # beyond it a proof could hide a retouch, as those of WebP files can

Comparisons = Mapping[PicturePair, Comparison]


class Ancestry(NamedTuple):
    originals: dict[int, int]  # each copy's original: proved directly, and itself no copy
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
    return Ancestry(descent.originals(), comparisons)


def direction(
    pair: PicturePair, comparison: Comparison, rank: Mapping[int, int]
) -> tuple[int, int]:
    """The picture that came first, and the other."""
    source = min(pair, key=rank.__getitem__) if comparison.source is None else comparison.source
    return source, pair[pair[0] == source]


class _Descent:
    """The proofs so far, as each copy's possible sources with the most plausible first."""

    def __init__(self, comparisons: Comparisons, rank: Mapping[int, int]) -> None:
        retouched = {
            direction(pair, comparison, rank)[1]
            for pair, comparison in comparisons.items()
            if comparison.finding == Finding.RETOUCH
        }
        # A small copy may be too coarse to show a retouch. It then belongs to the original.
        proofs = sorted(
            (source in retouched, max(comparison.misfit, EXACT_MISFIT), rank[source], source, copy)
            for pair, comparison in comparisons.items()
            if comparison.proves
            for source, copy in [direction(pair, comparison, rank)]
        )
        self._sources: dict[int, list[int]] = {}
        self._certain: set[int] = set()
        copies = {proof[-1] for proof in proofs}
        refused_by: dict[int, int] = {}  # the best rank among the originals that a picture failed
        for (a, b), comparison in comparisons.items():
            for picture, other in (a, b), (b, a):
                if not comparison.proves and other not in copies:
                    refused_by[picture] = min(rank[other], refused_by.get(picture, rank[other]))
        for is_retouched, misfit, source_rank, source, copy in proofs:
            # It may as well be the likelier original's copy, which only just failed its proof.
            second_best = is_retouched or refused_by.get(copy, source_rank) < source_rank
            if second_best and misfit > LOOSE_MISFIT:
                continue
            self._sources.setdefault(copy, []).append(source)
            if misfit == EXACT_MISFIT and not is_retouched:
                self._certain.add(copy)

    def originals(self) -> dict[int, int]:
        return {
            copy: roots[0]
            for copy, sources in self._sources.items()
            if (roots := [source for source in sources if source not in self._sources])
        }

    def open_pairs(self, candidates: Collection[PicturePair]) -> set[PicturePair]:
        pairs = {(copy, self._ancestor(copy)) for copy in self._sources}
        for a, b in candidates:
            above_a, above_b = self._ancestor(a), self._ancestor(b)
            pairs.add((above_a, above_b))
            if a not in self._certain:
                pairs.add((a, above_b))
            if b not in self._certain:
                pairs.add((b, above_a))
        return {pair_of(a, b) for a, b in pairs if a != b}

    def _ancestor(self, picture: int) -> int:
        seen = set()
        while picture in self._sources and picture not in seen:
            seen.add(picture)
            picture = self._sources[picture][0]
        return picture
