"""Searching for a whole photo, by the same judgement that groups scenes."""

from collections.abc import Sequence

import numpy as np

from photoclust.features.appearance import unit
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable, verify, verify_mirrored, with_standout
from photoclust.retrieval.candidates import CONTENDERS, colour_weights, mirror_images, standout
from photoclust.retrieval.likeness import WRONG_WEIGHT, Looks
from photoclust.retrieval.searching import (
    BATCH,
    EXPANSION_WEIGHT,
    EXPANSIONS,
    LEAST_STANDOUT,
    SHORTLIST,
    Collection,
    Example,
    Found,
    best_first,
    down_the_list,
    listed,
    promise_of,
    unproved,
)

LIKENESS_SHARE = 0.6  # of an unverified hit's promise; the index gives the rest
LEAST_PROMISE = 0.33  # where likeness ends


def search_photo(
    collection: Collection,
    query: Matchable,
    whole: np.ndarray | None,
    examples: Sequence[Example],
    top: int,
) -> list[Found]:
    """Best first: rank by features and colour, verify, add the hits' votes, and verify again.

    `whole` is the query's class token, which proposes more and orders what is not verified.
    """
    index, description = collection.index, query.description
    scores = index.scores(description.features)
    rows = index.best(scores, max(CONTENDERS, top))
    standouts = dict(zip(index.pictures[rows].tolist(), standout(scores[rows]), strict=True))
    judged: dict[int, Found] = {}
    supports: dict[int, int] = {}

    def ranking(scores: np.ndarray) -> dict[int, float]:
        rows = index.best(scores, max(CONTENDERS, top))
        tinted = scores[rows] * colour_weights(index, rows, description.palette)
        order = np.argsort(-tinted, kind="stable")
        return dict(zip(index.pictures[rows[order]].tolist(), standout(tinted[order]), strict=True))

    def judge(picture: int) -> Found:
        evidence = verify(query, collection.matchable(picture), collection.geometry)
        support = supports[picture] = evidence.match.support if evidence.match else 0
        score = with_standout(evidence.confidence, support, standouts.get(picture, 0))
        return Found(picture, score, evidence.match if score >= CERTAIN else None)

    def look(pictures: Sequence[int]) -> int:
        new = list(collection.run(judge, [p for p in pictures if p not in judged]))
        judged.update((found.picture, found) for found in new)
        return sum(found.match is not None for found in new)

    def hits() -> list[Found]:
        return best_first(found for found in judged.values() if found.match)

    def votes(picture: int) -> np.ndarray:
        return index.scores(collection.matchable(picture).description.features, picture)

    down_the_list(list(ranking(scores)), top, look)
    look(list(standouts)[:EXPANSIONS])  # whatever their colours
    alike = _alike(collection.looks, whole, examples, max(CONTENDERS, top))
    look(list(alike)[:BATCH])
    for picture in mirror_images(index, -1, description):
        if evidence := verify_mirrored(query, collection.matchable(picture)):
            judged[picture] = Found(picture, evidence.confidence, evidence.match)
    # One more than usual, since the best hit is often the query itself.
    joining = {hit.picture: True for hit in hits()[: EXPANSIONS + 1]}
    joining |= {each.picture: each.right for each in examples}
    cast = collection.run(votes, [picture for picture, right in joining.items() if right])
    ranked = ranking(scores + EXPANSION_WEIGHT * sum(cast))
    look(list(ranked)[: SHORTLIST // 2])
    rest = []
    for picture in ranked | alike:
        promise = promise_of(how_far := ranked.get(picture, 0), supports.get(picture, 0))
        if alike:
            promise += LIKENESS_SHARE * (alike.get(picture, 0) - promise)
        if promise >= LEAST_PROMISE if alike else how_far >= LEAST_STANDOUT:
            rest.append(Found(picture, unproved(promise), None))
    return listed([*hits(), *rest], examples, top)


def _alike(
    looks: Looks | None, whole: np.ndarray | None, examples: Sequence[Example], count: int
) -> dict[int, float]:
    """The pictures with the nearest class tokens, and their cosines."""
    if looks is None or whole is None:
        return {}
    marked: dict[bool, list[np.ndarray]] = {True: [whole], False: []}
    for picture, right, _ in examples:
        if (row := looks.row_of(picture)) is not None:
            marked[right].append(unit(looks.stored.wholes[row]))
    unwanted = WRONG_WEIGHT * np.mean(marked[False], axis=0) if marked[False] else 0
    cosines = looks.of_wholes(unit(unit(np.sum(marked[True], axis=0)) - unwanted))
    rows = np.argpartition(-cosines, min(count, len(cosines) - 1))[:count]
    rows = rows[np.lexsort((rows, -cosines[rows]))]
    return {int(looks.stored.pictures[row]): float(cosines[row]) for row in rows if looks.live[row]}
