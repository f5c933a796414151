"""Cuts a text into fields, and tells its rows of pieces from its title, header, size line and comments."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...model.grid import MAX_SIDE
from ...model.text import Eternity2Error, Message
from ..document import MAX_BYTES
from .choices import Choices

MAX_PIECES = MAX_SIDE**2
MAX_LINES = 8 * MAX_PIECES
MAX_FIELDS = 64 * MAX_PIECES
NUMBER = re.compile(r"[-+]?[0-9]{1,16}(?:[.,]0+)?")
LETTER = re.compile(r"[A-Za-z]")
GREY_MARKS = ("0", "-", "*", ".", "_")
SIDE_NAMES = (
    "u up n north t top haut nord arriba norte",
    "r right e east droite est derecha este",
    "d down s south b bottom bas sud abajo sur",
    "l left w west gauche ouest izquierda oeste",
)
_SIDES = {name: side for side, names in enumerate(SIDE_NAMES) for name in names.split()}


class Line(NamedTuple):
    number: int
    text: str
    fields: list[str]

    @property
    def words(self) -> list[str]:
        return [field for field in self.fields if field]


class Lines(NamedTuple):
    front: list[Line]  # everything above the first piece
    rows: list[Line]
    letters: bool


def split_lines(text: str, choices: Choices) -> Lines:
    if len(text) > MAX_BYTES:
        raise Eternity2Error("tables.too_big", most=MAX_PIECES)
    skip = choices.number("skip", 0, MAX_LINES) or 0
    raw = re.split(r"\r\r?\n|[\r\n]", text.lstrip("\ufeff").rstrip("\x1a\0"))
    kept = [(number, line) for number, line in enumerate(raw, 1) if number > skip and line.strip()]
    if len(kept) > MAX_LINES or len(re.split(r"[^\w.]", re.sub(r" +", " ", text), maxsplit=MAX_FIELDS)) > MAX_FIELDS:
        raise Eternity2Error("tables.too_big", most=MAX_PIECES)
    lines = [line for number, text in kept if (line := Line(number, text.strip()[:60], _fields(text))).words]
    letters = 2 * sum(_is_row(line, letters=False) for line in lines) < sum(_is_lettered(line) for line in lines)
    if letters:
        lines = [_spelled_out(line) for line in lines]
    else:
        lines = [line for line in lines if not line.text.lower().startswith("c ")]
    found = [index for index, line in enumerate(lines) if _is_row(line, letters)]
    if found and _is_header(lines[found[0]]):
        found.pop(0)
    if not found:
        raise Eternity2Error(
            "tables.no_rows", line=lines[0].number if lines else 1, found=lines[0].text if lines else ""
        )
    end = len(lines)
    while end > found[-1] + 1 and not any(is_color(word, letters) for word in lines[end - 1].words[:1]):
        end -= 1
    if end < len(lines):
        choices.report(Message("tables.footer", line=lines[end].number, found=lines[end].text))
    return Lines(lines[: found[0]], lines[found[0] : end], letters)


def is_color(field: str, letters: bool) -> bool:
    return bool(LETTER.fullmatch(field) or field in GREY_MARKS if letters else NUMBER.fullmatch(field))


def integer(field: str) -> int:
    return int(re.split("[.,]", field)[0])


def side_columns(fields: Sequence[str]) -> list[int] | None:
    """Where a header row puts up, right, down and left."""
    columns: list[list[int]] = [[], [], [], []]
    for index, field in enumerate(fields):
        for side in {_SIDES[word] for word in re.findall("[a-z]+", field.lower()) if word in _SIDES}:
            columns[side].append(index)
    found = [indices[-1] for indices in columns if indices]
    return found if len(set(found)) == 4 else None


def _is_header(line: Line) -> bool:
    """The second kind is what pandas writes for columns without names."""
    return side_columns(line.fields) is not None or line.fields == ["", "0", "1", "2", "3"]


def _is_row(line: Line, letters: bool) -> bool:
    """A row with one damaged value is still a row, so that it is refused and not taken for a title."""
    count = sum(is_color(word, letters) for word in line.words)
    return count >= 4 or (count == 3 and len(line.words) == 4)


def _is_lettered(line: Line) -> bool:
    words = _spelled_out(line).words
    return sum(is_color(word, letters=True) for word in words) >= 4 and any(map(LETTER.fullmatch, words))


def _spelled_out(line: Line) -> Line:
    """`aabd`, with or without a piece number, is four colours."""
    *numbers, word = line.words
    if len(numbers) < 2 and all(map(NUMBER.fullmatch, numbers)) and re.fullmatch("[a-z]{4}|[A-Z]{4}", word):
        return line._replace(fields=[*numbers, *word])
    return line


def _fields(text: str) -> list[str]:
    """Keeps the empty fields of a delimited row, so that a missing value cannot shift the next one into its place."""
    text = text.replace("\0", "\ufffd")
    if re.match(r"""[\s"']*(#|//|%|--|/\*|sep=)""", text) and not re.match(r"#\s*[,;\t]|#[0-9]+\s+[0-9]+\s", text):
        return []
    text = re.sub(r"[\[\](){}]", " ", text)
    delimiter = max("\t;,|", key=text.count)
    if text.count(delimiter) < 3 or len(text) > csv.field_size_limit():
        return re.findall(r"""[^\s,;|:"']+""", re.split(r"\s#|//", text)[0])
    fields: list[str] = []
    for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)):
        value, *comment = re.split(r"\s#|//", cell)
        words = re.findall(r"""[^\s,;|:"']+""", value)
        several = len(words) > 1 and all(map(NUMBER.fullmatch, words)) and not NUMBER.fullmatch(value.strip())
        fields += words if several else [value.strip().strip("'")]
        if comment and fields[-1:] != [""] and all(map(NUMBER.fullmatch, words)):
            break
    return fields
