"""The core-hours that a board of each score costs: measured where our hunts got there, and extended beyond."""

import functools
import math
from typing import Any

from eternity2 import Board, named_puzzle
from eternity2.hunting.schedule import Tree, best_schedule
from eternity2.hunting.shipped import shipped
from eternity2.model.records import standing_records
from research.record_attempt.log import read_log, total_yields

CHECKED = True
ENOUGH_FAMILIES = 3  # of a score, for its cost to count as measured
_FINISH_FROM = 160  # the position where the opening ends and the last rows start
_ENTRY_NODES = 65  # that each way to that position costs
_DOUBLES = 12  # the last cells, on which a dive may make two mismatches
# Of two frame sides and of two inner ones, in the last rows. Races between depth-first schedules gave them.
_MATCH_CHANCES = {"starter": (1 / 4.15, 1 / 15.4), "all": (1 / 4.15, 1 / 15.55)}


@functools.cache
def _modelled_work(clues: str, score: int) -> float:
    """Gives the nodes for one board, by the model of a plain search in the order of the shipped strategy."""
    start = Board(named_puzzle("official").with_clues(clues))
    positions = shipped(f"official-{clues}").positions(start)
    last = [cell for cell, position in positions.items() if position >= _FINISH_FROM]
    levels = Tree(start, False, _MATCH_CHANCES[clues]).levels(last, _DOUBLES)
    return best_schedule(levels, start.puzzle.max_score - score, _ENTRY_NODES).price


def _costs(clues: str) -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    new_record = standing_records()[clues].score + 1
    yields = {found.score: found for found in total_yields(read_log(), clues)}
    unreached = yields[max(yields)]
    for score in range(min(yields), new_record + 1):
        found = yields.get(score, unreached._replace(score=score))
        row: dict[str, Any] = {"score": score, "found": found._asdict(), "measured": found.boards >= ENOUGH_FAMILIES}
        modelled = _modelled_work(clues, score) / _modelled_work(clues, score - 1)
        if row["measured"]:
            rate, low, high = found.per_core_hour
            row["hours"] = [1 / rate, 1 / high, 1 / low]
            seen = row["hours"][0] / rows[-1]["hours"][0] if rows else modelled
        else:  # the ends of the range follow the model or the last step seen, and the likeliest cost lies between
            factors = (math.sqrt(seen * modelled), min(seen, modelled), max(seen, modelled))
            row["hours"] = [hours * factor for hours, factor in zip(rows[-1]["hours"], factors, strict=True)]
        rows.append(row | {"modelled": modelled})
    return {"hours": unreached.seconds / 3600, "seen": seen, "rows": rows}


def compute() -> dict[str, Any]:
    return {clues: _costs(clues) for clues in ("starter", "all")}
