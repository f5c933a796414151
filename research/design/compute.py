import math
from collections import Counter
from typing import Any

from eternity2 import estimate, named_puzzle
from eternity2.model.pieces import GREY, canonical, kind

CHECKED = True


def compute() -> dict[str, Any]:
    puzzle = named_puzzle("official")
    sides = Counter(color for edges in puzzle.pieces for color in edges if color != GREY)
    inner = {color for edges in puzzle.pieces if kind(edges) == "inner" for color in edges}
    frame = set(sides) - inner
    return {
        "sides": [sides[color] for color in sorted(sides)],
        "kinds": Counter(map(kind, puzzle.pieces)),
        "distinct": len(set(map(canonical, puzzle.pieces))),
        "frame_colors": len(frame),
        "inner_colors": len(inner),
        "frame_joins": sum(sides[color] for color in frame) // 2,
        "inner_joins": sum(sides[color] for color in inner) // 2,
        "starter": estimate(puzzle.with_clues("starter")).solutions,
        "log10_five": math.log10(estimate(puzzle).solutions),
    }
