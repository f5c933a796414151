"""What the readers of one import share: the overrides, the given puzzle, and the notes taken on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..model.board import Board
from ..model.checks import check_choice
from ..model.grid import Grid
from ..model.named import named_puzzle
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error, Message
from .document import Assumption, Document, Problem
from .official import describe_set


@dataclass
class Context:
    overrides: Mapping[str, str]
    puzzle: Puzzle | None
    assumptions: list[Assumption] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.overrides = {option: str(value) for option, value in self.overrides.items()}  # as in {"skip": 2}

    def chosen(self, option: str, choices: Sequence[str]) -> str | None:
        """The override of `option`, if there is one."""
        if option not in self.overrides:
            return None
        value = self.overrides[option].strip().lower()
        check_choice(option, value, choices)
        return value

    def assume(self, option: str, value: object, choices: Sequence[str], message: Message) -> None:
        self.assumptions.append(Assumption(option=option, value=str(value), choices=tuple(choices), message=message))

    def report(self, message: Message, cells: Sequence[int] = ()) -> None:
        self.problems.append(Problem(message=message, cells=tuple(cells)))

    def size(self, stated: Grid | None) -> Grid | None:
        """The size that the user asks for, else the one that the input states."""
        if "size" not in self.overrides:
            return stated
        grid = Grid.parse(self.overrides["size"])
        message = Message("formats.assume.size", width=grid.width, height=grid.height)
        self.assume("size", f"{grid.width}x{grid.height}", (), message)
        return grid

    def one_of(self, entries: Sequence[str]) -> str:
        """The link or job to read, out of all that the input holds."""
        choices = [str(number) for number in range(1, len(entries) + 1)]
        number = int(self.chosen("entry", choices) or 1)
        if len(entries) > 1:
            message = Message("formats.assume.entry", number=number, total=len(entries))
            self.assume("entry", number, choices[:100], message)
        return entries[number - 1]

    def needed_puzzle(self, cells: int, grid: Grid | None = None, name: str = "") -> Puzzle:
        """The puzzle that bare piece numbers refer to: the given one, or the official one for 256 cells."""
        if self.puzzle is None and cells != 256:
            raise Eternity2Error("formats.needs_puzzle", found=cells)
        puzzle = self.puzzle or named_puzzle("official").with_clues("none")
        self.check_size(grid or puzzle.grid, puzzle)
        if cells != puzzle.grid.size:
            raise Eternity2Error("model.cell_count", wanted=puzzle.grid.size, found=cells)
        return Puzzle(puzzle.width, puzzle.height, puzzle.pieces, puzzle.clues, name or puzzle.name)

    @staticmethod
    def check_size(grid: Grid, puzzle: Puzzle | None) -> None:
        if puzzle and grid != puzzle.grid:
            found, wanted = (f"{size.width}×{size.height}" for size in (grid, puzzle))
            raise Eternity2Error("formats.other_size", found=found, wanted=wanted)

    def document(self, format: str, board: Board, **extras: Any) -> Document:
        return Document(
            kind="board",
            format=format,
            board=board,
            official=describe_set(board.puzzle)[0],
            assumptions=tuple(self.assumptions),
            problems=tuple(self.problems),
            **extras,
        )
