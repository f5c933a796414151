"""`eternity2 solve`."""

import math
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from ..model.board import Board
from ..model.checks import check_choice
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from . import output
from .options import (
    Clues,
    FillOrder,
    Json,
    PuzzleArgument,
    Scheduler,
    Seconds,
    Seed,
    check_run,
    needs_cluster,
    note,
    open_puzzle,
)

if TYPE_CHECKING:
    from ..jobs.local_driver import Driver, Limits
    from ..search.search import Search


class _Result(NamedTuple):
    status: str
    nodes: int
    solutions: int
    seconds: float
    backtracks: int
    backend: str


def solve(
    source: PuzzleArgument,
    path: FillOrder = "row-major",
    clues: Clues = "all",
    count: Annotated[bool, typer.Option("--count", help="Count every solution.")] = False,
    max_nodes: Annotated[int | None, typer.Option(min=0, help="Stop after this many placements.")] = None,
    seconds: Seconds = None,
    backend: Annotated[str, typer.Option(metavar="compiled|python")] = "compiled",
    seed: Seed = 0,
    workers: Annotated[int | None, typer.Option(min=1, max=1024, help="Processes; by default one.")] = None,
    scheduler: Scheduler = None,
    checkpoint: Annotated[Path | None, typer.Option(metavar="FILE", help="Save progress here, and resume it.")] = None,
    job_nodes: Annotated[int | None, typer.Option(min=1, help="At most this many placements in one job.")] = None,
    as_json: Json = False,
) -> None:
    """Search for a perfect solution, or count them all. Ctrl-C prints the deepest board so far."""
    check_run(seconds, workers, scheduler)
    puzzle, seconds = open_puzzle(source, clues), math.inf if seconds is None else seconds
    if workers in (None, 1) and scheduler is None and checkpoint is None and job_nodes is None:
        from ..search.search import Search

        interrupted = _alone(Search(puzzle, path, seed=seed, backend=backend), count, max_nodes, seconds, as_json)
    else:
        from ..jobs.local_driver import Limits
        from ..search.orders import fill_order

        order = fill_order(puzzle.width, puzzle.height, path, seed)
        limits = Limits(count, max_nodes, seconds, job_nodes)
        interrupted = _in_jobs(puzzle, order, backend, limits, workers or 1, scheduler, checkpoint, as_json)
    if interrupted.is_set():
        raise typer.Exit(output.INTERRUPTED)


def _alone(search: "Search", count: bool, max_nodes: int | None, seconds: float, as_json: bool) -> threading.Event:
    with output.interruption() as interrupted, output.progress() as show:
        while True:
            nodes_left = None if max_nodes is None else max_nodes - search.nodes
            seconds_left = max(0, seconds - search.seconds)
            status = search.run(nodes_left, min(0.1, seconds_left), count=count)
            if status != "stopped" or interrupted.is_set() or nodes_left == 0 or seconds_left == 0:
                break
            found = f", {search.solution_count:,} solutions" if count else ""
            show(f"{output.pace(search.nodes, search.seconds)}, deepest {search.deepest.placed}{found}")
    result = _Result(status, search.nodes, search.solution_count, search.seconds, search.backtracks, search.backend)
    _print(result, search.deepest, as_json)
    return interrupted


def _in_jobs(
    puzzle: Puzzle,
    order: list[int],
    backend: str,
    limits: "Limits",
    workers: int,
    scheduler: str | None,
    checkpoint: Path | None,
    as_json: bool,
) -> threading.Event:
    from ..jobs.local import processes
    from ..jobs.local_driver import Driver, Executor, open_tree
    from ..search.search import BACKENDS

    check_choice("backend", backend, BACKENDS)
    interrupted = threading.Event()
    with open_tree(checkpoint, puzzle, order) as tree, ExitStack() as stack:
        driver = Driver(tree, limits, backend)
        if driver.resumed_nodes:
            note("resumed", f"{checkpoint} holds {driver.resumed_nodes:,} nodes")
        if not driver.over:
            executor: Executor
            if scheduler is None:
                interrupted = stack.enter_context(output.interruption())
                executor = stack.enter_context(processes(puzzle, tree.order, backend, workers))
            else:
                with needs_cluster():
                    from ..cluster.dask_solve import DaskExecutor
                    from ..cluster.dask_tasks import connect
                executor = DaskExecutor(stack.enter_context(connect(scheduler)), puzzle, tree.order, backend)
                interrupted = stack.enter_context(output.interruption())  # only now: Ctrl-C must end a slow connection

            def go_on() -> bool:
                show(_progress_line(driver, limits.counting))
                return not interrupted.is_set()

            try:
                with output.progress() as show:
                    driver.run(executor, go_on)
            except Eternity2Error:  # losing the cluster must not lose the board
                _print_totals(driver, as_json)
                raise
        _print_totals(driver, as_json)
    return interrupted


def _print_totals(driver: "Driver", as_json: bool) -> None:
    totals = driver.totals
    result = _Result(driver.status, totals.nodes, driver.solutions, driver.seconds, driver.backtracks, driver.backend)
    _print(result, totals.deepest, as_json, driver.resumed_nodes)


def _progress_line(driver: "Driver", count: bool) -> str:
    totals = driver.totals
    found = f", {totals.solutions:,} solutions" if count else ""
    return f"{_pace(totals.nodes, driver.resumed_nodes, driver.seconds)}, deepest {totals.deepest.placed}{found}"


def _pace(nodes: int, resumed: int, seconds: float) -> str:
    pace = output.pace(nodes - resumed, seconds)
    return f"{nodes:,} nodes in all; this run {pace}" if resumed else pace


def _print(result: _Result, board: Board, as_json: bool, resumed: int = 0) -> None:
    if as_json:
        output.print_json(result._asdict() | {"placed": board.placed, "score": board.score} | output.board_json(board))
    else:
        print(f"{result.status}: {_pace(result.nodes, resumed, result.seconds)}; solutions: {result.solutions:,}")
        print(f"{'Solution' if board.solved else 'Deepest board'}: {board.placed} pieces, score {board.score}")
        output.print_board(board)
