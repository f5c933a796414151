"""Nothing jumps when Python becomes live or an error appears, and errors are in view."""

import pytest
from playwright.sync_api import expect

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
PLACES = """selector => [...document.querySelectorAll(selector)].map(e => {
  const box = e.getBoundingClientRect();
  return [e.id || e.className, ...[box.x, box.y + scrollY, box.width, box.height].map(Math.round)];
})"""
SOLVE = "#board, #tray, .game-head dt, .toolbar, .game .panel:not(.victory), #keys, .colophon"
LEVELS = ("3x3", "5x5", "daily", "clue1", "clue2", "official")


@pytest.fixture(params=SCREENS)
def screen(request):
    return SCREENS[request.param]


def prerendered(new_visitor, screen, route, selector):
    visitor = new_visitor(**screen, java_script_enabled=False)
    visitor.page.goto(visitor.url + route)
    places = visitor.page.evaluate(PLACES, selector)
    assert places
    return places


def test_every_level_of_solve_takes_the_room_that_was_kept_for_it(new_visitor, screen):
    visitor = new_visitor(**screen)
    for route in ("playground/solve/", "fr/playground/solve/"):
        before = prerendered(new_visitor, screen, route, SOLVE)
        for level in LEVELS:
            page = visitor.go(f"{route}?level={level}")
            assert page.evaluate(PLACES, SOLVE) == before, level
            assert page.locator("#tray.scrolls").count() == (level not in LEVELS[:3]), level


def test_an_oblong_puzzle_leaves_the_controls_in_place_on_a_phone(new_visitor):
    visitor, selector = new_visitor(**SCREENS["phone"]), "#board, .primary"
    for route in ("playground/watch/", "playground/hunt/"):
        before = prerendered(new_visitor, SCREENS["phone"], route, selector)
        for query, ratio in (("puzzle=clue2", 2), ("puzzle=generated&width=3&height=6", 0.5)):
            page = visitor.go(f"{route}?{query}")
            assert page.evaluate(PLACES, selector) == before
            canvas = page.locator("#board canvas").bounding_box()
            assert canvas["width"] / canvas["height"] == pytest.approx(ratio, abs=0.01)


def test_errors_are_in_view_move_nothing_and_can_be_closed(new_visitor, screen):
    visitor, selector = new_visitor(**screen), "#board, .panel, .toolbar"
    for route in ("solve/?position=x", "watch/?path=x", "hunt/?preset=x", "print/?paper=x", "paths/?rivals=x"):
        page = visitor.go(f"/fr/playground/{route}")
        page.wait_for_selector(".sheet" if "print" in route else "h1")
        for top in (0, 5000):
            page.evaluate("top => scrollTo(0, top)", top)
            expect(page.locator("#error")).to_be_in_viewport(ratio=1)
        shown, closed = page.evaluate(
            f"s => {{ const places = {PLACES}, shown = places(s); "
            "document.querySelector('[data-action=dismiss]').click(); return [shown, places(s)] }",
            selector,
        )
        expect(page.locator(".notice:visible")).to_have_count(0)
        assert shown == closed, route


def test_the_labels_of_the_two_records_keep_apart(new_visitor, screen):
    page = new_visitor(**screen).open("/fr/playground/hunt/")
    first, second = (mark.bounding_box() for mark in page.locator("#plot span.mark").all())
    assert first["x"] + first["width"] <= second["x"]
