"""Owen's model, against the values published with Eternity2Puzzles.jl and against enumeration."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eternity2 as e2
from eternity2.analysis.chances import Supply

OFFICIAL = e2.named_puzzle("official")
STARTER = OFFICIAL.with_clues("starter")


@pytest.mark.parametrize(
    ("clues", "path", "unlocks", "solutions", "nodes"),
    [
        ("none", "bottom-up", [], 11_526_580, 1.0691e50),
        ("starter", "bottom-up", [], 14_702.2707, 1.365031e47),
        ("all", "bottom-up", [], 4.0968e-8, 3.1231e40),
        ("starter", "bottom-up", [191] * 10, 1.481e25, 3.715e58),
        ("starter", "row-major", [], 14_702.2707, 1.6258e47),
    ],
)
def test_published_values(clues, path, unlocks, solutions, nodes):
    result = e2.estimate(OFFICIAL.with_clues(clues), path, unlocks=unlocks)
    assert (result.solutions, result.nodes) == pytest.approx((solutions, nodes), rel=1e-3, abs=0)


def test_published_curve_and_clue_puzzle():
    curve = [10**value for value in e2.estimate(STARTER, "bottom-up").log10_nodes_per_depth]
    assert curve[:5] == pytest.approx([4, 44.8, 493.37, 5340.6, 56_806], rel=1e-4)
    assert (curve[159], curve[252], curve[253]) == pytest.approx((7.3016e45, 65_434, 26_663), rel=1e-4)
    assert e2.estimate(e2.named_puzzle("clue1")).solutions == pytest.approx(262_881_014_825)


def test_partial_order_gives_the_start_of_the_curve():
    whole, part = e2.estimate(STARTER), e2.estimate(STARTER, range(140))
    assert part.log10_nodes_per_depth == pytest.approx(whole.log10_nodes_per_depth[:139])
    assert part.solutions == pytest.approx(whole.solutions)
    assert e2.estimate(STARTER, []).nodes == 0


@settings(max_examples=15)
@given(st.lists(st.integers(1, 3), min_size=7, max_size=7))
def test_chances_equal_enumeration(sides):
    supply = Supply([tuple(sides[:4]), *((0, 1, color, 1) for color in sides[4:])], 0, 3)
    deals = [[deal[i] != deal[i + 1] for i in (0, 2, 4)] for deal in itertools.permutations(sides)]
    for joins in range(4):
        for failed in range(joins + 1):
            share = sum(deal[:joins] == [True] * failed + [False] * (joins - failed) for deal in deals) / len(deals)
            assert math.exp(supply.inner_failing(3)[joins, failed]) == pytest.approx(share)
        assert supply.inner[joins] == pytest.approx(supply.inner_failing(3)[joins, 0])


@settings(max_examples=40)
@given(st.integers(2, 4), st.integers(2, 4), st.data())
def test_any_pieces_give_numbers_that_mismatches_never_lower(width, height, data):
    size = width * height
    pieces = data.draw(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=size, max_size=size))
    puzzle = e2.Puzzle(width, height, pieces)
    exact, loose = (e2.estimate(puzzle, unlocks=unlocks).log10_nodes_per_depth for unlocks in ([], [1, 3]))
    assert all(a <= b + 1e-9 for a, b in zip(exact, loose, strict=True))


def test_one_colour_is_exact_and_a_pinned_board_has_one_solution():
    made = e2.generate(3, 3, 1)
    search = e2.Search(made.puzzle)
    search.run(count=True)
    assert [10**n for n in e2.estimate(made.puzzle).log10_nodes_per_depth] == pytest.approx(search.nodes_per_depth)
    pinned = made.puzzle.with_clues((cell, *divmod(code, 4)) for cell, code in enumerate(made.solution.cells))
    assert (e2.estimate(pinned).solutions, e2.estimate(pinned).nodes) == (1, 0)


def test_command(cli):
    result = cli.json("estimate", "official", "--clues", "starter", "--path", "bottom-up")
    assert (result["solutions"], result["nodes"]) == pytest.approx((14_702.27, 1.365031e47))
    assert "14,702" in cli("estimate", "official", "--clues", "starter").stdout
    huge = cli.json("estimate", "-", stdin=e2.write(e2.generate(32, 32, 3).puzzle, "puzzle-json").text)
    assert huge["solutions"] is None
    assert huge["log10_solutions"] > 308
    for breaks in ("x", "256"):
        assert breaks in cli("estimate", "official", "--breaks", breaks, code=2).stderr
