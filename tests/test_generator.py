"""Generated puzzles: solvable, balanced, distinct, unique on request, and the same for ever."""

import hashlib
import math
from collections import Counter
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eternity2 import Board, Eternity2Error, Search, generate
from eternity2.model.grid import Grid
from eternity2.model.pieces import Edges, canonical, rotated
from eternity2.model.text import LANGUAGES, load_catalogue
from eternity2.play import generator

# Links and printed sheets depend on these. Never update them: add a version to the generator instead.
GOLDEN: list[tuple[tuple[int, ...], dict[str, Any], str]] = [
    ((4, 4, 5, 1), {}, "057ba8966be8905b"),
    ((16, 16, 22, 2007), {"frame_colors": 5}, "2344302ad889b907"),
    ((7, 5, 3, -1), {}, "d15a03f088e39a82"),
    ((8, 8, 2, 2**63), {}, "ea38d9ff0710c003"),
    ((5, 5, 5, 3), {"unique": True}, "a89b2aa3655f12e3"),
]


@pytest.mark.parametrize(("arguments", "options", "digest"), GOLDEN)
def test_a_seed_gives_the_same_puzzle_for_ever(arguments: Any, options: dict[str, Any], digest: str) -> None:
    made = generate(*arguments, **options)
    assert hashlib.sha256(repr((made.puzzle.pieces, made.solution.cells)).encode()).hexdigest()[:16] == digest


def test_name_and_shuffle() -> None:
    made = generate(4, 4, 5, 1)
    assert (made.puzzle.name, made.puzzle.clues) == ("generated-4x4-c5-s1", ())
    assert made.puzzle != generate(4, 4, 5, 2).puzzle
    assert list(made.solution.cells) != sorted(made.solution.cells)
    assert len({code & 3 for code in made.solution.cells}) > 1


@settings(max_examples=60)
@given(st.integers(2, 9), st.integers(2, 9), st.integers(), st.booleans(), st.data())
def test_solvable_and_balanced(width: int, height: int, seed: int, framed: bool, data: st.DataObject) -> None:
    grid = Grid(width, height)
    along = 2 * (width + height) - 4
    frame = data.draw(st.integers(1, along)) if framed else 0
    others = len(grid.joins) - along * framed
    colors = frame + data.draw(st.integers(min(1, others), others))
    made = generate(width, height, colors, seed, frame_colors=frame)
    assert made.solution.solved
    assert made.solution.puzzle is made.puzzle
    counts: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for cell, side, _ in grid.joins:
        counts[framed and grid.runs_along_rim(cell, side)][made.solution.edges[cell][side]] += 1
    assert sorted(counts[True]) == list(range(1, frame + 1))
    assert sorted(counts[False]) == list(range(frame + 1, colors + 1))
    assert all(max(group.values()) - min(group.values()) <= 1 for group in counts.values() if group)
    repeats = grid.size - len(set(map(canonical, made.puzzle.pieces)))
    assert [note.values["count"] for note in made.notes] == [repeats] * bool(repeats)


@pytest.mark.parametrize(("side", "colors", "frame"), [(16, 22, 5), (16, 6, 0), (6, 3, 0), (4, 2, 0), (32, 9, 0)])
def test_pieces_are_distinct_even_when_colours_are_scarce(side: int, colors: int, frame: int) -> None:
    made = generate(side, side, colors, frame_colors=frame)
    assert (len(set(map(canonical, made.puzzle.pieces))), made.notes) == (side * side, ())


def test_a_note_says_when_counting_forces_copies() -> None:
    (note,) = generate(4, 4, 1).notes
    assert str(note) == "13 pieces are copies of others. So few colours cannot make every piece different."


def test_a_note_admits_when_the_generator_gave_up(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(generator, "_SWAPS", 0)
    monkeypatch.setattr(generator, "_SWAPS_PER_CELL", 0)
    (note,) = generate(6, 6, 3).notes
    assert "found no way" in str(note)


def picture(board: Board) -> tuple[tuple[Edges, ...], ...]:
    """The same for boards that differ only by turning, identical pieces and symmetric turns."""
    width = board.puzzle.width
    views = [tuple(board.edges[start : start + width] for start in range(0, len(board.edges), width))]
    for _ in range(3):
        views.append(tuple(tuple(rotated(face, 1) for face in row) for row in zip(*views[-1][::-1], strict=True)))
    return min(views)


@pytest.mark.parametrize(
    ("width", "height", "colors"), [(2, 2, 1), (3, 2, 1), (3, 3, 1), (2, 2, 2), (3, 3, 3), (4, 4, 4), (5, 3, 4)]
)
def test_every_solution_of_a_unique_puzzle_is_the_planted_one(width: int, height: int, colors: int) -> None:
    for seed in range(2):
        made = generate(width, height, colors, seed, unique=True)
        found = {picture(board) for board in Search(made.puzzle, backend="python").solutions()}
        assert found == {picture(made.solution)}


@pytest.mark.parametrize("size", [(2, 2), (2, 3), (4, 2), (2, 5), (3, 3), (4, 4), (6, 6), (32, 2), (16, 16)])
def test_enough_colours_give_unique_puzzles(size: tuple[int, int]) -> None:
    assert generate(*size, max(3, math.isqrt(4 * size[0] * size[1]) - 2), unique=True).notes == ()


@pytest.mark.parametrize(
    ("key", "arguments", "options"),
    [
        ("model.size", (1, 4, 3), {}),
        ("generator.colors", (4, 4, 0), {}),
        ("generator.colors", (4, 4, 25), {}),
        ("generator.colors", (32, 32, 256), {}),
        ("generator.seed", (4, 4, 5, "one"), {}),
        ("generator.version", (4, 4, 5), {"version": 2}),
        ("generator.frame_range", (4, 4, 5), {"frame_colors": 5}),
        ("generator.frame_range", (4, 4, 5), {"frame_colors": -1}),
        ("generator.frame_range", (4, 4, 20), {"frame_colors": 2}),
        ("generator.frame_exactly", (2, 2, 3), {"frame_colors": 2}),
        ("generator.frame_needs_two", (4, 4, 1), {"frame_colors": 1}),
        ("generator.not_unique", (16, 16, 22), {"frame_colors": 5, "unique": True}),
        ("generator.not_unique", (32, 32, 2), {"unique": True}),
    ],
)
def test_refusals(key: str, arguments: Any, options: dict[str, Any]) -> None:
    with pytest.raises(Eternity2Error) as caught:
        generate(*arguments, **options)
    assert caught.value.message.key == key
    assert len({load_catalogue(lang, key.split(".")[0]).say(caught.value.message) for lang in LANGUAGES}) == 3
