"""Commands that make or draw a puzzle."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..model.board import Board
from ..model.grid import Grid
from .options import PuzzleArgument, Seed, open_puzzle


def generate(
    size: Annotated[str, typer.Option(metavar="WxH")],
    colors: Annotated[int, typer.Option(help="How many colours, grey aside.")],
    seed: Seed = 0,
    frame_colors: Annotated[int, typer.Option(help="How many of the colours join frame pieces only.")] = 0,
    unique: Annotated[bool, typer.Option("--unique", help="Prove that there is one solution only.")] = False,
) -> None:
    """Make a solvable puzzle."""
    from ..formats.reader import puzzle_json
    from ..play import generator

    grid = Grid.parse(size)
    made = generator.generate(grid.width, grid.height, colors, seed, frame_colors=frame_colors, unique=unique)
    for note in made.notes:
        print(f"note: {note}", file=sys.stderr)
    print(puzzle_json(made.puzzle))


def render(source: PuzzleArgument, out: Annotated[Path, typer.Argument(metavar="OUT.svg")]) -> None:
    """Draw the pieces of a puzzle."""
    from ..art.svg import render_svg

    puzzle = open_puzzle(source, "none")
    board = Board(puzzle, range(0, len(puzzle.faces), 4))
    out.write_text(render_svg(board, numbers=True, conflicts=False), encoding="utf-8")
