"""The table of records: the best boards that people have found on the official set, and the best of our own hunt."""

import functools
from datetime import date
from typing import NamedTuple

from .board import Board
from .named import board_of_words, named_puzzle, read_sections
from .puzzle import Puzzle

_TABLE = "records.txt"
_FORMER_TABLE = "former_records.txt"
_CHECKED_SECTION = "checked"


class Record(NamedTuple):
    """A record board, with who found it and when."""

    finder: str
    year: int
    board: Board


class Milestone(NamedTuple):
    """What the table says of a record, whether or not we have its board."""

    name: str
    score: int
    clues: int  # how many of the five it keeps
    month: date  # the first day of the month in which it was found
    source: str  # where it was made public, or "ours"
    finder: str


@functools.cache
def milestones() -> dict[str, Milestone]:
    """Returns every row of the table by name, best first."""
    found = {}
    for name, (heading, _) in read_sections(_TABLE).items():
        if name != _CHECKED_SECTION:
            score, clues, month, source, *finder = heading
            first_day = date.fromisoformat(f"{month}-01")
            found[name] = Milestone(name, int(score), int(clues), first_day, source, " ".join(finder))
    return found


@functools.cache
def records() -> dict[str, Record]:
    """Returns the record boards by name, best first. Each board's puzzle has the clues that the board respects."""
    official = named_puzzle("official")
    found = {}
    for name, milestone in milestones().items():
        _, words = read_sections(_TABLE)[name]
        if words:
            cells = board_of_words(official, words).cells
            clues = [clue for clue in official.clues if cells[clue.cell] == clue.code]
            board = Board(Puzzle(16, 16, official.pieces, clues, name), cells)
            found[name] = Record(milestone.finder, milestone.month.year, board)
    return found


@functools.cache
def published_boards() -> tuple[Board, ...]:
    """Returns every record board that a release has carried. Anyone can copy these, so none counts as a find."""
    former = (board_of_words(named_puzzle("official"), words) for _, words in read_sections(_FORMER_TABLE).values())
    return (*(record.board for record in records().values()), *former)


def standing_records() -> dict[str, Milestone]:
    """Returns the record to beat with the `starter` and with `all` the clues. The earliest of equals holds it."""

    def best_with(clues: int) -> Milestone:
        eligible = (milestone for milestone in milestones().values() if milestone.clues >= clues)
        return min(eligible, key=lambda milestone: (-milestone.score, milestone.month))

    return {"starter": best_with(1), "all": best_with(5)}


def checked_until() -> date:
    """Returns the last day for which other people's records were looked up."""
    heading, _ = read_sections(_TABLE)[_CHECKED_SECTION]
    return date.fromisoformat(heading[0])
