"""Exact counts that take a moment each."""

from typing import Any

from eternity2 import Search, census, named_puzzle

CHECKED = True
_BLOCKS = (("2x2", "corner"), ("2x2", "side"), ("2x2", "inner"), ("3x3", "corner"))
_ORDERS = ("row-major", "column-major", "snake", "diagonal", "spiral-in", "spiral-out")


def compute() -> dict[str, Any]:
    sets = [named_puzzle("official").with_clues(clues) for clues in ("none", "starter", "all")]
    searches = {order: Search(named_puzzle("sample"), order) for order in _ORDERS}
    for search in searches.values():
        search.run(count=True)
    return {
        "row": [census(sets[0], f"{length}x1") for length in range(1, 7)],
        "blocks": [[census(puzzle, block, where) for puzzle in sets] for block, where in _BLOCKS],
        "sample": [[order, search.nodes, search.solution_count] for order, search in searches.items()],
    }
