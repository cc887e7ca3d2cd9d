"""Searching for a whole photo, by the same judgement that groups scenes."""

from collections.abc import Iterable, Sequence

import numpy as np

from photoclust.features import colour
from photoclust.features.appearance import unit
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable, verify, verify_mirrored, with_standout
from photoclust.retrieval.candidates import CONTENDERS, colour_weights, mirror_images, standout
from photoclust.retrieval.likeness import WRONG_WEIGHT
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
HIT_WEIGHT = 0.9  # of a likeness to a verified hit, against one to the query
COLOUR_WEIGHT, ORDINARY_COLOURS = 0.4, 0.8
LEAST_PROMISE, LEAST_LIKENESS = 0.28, 0.2  # where likeness ends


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
    sure = [hit.picture for hit in hits()[: EXPANSIONS + 1]]
    alike = _alike(collection, query, whole, sure, examples)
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
        is_alike = promise >= LEAST_PROMISE and alike.get(picture, 0) >= LEAST_LIKENESS
        if is_alike if alike else how_far >= LEAST_STANDOUT:
            rest.append(Found(picture, unproved(promise), None))
    return listed([*hits(), *rest], examples, top)


def _alike(
    collection: Collection,
    query: Matchable,
    whole: np.ndarray | None,
    sure: Sequence[int],
    examples: Sequence[Example],
) -> dict[int, float]:
    """Best first, by class token and colour: what is like the query, or like its `sure` hits."""
    if (looks := collection.looks) is None or whole is None:
        return {}

    def wholes(pictures: Iterable[int]) -> list[np.ndarray]:
        rows = (looks.row_of(picture) for picture in pictures)
        return [unit(looks.stored.wholes[row]) for row in rows if row is not None]

    wrong = [each.picture for each in examples if not each.right]
    right = wholes(each.picture for each in examples if each.right)
    unwanted = WRONG_WEIGHT * np.mean(theirs, axis=0) if (theirs := wholes(wrong)) else 0
    cosines = looks.of_wholes(unit(unit(np.sum([whole, *right], axis=0)) - unwanted))
    for other in wholes(picture for picture in sure if picture not in wrong):
        cosines = np.maximum(cosines, HIT_WEIGHT * looks.of_wholes(unit(other - unwanted)))
    rows = np.argpartition(-cosines, min(CONTENDERS, len(cosines) - 1))[:CONTENDERS]
    pictures = looks.stored.pictures[rows := rows[looks.live[rows]]]
    palettes = collection.index.palettes[collection.index.rows_of(pictures)]
    colours = colour.similarity(palettes, query.description.palette)
    scores = cosines[rows] + COLOUR_WEIGHT * (colours - ORDINARY_COLOURS)
    order = np.lexsort((pictures, -scores))
    return dict(zip(pictures[order].tolist(), scores[order].tolist(), strict=True))
