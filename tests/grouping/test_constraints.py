from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from photoclust.grouping.constraints import Verdict, contradicted, obey, partition_of

NODE = st.integers(0, 9)
PAIRS = st.lists(st.tuples(NODE, NODE, st.booleans()).filter(lambda v: v[0] != v[1]), max_size=12)


def numbered(*verdicts):
    return [Verdict(number, *verdict) for number, verdict in enumerate(verdicts)]


def obeyed(clusters, verdicts, edges=()):
    return sorted(map(sorted, obey(clusters, verdicts, lambda nodes: edges)))


def test_same_joins_whole_clusters_and_loners():
    verdicts = numbered((2, 3, True), (4, 9, True))
    assert obeyed([[1, 2], [3, 4], [5, 6]], verdicts) == [[1, 2, 3, 4, 9], [5, 6]]


def test_different_cuts_a_chain_at_its_weakest_edge():
    strongest_first = [(1, 2), (4, 5), (3, 4), (2, 3)]
    found = obeyed([[1, 2, 3, 4, 5]], numbered((1, 5, False)), strongest_first)
    assert found == [[1, 2], [3, 4, 5]]


def test_a_moved_node_does_not_become_the_cover():
    verdicts = numbered((1, 2, False), (1, 7, True))
    assert [7, 8, 1] in obey(
        [[1, 2, 3, 4], [7, 8]], verdicts, lambda nodes: [(2, 3), (3, 4), (7, 8)]
    )


def test_different_wins_over_verdicts_that_have_come_to_contradict_it():
    assert obeyed([], numbered((1, 3, False), (1, 2, True), (2, 3, True))) == [[2, 3]]


@settings(max_examples=200)
@given(PAIRS, st.lists(st.integers(0, 2), min_size=10, max_size=10))
def test_consistent_verdicts_always_hold(pairs, labels):
    accepted = []
    for verdict in numbered(*pairs):
        chain = contradicted(accepted, *verdict[1:])
        assert bool(chain) == (partition_of(accepted).implied(*verdict[1:3]) == (not verdict.same))
        accepted += [] if chain else [verdict]
    clusters = [[n for n in range(10) if labels[n] == label] for label in set(labels)]
    groups = obeyed(clusters, accepted, list(combinations(range(10), 2)))
    home = {node: group[0] for group in groups for node in group}
    assert len(home) == sum(map(len, groups))
    for _, a, b, same in accepted:
        assert (home.get(a, a) == home.get(b, b)) == same


def test_a_contradiction_is_the_chain_between_the_two():
    verdicts = numbered((1, 2, True), (2, 3, False), (3, 4, True), (4, 5, False), (1, 8, True))
    assert contradicted(verdicts, 1, 4, True) == verdicts[:3]
    assert contradicted(verdicts, 2, 8, False) == [verdicts[0], verdicts[4]]
    assert contradicted(verdicts, 1, 5, True) == []  # two times "different" says nothing
