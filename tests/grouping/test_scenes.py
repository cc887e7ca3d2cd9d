import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.grouping import scenes
from photoclust.grouping.cuts import INSIDE, chance, strength, tree_cuts
from photoclust.grouping.graph import looked_up
from photoclust.partition import components
from tests.grouping.graphs import FIRM, clique, graph_of


def find(links, sizes=None, known=None, bursts=()):
    graph = graph_of(links)
    weights, sizes = np.where(graph.scores > 0.99, 1, 0.4), looked_up(graph.ids, sizes or {}, 1)
    bursts = graph.ids.searchsorted(np.reshape(bursts, (-1, 2)))
    return scenes.find_scenes(graph, weights, sizes, bursts, bursts[:0], known or {})


def groups(links, sizes=None):
    return sorted(map(sorted, find(links, sizes).groups))


def test_planted_scenes_part_at_their_bridge():
    links = [*clique(range(5)), *clique(range(10, 15)), (4, 10, 0.95), (20, 21, 0.6)]
    assert groups(links) == [[0, 1, 2, 3, 4], [10, 11, 12, 13, 14], [20, 21]]


def test_scenes_that_part_at_a_bridge_are_still_one_place():
    links = [*clique(range(5)), *clique(range(10, 15)), (4, 10, 0.95), (20, 21, 0.6)]
    assert find(links).places == [[*range(5), *range(10, 15)]]


def test_a_long_burst_is_one_scene_though_each_frame_links_only_to_the_next():
    frames = [(frame, frame + 1) for frame in range(40)]
    links = [(*pair, FIRM) for pair in frames]
    assert len(find(links).groups) > 1
    assert len(find(links, bursts=frames).groups) == 1


def test_doubtful_links_alone_make_no_scene():
    assert groups([(1, 2, 0.49), (2, 3, 0.3)]) == []


def test_a_lone_weak_link_does_not_pull_duplicates_into_a_large_scene():
    scene = list(range(9))
    assert groups([*clique(scene), (0, 50, 0.76)], {50: 3}) == [scene]


@pytest.mark.parametrize("links", [[(0, 50, 0.97)], [(0, 50, 0.76), (1, 50, 0.45), (2, 50, 0.4)]])
def test_a_firm_link_or_several_weak_ones_do(links):
    assert groups([*clique(range(9)), *links], {50: 3}) == [[*range(9), 50]]


def test_the_best_connected_photo_comes_first():
    assert find([(1, 7, FIRM), (2, 7, FIRM), (3, 7, FIRM)]).groups == [[7, 1, 2, 3]]


def test_only_changed_components_are_clustered_again(monkeypatch):
    old = [*clique(range(4)), (3, 4, FIRM)]
    known, sizes = find(old).clusterings, []
    monkeypatch.setattr(
        scenes, "markov_clusters", lambda n, *_: sizes.append(n) or np.zeros(n, np.int32)
    )
    assert len(find([*old, (8, 9, FIRM)], known=known).groups) == 2
    assert sizes == [2]


def test_duplicates_are_one_node_with_their_best_link():
    graph = graph_of([(1, 2, 1.0), (1, 9, 0.3), (2, 9, 0.7)], {1: 1, 2: 1})
    assert graph.ids[graph.edges].tolist() == [[1, 9]]
    assert (graph.scores.tolist(), graph.links.tolist()) == ([0.7], [2])


NODE = st.integers(0, 11)


@given(st.lists(st.tuples(NODE, NODE, st.floats(0.05, 0.99)), min_size=1, max_size=30))
def test_cuts_agree_with_cutting_each_tree_edge_by_hand(links):
    graph = graph_of(links)
    count = len(graph.ids)
    sizes = 1 + np.arange(count) % 3
    cuts = tree_cuts(sizes, graph.edges, graph.scores)
    assert len(cuts.edges) == count - len(set(components(count, graph.edges)))
    for edge, found, sides in zip(cuts.edges, cuts.chances, cuts.sides, strict=True):
        labels = components(count, graph.edges[cuts.edges[cuts.edges != edge]])
        crossing = graph.scores[labels[graph.edges[:, 0]] != labels[graph.edges[:, 1]]]
        assert graph.scores[edge] == crossing.max()
        assert sides.tolist() == [sizes[labels == labels[end]].sum() for end in graph.edges[edge]]
        assert found == pytest.approx(chance(strength(crossing).sum(), sides[None], INSIDE)[0])
