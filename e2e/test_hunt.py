from playwright.sync_api import expect

SAVED = "Object.entries(localStorage).filter(([key]) => key.startsWith('eternity2:hunt:'))"


def test_a_hunt_is_saved_shown_again_and_opened_in_the_viewer(visitor):
    page = visitor.open("/playground/hunt/?workers=2&seed=3&run=1")
    visitor.wait_for("score", ">= 440")
    visitor.wait_for("nodes", "> 0")
    assert len(page.workers) == 2
    with page.workers[1].expect_event("close"):
        visitor.press("stop")
    expect(page.locator("#status")).to_contain_text("Stopped")
    expect(page.locator("#plot")).to_contain_text("470")
    assert page.url.endswith("?puzzle=official&clues=starter&seed=3&preset=auto&workers=2")
    score = visitor.figure("score")
    page.click("#viewer")
    page.wait_for_url("**/viewer/**")
    visitor.ready()
    visitor.wait_for("score", f"== {score}")
    visitor.go("/playground/hunt/")
    assert visitor.figure("score") == score
    page.select_option("[name=clues]", "all")
    visitor.wait_for("score", "== 0")
    page.select_option("[name=preset]", "blackwood-470")
    visitor.press("start")
    expect(page.locator("#error")).to_contain_text("starter alone")
    expect(page.locator("[data-action=start]")).to_be_visible()


def test_storage_that_is_unreadable_or_full_is_reported(visitor):
    route = "/playground/hunt/?puzzle=generated&width=4&height=4&colors=4&run=1"
    page = visitor.open(route)
    expect(page.locator("#status")).to_contain_text("perfect")
    [(key, _)] = page.evaluate(SAVED)
    for value, said in (('{"version": 2}', "newer"), ('{"version": 1, "cells": [0]}', "damaged")):
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, value])
        visitor.go("/playground/")
        visitor.go(route)
        expect(page.locator("#status")).to_contain_text("perfect")
        expect(page.locator("#error")).to_contain_text(said)
        assert page.evaluate(SAVED) == [[key, value]]
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    visitor.press("forget")
    expect(page.locator("#error")).to_contain_text("full")
