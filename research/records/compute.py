"""Blackwood's record board, replayed in his fill order against his own rules."""

from itertools import accumulate
from typing import Any

from eternity2.hunt.quota import blackwood_quota
from eternity2.hunt.strategy import choose_strategy
from eternity2.model.records import records

CHECKED = True
_LAST_TESTED = 160


def compute() -> dict[str, Any]:
    board = records()["blackwood-470"].board
    strategy = choose_strategy(board.puzzle, "blackwood-470")
    weights, order = strategy.weights(board.puzzle), list(strategy.order)
    neighbours = board.puzzle.grid.neighbours
    return {
        "sides": sum(weights[::4]),
        "last_tested": _LAST_TESTED,
        "quota": [blackwood_quota(index) for index in range(_LAST_TESTED + 1)],
        "weight": list(accumulate(weights[board.cells[cell]] for cell in order)),
        "unlocks": strategy.unlocks,
        "mismatches": sorted(
            max(index for index, cell in enumerate(order) if cell in (fault.cell, neighbours[fault.cell][fault.side]))
            for fault in board.conflicts
        ),
    }
