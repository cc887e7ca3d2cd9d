"""Places from GPS tags, the untagged photos that join them, and the views inside them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from photoclust.grouping.constraints import Verdict, partition_of
from photoclust.grouping.globe import to_points
from photoclust.grouping.graph import Graph, looked_up
from photoclust.grouping.kvq import cover_graph, cover_points

PLACE_KM = 1.0  # a walk round a sight or a village is one place; a city is several
# A subject seen in places further apart than this travels, like a pet or a poster, and says
# nothing about where a photo is from.
TRAVELS_KM = 25.0
NOWHERE = -1


def find_places(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For (n, 2) latitudes and longitudes: each one's place, and each place's mean as a point."""
    points = to_points(positions)
    _, places = np.unique(cover_points(points, PLACE_KM), return_inverse=True)
    sums = np.column_stack([np.bincount(places, axis) for axis in points.T])
    return places, sums / np.bincount(places)[:, None]


def infer_places(
    tagged: Mapping[int, int],
    middles: np.ndarray,
    graph: Graph,
    scenes: Sequence[list[int]],
    verdicts: Sequence[Verdict],
) -> dict[int, int]:
    """The places of exposures that are not `tagged` but show what a tagged one shows.

    `graph` is scored in inliers. None joins a place that holds one it is marked different from.
    """
    foes = defaultdict(list)
    for verdict in verdicts:
        if not verdict.same:
            foes[verdict.a].append(verdict.b)
            foes[verdict.b].append(verdict.a)
    spots, inferred = middles.tolist(), dict[int, int]()
    for exposure, places in _evidence(tagged, graph, scenes, verdicts):
        place = places[0]
        travels = any(math.dist(spots[place], spots[other]) > TRAVELS_KM for other in places)
        barred = any(tagged.get(foe, inferred.get(foe)) == place for foe in foes.get(exposure, ()))
        if not (travels or barred):
            inferred[exposure] = place
    return inferred


def find_views(
    graph: Graph, places: Mapping[int, int], verdicts: Sequence[Verdict]
) -> list[list[int]]:
    """Clusters of two or more in one place, each a reference and then nodes with an edge to it.

    `graph` is scored in inliers. Nodes that are not in `places` count as one more place.
    """
    place, partition = looked_up(graph.ids, places, NOWHERE), partition_of(verdicts)
    usable = place[graph.edges[:, 0]] == place[graph.edges[:, 1]]
    judged = np.isin(graph.ids, [node for verdict in verdicts for node in (verdict.a, verdict.b)])
    for edge in np.flatnonzero(judged[graph.edges].all(axis=1)):
        usable[edge] &= partition.implied(*graph.ids[graph.edges[edge]].tolist()) is not False
    edges, inliers = graph.edges[usable], graph.scores[usable]
    references = cover_graph(len(graph.ids), edges, inliers)

    spokes = np.concatenate([edges, edges[:, ::-1]])
    chosen = np.flatnonzero(references[spokes[:, 1]] == spokes[:, 0])
    spokes = spokes[chosen[np.argsort(-np.tile(inliers, 2)[chosen], kind="stable")]]
    views: dict[int, list[int]] = {}
    for reference, member, disputed in zip(
        *graph.ids[spokes].T.tolist(), judged[spokes[:, 1]].tolist(), strict=True
    ):
        if disputed:  # of two members marked different, the one closer to the reference stays
            partition.join(reference, member)
        if not disputed or partition.implied(reference, member):
            views.setdefault(reference, [reference]).append(member)
    return sorted(views.values(), key=lambda view: (-len(view), view[0]))


def _evidence(
    tagged: Mapping[int, int],
    graph: Graph,
    scenes: Sequence[list[int]],
    verdicts: Sequence[Verdict],
) -> Iterator[tuple[int, list[int]]]:
    """Untagged exposures with the places that they may be from, both the most likely first."""
    head = {exposure: scene[0] for scene in scenes for exposure in scene}

    def scenes_of(a: int, b: int) -> frozenset[int]:
        return frozenset((head.get(a, a), head.get(b, b)))

    apart = {scenes_of(verdict.a, verdict.b) for verdict in verdicts if not verdict.same}
    has_tag = looked_up(graph.ids, tagged, NOWHERE) != NOWHERE
    mixed = np.flatnonzero(has_tag[graph.edges].sum(axis=1) == 1)
    strongest = graph.edges[mixed[np.argsort(-graph.scores[mixed], kind="stable")]]
    matched = defaultdict(list)
    for a, b in zip(*graph.ids[strongest].T.tolist(), strict=True):
        if scenes_of(a, b) not in apart:
            known, unknown = (a, b) if a in tagged else (b, a)
            matched[unknown].append(tagged[known])
    seen_in = {}
    for scene in scenes:
        if counts := Counter(tagged[exposure] for exposure in scene if exposure in tagged):
            seen_in[scene[0]] = [place for place, _ in counts.most_common()]
    for exposure in dict.fromkeys([*matched, *head]):
        places = [*matched.get(exposure, ()), *seen_in.get(head.get(exposure, exposure), ())]
        if places and exposure not in tagged:
            yield exposure, places
