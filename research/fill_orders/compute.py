"""Owen's estimate of the whole search in each named order, on the official set with the starter."""

from typing import Any

from eternity2 import FILL_ORDERS, estimate, named_puzzle

CHECKED = True
_DRAWN = ("row-major", "diagonal", "spiral-in", "spiral-out")


def compute() -> dict[str, Any]:
    puzzle = named_puzzle("official").with_clues("starter")
    estimates = {order: estimate(puzzle, order) for order in FILL_ORDERS}
    curves = {order: list(enumerate(estimates[order].log10_nodes_per_depth, 1))[::2] for order in _DRAWN}
    return {
        "cost": {order: result.log10_nodes for order, result in estimates.items()},
        "curves": {order: [(depth, round(value, 1)) for depth, value in curve] for order, curve in curves.items()},
    }
