"""A fill order being drawn by hand, with its pinned cells and undo."""

from collections.abc import Iterable

from ..model.grid import Grid


class Drawing:
    def __init__(self, grid: Grid, cells: Iterable[int] = (), pins: Iterable[int] = ()) -> None:
        self.grid = grid
        self.pins = frozenset(pins)
        self.cells = tuple(cell for cell in cells if cell not in self.pins)
        self.past: list[tuple[tuple[int, ...], frozenset[int]]] = []

    @property
    def missing(self) -> list[int]:
        return sorted(set(range(self.grid.size)) - set(self.cells) - self.pins)

    def begin(self) -> None:
        """Marks the start of a stroke, which one undo takes back whole."""
        if self.past[-1:] != [(self.cells, self.pins)]:
            self.past.append((self.cells, self.pins))

    def extend(self, source: int, target: int) -> None:
        """Add the cells on the straight line between two, since a quick pointer skips some."""
        (row, column), (last_row, last_column) = divmod(source, self.grid.width), divmod(target, self.grid.width)
        steps = max(abs(last_row - row), abs(last_column - column), 1)
        for step in range(steps + 1):
            r, c = row + round((last_row - row) * step / steps), column + round((last_column - column) * step / steps)
            if (cell := r * self.grid.width + c) not in self.cells and cell not in self.pins:
                self.cells += (cell,)

    def tap(self, cell: int) -> None:
        """Add a new cell, or cut the path back to one that is on it. Tapping its last cell removes that."""
        self.begin()
        if cell in self.cells:
            self.cells = self.cells[: self.cells.index(cell) + (cell != self.cells[-1])]
        else:
            self.extend(cell, cell)

    def replace(self, cells: Iterable[int]) -> None:
        self.begin()
        self.cells = tuple(cell for cell in cells if cell not in self.pins)

    def toggle_pin(self, cell: int) -> None:
        self.begin()
        self.pins ^= {cell}
        self.cells = tuple(other for other in self.cells if other != cell)

    def finished(self) -> list[int]:
        """The path, and then the cells it leaves out, row by row."""
        return [*self.cells, *self.missing]

    def undo(self) -> None:
        now = self.cells, self.pins
        while self.past and (self.cells, self.pins) == now:
            self.cells, self.pins = self.past.pop()
