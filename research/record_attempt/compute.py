"""Sums up the log of our long hunts."""

from typing import Any

from .log import LOWEST_SCORES, read_log, total_yields

CHECKED = True


def compute() -> dict[str, Any]:
    hunts = read_log()
    return {clues: [found._asdict() for found in total_yields(hunts, clues)] for clues in LOWEST_SCORES}
