"""Small files that were once misread, and others of each one's kind."""

import random
import re
from pathlib import Path

import pytest

from eternity2 import (
    Board,
    Eternity2Error,
    Puzzle,
    audit,
    generate,
    load,
    load_puzzle,
    named_puzzle,
    read,
    records,
    write,
)
from eternity2.model.pieces import EMPTY, code_of, piece_of, rotated, spelled, turned

FILES = Path(__file__).parent / "data" / "misread"
OFFICIAL = named_puzzle("official")
RECORD = records()["riotte-464"].board
MADE = [generate(3, 3, 4, seed=1), generate(4, 4, 6, seed=1), generate(6, 3, 7, seed=2), generate(7, 7, 9, seed=3)]
each_puzzle = pytest.mark.parametrize("made", MADE, ids=["3x3", "4x4", "6x3", "7x7"])


def said(document):
    return " ".join(str(each.message) for each in document.assumptions if not each.usual)


def table(pieces):
    return "".join(" ".join(map(str, piece)) + "\r\n" for piece in pieces)


def number_rows(board, gap="0", between=" ", align=""):
    words = [format(gap if code == EMPTY else str(piece_of(code) + 1), align) for code in board.cells]
    width = board.puzzle.width
    return "".join(between.join(words[start : start + width]) + "\r\n" for start in range(0, len(words), width))


def exchanged(board, one, two):
    """Writes the board by a list in which two piece numbers, from 1, have changed places."""
    other = {one - 1: two - 1, two - 1: one - 1}
    return Board(board.puzzle, [code_of(other.get(piece_of(code), piece_of(code)), code) for code in board.cells])


def test_our_own_job_is_not_taken_for_utf_16():
    assert load(FILES / "five_clues.job").board.cells == Board(OFFICIAL).cells


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoé", "ÀÉÎ×÷", "€–œ", "é"])
def test_names_keep_their_letters(encoding, name):
    text = write(MADE[0].puzzle, "puzzle-json").text
    assert read(re.sub('"name": ".*"', f'"name": "{name}"', text).encode(encoding)).puzzle.name == name


def test_utf_16_without_its_mark_is_refused_by_name():
    with pytest.raises(Eternity2Error, match="UTF-16 without a byte order mark"):
        read(write(RECORD, "grid").text.encode("utf-16-le"))


def test_a_list_that_exchanges_112_and_113():
    document = load(FILES / "swapped_112_113.txt")
    assert (document.board.score, audit(document.board).clues) == (464, 5)
    assert "112↔113" in said(document)
    assert load(FILES / "swapped_112_113.txt", {"piece_list": "ours"}).board.score == 462


@pytest.mark.parametrize("name", records())
def test_a_list_that_also_starts_two_pieces_on_another_side(name):
    board = records()[name].board
    theirs = exchanged(board, 112, 113)
    theirs = theirs.with_cells({c: turned(code) for c, code in enumerate(theirs.cells) if piece_of(code) in (181, 182)})
    assert read(write(theirs, "grid").text).board.cells == board.cells
    assert said(read(write(board, "grid").text)) == ""


@pytest.mark.parametrize("turn", [1, 2, 3])
def test_a_piece_beside_a_mismatch_gets_its_best_turn(turn):
    board = records()["ours-five-clues"].board
    for cell in {conflict.cell for conflict in board.conflicts}:
        theirs = exchanged(board.with_cells({cell: turned(board.cells[cell], turn)}), 112, 113)
        assert read(write(theirs, "grid").text).board.score == board.score, cell


@pytest.mark.parametrize("pair", [(1, 2), (20, 21), (7, 50), (70, 200), (139, 140), (255, 256)])
def test_other_exchanged_numbers(pair):
    theirs = exchanged(RECORD, *pair)
    placements = "\n".join(f"{piece_of(code) + 1} {cell} {code % 4}" for cell, code in enumerate(theirs.cells))
    for text in (write(theirs, "grid").text, placements):
        document = read(text)
        assert document.board.cells == RECORD.cells
        assert "{}↔{}".format(*pair) in said(document)


