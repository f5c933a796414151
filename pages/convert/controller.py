"""Convert: whatever the importer reads is previewed, and written back in every format."""

import re
from typing import Any, ClassVar

import js

from app.board.canvas import BoardCanvas
from app.board.tiles import Tile, board_tiles
from app.dom import download, element
from app.importer import Importer
from app.page import Page
from eternity2.formats.document import FORMATS, Document
from eternity2.formats.writer import link_query, write
from eternity2.model.grid import Grid
from eternity2.model.text import Eternity2Error, Message

from .examples import EXAMPLES

_MOST_NUMBERED = 100  # pieces; in a larger set the numbers would hide the motifs
_SUFFIXES = {"json": "json", "puzzle-json": "puzzle.json", "csv": "csv", "grid": "et2"}


class Controller(Page):
    draft: ClassVar[str] = ""  # a file is too long for the link, so this carries it across pages and languages

    async def mount(self) -> None:
        self.canvas = BoardCanvas(self.scope, self.find("#board"))
        self.show_nothing()
        self.texts: dict[str, str] = {}
        self.stem = ""
        self.importer = Importer(self, self.show, self.show_nothing)
        self.scope.defer(self.keep_draft)
        if not self.touched("source"):
            self.set_value(
                "source", self.url("/viewer") + js.location.hash if "board_edges" in js.location.hash else self.draft
            )
        self.importer.resume()

    def keep_draft(self) -> None:
        Controller.draft = self.value("source")

    def do_example(self, button: Any) -> None:
        self.importer.load(EXAMPLES[button.value]())

    async def do_copy(self, button: Any) -> None:
        await self.copy(self.texts[_format_of(button)])

    def do_download(self, button: Any) -> None:
        name = _format_of(button)
        download(f"{self.stem}.{_SUFFIXES.get(name, f'{name}.txt')}", self.texts[name].rstrip("\n") + "\n")

    def show_nothing(self) -> None:
        self.canvas.show(Grid(8, 8), [Tile()] * 64)
        self.find("#summary").textContent = self.t("convert.waiting")
        for part in self.all("#name, #view, #outputs"):
            part.hidden = True

    def show(self, document: Document) -> None:
        self.stem = "-".join(re.findall(r"\w+", document.puzzle.name))[:60] or "eternity2"
        self.show_preview(document)
        self.show_viewer_link(document)
        for name in FORMATS:
            self.show_format(document, name)
        self.find("#outputs").hidden = False

    def show_preview(self, document: Document) -> None:
        board, puzzle, t = document.board, document.puzzle, self.t
        size = puzzle.grid.size
        if document.kind == "board":
            tiles = board_tiles(board, conflicts=True)
            for cell, label in document.labels.items():
                tiles[cell] = tiles[cell]._replace(label=label)
            summary = t("convert.board", score=board.score, most=puzzle.max_score, placed=board.placed, size=size)
        else:
            pinned = {clue.piece for clue in puzzle.clues}
            tiles = [
                Tile(edges, pinned=piece in pinned, label=str(piece + 1) if size <= _MOST_NUMBERED else "")
                for piece, edges in enumerate(puzzle.pieces)
            ]
            summary = t("convert.pieces", size=size, clues=len(pinned))
        self.canvas.show(puzzle.grid, tiles)
        self.find("#name").textContent, self.find("#name").hidden = puzzle.name, not puzzle.name
        self.find("#summary").textContent = f"{t('convert.official')} {summary}" if document.official else summary

    def show_viewer_link(self, document: Document) -> None:
        link = self.find("#view")
        try:
            link.href = f"{self.url('/viewer')}#{link_query(document.board, document.labels)}"
        except Eternity2Error:  # the reason stands beside the `url` field
            link.hidden = True
        else:
            link.hidden = document.kind != "board"

    def show_format(self, document: Document, name: str) -> None:
        notes: tuple[Message, ...]
        try:
            source = document.board if document.kind == "board" else document.puzzle
            export = write(source, name, labels=document.labels, show=document.show)
        except Eternity2Error as error:
            text, notes = "", (error.message,)
        else:
            text, notes = export.text, export.losses
        self.texts[name] = text
        card = self.find(f"[data-format={name}]")
        field = card.querySelector("textarea")
        field.value, field.hidden = text, not text
        for button in card.querySelectorAll("button"):
            button.disabled = not text
        card.querySelector("ul").replaceChildren(*(element("li", self.t.say(note)) for note in notes))


def _format_of(button: Any) -> str:
    return str(button.closest("[data-format]").dataset.format)
