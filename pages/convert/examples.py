"""What the example buttons put in the box. Our own writers make the text, so it cannot go stale."""

from collections.abc import Callable

from eternity2.formats.writer import write
from eternity2.model.board import Board
from eternity2.model.named import named_puzzle
from eternity2.model.records import records
from eternity2.play.generator import generate

EXAMPLES: dict[str, Callable[[], str]] = {
    "record": lambda: write(records()["blackwood-470"].board, "bucas").text,
    "clues": lambda: write(Board(named_puzzle("official")), "url").text,
    "official": lambda: write(named_puzzle("official"), "csv").text,
    "rectangle": lambda: write(generate(6, 4, 7, 1).solution, "e2pieces").text,
}
