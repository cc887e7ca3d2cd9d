"""Looking a whole photo up in a catalogue of individuals."""

from collections.abc import Sequence

import numpy as np

from photoclust.features.appearance import appearance_of
from photoclust.features.foreground import foreground
from photoclust.features.markings import query_markings, reduced
from photoclust.grouping.individuals import NEARLY_CERTAIN, both_ways, chance_of, spread
from photoclust.library.scenes.individuals import rivals_of
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable, verify
from photoclust.retrieval.individuals import standouts
from photoclust.retrieval.searching import BATCH, Collection, Example, Found, listed, unproved
from photoclust.store import markings, rivals
from photoclust.store.database import Store

_HALFWAY_PROMISE = 20


def search_individual(
    store: Store, collection: Collection, query: Matchable, examples: Sequence[Example], top: int
) -> list[Found]:
    """Best first. Empty unless the library is such a catalogue, and a scan has described it."""
    if (learnt := markings.learnt(store)) is None:
        return []
    network = collection.network if learnt.masked else None
    codes = appearance_of(network.tokens(query.preview)).codes if network else None
    own = reduced(query_markings(query.preview, foreground(codes)), learnt.basis)
    others = rivals_of(collection.index, query.description.features)
    pictures = others.tolist()
    direct = standouts(own, [markings.load(store, picture) for picture in pictures])
    pairs, between = both_ways(*rivals.among(store, pictures))
    marked = np.isin(others, [example.picture for example in examples if example.right])
    seeds = np.where(marked, direct.max(initial=0), direct)  # a hit marked right lifts others too
    promises = spread(seeds, others.searchsorted(pairs), between)
    scores = map(unproved, (promises / (promises + _HALFWAY_PROMISE)).tolist())
    found = [Found(*each, None) for each in zip(pictures, scores, strict=True)]

    # Individuals of one kind match each other too, so geometry alone verifies nothing.
    for row in np.argsort(-direct, kind="stable")[:BATCH].tolist():
        evidence = verify(query, collection.matchable(pictures[row]), collection.geometry)
        chance = 1.0 if evidence.change is not None else float(chance_of(direct[row]))
        if evidence.match and evidence.confidence >= CERTAIN and chance >= NEARLY_CERTAIN:
            found[row] = Found(pictures[row], chance, evidence.match)
    return listed((each for each in found if each.score > 0), examples, top)