def test_an_exchange_that_helps_by_chance_gives_way_to_the_true_one():
    board = records()["mcgavin-469"].board
    document = read(write(exchanged(board, 170, 205), "grid").text)
    assert document.board.cells == board.cells
    assert "170↔205" in said(document)


@pytest.mark.parametrize("change", [{1: RECORD.cells[5], 5: RECORD.cells[1]}, {100: turned(RECORD.cells[100])}])
def test_a_moved_or_turned_piece_keeps_its_cost(change):
    board = RECORD.with_cells(change)
    document = read(write(board, "grid").text)
    assert document.board.cells == board.cells
    assert "it scores 464: set piece_list to fitted" in said(document)


def test_hints_for_the_half_turned_list():
    puzzle = load(FILES / "clues_row_col.txt", puzzle=load_puzzle(FILES / "official_half_turned.txt")).puzzle
    assert sorted(puzzle.grid.name(clue.cell) for clue in puzzle.clues) == ["C14", "C3", "I8", "N14", "N3"]


@pytest.mark.parametrize("seed", range(3))
def test_hints_for_any_list_of_the_official_pieces(seed):
    rng = random.Random(seed)
    colors = [0, *rng.sample(range(1, 23), 22)]
    pieces = [rotated([colors[color] for color in piece], rng.randrange(4)) for piece in OFFICIAL.pieces]
    puzzle = Puzzle(16, 16, rng.sample(pieces, 256))
    codes = {
        c.cell: puzzle.faces.index(tuple(colors[color] for color in OFFICIAL.faces[c.code])) for c in OFFICIAL.clues
    }
    text = "\n".join(f"{code // 4 + 1} {cell // 16} {cell % 16} {code % 4}" for cell, code in codes.items())
    assert {clue.cell: clue.code for clue in read(text, puzzle=puzzle).puzzle.clues} == codes


@pytest.mark.parametrize("gap", ["0", ".", "-", "--", "_", "x", "-1", ""])
@pytest.mark.parametrize(("between", "align"), [(" ", ">3"), (" ", "<3"), (",", ""), ("\t", ""), (";", "")])
def test_plain_piece_numbers(gap, between, align):
    board = load(FILES / "plain_numbers.txt").board
    assert (board.placed, board.score) == (176, 309)
    for source in (board, board.with_cells(dict.fromkeys([0, 15, 40, *range(64, 80)], EMPTY))):
        if gap or align == "" or source is board:
            back = read("My board\n" + number_rows(source, gap, between, align)).board
            assert list(map(piece_of, back.cells)) == list(map(piece_of, source.cells))


@each_puzzle
@pytest.mark.parametrize("gap", ["0", ".", ""])
def test_plain_piece_numbers_of_another_puzzle(made, gap):
    board = made.solution.with_cells({1: EMPTY})
    assert read(number_rows(board, gap, align=">2"), puzzle=made.puzzle).board.edges == board.edges


def test_plain_piece_numbers_from_a_spreadsheet():
    text = number_rows(RECORD, between=",")
    for saved in (text.replace("\r", ",\r"), f"My board{',' * 15}\n{',' * 15}\n{text}{',' * 15}\n"):
        assert list(map(piece_of, read(saved).board.cells)) == list(map(piece_of, RECORD.cells))
    with pytest.raises(Eternity2Error, match=r"Line 1, column 1: found “#DIV/0!”"):
        read("#DIV/0!," + text.partition(",")[2])


def test_plain_piece_numbers_that_cannot_be_placed():
    with pytest.raises(Eternity2Error, match="needs its own puzzle"):
        read(number_rows(MADE[3].solution))
    with pytest.raises(Eternity2Error, match=r"Line 2, with 15 cells.*Write 0 for each gap"):
        read(number_rows(RECORD.with_cells({20: EMPTY}), gap=""))


