"""Arguments that several commands share."""

from typing import Annotated

import typer

from ..model.named import PUZZLE_NAMES, named_puzzle
from ..model.puzzle import Puzzle
from ..search.orders import FILL_ORDERS

PUZZLE_HELP = f"{', '.join(PUZZLE_NAMES)}, a file, a link, or - for standard input."
PuzzleArgument = Annotated[str, typer.Argument(metavar="PUZZLE", help=PUZZLE_HELP)]
Clues = Annotated[str, typer.Option(metavar="none|starter|all", help="Which of the puzzle's clues to pin.")]
FillOrder = Annotated[
    str, typer.Option(metavar="NAME", help=f"The fill order: {', '.join(FILL_ORDERS)}, or cells such as A1,A2,B2.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result everywhere.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def open_puzzle(source: str, clues: str = "all") -> Puzzle:
    if source in PUZZLE_NAMES:  # spares loading the readers
        return named_puzzle(source).with_clues(clues)
    from ..formats.reader import load_puzzle

    return load_puzzle(source).with_clues(clues)
