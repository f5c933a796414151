"""Cuts a text into fields, and tells its rows of pieces from its title, header, size line and comments."""

import csv
import re
from collections import Counter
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
_NAME = re.compile(r"[^\W\d_][\w -]+")
_COMMENT = re.compile(r"""[\s"']*(#(?!N/A\b|[A-Z/0]{3,6}[!?])|//|%|--|/\*|sep=)""")  # not a spreadsheet's #DIV/0!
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
    comments: list[Line]  # those above the first piece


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
        raise _no_rows(lines or [Line(number, text.strip()[:60], []) for number, text in kept[:1]])
    end = len(lines)
    while end > found[-1] + 1 and not any(is_color(word, letters) for word in lines[end - 1].words[:1]):
        end -= 1
    if end < len(lines):
        choices.report(Message("tables.footer", line=lines[end].number, found=lines[end].text))
    first = lines[found[0]].number
    comments = [Line(number, text.strip(), []) for number, text in kept if number < first and not _fields(text)]
    return Lines(lines[: found[0]], lines[found[0] : end], letters, comments)


def _no_rows(lines: Sequence[Line]) -> Eternity2Error:
    """Colour names are not read: they have no numbers, and any of them could be the rim."""
    body = [line for line in lines if len(line.words) >= 4 and not _is_header(line)]
    names = Counter(word for line in body for word in line.words if _NAME.fullmatch(word))
    if len(body) >= 4 and names.total() >= 2 * max(len(body), len(names)):
        line, name = next((line, word) for line in body for word in line.words if names[word] > 1)
        return Eternity2Error("tables.color_names", line=line.number, found=name[:40])
    line = lines[0] if lines else Line(1, "", [])
    return Eternity2Error("tables.no_rows", line=line.number, found=line.text)


def is_color(field: str, letters: bool) -> bool:
    return bool(LETTER.fullmatch(field) or field in GREY_MARKS if letters else NUMBER.fullmatch(field))


def integer(field: str) -> int:
    return int(re.split("[.,]", field)[0])


def side_columns(fields: Sequence[str]) -> list[int] | None:
    """Where a header row puts up, right, down and left."""
    columns: list[list[int]] = [[], [], [], []]
    for index, field in enumerate(fields):
        for side in {_SIDES[word] for word in plain_words(field) if word in _SIDES}:
            columns[side].append(index)
    found = [indices[-1] for indices in columns if indices]
    return found if len(set(found)) == 4 else None


def plain_words(text: str) -> list[str]:
    """`topColor` and `TOP_COLOR` are two words."""
    return [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", text)]


def named_order(text: str) -> str | None:
    """The order of the four sides, if the text names them one after another."""
    sides = "".join("URDL"[_SIDES[word]] if word in _SIDES else " " for word in plain_words(text))
    return next((run for run in sides.split() if len(run) == len(set(run)) == 4), None)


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
    if _COMMENT.match(text) and not re.match(r"#\s*[,;\t]|#[0-9]+\s+[0-9]+\s", text):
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
