"""What an imagined test would save, if at every depth it safely refused a share of the placements that fit."""

import math
from typing import Any

from eternity2 import estimate, named_puzzle

CHECKED = True


def compute() -> dict[str, Any]:
    official = named_puzzle("official")
    whole = estimate(official.with_clues("starter"), "bottom-up")

    def saving(percent: int) -> float:
        kept = (10**x * (1 - percent / 100) ** depth for depth, x in enumerate(whole.log10_nodes_per_depth, 1))
        return whole.log10_nodes - math.log10(sum(kept))

    return {
        "nodes": whole.log10_nodes,
        "five": estimate(official, "bottom-up").log10_nodes,
        "years": whole.log10_nodes - math.log10(1e8 * 365.25 * 86400),
        "savings": {percent: saving(percent) for percent in (1, 2, 5, 10, 20)},
    }
