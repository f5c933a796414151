"""Commands that make, check, convert or draw a file."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..model.board import Board
from ..model.grid import Grid
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from .options import (
    As,
    Assume,
    FileArgument,
    GivenPuzzle,
    Json,
    Seed,
    assumption_line,
    labelled,
    note,
    open_file,
    print_notes,
)
from .output import print_json

if TYPE_CHECKING:
    from ..formats.document import Document, Export

_OTHER_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
To = Annotated[
    str,
    typer.Option(metavar="FORMAT", help="url, bucas, edges, pieces, json, puzzle-json, e2pieces, csv, grid or job."),
]


def generate(
    size: Annotated[str, typer.Option(metavar="WxH")],
    colors: Annotated[int, typer.Option(help="How many colours, grey aside.")],
    seed: Seed = 0,
    frame_colors: Annotated[int, typer.Option(help="How many of the colours join frame pieces only.")] = 0,
    unique: Annotated[bool, typer.Option("--unique", help="Prove that there is one solution only.")] = False,
    to: To = "puzzle-json",
) -> None:
    """Make a solvable puzzle."""
    from ..formats.writer import write
    from ..play import generator

    grid = Grid.parse(size)
    made = generator.generate(grid.width, grid.height, colors, seed, frame_colors=frame_colors, unique=unique)
    for message in made.notes:
        note("note", message)
    _print_export(write(made.puzzle, to.lower()))


def check(
    source: FileArgument, puzzle: GivenPuzzle = None, kind: As = None, assume: Assume = None, json: Json = False
) -> None:
    """Say what a file or link holds, what was assumed, and what is wrong with it."""
    document, given = open_file(source, puzzle, kind, assume)
    report = _report(document, given)
    if json:
        print_json(report)
        return
    origin = "the official set" if report["official"] else "not the official set"
    print(f"{report['width']}x{report['height']} {document.kind} ({document.format}), {origin}")
    if document.kind == "board":
        clues = f", clues {report['clues']}/5" if report["official"] or report["clues"] else ""
        print(f"{report['placed']} placed, score {report['score']}/{report['max_score']}{clues}")
    else:
        print(f"{report['colors']} colours, {report['pinned']} pinned")
    for label, key in (("assumed", "assumptions"), ("problem", "problems")):
        for line in report[key]:
            print(labelled(label, line))


def _report(document: "Document", given: Puzzle | None) -> dict[str, Any]:
    from ..model.audit import audit

    board, puzzle = document.board, document.puzzle
    problems = [str(problem.message) for problem in document.problems]
    report: dict[str, Any] = {
        "kind": document.kind,
        "format": document.format,
        "name": puzzle.name,
        "width": puzzle.width,
        "height": puzzle.height,
        "official": document.official,
        "colors": len({color for piece in puzzle.pieces for color in piece} - {0}),
        "pinned": len(puzzle.clues),
    }
    if document.kind == "board":
        result = audit(board, given)
        problems += (str(finding.message) for finding in result.findings if finding.level == "bad")
        report |= {"placed": board.placed, "score": board.score, "max_score": puzzle.max_score}
        report |= {"official": result.official, "clues": result.clues, "verified": result.verified}
    return report | {
        "assumptions": [assumption_line(assumption) for assumption in document.assumptions],
        "assumed": {assumption.option: assumption.value for assumption in document.assumptions},
        "problems": problems,
    }


def convert(source: FileArgument, to: To, puzzle: GivenPuzzle = None, kind: As = None, assume: Assume = None) -> None:
    """Print a board or a puzzle in another format. What that format cannot hold is named on stderr."""
    from ..formats.writer import write

    document, _ = open_file(source, puzzle, kind, assume)
    print_notes(document)
    content = document.board if document.kind == "board" else document.puzzle
    _print_export(write(content, to.lower(), labels=document.labels, show=document.show))


def _print_export(export: "Export") -> None:
    for loss in export.losses:
        note("lost", loss)
    print(export.text.rstrip("\n"))


def render(
    source: FileArgument,
    out: Annotated[Path, typer.Argument(metavar="OUT.svg", help="A file, or - for standard output.")],
    puzzle: GivenPuzzle = None,
    kind: As = None,
    assume: Assume = None,
    numbers: Annotated[bool, typer.Option("--numbers", help="Show piece numbers on a board.")] = False,
    coordinates: Annotated[bool, typer.Option("--coordinates", help="Show row letters and column numbers.")] = False,
) -> None:
    """Draw a board, or the pieces of a puzzle."""
    from ..art.svg import render_svg

    if out.suffix.lower() in _OTHER_IMAGES:
        raise Eternity2Error("formats.svg_only", path=str(out))
    for name in filter(None, (source, puzzle)):
        with suppress(OSError):  # a link, or no such file
            if out.is_file() and out.samefile(name):
                raise Eternity2Error("formats.own_input", path=str(out))
    document, _ = open_file(source, puzzle, kind, assume)
    print_notes(document)
    if document.kind == "board":
        svg = render_svg(
            document.board,
            numbers=numbers or document.show.get("piecenumber", False),
            coordinates=coordinates or document.show.get("coordinates", False),
            labels=document.labels,
        )
    else:
        pieces = Board(document.puzzle.with_clues("none"), range(0, len(document.puzzle.faces), 4))
        svg = render_svg(pieces, numbers=True, coordinates=coordinates, conflicts=False)
    if str(out) == "-":
        typer.echo(svg.encode())
    else:
        out.write_text(svg, encoding="utf-8")
