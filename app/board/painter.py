"""Draws tiles. A call into the browser is slow, so each side of each colour is drawn once and then copied."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import js

from eternity2.art.designs import drawn, text_place
from eternity2.art.motifs import TRIANGLE
from eternity2.model.grid import Grid, row_name
from eternity2.model.pieces import BLANK

from .tiles import Tile

INK = "#17142b"
_PNG_PIXELS = 2048  # on the board's longer side: enough for a slide or a page
_MOST_PNG_CELL_PIXELS = 256  # so that a small board makes a small file
_MOST_RING_WIDTH = 9  # in the motifs' units
_MOST_RING_PIXELS = 11  # so that the ring stays thin on a large tile
_MOST_TAG_CHARACTERS = 4  # those of the highest piece number


async def png(grid: Grid, tiles: Sequence[Tile], coordinates: bool) -> Any:
    """Draws the board as a PNG file, and returns its Blob."""
    size = min(_MOST_PNG_CELL_PIXELS, _PNG_PIXELS // max(grid.width, grid.height))
    margin = size * 2 // 3 if coordinates else 0
    painter = Painter(size)
    canvas = js.OffscreenCanvas.new(margin + grid.width * size, margin + grid.height * size)
    context = canvas.getContext("2d")
    for cell, tile in enumerate(tiles):
        row, column = divmod(cell, grid.width)
        painter.paint(context, tile, margin + column * size, margin + row * size)
    if coordinates:
        for column in range(grid.width):
            painter.write(context, str(column + 1), margin + (column + 0.5) * size, margin / 2)
        for row in range(grid.height):
            painter.write(context, row_name(row), margin / 2, margin + (row + 0.5) * size)
    context.globalCompositeOperation = "destination-over"
    context.fillStyle = INK
    context.fillRect(0, 0, canvas.width, canvas.height)
    return await canvas.convertToBlob()


class Painter:
    """Paints tiles of `size` device pixels. Sprites are drawn in the motifs' units: 100 wide, centred on 0."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._sprites: dict[tuple[object, ...], Any] = {}

    def paint(self, context: Any, tile: Tile, x: int, y: int) -> None:
        draw = context.drawImage
        context.clearRect(x, y, self.size, self.size)
        if tile.edges == BLANK:
            if tile.fill:
                context.fillStyle = tile.fill
                context.fillRect(x, y, self.size, self.size)
            draw(self._sprite(_empty), x, y)
        else:
            for side, design in enumerate(tile.edges):
                draw(self._sprite(_side, design, side, bool(tile.faded >> side & 1), turns=side), x, y)
        if tile.ring:
            width = min(_MOST_RING_WIDTH, _MOST_RING_PIXELS * 100 / self.size)
            draw(self._sprite(_ring, tile.ring, width), x, y)
        if tile.faults:
            for side in range(4):
                if tile.faults >> side & 1:
                    draw(self._sprite(_fault, turns=side), x, y)
        if tile.pinned:
            draw(self._sprite(_pin, bool(tile.label)), x, y)
        if 0 < len(tile.label) <= _MOST_TAG_CHARACTERS and any(drawn(design).text for design in tile.edges):
            self._write_on_tag(context, tile.label, x, y)
        elif tile.label:
            self.write(context, tile.label, x + self.size / 2, y + self.size / 2, 0.34 if tile.fill else 0.28)

    def paint_empty(self, context: Any, width: int, height: int) -> None:
        """Paints a whole board of empty cells at one stroke."""
        context.fillStyle = context.createPattern(self._sprite(_empty), "repeat")
        context.fillRect(0, 0, width, height)

    def write(self, context: Any, text: str, x: float, y: float, scale: float = 0.3) -> None:
        context.font = f"700 {self.size * scale:.1f}px system-ui, sans-serif"
        context.textAlign = "center"
        context.textBaseline = "middle"
        context.lineJoin = "round"
        context.strokeStyle = INK
        context.fillStyle = "#fff"
        context.lineWidth = self.size * scale / 3
        context.strokeText(text, x, y, self.size * 0.85)
        context.fillText(text, x, y, self.size * 0.85)

    def _write_on_tag(self, context: Any, label: str, x: int, y: int) -> None:
        """Labels a piece whose sides are digits. A small tag keeps the label from reading as one number with them."""
        context.drawImage(self._sprite(_tag), x, y)
        context.font = f"700 {self.size * 0.2:.1f}px system-ui, sans-serif"
        context.textAlign = "center"
        context.textBaseline = "alphabetic"
        context.fillStyle = INK
        context.fillText(label, x + self.size / 2, y + self.size * 0.57, self.size * 0.3)

    def _sprite(self, draw: Callable[..., None], *arguments: object, turns: int = 0) -> Any:
        key = draw, turns, *arguments
        if key not in self._sprites:
            self._sprites[key] = sprite = js.OffscreenCanvas.new(self.size, self.size)
            context = sprite.getContext("2d")
            scale = self.size / 100
            angle = turns * math.pi / 2
            cos = scale * round(math.cos(angle))
            sin = scale * round(math.sin(angle))
            context.setTransform(cos, sin, -sin, cos, self.size / 2, self.size / 2)
            draw(context, *arguments)
        return self._sprites[key]


def _fill(context: Any, path: str, color: str) -> None:
    context.fillStyle = color
    context.fill(js.Path2D.new(path), "evenodd")


def _stroke(context: Any, path: str, color: str, width: float) -> None:
    context.strokeStyle = color
    context.lineWidth = width
    context.stroke(js.Path2D.new(path))


def _empty(context: Any) -> None:
    _fill(context, "M-47-47H47V47H-47Z", "rgb(140 135 180 / 16%)")


def _side(context: Any, design: int, side: int, faded: bool) -> None:
    ground, figure, path, text = drawn(design)
    context.globalAlpha = 0.2 if faded else 1
    _fill(context, TRIANGLE, ground)
    _fill(context, path, figure)
    _stroke(context, "M-50-50H50", "rgb(23 20 43 / 60%)", 2.5)
    if text:
        _stroke(context, "M-50-50L0 0L50-50", "rgb(23 20 43 / 35%)", 1)
        x, y, size = text_place(text, side)
        context.rotate(-side * math.pi / 2)
        context.font = f"700 {size}px system-ui, sans-serif"
        context.textAlign = "center"
        context.fillText(text, x, y + size * 0.35)


def _fault(context: Any) -> None:
    """Draws half of a lozenge across the join, so that a fault has a shape as well as a colour."""
    bar = "M-44-50l9 12h70l9-12z"
    _stroke(context, bar, "#fff", 8)
    _fill(context, bar, "#e3122c")


def _pin(context: Any, aside: bool) -> None:
    if aside:
        context.translate(-30, -30)
    dot = "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0-22 0"
    _stroke(context, dot, INK, 10)
    _fill(context, dot, "#fff")


def _tag(context: Any) -> None:
    tag = "M-6-12H6a12 12 0 0 1 0 24H-6a12 12 0 0 1 0-24z"
    _stroke(context, tag, INK, 4)
    _fill(context, tag, "#fff")


def _ring(context: Any, color: str, width: float) -> None:
    _stroke(context, "M-50-50H50V50H-50Z", INK, 3 * width)
    _stroke(context, "M-50-50H50V50H-50Z", color, 2 * width)
