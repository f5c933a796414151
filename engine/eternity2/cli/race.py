"""`eternity2 race`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..model.text import Eternity2Error
from . import output
from .inputs import open_puzzle, read_overrides
from .options import PUZZLE_HELP, Assume, Clues, Json, RuleWords

if TYPE_CHECKING:
    from ..run.race.results import RaceResult

_SOLVER_HELP = "Prints a board, as in './solver {puzzle} {seed} {seconds}'."
_TO_HELP = "The format of {puzzle}. By default a file's own, or else e2pieces if that holds the puzzle, or puzzle-json."


def race(
    sources: Annotated[list[str], typer.Argument(metavar="PUZZLE", help=PUZZLE_HELP)],
    solvers: Annotated[list[str], typer.Option("--solver", metavar="COMMAND", help=_SOLVER_HELP)],
    seeds: Annotated[int, typer.Option(metavar="N", help="How many runs each side gets on a puzzle.")] = 3,
    seconds: Annotated[float, typer.Option(metavar="S", help="The time for each run.")] = 10,
    seed: Annotated[int, typer.Option(metavar="N", help="The first seed.")] = 1,
    clues: Clues = "all",
    rules: RuleWords = None,
    assume: Assume = None,
    to: Annotated[str | None, typer.Option(metavar="FORMAT", help=_TO_HELP)] = None,
    out_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the table, a chart and the boards here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the files of an earlier race.")] = False,
    as_json: Json = False,
) -> None:
    """Run your own solver beside our hunt, and rescore its boards."""
    from ..run.race.race import race

    if len(solvers) > 1:
        raise Eternity2Error("race.one_solver", found=len(solvers))
    overrides = read_overrides(rules, assume)

    def line(result: "RaceResult") -> str:
        return f"race {sum(len(heat.hunt) for heat in result.puzzles) + 1} of {seeds * len(sources)}"

    def show(result: "RaceResult") -> None:
        if any(heat.solver for heat in result.puzzles):
            output.print_json(result.to_json()) if as_json else print(result.to_text())

    with output.followed(line, show) as progress:
        result = race(
            [open_puzzle(source, "all", overrides) if overrides else source for source in sources],
            solvers[0],
            seeds=seeds,
            seconds=seconds,
            seed=seed,
            clues=clues,
            to=to,
            out_dir=out_dir,
            force=force,
            progress=progress,
            on_note=output.note,
        )
    output.exit_if(result.interrupted)
