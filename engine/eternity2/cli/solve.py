"""`eternity2 solve`."""

import math
from typing import Annotated

import typer

from ..model.text import Eternity2Error
from . import output
from .options import Clues, FillOrder, Json, PuzzleArgument, Seed, open_puzzle


def solve(
    source: PuzzleArgument,
    path: FillOrder = "row-major",
    clues: Clues = "all",
    count: Annotated[bool, typer.Option("--count", help="Count every solution.")] = False,
    max_nodes: Annotated[int | None, typer.Option(min=0, help="Stop after this many placements.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    backend: Annotated[str, typer.Option(metavar="compiled|python")] = "compiled",
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Search for a perfect solution, or count them all. Ctrl-C prints the deepest board so far."""
    from ..search.search import Search

    if seconds is not None and math.isnan(seconds):
        raise Eternity2Error("model.negative", name="--seconds", found=seconds)
    search = Search(open_puzzle(source, clues), path, seed=seed, backend=backend)
    with output.interruption() as interrupted, output.progress() as show:
        while True:
            nodes_left = None if max_nodes is None else max_nodes - search.nodes
            seconds_left = math.inf if seconds is None else max(0, seconds - search.seconds)
            status = search.run(nodes_left, min(0.1, seconds_left), count=count)
            if status != "stopped" or interrupted.is_set() or nodes_left == 0 or seconds_left == 0:
                break
            found = f", {search.solution_count:,} solutions" if count else ""
            show(f"{output.pace(search.nodes, search.seconds)}, deepest {search.deepest.placed}{found}")

    board = search.deepest
    if as_json:
        result: dict[str, object] = {"status": status, "nodes": search.nodes, "solutions": search.solution_count}
        result |= {"seconds": search.seconds, "backtracks": search.backtracks, "backend": search.backend}
        output.print_json(result | {"placed": board.placed, "score": board.score} | output.board_json(board))
    else:
        print(f"{status}: {output.pace(search.nodes, search.seconds)}; solutions: {search.solution_count:,}")
        print(f"{'Solution' if board.solved else 'Deepest board'}: {board.placed} pieces, score {board.score}")
        output.print_board(board)
    if interrupted.is_set():
        raise typer.Exit(output.INTERRUPTED)
