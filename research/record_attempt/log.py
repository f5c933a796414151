"""The log of our long hunts, a line for each checkpoint. To add one, or to bring it up to date, even while it runs:

python -m research.record_attempt.log CHECKPOINT...
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from eternity2 import Board, Eternity2Error, named_puzzle
from eternity2.hunting.families import Families
from eternity2.hunting.yields import Yield
from eternity2.run.store.database import open_for_reading
from eternity2.run.tally import Tally

_LOG = Path(__file__).parent / "hunts.jsonl"
LOWEST_SCORES = {"all": 462, "starter": 465}  # by the clues kept; below these, a dive passes most boards by


class LoggedHunt(NamedTuple):
    """The totals of one checkpoint."""

    id: str
    clues: str
    seed: int
    nodes: int
    seconds: float  # of one core
    families: list[tuple[int, int]]  # the members of its `Families`, which tell its families from another hunt's


def read_log() -> list[LoggedHunt]:
    return [LoggedHunt(**json.loads(line)) for line in _LOG.read_text("utf-8").splitlines()]


def total_yields(hunts: Sequence[LoggedHunt], clues: str) -> list[Yield]:
    """Counts the families of each score or more, up to a point above the best. One that two hunts found counts once."""
    own = [hunt for hunt in hunts if hunt.clues == clues]
    families = Families().with_members([(digest, score) for hunt in own for digest, score in hunt.families])
    found = families.yields(sum(hunt.nodes for hunt in own), sum(hunt.seconds for hunt in own))
    unreached = found[0]._replace(score=found[0].score + 1, boards=0, exact=True)
    return [one for one in (*reversed(found), unreached) if one.score >= LOWEST_SCORES[clues]]


def read_checkpoint(checkpoint: str | Path) -> LoggedHunt:
    """Raises `ValueError` unless it holds a hunt of the official puzzle from nothing but the pieces and its clues."""
    with open_for_reading(checkpoint) as store:
        hunt_id, puzzle, kept, totals = store.id, store.puzzle, store.definition.get("kept"), store.totals()
    official = named_puzzle("official")
    clues = next((name for name in LOWEST_SCORES if puzzle == official.with_clues(name)), None)
    if clues is None or kept != list(Board(puzzle).cells):
        raise ValueError(f"{checkpoint} is not a hunt of the whole official puzzle, with one clue or five.")
    tally = Tally.from_json(totals)
    families = [(digest, score) for digest, score in tally.families.members if score >= LOWEST_SCORES[clues]]
    return LoggedHunt(hunt_id, clues, totals["seed"], tally.counted_nodes, round(tally.core_seconds), families)


def add_to_log(checkpoints: Sequence[str]) -> None:
    by_id = {hunt.id: hunt for hunt in (*read_log(), *map(read_checkpoint, checkpoints))}
    lines = (json.dumps(hunt._asdict(), separators=(",", ":")) + "\n" for hunt in by_id.values())
    _LOG.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    try:
        add_to_log(sys.argv[1:])
    except (Eternity2Error, ValueError) as error:
        sys.exit(str(error))
