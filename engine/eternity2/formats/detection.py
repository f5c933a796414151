"""Tells formats apart by their shape, never by a file's name."""

import re

from .decoding import content_lines
from .json_text import is_json
from .link_text import has_link
from .piece_grid import is_row

_JOB = re.compile(r"\$\s*+(?:\.|[0-9]{1,4}[A-Za-z])\s*+:[^$;]*+;?")
_FRAMED = re.compile(r"a[b-z]{2}a(?:[a-z]{4}){2,}[b-z]aa[b-z]", re.IGNORECASE)  # from one corner to the opposite one
_CELL_ROW = re.compile(r"[a-z]{4}(?:[ \t]+[a-z]{4})+", re.IGNORECASE)
_TITLE_LINES = 5


def detect(text: str) -> str:
    """The first format of the family that reads this text. Whatever fits no other is a table."""
    if is_json(text):
        return "json"
    if has_link(text):
        return "url"
    if find_jobs(text):
        return "job"
    if sum(is_row(line) for _, line in content_lines(text)[:40]) >= 2:
        return "grid"
    if _is_cell_rows(text):
        return "edges"
    word = long_word(text)
    if len(word) >= 16 and len(re.sub("[^a-zA-Z]", "", word)) > 0.8 * len(word):
        return "edges"
    if len(word) >= 12 and len(re.sub("[^0-9]", "", word)) > 0.8 * len(word):
        return "pieces"
    return "e2pieces"


def find_jobs(text: str) -> list[str]:
    return _JOB.findall("\n".join(line for _, line in content_lines(text)))


def _is_cell_rows(text: str) -> bool:
    """A row of the board a line, its cells set apart. The rim's grey tells it from a table of four-letter words."""
    lines = [line for _, line in content_lines(text)]
    return len(lines) > 1 and all(map(_CELL_ROW.fullmatch, lines)) and all(cell[0] in "aA" for cell in lines[0].split())


def find_edges(text: str) -> list[str]:
    """The letters of each board: a solver may print its solutions one a line."""
    lines = [line for _, line in content_lines(text)]
    if lines and all(map(_FRAMED.fullmatch, lines)):
        return lines
    return [long_word(text) or "\n".join(lines)]


def long_word(text: str) -> str:
    """The text as one unbroken string, below any title; empty if it has columns or only short lines."""
    lines = [line.strip("\"',;") for _, line in content_lines(text)]
    for start, line in enumerate(lines[:_TITLE_LINES]):
        if re.fullmatch(r"[^\s,;|]{6,}", line) and len(line) >= max(map(len, lines[start:])) - 2:
            word = "".join(lines[start:])
            return "" if re.search(r"[\s,;|]", word) else word
    return ""
