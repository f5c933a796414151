"""Reads a board or a puzzle in any format."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from ..model.board import Board
from ..model.grid import MAX_SIDE
from ..model.named import PUZZLE_NAMES, named_puzzle
from ..model.puzzle import Puzzle
from ..model.records import records
from ..model.text import Eternity2Error
from .context import Context
from .decoding import decode, printable
from .detection import detect, find_edges, find_jobs, long_word
from .document import FORMATS, MAX_BYTES, Document
from .edges import place_tiles, read_tiles
from .job import job_tokens, parse_job
from .json_files import read_json
from .link import read_link
from .piece_grid import read_grid
from .pieces import read_pieces
from .supply import as_puzzle
from .tables import read_table

_MAX_LINES = 20 * MAX_SIDE**2
_LONGEST_NAME = 60
_LINK_OPTIONS = ("entry", "size", "motifs_order", "first_piece")
_OPTIONS = {
    "url": _LINK_OPTIONS,
    "bucas": _LINK_OPTIONS,
    "edges": ("entry", "size", "motifs_order"),
    "pieces": ("size", "first_piece"),
    "json": ("size", "motifs_order", "first_piece"),
    "puzzle-json": ("size",),
    "grid": ("first_piece", "rotation_offset"),
    "job": ("entry",),
}


def read(data: str | bytes, overrides: Mapping[str, str] | None = None, puzzle: Puzzle | None = None) -> Document:
    """`overrides` replace assumptions, by option name. `puzzle` is the set that a board's pieces come from."""
    if not isinstance(data, str | bytes | bytearray):
        raise Eternity2Error("model.not_text", found=repr(data)[:40])
    text = decode(data)
    if text.count("\n") > _MAX_LINES:
        raise Eternity2Error("formats.too_long", most=_MAX_LINES)
    context = Context(overrides or {}, puzzle)
    format = context.chosen("format", FORMATS) or detect(text)
    if format not in _OPTIONS:
        return read_table(text, context.overrides, puzzle)
    _check_options(context, _OPTIONS[format])
    return _as_asked(_read(format, text, context), context)


def _read(format: str, text: str, context: Context) -> Document:
    if format in ("url", "bucas"):
        return read_link(text, context)
    if format in ("json", "puzzle-json"):
        return read_json(text, context)
    if format == "edges":
        board = place_tiles(*read_tiles(context.one_of(find_edges(text)), None, context), context)
    elif format == "pieces":
        board = read_pieces(long_word(text) or text, None, context)
    elif format == "grid":
        board = read_grid(text, context)
    else:
        job = context.one_of(find_jobs(text) or [text])
        board = parse_job(job, context.needed_puzzle(len(job_tokens(job))))
    return context.document(format, board)


def _check_options(context: Context, options: tuple[str, ...]) -> None:
    known = ("format", "as", *options)
    for option in context.overrides:
        if option not in known:
            raise Eternity2Error("formats.option", found=option[:40], choices=", ".join(known))


def _as_asked(document: Document, context: Context) -> Document:
    kind = context.chosen("as", ("board", "puzzle")) or document.kind
    return as_puzzle(document) if kind == "puzzle" else document.model_copy(update={"kind": kind})


def load(
    source: str | os.PathLike[str], overrides: Mapping[str, str] | None = None, puzzle: Puzzle | None = None
) -> Document:
    """Reads the name of a puzzle or a record, a path, a link (parsed, never fetched), or `-` for standard input."""
    if source == "-":
        return read(sys.stdin.buffer.read(MAX_BYTES + 1), overrides, puzzle)
    if isinstance(source, str):
        if source in PUZZLE_NAMES or source in records():
            return _built_in(source, Context(overrides or {}, puzzle))
        if not source.strip():
            raise Eternity2Error("formats.no_file", path=source, names=_names())
        if _is_board_text(source) and not os.access(source, os.F_OK):  # Path.exists fails on a long link
            return read(source, overrides, puzzle)
    path = Path(source)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise Eternity2Error("formats.no_file", path=printable(str(source))[:200], names=_names()) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Eternity2Error("formats.unreadable", path=printable(str(source))[:200], cause=cause) from error
    return _named(read(data, overrides, puzzle), printable(path.stem))


def _names() -> str:
    return ", ".join([*PUZZLE_NAMES, *records()])


def _is_board_text(source: str) -> bool:
    """A mistyped file name must not pass for `edges`, which has grey on its rim, or for `pieces` or JSON."""
    format = detect(source)
    if format in ("edges", "pieces"):
        return source.isalnum() and (format == "pieces" or "aa" in source.lower() or len(source) > _LONGEST_NAME)
    return '"' in source if format == "json" else format in _OPTIONS


def _built_in(name: str, context: Context) -> Document:
    _check_options(context, ())
    if name in PUZZLE_NAMES:
        document = context.document("name", Board(named_puzzle(name))).model_copy(update={"kind": "puzzle"})
    else:
        document = context.document("name", records()[name].board)
        context.check_size(document.puzzle.grid, context.puzzle)
    return _as_asked(document, context)


def _named(document: Document, name: str) -> Document:
    old = document.puzzle
    puzzle = Puzzle(old.width, old.height, old.pieces, old.clues, old.name or name)
    return document.model_copy(update={"board": Board(puzzle, document.board.cells)})


def load_puzzle(source: str | os.PathLike[str]) -> Puzzle:
    """As `load`. A full board gives its pieces unpinned; a partial one gives its set with the placed pieces pinned."""
    return as_puzzle(load(source)).puzzle
