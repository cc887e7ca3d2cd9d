"""Searching for a whole photo, by the same judgement that groups scenes."""

from collections.abc import Sequence

import numpy as np

from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable, verify, verify_mirrored, with_standout
from photoclust.retrieval.candidates import CONTENDERS, colour_weights, mirror_images, standout
from photoclust.retrieval.searching import (
    EXPANSION_WEIGHT,
    EXPANSIONS,
    SHORTLIST,
    Collection,
    Found,
    best_first,
    down_the_list,
    unverified,
)


def search_photo(collection: Collection, query: Matchable, top: int) -> list[Found]:
    """Best first: rank by features and colour, verify, add the hits' votes, and verify again."""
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

    def votes(hit: Found) -> np.ndarray:
        return index.scores(collection.matchable(hit.picture).description.features, hit.picture)

    down_the_list(list(ranking(scores)), top, look)
    look(list(standouts)[:EXPANSIONS])  # whatever their colours
    for picture in mirror_images(index, -1, description):
        if evidence := verify_mirrored(query, collection.matchable(picture)):
            judged[picture] = Found(picture, evidence.confidence, evidence.match)
    # One more than usual, since the best hit is often the query itself.
    ranked = ranking(
        scores + EXPANSION_WEIGHT * sum(collection.run(votes, hits()[: EXPANSIONS + 1]))
    )
    look(list(ranked)[: SHORTLIST // 2])
    verified = {hit.picture: hit for hit in hits()}
    rest = [
        unverified(picture, score, supports.get(picture, 0))
        for picture, score in ranked.items()
        if score > 0 and picture not in verified
    ]
    return best_first([*verified.values(), *rest])[:top]
