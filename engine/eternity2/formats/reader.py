"""Turns a PUZZLE argument into a puzzle: a name, a plain piece file, or puzzle JSON."""

import json
import sys
from pathlib import Path

from ..model.named import PUZZLE_NAMES, named_puzzle
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error


def load_puzzle(source: str) -> Puzzle:
    if source in PUZZLE_NAMES:
        return named_puzzle(source)
    try:
        text = sys.stdin.read() if source == "-" else Path(source).read_text(encoding="utf-8-sig")
        if text.lstrip().startswith("{"):
            data = json.loads(text)
            clues = [(hint["pos"], hint["piece"], hint["rot"]) for hint in data.get("hints", [])]
            return Puzzle(data["width"], data["height"], data["pieces"], clues, data.get("name", ""))
        width, height, *sides = map(int, text.split())
    except Eternity2Error:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Eternity2Error("formats.unreadable", path=source, cause=str(error)) from error
    return Puzzle(width, height, [sides[i : i + 4] for i in range(0, len(sides), 4)], name=Path(source).stem)


def puzzle_json(puzzle: Puzzle) -> str:
    hints = [{"pos": clue.cell, "piece": clue.piece, "rot": clue.rotation} for clue in puzzle.clues]
    size = {"width": puzzle.width, "height": puzzle.height, "numColors": puzzle.colors}
    return json.dumps({"name": puzzle.name, **size, "pieces": puzzle.pieces, "hints": hints})
