import bisect
import random

import pytest

from eternity2 import Eternity2Error, Hunt, Puzzle, Search, generate, named_puzzle, records
from eternity2.hunt.hunt import rescored
from eternity2.hunt.quota import blackwood_quota
from eternity2.hunt.strategy import choose_strategy
from eternity2.search.plan import Plan
from eternity2.search.rules import Rules

STARTER = named_puzzle("official").with_clues("starter")


def boards(hunt, nodes):
    found = [hunt.best]
    while board := hunt.run(max_nodes=nodes - hunt.nodes):
        found.append(board)
    return found


def test_the_preset_has_the_published_quota_and_order():
    assert [blackwood_quota(t) for t in (16, 17, 26, 56, 76, 102, 160)] == [0, 2, 28, 70, 89, 105, 119]
    assert sum(map(blackwood_quota, range(161))) == 12_274
    order = [STARTER.grid.name(cell) for cell in choose_strategy(STARTER, "blackwood-470").order]
    assert [order[t] for t in (0, 119, 176, 201, 236)] == ["P1", "I8", "E1", "E6", "E13"]
    assert " ".join(order[240:]) == "D13 C13 B13 A13 D14 D15 D16 C14 B14 A14 C15 C16 B15 B16 A15 A16"


def test_blackwood_s_own_board_is_a_leaf_of_the_preset_s_tree():
    strategy, record = choose_strategy(STARTER, "blackwood-470"), records()["blackwood-470"].board
    free = strategy.free(STARTER)
    allowance = [bisect.bisect_right(strategy.unlocks, index) for index, _ in free]
    rules = Rules(allowance, weights=strategy.weights(STARTER), quota=strategy.quota(STARTER, 1))
    search = Search.from_plan(Plan.whole(STARTER, strategy.order, rules))
    trail = [record.cells[cell] for _, cell in free]
    assert all(trail[depth] in search.options(trail[:depth]) for depth in range(255))
    search.resume_from(trail[:215], floor=215)
    assert record.cells in [board.cells for board in search.solutions()]


@pytest.mark.parametrize(("clues", "least"), [("starter", 455), ("all", 445)])
def test_boards_are_legal_and_only_get_better(clues, least):
    puzzle = named_puzzle("official").with_clues(clues)
    scores = [rescored(puzzle, board.cells).score for board in boards(Hunt(puzzle, 1), 100_000_000)]
    assert scores == sorted(set(scores))
    assert scores[-1] >= least


def test_a_seed_gives_the_same_hunt_however_it_is_sliced_and_on_either_backend():
    puzzle = generate(7, 6, 8, 2).puzzle
    sliced = Hunt(puzzle, 5)
    while sliced.nodes < 20_000 and not sliced.finished:
        sliced.run(max_nodes=min(777, 20_000 - sliced.nodes))
    assert boards(Hunt(puzzle, 5, backend="python"), 20_000)[-1] == sliced.best


def test_an_easy_puzzle_is_solved_and_an_impossible_one_is_filled():
    hunt = Hunt(named_puzzle("clue1"))
    assert boards(hunt, 10**8)[-1].solved
    assert hunt.finished
    rng = random.Random(1)
    scrambled = Puzzle(4, 4, [[c and rng.randint(1, 9) for c in piece] for piece in generate(4, 4, 3).puzzle.pieces])
    assert rescored(scrambled, boards(Hunt(scrambled), 10**6)[-1].cells).score < 24


def test_puzzles_that_cannot_be_hunted_say_why():
    with pytest.raises(Eternity2Error, match="grey sides for"):
        Hunt(Puzzle(2, 2, [(1, 1, 1, 1)] * 4))
    with pytest.raises(Eternity2Error, match="starter alone"):
        Hunt(named_puzzle("official"), preset="blackwood-470")
