"""The node at which a hunt first reaches each score, and a straight line through the logarithms."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

from eternity2 import Hunt, named_puzzle

CHECKED = False
SEEDS, BUDGET = (1, 2, 3, 4, 5), 400_000_000
MINUTE = 3_600_000_000  # nodes: the same hunts go on this far, to put the line to the test
LOWEST, TARGET = 455, 471


def first_nodes(hunt: Hunt, budget: int) -> list[int]:
    """For each score from `LOWEST` to the hunt's last, the nodes spent when it first had that score or more."""
    firsts: list[int] = []
    while board := hunt.run(max_nodes=budget - hunt.nodes):
        firsts += [hunt.nodes] * (board.score + 1 - LOWEST - len(firsts))
    return firsts


def _fit(nodes: Sequence[float], start: int) -> dict[str, float]:
    """Least squares through the scores from `start` on. `nodes` begins at `LOWEST`."""
    logs = [math.log10(count) for count in nodes[start - LOWEST :]]
    slope, intercept = statistics.linear_regression(range(start, start + len(logs)), logs)
    return {"start": start, "factor": 10**slope, "log10_target": intercept + slope * TARGET}


def summarise(runs: list[list[int]]) -> dict[str, Any]:
    # A run that never reached a score counts as slower than all that did, so a median needs most runs to get there.
    padded = [[run[at] if at < len(run) else math.inf for run in runs] for at in range(max(map(len, runs)))]
    medians = [median for column in padded if (median := statistics.median(column)) < math.inf]
    top = LOWEST + len(medians) - 1
    return {
        "budget": BUDGET,
        "lowest": LOWEST,
        "top": top,
        "target": TARGET,
        "runs": runs,
        "medians": medians,
        "fit": _fit(medians, top - 4),
        "windows": [_fit(medians, start) for start in range(LOWEST, top - 1)],
        "seeds": [_fit(run, LOWEST + len(run) - 5) for run in runs],
    }


def compute() -> dict[str, Any]:
    puzzle = named_puzzle("official").with_clues("starter")
    whole = [first_nodes(Hunt(puzzle, seed), MINUTE) for seed in SEEDS]
    test = {"minute": MINUTE, "minute_scores": [LOWEST + len(run) - 1 for run in whole]}
    return summarise([[nodes for nodes in run if nodes <= BUDGET] for run in whole]) | test
