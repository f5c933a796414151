"""Finds the four colour columns among a table's fields, and the size that the file declares."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...model.grid import MAX_SIDE, Grid
from ...model.pieces import Edges, rotated
from ...model.text import Eternity2Error, Message
from .choices import Choices
from .dialect import is_full_set, rectangles
from .lines import (
    LETTER,
    MAX_FIELDS,
    MAX_PIECES,
    NUMBER,
    Line,
    integer,
    is_color,
    named_order,
    plain_words,
    side_columns,
    split_lines,
)

BINARY_GREY = 0xFFFF
MARKED_GREY = -1
_MOST_COLUMNS = 12
_ROTATION = {"rot", "rotation", "orientation"}
_PLACEMENT = {"x", "y", "row", "col", "column", "pos", "position", "cell", *_ROTATION}


@dataclass
class Sheet:
    """The values as written, before any choice of grey or column order."""

    letters: bool
    binary: bool
    tiles: list[Edges] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    clues: dict[int, tuple[int, ...]] = field(default_factory=dict)  # x, y and rotation, by tile
    order: str | None = None  # from a header row
    remarks: list[tuple[int, str]] = field(default_factory=list)  # each comment or title that names an order, by line
    declared: Grid | None = None
    shape: tuple[int, int] | None = None  # tiles on a line, and lines, where a line holds several


def read_sheet(text: str, choices: Choices) -> Sheet:
    front, rows, letters, comments = split_lines(text, choices)
    binary = any(re.fullmatch("[01]{16}", word) for row in rows for word in row.fields)
    sheet = Sheet(letters, binary)
    header = next((line for line in reversed(front) if _heads(line, rows[0])), None)
    sheet.remarks = [(line.number, order) for line in (*comments, *front) if (order := named_order(line.text))]
    columns, clue_columns = _columns(sheet, rows, header, choices)
    if header:
        _report_placement(header, [*columns, *clue_columns], choices)
    elif front and len(rows[0].words) == 4:
        _check_not_placements(front[-1])
    if len(rows) * len(columns) > 4 * MAX_PIECES:
        raise Eternity2Error("tables.too_big", most=MAX_PIECES)
    _check_lengths(sheet, rows, columns, clue_columns)
    padded = binary and any(re.fullmatch("0[01]{15}", word) for row in rows for word in row.fields)
    for row in rows:
        values = [_color(sheet, row, column, padded) for column in columns]
        if any(clue := _clue(row, clue_columns)):
            sheet.clues[len(sheet.tiles)] = clue
        sheet.tiles += [rotated(values[start : start + 4], 0) for start in range(0, len(values), 4)]
        sheet.lines += [row.number] * (len(values) // 4)
    if letters:
        _check_case(rows, columns)
    if len(columns) > 4:
        sheet.shape = len(columns) // 4, len(rows)
    _read_front(sheet, [line for line in front if line is not header], rows[0].number, choices)
    return sheet


def _heads(line: Line, row: Line) -> bool:
    columns = side_columns(line.fields)
    return columns is not None and max(columns) < len(row.fields)


def _report_placement(header: Line, used: Sequence[int], choices: Choices) -> None:
    names = [name for column, name in enumerate(header.fields) if column not in used and name.lower() in _PLACEMENT]
    if names:
        choices.report(Message("tables.unused_columns", line=header.number, names=", ".join(names)[:60]))


def _check_not_placements(line: Line) -> None:
    """`row, col, piece, rotation` has four numbers a line too."""
    words = set(plain_words(line.text))
    if len(line.words) == 4 and words & _ROTATION and words & (_PLACEMENT - _ROTATION):
        raise Eternity2Error("tables.placements", line=line.number, found=line.text)


def _columns(sheet: Sheet, rows: Sequence[Line], header: Line | None, choices: Choices) -> tuple[list[int], list[int]]:
    """The columns of colours, and those of a clue."""
    filled = Counter(i for row in rows for i, word in enumerate(row.fields) if is_color(word, sheet.letters))
    usable = sorted(column for column, count in filled.items() if 2 * count > len(rows))
    first = choices.number("first_column", 1, MAX_FIELDS)
    named = side_columns(header.fields) if header else None
    if named:
        sheet.order = "".join("URDL"[named.index(column)] for column in sorted(named))
    if header and named and not first and (len(header.fields) >= len(rows[0].fields) or len(usable) == 4):
        names = [name.lower() for name in header.fields]
        clue = [names.index(name) for name in ("x", "y", "rotation", "rot") if name in names]
        if usable and usable[0] not in named:
            _numbers_pieces(rows, usable[0], choices)
        return sorted(named), clue if len(clue) == 3 else []
    if first:
        usable = sorted({*range(first - 1, first + 3), *(column for column in usable if column >= first)})
    elif len(usable) > 4 and len(usable) % 4 == 0 and len(rows) <= MAX_SIDE and not _counts_up(rows, usable[0]):
        return usable, []
    elif len(usable) > 4 and not _is_binary(sheet, rows, usable[0]) and _numbers_pieces(rows, usable[0], choices):
        usable.pop(0)
    if len(usable) < 4:
        return list(range(4)), []
    if len(usable) % 4 == 0 and len(usable) > 4 and len(rows) <= MAX_SIDE and not first:
        return usable, []
    if len(usable) > 4 and not (first or sheet.binary):
        usable = usable[_colors_start(rows, usable) :]
    extra = [_field(row, column) for row in rows for column in usable[4:]]
    clues = sheet.binary or (len(usable) == 7 and 2 * extra.count("0") > len(extra))
    if usable[0] or (len(usable) > 4 and not clues) or first:
        start = usable[0] + 1
        choices.assume("first_column", start, Message("tables.first_column", first=start, last=usable[3] + 1))
    return usable[:4], [usable[3] + step for step in (1, 2, 3)] if clues else []


def _colors_start(rows: Sequence[Line], usable: Sequence[int]) -> int:
    """How many columns, such as a piece's type or place, come before the four that make a full set."""
    table = [[_field(row, column) for column in usable[:_MOST_COLUMNS]] for row in rows]
    places = [_is_coordinate(column) for column in zip(*table, strict=True)]
    starts = [
        start
        for start in range(len(places) - 3)
        if not any(places[start : start + 4]) and is_full_set([words[start : start + 4] for words in table])
    ]
    if len(starts) > 1:
        raise Eternity2Error("tables.which_columns", choices=", ".join(str(usable[start] + 1) for start in starts))
    return starts[0] if starts else 0


