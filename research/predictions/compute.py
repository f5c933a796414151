"""Owen's model against whole trees, counted on generated puzzles."""

from typing import Any

from eternity2 import Search, estimate, generate

CHECKED = False
SIDE, FRAME_COLORS = 6, 3
COLORS, SEEDS = (9, 10, 12, 15), (1, 2, 3, 4, 5)
ORDERS = ("row-major", "diagonal", "spiral-in", "spiral-out")


def compute() -> dict[str, Any]:
    """For each number of colours and each seed: the solutions, then each order's nodes, as (predicted, measured)."""
    results: dict[str, Any] = {"side": SIDE, "frame_colors": FRAME_COLORS, "colors": COLORS, "orders": ORDERS}
    for colors in COLORS:
        results[str(colors)] = rows = list[dict[str, tuple[float, int]]]()
        for seed in SEEDS:
            puzzle, row = generate(SIDE, SIDE, colors, seed, frame_colors=FRAME_COLORS).puzzle, {}
            for order in ORDERS:
                predicted, search = estimate(puzzle, order), Search(puzzle, order)
                search.run(count=True)
                row["solutions"] = predicted.solutions, search.solution_count
                row[order] = predicted.nodes, search.nodes
            rows.append(row)
    return results
