"""Checks a board against a piece set. It goes by the colours on the cells, so wrong piece numbers cannot fool it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from .board import Board
from .named import named_puzzle
from .pieces import BLANK, EMPTY, Edges, canonical
from .puzzle import Puzzle
from .text import Message

_MOST_LISTED = 8


class Finding(NamedTuple):
    id: str
    level: Literal["good", "bad", "note"]
    message: Message
    cells: tuple[int, ...] = ()


class Audit(NamedTuple):
    official: bool  # checked against the official set, with no piece foreign or used twice
    verified: bool  # it holds pieces and has no bad finding; gaps and mismatches only cost points
    clues: int  # of the official five
    findings: tuple[Finding, ...]


def audit(board: Board, reference: Puzzle | None = None) -> Audit:
    """The reference defaults to the official set where most tiles belong to it, else to the board's own puzzle."""
    official = named_puzzle("official")
    tiles = _by_shape((cell, edges) for cell, edges in enumerate(board.edges) if board.cells[cell] != EMPTY)
    official_pieces = _by_shape(enumerate(official.pieces))
    full_size = board.puzzle.grid == official.grid
    if reference is None:
        known = sum(len(cells) for shape, cells in tiles.items() if shape in official_pieces)
        reference = official if full_size and 2 * known > board.placed else board.puzzle
    pieces = _by_shape(enumerate(reference.pieces))
    against_official = full_size and pieces.keys() == official_pieces.keys()
    if not tiles:
        return Audit(against_official, False, 0, (Finding("empty", "note", Message("audit.empty")),))

    stock = list(_stock(tiles, pieces, full=board.placed == len(board.cells)))
    genuine = against_official and not any(finding.id in ("duplicates", "foreign") for finding in stock)
    if genuine:
        findings = [Finding("set", "good", Message("audit.official"))]
    elif against_official:
        findings = [Finding("set", "bad", Message("audit.nearly_official"))]
    else:
        findings = [Finding("set", "note", Message("audit.other_set"))]
    findings += [*stock, *_joins(board)]

    pinned = official if against_official else reference
    clues = pinned.clues if pinned.grid == board.puzzle.grid else ()
    astray = tuple(clue.cell for clue in clues if board.edges[clue.cell] != pinned.faces[clue.code])
    held = len(clues) - len(astray)
    if clues:
        message = Message("audit.clues", held=held, total=len(clues))
        findings.append(Finding("clues", "note" if astray else "good", message, astray or tuple(c.cell for c in clues)))
    verified = all(finding.level != "bad" for finding in findings)
    return Audit(genuine, verified, held if against_official else 0, tuple(findings))


def _by_shape(items: Iterable[tuple[int, Edges]]) -> dict[Edges, list[int]]:
    """Groups cells, or piece numbers, whose colours are the same up to a turn."""
    groups = defaultdict(list)
    for number, edges in items:
        groups[canonical(edges)].append(number)
    return dict(groups)


def _stock(tiles: dict[Edges, list[int]], pieces: dict[Edges, list[int]], full: bool) -> Iterator[Finding]:
    """A set may hold identical pieces, so a duplicate is a tile used more often than the set has it."""
    repeated = [shape for shape, cells in tiles.items() if shape in pieces and len(cells) > len(pieces[shape])]
    foreign = sorted(cell for shape, cells in tiles.items() if shape not in pieces for cell in cells)
    # An all-grey piece stands in for one that the file did not show.
    missing = [n for shape, numbers in pieces.items() if shape != BLANK for n in numbers[len(tiles.get(shape, ())) :]]
    if repeated:
        message = Message("audit.duplicates", count=len(repeated), pieces=_listed([pieces[s][0] for s in repeated]))
        yield Finding("duplicates", "bad", message, tuple(sorted(cell for s in repeated for cell in tiles[s])))
    else:
        yield Finding("unique", "good", Message("audit.unique"))
    if foreign:
        yield Finding("foreign", "bad", Message("audit.foreign", count=len(foreign)), tuple(foreign))
    if missing:
        message = Message("audit.missing", count=len(missing), pieces=_listed(missing))
        yield Finding("missing", "bad" if full else "note", message)


def _joins(board: Board) -> Iterator[Finding]:
    rim = tuple(sorted({conflict.cell for conflict in board.conflicts if conflict.kind != "mismatch"}))
    if rim:
        yield Finding("rim", "bad", Message("audit.rim_faults", count=len(rim)), rim)
    else:
        yield Finding("rim", "good", Message("audit.rim"))
    around = board.puzzle.grid.neighbours
    pairs = [(cell, around[cell][side]) for cell, side, kind in board.conflicts if kind == "mismatch"]
    if pairs:
        cells = tuple(sorted({cell for pair in pairs for cell in pair if cell is not None}))
        yield Finding("mismatches", "note", Message("audit.mismatches", count=len(pairs)), cells)
    elif not rim:
        yield Finding("mismatches", "good", Message("audit.matched"))


def _listed(pieces: Sequence[int]) -> str:
    numbers = [str(piece + 1) for piece in sorted(pieces)]
    return ", ".join(numbers[:_MOST_LISTED]) + ("…" if len(numbers) > _MOST_LISTED else "")
