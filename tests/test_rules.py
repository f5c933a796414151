"""Mismatches, quotas and shuffles: the compiled search against the Python one, and both against the scorer."""

import itertools
import random
from unittest import mock

from hypothesis import given, settings
from hypothesis import strategies as st

from eternity2 import Search, fill_order, generate
from eternity2.search.plan import Plan
from eternity2.search.rules import Rules
from eternity2.search.wasm.gates import Gates


def random_plan(rng):
    width, height = rng.randint(3, 9), rng.randint(3, 8)
    colors = rng.choice([2, 4, 7, 70 if width * height > 50 else 5])
    solution = generate(width, height, colors, rng.randrange(99)).solution
    start = solution.with_cells({cell: -1 for cell in range(width * height) if cell == 0 or rng.random() < 0.9})
    free = start.cells.count(-1)
    rules = Rules(
        allowance=list(itertools.accumulate(rng.random() < 0.2 for _ in range(free))),
        per_cell=[rng.choice([1, 1, 2]) for _ in range(free)],
        frame_breaks=rng.random() < 0.5,
        weights=[rng.randrange(3) for _ in solution.puzzle.faces],
        quota=[int(depth * 0.8) for depth in range(rng.randrange(free))],
        seed=rng.choice([None, rng.randrange(99)]),
    )
    return Plan(start, fill_order(width, height, rng.choice(["bottom-up", "spiral-in", "random"])), rules)


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_the_backends_agree_and_keep_the_rules(seed):
    rng = random.Random(seed)
    plan = random_plan(rng)

    def move_gates(gates, *_):
        gates.chosen = {key: gate for key in plan.tables if (gate := rng.randrange(len(plan.levels)))}

    compiled, python = Search.from_plan(plan), Search.from_plan(plan, "python")
    with mock.patch.object(Gates, "observe", move_gates):
        for _ in range(8):
            budget = rng.randint(1, 200)
            assert compiled.run(budget) == python.run(budget)
            assert (compiled.board, compiled.deepest) == (python.board, python.deepest)
            assert compiled.nodes_per_depth == python.nodes_per_depth
            if depth := compiled.depth:
                assert len(compiled.board.conflicts) <= plan.rules.allowance[depth - 1]
                weight = sum(plan.rules.weight(compiled.board.cells[cell]) for cell in compiled.order[:depth])
                assert depth > len(plan.rules.quota) or weight >= plan.rules.quota[depth - 1]
            if rng.random() < 0.2:
                cap = [rng.randrange(4)] * len(plan.levels)
                compiled.limit_mismatches(cap)
                python.limit_mismatches(cap)
