"""A board on a canvas, sharp at any size and density, that redraws only the cells that changed."""

from collections.abc import Sequence
from typing import Any

import js

from eternity2.model.grid import Grid

from ..scope import Scope
from .painter import Painter
from .tiles import Tile

_MAX_PIXELS = 4096  # a side; phones refuse larger canvases


class BoardCanvas:
    """`host` is an element that holds a canvas, as the `board` template macro makes. CSS decides its width."""

    def __init__(self, scope: Scope, host: Any) -> None:
        self.host = host
        self.canvas = host.querySelector("canvas")
        self.grid: Grid | None = None
        self._context = self.canvas.getContext("2d")
        self._tiles: Sequence[Tile] = ()
        self._drawn: list[Tile | None] = []
        self._painter = Painter(0)
        scope.on_resize(self.canvas, scope.once_a_frame(self._fit))

    def show(self, grid: Grid, tiles: Sequence[Tile]) -> None:
        self._tiles = tiles
        if grid != self.grid:
            self.grid = grid
            self.host.style.setProperty("--ratio", str(grid.width / grid.height))
            self._painter = Painter(0)
            self._fit()
        else:
            self._draw()

    def cell_at(self, x: float, y: float) -> int | None:
        """The cell under a point of the viewport."""
        box = self.canvas.getBoundingClientRect()
        if not self.grid or not (box.left <= x < box.right and box.top <= y < box.bottom):
            return None
        column, row = (x - box.left) / box.width * self.grid.width, (y - box.top) / box.height * self.grid.height
        return int(row) * self.grid.width + int(column)

    def _fit(self) -> None:
        if not self.grid:
            return
        # At least twice the CSS size: cells are whole pixels, and scaling that down keeps them sharp on any screen.
        wanted = round(self.canvas.clientWidth * max(2, js.devicePixelRatio) / self.grid.width)
        size = min(wanted, _MAX_PIXELS // max(self.grid.width, self.grid.height))
        if size and size != self._painter.size:
            self._painter = Painter(size)
            self.canvas.width, self.canvas.height = size * self.grid.width, size * self.grid.height
            self._drawn = [None] * self.grid.size
            self._draw()

    def _draw(self) -> None:
        if not (self.grid and (size := self._painter.size)):
            return
        for cell, (tile, drawn) in enumerate(zip(self._tiles, self._drawn, strict=True)):
            if tile != drawn:
                row, column = divmod(cell, self.grid.width)
                self._painter.paint(self._context, tile, column * size, row * size)
        self._drawn = list(self._tiles)
