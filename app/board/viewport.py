"""Zoom and pan for a board: a CSS transform at once, and a sharper canvas when the gesture rests."""

import asyncio
import math
from typing import Any

from ..scope import Scope
from .canvas import BoardCanvas

_REST_SECONDS = 0.15


class Viewport:
    """The offsets `x` and `y` are fractions of the window, so they survive a change of its size."""

    def __init__(self, scope: Scope, canvas: BoardCanvas) -> None:
        self._scope, self._canvas = scope, canvas
        self.window = canvas.canvas.parentElement
        self.zoom, self.x, self.y = 1.0, 0.0, 0.0
        self._sharpening: asyncio.Task[None] | None = None
        scope.on(self.window, "wheel", self._wheel, passive=False)

    def zoom_by(self, factor: float, point: tuple[float, float] | None = None) -> None:
        """Around a point of the viewport, or the middle."""
        box, grid = self.window.getBoundingClientRect(), self._canvas.grid
        x, y = ((point[0] - box.left) / box.width, (point[1] - box.top) / box.height) if point else (0.5, 0.5)
        zoom = min(max(1, self.zoom * factor), max(2, grid.width / 3) if grid else 1)
        self.x, self.y = x - (x - self.x) * zoom / self.zoom, y - (y - self.y) * zoom / self.zoom
        self.zoom = zoom
        self._apply()
        if self._sharpening:
            self._sharpening.cancel()
        self._sharpening = self._scope.spawn(self._sharpen())

    def reset(self) -> None:
        self.zoom_by(0)

    def pan_by(self, dx: float, dy: float) -> None:
        """In pixels."""
        self.x += dx / self.window.clientWidth
        self.y += dy / self.window.clientHeight
        self._apply()

    def reveal(self, cell: int) -> None:
        if grid := self._canvas.grid:
            row, column = divmod(cell, grid.width)
            width, height = self.zoom / grid.width, self.zoom / grid.height
            self.x = min(max(self.x, -column * width), 1 - (column + 1) * width)
            self.y = min(max(self.y, -row * height), 1 - (row + 1) * height)
            self._apply()

    def _wheel(self, event: Any) -> None:
        if event.ctrlKey or event.metaKey or self.zoom > 1:  # otherwise the wheel scrolls the page
            event.preventDefault()
            self.zoom_by(math.exp(-max(-30, min(30, event.deltaY)) / 120), (event.clientX, event.clientY))

    def _apply(self) -> None:
        self.x, self.y = (min(0, max(1 - self.zoom, offset)) for offset in (self.x, self.y))
        host = self._canvas.host
        for name, value in (("--zoom", self.zoom), ("--x", self.x), ("--y", self.y)):
            host.style.setProperty(name, f"{value:.5f}")
        host.classList.toggle("zoomed", self.zoom > 1)

    async def _sharpen(self) -> None:
        await asyncio.sleep(_REST_SECONDS)
        self._canvas.magnify(self.zoom)
