"""Sums up the log of our long hunts."""

from typing import Any

from .log import LOWEST_SCORES, read_log, total_yields

CHECKED = True


def _summary(clues: str) -> dict[str, Any]:
    yields = total_yields(read_log(), clues)
    return {"hours": yields[0].seconds / 3600, "yields": [found._asdict() for found in yields]}


def compute() -> dict[str, Any]:
    return {clues: _summary(clues) for clues in LOWEST_SCORES}
