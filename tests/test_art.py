import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eternity2.art.motifs import MOTIF_NAMES, motif, motif_name
from eternity2.art.svg import render_svg, render_tiles
from eternity2.model.board import Board
from eternity2.model.named import named_puzzle
from eternity2.model.text import LANGUAGES, Eternity2Error, load_catalogue

OFFICIAL = named_puzzle("official")
SAMPLE = named_puzzle("sample")
SOLVED = Board(SAMPLE, (4 * piece + 2 for piece in range(25)))


def texts(svg: str) -> list[str | None]:
    return [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]


def luminance(color: str) -> float:
    """As WCAG 2 defines it."""
    channels = [value / 255 for value in bytes.fromhex(color[1:])]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_every_colour_looks_different() -> None:
    assert motif(0).path == ""
    assert len({motif(color).path for color in range(23)}) == 23
    assert len({(motif(color).ground, motif(color).path) for color in range(256)}) == 256


def test_figures_stand_out() -> None:
    for color in range(1, 256):
        dark, light = sorted(map(luminance, motif(color)[:2]))
        assert (light + 0.05) / (dark + 0.05) > 2.2, color


@pytest.mark.parametrize("color", range(1, 23))
def test_vertices_are_symmetric_and_clear_of_the_diagonals(color: int) -> None:
    steps = [re.findall(r"-?[\d.]+", step) for step in re.findall("[MLA][^MLAZ]+", motif(color).path)]
    points = {(float(x), float(y)) for *_, x, y in steps}
    assert points == {(-x, y) for x, y in points}
    assert all(-50 <= y <= -abs(x) - 5 for x, y in points)


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_differ(language: str) -> None:
    assert len(MOTIF_NAMES) == 23
    assert len({load_catalogue(language, "motif").say(motif_name(color)) for color in range(256)}) == 256


@pytest.mark.parametrize("color", [-1, 256])
def test_unknown_colour(color: int) -> None:
    with pytest.raises(Eternity2Error, match=str(color)):
        motif(color)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(-1, 99), min_size=25, max_size=25), st.booleans())
def test_picture_shows_the_board(cells: list[int], mono: bool) -> None:
    board = Board(SAMPLE, cells)
    svg = render_svg(board, mono=mono, prefix="p")
    root = ElementTree.fromstring(svg)
    ids = [node.attrib["id"] for node in root.findall(".//*[@id]")]
    used = [node.attrib["href"][1:] for node in root.findall(".//{*}use")]
    assert len(ids) == len(set(ids))
    assert set(used) <= set(ids)
    shown = [f"p-{color}" for code in cells if code >= 0 for color in SAMPLE.faces[code]]
    assert [name for name in used if name != "p-lines"] == shown
    assert svg.count('class="conflict"') == len(board.conflicts)
    assert "conflict" not in render_svg(board, conflicts=False)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("<>&\"'\x00\ud800\uffff")))
def test_any_text_stays_text(text: str) -> None:
    root = ElementTree.fromstring(render_svg(SOLVED, title=text, labels={0: text}).encode())
    assert all(len(node) == 0 for tag in ("title", "text") for node in root.findall(f".//{{*}}{tag}"))


def test_labels_numbers_and_coordinates() -> None:
    assert texts(render_svg(SOLVED, numbers=True, labels={0: "<b>&\x07"})) == ["<b>&", *map(str, range(2, 26))]
    assert texts(render_svg(SOLVED, coordinates=True)) == list("12345ABCDE")


def test_only_clues_in_place_are_marked() -> None:
    board = Board(OFFICIAL)
    assert render_svg(board).count('class="clue"') == 5
    assert render_svg(board.with_cells({OFFICIAL.clues[0].cell: -1})).count('class="clue"') == 4
    assert "clue" not in render_svg(board, clues=False)


def test_tiles() -> None:
    svg = render_tiles([[(1, 2, 0, 23), None]], cell=50, gap=10, mono=True)
    assert ElementTree.fromstring(svg).attrib["viewBox"] == "-1 -1 212 102"
    assert texts(svg) == ["23"]
    assert texts(render_tiles([])) == []