def _is_coordinate(words: Sequence[str]) -> bool:
    """Row and column numbers are 0 along a side of the board, just as grey is."""
    return any(
        list(words) == [str(first + divmod(cell, grid.width)[axis]) for cell in range(grid.size)]
        for grid, first, axis in itertools.product(rectangles(len(words)), (0, 1), (0, 1))
    )


def _field(row: Line, column: int) -> str:
    return row.fields[column] if column < len(row.fields) else ""


def _counts_up(rows: Sequence[Line], column: int) -> bool:
    """Stricter than `_numbers_pieces`, since the first colours of a board's rows may well all differ."""
    words = [_field(row, column) for row in rows]
    return len(rows) >= 4 and any(words == [str(first + n) for n in range(len(rows))] for first in (0, 1))


def _is_binary(sheet: Sheet, rows: Sequence[Line], column: int) -> bool:
    return sheet.binary and all(re.fullmatch("[01]+", _field(row, column)) for row in rows)


def _numbers_pieces(rows: Sequence[Line], column: int, choices: Choices) -> bool:
    """Whether the column counts the rows. Pieces keep the file's order, so a break in the count is reported."""
    numbered = [(row, integer(word)) for row in rows if NUMBER.fullmatch(word := _field(row, column))]
    distinct = {number for _, number in numbered}
    if 10 * len(distinct) < 9 * len(rows) or (len(rows) < 9 and max(distinct) - min(distinct) >= len(rows)):
        return False
    for wanted, (row, number) in enumerate(numbered, min(*distinct, 1)):
        if number != wanted:
            choices.report(Message("tables.numbering", line=row.number, found=number, wanted=wanted))
            break
    return True


