"""Solve the puzzle on my table, and puzzles with other rules on the other pages."""

from playwright.sync_api import expect

from eternity2 import generate, records, solve
from eternity2.model.pieces import EMPTY
from eternity2.play.game import Game

# A game with one solution, from keilhauer/Legespiel-Solver's tests: clockwise from the top, a capital for a head.
CARDS = "gFTr TrGf fGtR trFG gFtR TRgf fGrT TRfg GtFr"
COLORS = [1 + "FfGgRrTt".index(side) for side in CARDS.replace(" ", "")]
PHONE = {"width": 390, "height": 720}


def tap_in(page, colors):
    for color in colors:
        page.click(f"#palette [value='{color}']")


def test_nine_cards_on_a_phone_with_a_slip_hints_and_a_link(visitor):
    visitor.page.set_viewport_size(PHONE)
    page = visitor.go("/playground/tabletop/")
    page.fill("[name=name2]", "<b>glass")
    page.keyboard.press("Tab")
    page.locator("#entry").evaluate("entry => entry.scrollIntoView()")
    for part in ("#prompt", "#card", "#palette"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    tap_in(page, [*COLORS[:5], 1])
    visitor.press("undo")
    expect(page.locator("#prompt")).to_have_text("Card 2 of 9: on the right?")
    tap_in(page, [*COLORS[5:31], COLORS[31] - 1, *COLORS[32:]])

    slip = page.locator("#slips li", has_text="the left of card 8 is “<b>glass tail”, not “<b>glass head”")
    slip.get_by_role("button").click()
    tap_in(page, [COLORS[31]])
    expect(page.locator("#verdict")).to_have_text("Your puzzle has a solution.")
    expect(page.locator("#picture")).to_be_hidden()
    visitor.press("hint")
    visitor.press("hint")
    expect(page.locator("#steps li")).to_have_count(2)
    hinted = visitor.board()
    assert (hinted.placed, hinted.score, hinted.cells[4] >= 0) == (2, 1, True)

    text = page.inner_text("#answer")
    page = visitor.open(visitor.copied_link())
    expect(page.locator("#answer")).to_have_text(text, use_inner_text=True)
    visitor.press("solution")
    expect(page.locator("#steps li")).to_have_count(9)
    solution = visitor.board()
    assert solution.solved and solution.cells[4] == hinted.cells[4]
    assert [color for piece in solution.puzzle.pieces for color in piece] == COLORS
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_nothing_tapped_in_is_lost(visitor):
    page = visitor.go("/playground/tabletop/?sides=" + "".join(map(str, COLORS)))
    expect(page.locator("#reveal")).to_be_visible()
    page.select_option("[name=kind]", "frame")
    expect(page.locator("#reveal")).to_be_hidden()
    page.select_option("[name=kind]", "halves")
    expect(page.locator("#reveal")).to_be_visible()
    page.dblclick("[data-action=clear]")
    expect(page.locator("#prompt")).to_contain_text("Card 1 of 9")
    visitor.go("/playground/")
    visitor.go("/playground/tabletop/")
    visitor.press("undo")
    expect(page.locator("#reveal")).to_be_visible()
    visitor.go("/playground/tabletop/?sides=%3Cb%3E")
    expect(page.locator("#error")).to_contain_text("damaged")


def test_an_owner_types_piece_numbers(visitor):
    record = records()["blackwood-470"].board
    numbers = [code // 4 + 1 for code in record.cells[:20]]
    page = visitor.go("/playground/tabletop/?kind=numbers")
    page.get_by_label("A1", exact=True).click()
    page.keyboard.type("".join(f"{number}{' ' * (number <= 25)}" for number in numbers))
    expect(page.locator("#verdict")).to_contain_text("Pieces placed: 20.")
    assert visitor.board().cells[:20] == record.cells[:20]
    page.keyboard.type("257")
    expect(page.get_by_label("B5", exact=True)).to_have_attribute("aria-invalid", "true")
    page = visitor.reload()
    expect(page.locator("#verdict")).to_contain_text("Not a number from 1 to 256: B5.")


def test_solve_offers_both_kinds_and_macmahon(visitor):
    for level, size in (("halves", 9), ("tetravex", 16)):
        page = visitor.go(f"/playground/solve/?level={level}&seed=1")
        assert visitor.board().puzzle == Game(level, "1").puzzle
        assert page.is_disabled("[data-table=turn]") == (level == "tetravex")
        for placed in range(1, size + 1):
            visitor.press("hint")
            expect(page.locator("#showing")).to_contain_text(f"of {size - placed}" if placed < size else "")
        expect(page.locator("#victory")).to_be_visible()
    page.select_option("[name=level]", "macmahon")
    expect(page.locator("#showing")).to_contain_text("of 24")


def test_a_tag_keeps_piece_numbers_apart_from_tetravex_digits(visitor):
    page = visitor.go("/playground/solve/?level=tetravex&seed=1&numbers=1")
    for placed in range(1, 4):
        visitor.press("hint")
        expect(page.locator("#showing")).to_contain_text(f"of {16 - placed}")
    just_above_each_number = """canvas => [...Array(16).keys()].map(cell => {
        const [x, y] = [cell % 4 + 0.5, (cell >> 2) + 0.395].map(place => place * canvas.width / 4);
        return canvas.getContext("2d").getImageData(x, y, 1, 1).data.every(value => value == 255);
    })"""
    is_white = page.locator("#board canvas").evaluate(just_above_each_number)
    assert is_white == [code != EMPTY for code in visitor.board().cells]


def test_watch_and_print_generate_both_kinds(visitor):
    for rules in ("halves,rimless", "no-turning,rimless"):
        puzzle = generate(3, 3, 8, 1, rules=rules).puzzle
        page = visitor.go("/playground/watch/?puzzle=generated&width=3&height=3&colors=8&seed=1&speed=max")
        page.select_option("[name=rules]", rules)
        visitor.press("run")
        visitor.wait_for("nodes", f"== {solve(puzzle, path='row-major').nodes}")
        assert visitor.board().puzzle == puzzle and visitor.board().solved
        page = visitor.go(f"/playground/print/?size=3&count=2&rules={rules}")
        expect(page.locator(".sheet")).to_have_count(3)
        assert solve(visitor.board().puzzle, distinct=True).solutions == 1
        assert visitor.board().puzzle.rules == puzzle.rules


def test_the_importer_asks_for_rules(visitor):
    solution = generate(3, 3, 10, 4, rules="no-turning,rimless").solution
    words = ["".join(map(str, tile)) for tile in solution.edges]
    page = visitor.go("/viewer/")
    visitor.give("\n".join(" ".join(words[first : first + 3]) for first in (0, 3, 6)))
    expect(page.locator("[data-part=fault]")).to_contain_text("rules")
    page.select_option("[data-part=rules]", "no-turning,rimless")
    assert visitor.wait_for("score", "== 12") and visitor.board().solved
    page.click("[data-tool=paths]")
    expect(visitor.ready().locator("#predicted")).to_contain_text("no prediction for this puzzle")
