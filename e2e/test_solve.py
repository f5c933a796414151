import pytest
from playwright.sync_api import expect

from e2e.harness import Visitor, cell_point
from eternity2 import generate

SOLUTION = generate(3, 3, 4, 7).solution
GAME = "/playground/solve/?level=3x3&seed=7"


def moves():
    """For each cell: where its piece then is in the tray, and how many turns it needs."""
    tray = list(range(9))
    for cell, code in enumerate(SOLUTION.cells):
        yield cell, tray.index(code >> 2), code & 3
        tray.remove(code >> 2)


def tray_point(page, index):
    columns = page.evaluate("Math.floor(document.querySelector('#tray').clientWidth / 62)")
    box = page.locator("#tray canvas").bounding_box()
    pitch = box["width"] / columns
    return box["x"] + (index % columns + 0.5) * pitch, box["y"] + (index // columns + 0.5) * pitch


def drag(page, source, target):
    page.mouse.move(*source)
    page.mouse.down()
    page.mouse.move(*target, steps=3)
    page.mouse.up()


def by_mouse(page, cell, index, turns):
    drag(page, tray_point(page, index), cell_point(page, 3, 3, cell))
    for _ in range(turns):
        page.mouse.click(*cell_point(page, 3, 3, cell), button="right")


def by_touch(page, cell, index, turns):
    for _ in range(1 + turns):
        page.touchscreen.tap(*tray_point(page, index))
    page.touchscreen.tap(*cell_point(page, 3, 3, cell))


def by_keyboard(page, cell, index, turns):
    if cell == 0:
        page.focus("#board .window")
    keys = ["t", "ArrowUp", "ArrowUp", *["ArrowRight"] * index, *["r"] * turns, "Enter"]
    keys += [] if cell == 0 else ["ArrowRight"] if cell % 3 else ["ArrowDown", "ArrowLeft", "ArrowLeft"]
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#announcer")).to_have_text(f"{SOLUTION.puzzle.grid.name(cell)}. Empty.")
    page.keyboard.press("Enter")


@pytest.mark.parametrize("play", [by_mouse, by_touch, by_keyboard])
def test_a_3x3_is_played_to_the_end(new_visitor, play):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    visitor = new_visitor(**phone if play is by_touch else {})
    page = visitor.open(GAME)
    for move in moves():
        play(page, *move)
    expect(page.locator("#won")).to_contain_text("personal best")
    expect(page.locator("#engine")).to_contain_text("times")


def test_a_half_played_16x16_survives_a_reload_a_change_of_level_and_the_viewer(visitor):
    from eternity2 import records

    half = records()["riotte-464"].board.with_cells(dict.fromkeys(range(112), -1))
    page = visitor.open(f"/playground/solve/?level=official&position={half.board_edges}")
    page.select_option("[name=kind]", "corner")
    drag(page, tray_point(page, 0), cell_point(page, 16, 16, 0))
    drag(page, cell_point(page, 16, 16, 200), cell_point(page, 16, 16, 20))
    position, score = page.get_attribute("#to-viewer", "href"), visitor.figure("score")
    assert score == half.score - 4
    page.reload()
    visitor.ready().select_option("[name=level]", "4x4")
    page.select_option("[name=level]", "official")
    assert page.get_attribute("#to-viewer", "href") == position
    page.click("#to-viewer")
    page.wait_for_selector("#play:visible")
    assert visitor.figure("score") == score
    page.click("#play")
    page.click("[data-table=undo]:enabled")
    visitor.wait_for("score", f"== {half.score}")


def test_help_and_blocked_storage(visitor):
    visitor.page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})")
    page = visitor.open(GAME)
    expect(page.locator("#unsaved")).to_be_in_viewport()
    visitor.press("dismiss")
    page.mouse.click(*cell_point(page, 3, 3, 0))
    visitor.press("what")
    expect(page.locator("#advice")).to_contain_text("4 loose pieces fit A1")
    page.mouse.click(*tray_point(page, 0))
    visitor.press("where")
    expect(page.locator("#advice")).to_contain_text("A1, A3, C1, C3")
    page.mouse.click(*cell_point(page, 3, 3, 4))
    visitor.press("possible")
    expect(page.locator("#advice")).to_contain_text("No.")
    page.click("[data-table=undo]")
    visitor.press("hint")
    expect(page.locator("#advice")).to_contain_text("has been placed")
    expect(page.locator("#unsaved")).to_be_hidden()


def test_a_game_outlives_a_friends_link_a_second_tab_and_full_storage(visitor):
    page = visitor.open(GAME)
    page.mouse.click(*tray_point(page, 0))
    page.mouse.click(*cell_point(page, 3, 3, 0))
    unturned = page.get_attribute("#to-viewer", "href")
    page.mouse.click(*cell_point(page, 3, 3, 0))
    turned = page.get_attribute("#to-viewer", "href")
    assert turned != unturned

    visitor.go("/playground/solve/?level=3x3&seed=8").select_option("[name=resume]", "7")
    expect(page.locator("#to-viewer")).to_have_attribute("href", turned)

    other = Visitor(visitor.context, visitor.url).open(GAME)
    other.click("[data-table=undo]")
    expect(page.locator("#to-viewer")).to_have_attribute("href", unturned)
    other.close()

    page.evaluate(
        "() => { window.setItem = Storage.prototype.setItem; "
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }"
    )
    page.click("[data-table=redo]")
    expect(page.locator("#unsaved")).to_contain_text("full")
    page.evaluate("() => { Storage.prototype.setItem = window.setItem }")
    expect(page.locator("#unsaved")).to_be_hidden()
