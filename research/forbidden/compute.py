from typing import Any

from eternity2 import named_puzzle
from eternity2.analysis.patterns import pattern_counts

CHECKED = True


def compute() -> dict[str, Any]:
    counts = pattern_counts(named_puzzle("official"))
    return {shape: {**count._asdict(), "forbidden": count.forbidden} for shape, count in counts.items()}
