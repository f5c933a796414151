"""Choosing a puzzle: the controls of the `puzzle_choice` template macro, and their place in the link."""

import js

from eternity2.art.motifs import motif_name
from eternity2.model.board import Board
from eternity2.model.named import named_puzzle
from eternity2.model.puzzle import Puzzle
from eternity2.model.rng import seed_from_text
from eternity2.model.text import Eternity2Error, Message
from eternity2.play.generator import GENERATOR_VERSION, generate

from .dom import element
from .page import Page

_GENERATED = ("width", "height", "colors", "seed")
CONTROLS = ("puzzle", "clues", *_GENERATED)


def check_generator(page: Page) -> None:
    """Warn if the link was made by another generator, whose seeds give other puzzles."""
    if (found := page.link.get("gen", str(GENERATOR_VERSION))) != str(GENERATOR_VERSION):
        page.show_error(Eternity2Error("choice.version", found=found[:20]))


def fresh_seed() -> str:
    return str(int(js.Math.random() * 1_000_000))


def offer_motifs(page: Page, puzzle: Puzzle) -> None:
    """List the puzzle's motifs in the control called `motif`, after its first option."""
    colors, control = sorted({color for piece in puzzle.pieces for color in piece} - {0}), page.control("motif")
    motifs = [element("option", page.t.say(motif_name(color)), value=color) for color in colors]
    control.replaceChildren(control.firstElementChild, *motifs)


class PuzzleChoice:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.notes: tuple[Message, ...] = ()
        self.solution: Board | None = None  # of a generated puzzle
        page.read_link(CONTROLS)
        link = page.link
        if "size" in link and "width" not in link:
            width, _, height = link["size"].partition("x")
            page.scope.call(page.set_value, "width", width)
            page.scope.call(page.set_value, "height", height or width)
        check_generator(page)

    @property
    def seed(self) -> int:
        return seed_from_text(self.page.value("seed"))

    def puzzle(self) -> Puzzle:
        """The puzzle that the controls describe. Also shows the controls that apply to it."""
        page, name = self.page, self.page.value("puzzle")
        for group in page.all("[data-for-puzzle]"):
            group.hidden = group.dataset.forPuzzle != name
        if name != "generated":
            self.notes, self.solution = (), None
            return named_puzzle(name).with_clues(page.value("clues"))
        made = generate(page.number("width"), page.number("height"), page.number("colors"), self.seed)
        self.notes, self.solution = made.notes, made.solution
        return made.puzzle

    def parameters(self) -> dict[str, object]:
        name = self.page.value("puzzle")
        controls = {"official": ("clues",), "generated": _GENERATED}.get(name, ())
        version = {"gen": GENERATOR_VERSION} if name == "generated" else {}
        return {"puzzle": name, **{control: self.page.value(control) for control in controls}, **version}
