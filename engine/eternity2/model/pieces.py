"""A piece is four colours: up, right, down, left. Colour 0 is the grey of the rim."""

from collections.abc import Sequence

Edges = tuple[int, int, int, int]

UP, RIGHT, DOWN, LEFT = range(4)
GREY = 0
BLANK: Edges = (0, 0, 0, 0)
EMPTY = -1
MAX_COLOR = 255


def rotated(edges: Sequence[int], turns: int) -> Edges:
    """`edges` after clockwise quarter turns."""
    return edges[-turns % 4], edges[(1 - turns) % 4], edges[(2 - turns) % 4], edges[(3 - turns) % 4]


def canonical(edges: Sequence[int]) -> Edges:
    """The least of the four rotations: equal for identical pieces, however they lie."""
    return min(rotated(edges, turns) for turns in range(4))


def opposite(side: int) -> int:
    return side ^ 2


def turned(code: int, turns: int = 1) -> int:
    """A cell code (`piece * 4 + rotation`) after more clockwise quarter turns."""
    return code & ~3 | (code + turns) & 3


def kind(edges: Sequence[int]) -> str:
    """`inner`, `edge` or `corner`, by the number of grey sides."""
    return ("inner", "edge", "corner")[min(edges.count(GREY), 2)]


def from_letters(word: str) -> Edges:
    return rotated([ord(letter) - ord("a") for letter in word], 0)


def spelled(edges: Sequence[int]) -> str:
    """Four letters where the alphabet suffices, else four numbers."""
    return "".join(chr(ord("a") + color) for color in edges) if max(edges) < 26 else " ".join(map(str, edges))
