from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from photoclust.grouping.descent import direction, find_originals
from photoclust.matching.copies.findings import Comparison, Finding, pair_of

RANK = {picture: picture for picture in range(1, 20)}


def families(candidates, truth):
    def compare(pairs):
        return {pair: truth.get(pair, Comparison(Finding.UNCLEAR)) for pair in pairs}

    return find_originals(candidates, RANK, compare)


def copy_of(source, misfit=0.0):
    return Comparison(Finding.COPY, source, misfit)


def test_a_chain_proves_nothing():
    truth = {(1, 2): copy_of(1), (2, 3): copy_of(2)}
    found = families(truth, truth)
    assert found.originals == {2: 1}
    assert (1, 3) in found.comparisons


def test_the_original_behind_an_enlargement_gets_all_copies():
    truth = {(1, 2): copy_of(2), (1, 3): copy_of(1, 0.2), (2, 3): copy_of(2)}
    assert families([(1, 2), (1, 3)], truth).originals == {1: 2, 3: 2}


def test_a_thumbnail_that_hides_a_retouch_belongs_to_the_original():
    truth = {(1, 2): Comparison(Finding.RETOUCH, 2), (1, 3): copy_of(1), (2, 3): copy_of(2)}
    assert families(truth, truth).originals == {3: 2}


def test_a_loose_copy_that_fails_its_original_is_not_given_to_a_retouch():
    for relation in Comparison(Finding.RETOUCH, 1), Comparison(Finding.UNCLEAR):
        truth = {(1, 2): relation, (1, 3): Comparison(Finding.UNCLEAR), (2, 3): copy_of(2, 2.4)}
        assert families(truth, truth).originals == {}


def test_a_loose_copy_of_the_original_is_no_edit_of_a_retouch_that_ranks_first():
    truth = {
        (1, 2): Comparison(Finding.RETOUCH, 2),
        (1, 3): Comparison(Finding.RETOUCH, 1),
        (2, 3): copy_of(2, 2.4),
    }
    assert families(truth, truth).originals == {3: 2}


def test_an_exact_copy_of_a_retouch_belongs_to_it():
    retouch = Comparison(Finding.RETOUCH, 1)
    truth = {(1, 2): retouch, (1, 3): retouch, (2, 3): copy_of(2)}
    assert families(truth, truth).originals == {3: 2}


def test_what_is_not_proved_is_probable_and_stands_for_no_other():
    likely = Comparison(Finding.PROBABLE, 1, 1.0)
    found = families([(1, 2), (2, 3)], {(1, 2): likely, (2, 3): copy_of(2), (1, 3): likely})
    assert (found.originals, found.probable) == ({}, {2: 1, 3: 1})


def test_a_probable_copy_differs_from_the_edits_of_its_original_without_being_one():
    truth = {
        (1, 2): Comparison(Finding.RETOUCH, 1),
        (2, 3): Comparison(Finding.RETOUCH, 2),
        (1, 3): Comparison(Finding.PROBABLE, 1),
    }
    assert families(truth, truth).probable == {3: 1}


def test_a_retouch_is_no_probable_copy_of_another_retouch():
    retouch = Comparison(Finding.RETOUCH, 1)
    truth = {(1, 2): retouch, (1, 3): retouch, (2, 3): Comparison(Finding.PROBABLE, 2)}
    assert families(truth, truth).probable == {}


def test_a_copy_belongs_to_the_frame_that_fits_best():
    truth = {(1, 3): copy_of(1, 0.3), (2, 3): copy_of(2, 0.05)}
    assert families(truth, truth).originals == {3: 2}


def test_a_copy_that_fits_two_frames_alike_is_only_probable():
    truth = {(1, 2): Comparison(Finding.LOOKALIKE), (1, 3): copy_of(1, 1.3)}
    for misfit, proved, probable in (1.32, {}, {3: 1}), (1.45, {3: 1}, {}):
        truth[2, 3] = copy_of(2, misfit)
        assert families(truth, truth)[:2] == (proved, probable)


def test_many_copies_take_one_comparison_each():
    found = families(list(combinations(RANK, 2)), {(1, n): copy_of(1) for n in RANK})
    assert len(found.comparisons) == len(found.originals) == len(RANK) - 1


@given(st.dictionaries(st.sampled_from([*combinations(range(1, 7), 2)]), st.integers(0, 2)))
def test_whatever_the_verdicts_each_original_stays_and_was_proved_directly(sides):
    truth = {pair: copy_of((*pair, None)[side], 0.1) for pair, side in sides.items()}
    originals = families(truth, truth).originals
    for copy, original in originals.items():
        pair = pair_of(copy, original)
        assert original not in originals
        assert direction(pair, truth[pair], RANK) == (original, copy)