def _check_lengths(sheet: Sheet, rows: Sequence[Line], columns: Sequence[int], clue_columns: Sequence[int]) -> None:
    """A value too many or too few could shift the others along."""
    counts = [sum(is_color(word, sheet.letters) or is_color(word, False) for word in row.fields) for row in rows]
    usual = max(Counter(counts).most_common(1)[0][0], len(columns))
    length = Counter(len(row.fields) for row in rows).most_common(1)[0][0]
    for row, count in zip(rows, counts, strict=True):
        aligned = len(row.fields) == length and (count < usual or length > usual + 1)
        if count != usual and not aligned and not (clue_columns and abs(count - usual) == 3):
            raise Eternity2Error("tables.row_length", line=row.number, found=row.text, wanted=usual)


def _color(sheet: Sheet, row: Line, column: int, padded: bool) -> int:
    """Binary words may all have lost their leading zeros, as in a spreadsheet, but not just some of them."""
    word = _field(row, column)
    place = {"line": row.number, "column": column + 1, "found": word[:40]}
    if sheet.binary:
        if not re.fullmatch("[01]{16}" if padded else "[01]{1,16}", word):
            raise Eternity2Error("tables.not_binary", **place)
        return int(word, 2)
    if not is_color(word, sheet.letters):
        raise Eternity2Error("tables.not_letter" if sheet.letters else "tables.not_number", **place)
    if sheet.letters:
        return ord(word.lower()) - ord("a") if LETTER.fullmatch(word) else MARKED_GREY
    return integer(word)


def _clue(row: Line, columns: Sequence[int]) -> tuple[int, ...]:
    words = [_field(row, column) for column in columns]
    if not any(words):
        return ()
    if not all(map(NUMBER.fullmatch, words)):
        raise Eternity2Error("tables.clue_fields", line=row.number, found=",".join(words)[:60])
    return tuple(map(integer, words))


def _check_case(rows: Sequence[Line], columns: Sequence[int]) -> None:
    seen: dict[str, str] = {}
    for row in rows:
        for word in (row.fields[column] for column in columns):
            if (other := seen.setdefault(word.lower() if word.isalpha() else "", word)) != word:
                raise Eternity2Error("tables.two_spellings", line=row.number, found=word, other=other)


def _read_front(sheet: Sheet, front: Sequence[Line], first_row: int, choices: Choices) -> None:
    """A size line must agree with the number of pieces: that is how a lost line shows."""
    count = len(sheet.tiles)
    numeric = [(line, values) for line in front if (values := _size_numbers(line))]
    sizes = [([line], values[0], values[:2][-1]) for line, values in numeric]
    singles = [(line, values[0]) for line, values in numeric if len(values) == 1]
    sizes += [([one, two], w, h) for (one, w), (two, h) in itertools.pairwise(singles)]
    used: list[Line] = []
    if fitting := [size for size in sizes if size[1] * size[2] == count]:
        used, width, height = fitting[0]
        sheet.declared = Grid(width, height)
    elif numeric and count not in (value for _, value in singles) and "size" not in choices.overrides:
        line, values = numeric[-1]
        if len(values) > 2:
            raise Eternity2Error("tables.row_length", line=line.number, found=line.text, wanted=4)
        grid = Grid(values[0], values[-1])
        size = f"{grid.width}×{grid.height}"
        raise Eternity2Error("tables.size_line", line=line.number, size=size, wanted=grid.size, found=count)
    if skipped := [line for line in front if line not in used]:
        message = Message("tables.skipped", count=len(skipped), line=skipped[0].number, found=skipped[0].text)
        choices.assume("skip", choices.overrides.get("skip", min(skipped[-1].number, first_row - 1)), message)


def _size_numbers(line: Line) -> list[int]:
    """`6`, `6 4`, `6x4`, `size: 6x4`, or `6 4 7` with a count of colours."""
    words = re.sub(r"(?<=[0-9]) ?[x×] ?(?=[0-9])", " ", " ".join(line.words).lower()).removeprefix("size").split()
    return [integer(word) for word in words] if len(words) <= 3 and all(map(NUMBER.fullmatch, words)) else []
