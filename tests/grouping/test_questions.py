import numpy as np

from photoclust.grouping.questions import Doubt, rank_questions
from tests.grouping.graphs import FIRM, clique, graph_of


def ask(links, groups, apart=()):
    graph, apart = graph_of(links), np.array(apart, int).reshape(-1, 2)
    return list(rank_questions(graph, np.ones(len(groups), int), np.array(groups), apart))


def test_two_scenes_get_one_question_on_their_best_link():
    links = [*clique([0, 1, 2]), *clique([3, 4]), (0, 3, 0.2), (2, 4, 0.4)]
    [question] = ask(links, [0, 0, 0, 1, 1])
    assert (question.a, question.b, question.doubt, question.sides) == (2, 4, Doubt.MERGE, (3, 2))
    assert ask(links, [0, 0, 0, 1, 1], apart=[(1, 0)]) == []


def test_a_remote_chance_is_not_worth_a_question():
    assert [q.a for q in ask([(0, 1, 0.06), (2, 3, 0.3)], [0, 1, 2, 3])] == [2]


def test_the_likeliest_mistake_comes_first():
    links = [(0, 1, 0.26), (2, 3, 0.45), (4, 5, 0.7), (6, 7, FIRM)]
    assert [q.a for q in ask(links, [0, 1, 2, 3, 4, 4, 5, 5])] == [2, 4, 0]


def test_a_firm_link_between_large_scenes_outranks_one_between_loners():
    links = [(0, 1, FIRM), *clique([2, 3, 4]), *clique([5, 6, 7]), (4, 5, FIRM)]
    assert [q.a for q in ask(links, [0, 1, 2, 2, 2, 3, 3, 3])] == [4, 0]


def test_a_pair_that_is_only_inferred_is_asked_about():
    [question] = ask([(0, 1, FIRM), (1, 2, 0.95)], [0, 0, 0])
    assert (question.a, question.b, question.doubt, question.edge) == (0, 2, Doubt.INFERRED, None)


def test_many_weak_links_infer_that_two_scenes_differ():
    def chance(first, second):
        return ask([(0, 1, FIRM), (0, 2, first), (1, 2, second)], [0, 0, 1])[0].chance

    assert chance(0.25, 0.25) < 0.55 * chance(0.26, 0.26)
