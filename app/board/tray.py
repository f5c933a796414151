"""The loose pieces, on a canvas that wraps to the width it is given."""

import math
from collections.abc import Sequence
from typing import Any

from ..scope import Scope
from .canvas import BoardCanvas, Shape
from .tiles import Tile

_PITCH = 62  # CSS pixels from one piece to the next, at least, in a tray that may scroll
_ASPECT = 7 / 4  # a small puzzle gets enough columns to show whole: a tray that scrolls takes upward drags for itself


class Tray:
    def __init__(self, scope: Scope, host: Any) -> None:
        self.host = host
        self.canvas = BoardCanvas(scope, host, gap=0.1)
        self.codes: Sequence[int] = ()
        self.columns = 1
        self._tiles: Sequence[Tile] = ()
        self._room = 0
        scope.on_resize(host, scope.once_a_frame(self._lay_out))

    def show(self, codes: Sequence[int], tiles: Sequence[Tile], room: int) -> None:
        """`room` keeps places for that many pieces, so that the page does not shift as they leave."""
        self.codes, self._tiles, self._room = codes, tiles, room
        self._lay_out()

    def index_at(self, x: float, y: float) -> int | None:
        index = self.canvas.cell_at(x, y)
        return index if index is not None and index < len(self.codes) else None

    def holds(self, x: float, y: float) -> bool:
        box = self.host.getBoundingClientRect()
        return bool(box.left <= x < box.right and box.top <= y < box.bottom)

    def reveal(self, index: int) -> None:
        pitch = self.canvas.canvas.clientWidth / self.columns
        top = index // self.columns * pitch
        self.host.scrollTop = min(max(self.host.scrollTop, top + 1.3 * pitch - self.host.clientHeight), top)

    def _lay_out(self) -> None:
        self.columns = max(1, self.host.clientWidth // _PITCH, math.ceil(math.sqrt(self._room * _ASPECT)))
        shape = Shape(self.columns, max(1, -(-max(self._room, len(self._tiles)) // self.columns)))
        self.canvas.show(shape, [*self._tiles, *[Tile()] * (shape.size - len(self._tiles))])
        self.host.classList.toggle("scrolls", self.host.scrollHeight > self.host.clientHeight + 2)