def test_a_list_in_frame_order_could_be_either():
    assert "could be a board or a piece list" in said(load(FILES / "list_in_frame_order.txt"))
    assert load(FILES / "list_in_frame_order.txt", {"as": "puzzle"}).kind == "puzzle"


@pytest.mark.parametrize(
    ("name", "solutions"),
    [("zero_hint_count.txt", 8), ("flags_header.txt", 8), ("flags_header_4x4.txt", 16), ("bullet_words.md", 8)],
)
def test_counts(cli, name, solutions):
    assert cli.json("solve", FILES / name, "--count")["solutions"] == solutions


@each_puzzle
@pytest.mark.parametrize("head", ["0", "1 0 {w} {h}", "0 0 {w} {h}", "1 1 {w} {h}", "1 {w} {h}", "{w} {h} 0 1"])
def test_flags_and_counts_in_the_first_line(made, head):
    document = read(head.format(w=made.puzzle.width, h=made.puzzle.height) + "\r\n" + table(made.puzzle.pieces))
    assert (document.puzzle.grid, document.puzzle.pieces) == (made.puzzle.grid, made.puzzle.pieces)


@each_puzzle
def test_a_count_of_clues_needs_no_size(made):
    cells = made.solution.cells
    clues = table((piece_of(cells[cell]) + 1, cell + 1, 1, cells[cell] % 4) for cell in (0, 1))
    puzzle = read("2\n" + clues + table(made.puzzle.pieces)).puzzle
    assert puzzle.pieces == made.puzzle.pieces
    assert [(clue.cell, clue.code) for clue in puzzle.clues] == [(0, cells[0]), (1, cells[1])]


@each_puzzle
@pytest.mark.parametrize("line", ["- {n} {w}", "* {n}: {w}", "+ {w}", "• {w}", "{n}. {w}", "{n}) `{w}`", "  - **{w}**"])
def test_bullets(made, line):
    lines = [line.format(n=n, w=spelled(piece)) for n, piece in enumerate(made.puzzle.pieces, 1)]
    assert read("\r\n".join(["## Tiles", "My tiles:", *lines])).puzzle.pieces == made.puzzle.pieces


def test_compass_letters_are_refused_by_name():
    text = (FILES / "compass_solutions.txt").read_text()
    for variant in (text, text.lower(), re.sub("([NESW])", r"\1 ", text)):
        for puzzle in (None, load_puzzle(FILES / "pieces_3x3.txt")):
            with pytest.raises(Eternity2Error, match="compass letters"):
                read(variant, puzzle=puzzle)


def test_drawings_are_refused_by_name():
    text = (FILES / "ascii_board.txt").read_text()
    wider = "\n".join(line * 3 for line in text.splitlines())
    single = re.sub(r"(?m)^(\+.*\n)\1", r"\1", text)
    for variant in (text, wider, single, text.translate(str.maketrans("+-|", "┼─│")), text.replace("X", " ")):
        with pytest.raises(Eternity2Error, match="drawings are not read"):
            read(variant)


@pytest.mark.parametrize("format", ["grid", "job", "pieces", "json", "url", "bucas", "rows", "placements"])
def test_one_of_several_identical_pieces_may_not_be_used_again(format):
    puzzle = Puzzle(2, 2, [(0, 1, 1, 0)] * 4)
    for cells, legal in (([0, 5, 11, 14], True), ([0, 1, 3, 2], False), ([0, 5, 11, 2], False)):
        board = Board(puzzle, cells)
        if format == "placements":
            text = "piece,cell,rotation\n" + table((code // 4 + 1, cell, code % 4) for cell, code in enumerate(cells))
        else:
            text = number_rows(board) if format == "rows" else write(board, format).text
        result = audit(read(text, puzzle=puzzle).board, puzzle)
        assert result.legal == legal
        assert any(each.id == "duplicates" for each in result.findings) != legal
