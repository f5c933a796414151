from urllib.parse import quote

from playwright.sync_api import expect

from e2e.harness import cell_point
from eternity2 import Board, generate, read, records, write

CLUES = {"riotte-464": 5}


def state_of(link):
    return link[min(link.find(mark) for mark in "?#" if mark in link) :].strip()


def test_each_record_opens_from_both_kinds_of_link(visitor):
    for name, record in records().items():
        for kind in ("url", "bucas"):
            page = visitor.go("/viewer" + state_of(write(record.board, kind).text))
            assert (visitor.figure("score"), visitor.figure("clues")) == (int(name[-3:]), CLUES.get(name, 1))
            expect(page.locator("#verdict")).to_have_text("Verified")


def test_damaged_empty_and_hostile_links(visitor):
    edges = records()["verhaard-467"].board.board_edges
    page = visitor.open(f"/viewer/#board_w=16&board_h=16&board_edges={edges}abcd")
    expect(page.locator("#bad-link")).to_contain_text("1,028")
    expect(page.locator("#verdict")).to_have_text("Not verified")
    name = "<img src=x onerror=alert(1)>"
    visitor.go(f"/viewer/?puzzle={quote(name)}&puzzle_size=16&board_edges={edges[:68]}{edges[72:76]}{edges[72:]}")
    expect(page.locator("#name")).to_have_text(name)
    expect(page.locator("#verdict")).to_have_text("Not verified")
    page.click("#findings li.bad button")
    expect(page.locator("#announcer")).to_contain_text("B2")
    assert page.locator("main img").count() == 0


def test_a_phone_shows_the_score_or_the_error_without_scrolling(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 664})
    page = visitor.open("/fr/viewer/?record=riotte-464")
    expect(page.get_by_test_id("score")).to_be_in_viewport(ratio=1)
    for link, reason in (("record=nobody", "nobody"), ("puzzle_size=16&board_edges=abcd", "illisible")):
        visitor.go(f"/fr/viewer/?{link}")
        expect(page.locator("#bad-link")).to_contain_text(reason)
        expect(page.locator("#bad-link")).to_be_in_viewport(ratio=1)


def test_editing_refilling_comparing_and_exporting(visitor):
    page = visitor.open("/viewer/?record=blackwood-470")
    expect(page.locator("#credit")).to_contain_text("Joshua Blackwood")
    page.click("[data-action=mode][value=edit]")
    page.mouse.move(*cell_point(page, 16, 16, 170))
    page.mouse.down()
    page.mouse.move(*cell_point(page, 16, 16, 187), steps=4)
    page.mouse.up()
    assert visitor.figure("score") < 470
    page.keyboard.press("r")
    page.keyboard.press("Control+z")
    damaged = read(page.url).board
    assert damaged.score == visitor.figure("score")
    page.click("summary:has-text('Compare')")
    page.select_option("[name=rival]", "blackwood-470")
    expect(page.locator("#comparison")).to_contain_text("254")
    page.click("[data-action=mode][value=region]")
    page.mouse.click(*cell_point(page, 16, 16, 153))
    page.mouse.click(*cell_point(page, 16, 16, 204))
    visitor.press("refill")
    visitor.wait_for("score", "== 470")
    page.click("summary:has-text('Export')")
    for kind, start in (("svg", b"<svg"), ("png", b"\x89PNG")):
        with page.expect_download() as download:
            visitor.press(kind)
        assert download.value.path().read_bytes().startswith(start)


def test_zoom_and_a_generated_rectangle(visitor):
    page = visitor.open("/viewer/")
    page.click("summary:has-text('Generate')")
    page.fill("[name=height]", "5")
    visitor.press("generate")
    solution: Board = generate(8, 5, 10, 1).solution
    assert read(page.url).board.edges == solution.edges
    width = page.locator("#board canvas").bounding_box()["width"]
    page.click("[data-table=in]")
    assert page.locator("#board canvas").bounding_box()["width"] > 1.4 * width
