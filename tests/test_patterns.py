import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from eternity2 import Puzzle, generate, named_puzzle
from eternity2.analysis.fitting import best_fit, draw_feasible
from eternity2.analysis.patterns import neighbour_counts, pattern_counts
from eternity2.model.rng import Random


def test_the_counts_equal_the_published_ones():
    counts = pattern_counts(named_puzzle("official"))
    assert (counts["pair"].forbidden, counts["pair"].cases) == (14_890, 38_220)
    assert counts["ell"] == (7_414_680, 1_240_852)
    assert counts["square"] == (1_431_033_240, 3_993_696)


def test_an_inner_piece_has_73_to_137_neighbours():
    counts = neighbour_counts(named_puzzle("official")).values()
    assert (len(counts), min(counts), max(counts), sum(counts)) == (196, 73, 137, 23_330)


def test_a_puzzle_without_inner_pieces_has_no_cases():
    assert set(pattern_counts(generate(2, 3, 2).puzzle).values()) == {(0, 0)}


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.tuples(*[st.integers(1, 6)] * 4), min_size=4, max_size=4))
def test_counting_agrees_with_trying_every_rotation(pieces):
    counts = pattern_counts(Puzzle(2, 2, pieces))
    for cells, count in enumerate(counts.values(), 2):
        assert count.feasible == sum(not best_fit(case).faults for case in itertools.permutations(pieces, cells))
        drawn = draw_feasible(dict(enumerate(pieces)), cells, Random(1))
        assert len(set(drawn)) == (cells if count.feasible else 0)
        assert not best_fit([pieces[number] for number in drawn]).faults
