"""Fill orders: the sequence in which a search visits the cells."""

import re
from collections.abc import Callable, Iterable

from ..model.checks import items_of
from ..model.grid import Grid
from ..model.rng import Random
from ..model.text import Eternity2Error


def _sorted_by(key: Callable[[int, int], tuple[int, ...]]) -> Callable[[Grid], list[int]]:
    return lambda grid: sorted(range(grid.size), key=lambda cell: key(*divmod(cell, grid.width)))


def _spiral_in(grid: Grid) -> list[int]:
    rows = [list(range(start, start + grid.width)) for start in range(0, grid.size, grid.width)]
    cells = []
    while rows:
        cells += rows.pop(0)
        rows = [list(column) for column in zip(*rows, strict=True)][::-1]
    return cells


def _border_first(grid: Grid) -> list[int]:
    rim = [cell for cell in _spiral_in(grid) if any(grid.rim(cell))]
    return rim + sorted(set(range(grid.size)) - set(rim))


def _rings(grid: Grid) -> list[int]:
    corners = [0, grid.width - 1, grid.size - grid.width, grid.size - 1]
    return corners + [cell for cell in _spiral_in(grid) if cell not in corners]


_NAMED: dict[str, Callable[[Grid], list[int]]] = {
    "row-major": _sorted_by(lambda row, column: (row, column)),
    "bottom-up": _sorted_by(lambda row, column: (-row, column)),
    "snake": _sorted_by(lambda row, column: (row, -column if row % 2 else column)),
    "column-major": _sorted_by(lambda row, column: (column, row)),
    "double-snake": _sorted_by(lambda row, column: (row // 2, -column if row // 2 % 2 else column, row)),
    "spiral-in": _spiral_in,
    "spiral-out": lambda grid: _spiral_in(grid)[::-1],
    "border-first": _border_first,
    "diagonal": _sorted_by(lambda row, column: (row + column, row)),
    "rings": _rings,
}
FILL_ORDERS = (*_NAMED, "random")

Path = str | Iterable[int]


def fill_order(width: int, height: int, path: Path = "row-major", seed: int = 0) -> list[int]:
    """The cells of a named order, or of a list given as numbers or as text (`0,1,5` or `A1 A2 B2`).

    A list may leave cells out, as it does with pinned ones; it may not repeat one.
    """
    grid = Grid(width, height)
    if isinstance(path, str):
        if path in _NAMED:
            return _NAMED[path](grid)
        if path == "random":
            return Random(seed).shuffled(range(grid.size))
        if not re.search(r"\d", path):
            raise Eternity2Error("search.order", found=path[:40], choices=", ".join(FILL_ORDERS))
        words = re.findall(r"[^\s,;\[\]]+", path)
    else:
        words = [str(cell) for cell in items_of("path", path)]
    cells: dict[int, None] = {}
    for cell in map(grid.cell, words):
        if cell in cells:
            raise Eternity2Error("search.order_repeats", cell=grid.name(cell), index=cell)
        cells[cell] = None
    return list(cells)
