from playwright.sync_api import expect

from eternity2 import Search, generate, named_puzzle


def test_the_slow_motion_follows_the_native_search(visitor):
    native = Search(generate(3, 3, 4, 22).puzzle)
    native.run()
    page = visitor.open("/algorithms/?step=5")
    story = page.locator("#slow-story")
    expect(story).to_contain_text("no piece left fits B3")
    visitor.press("forward")
    expect(page.locator("#slow-tree g.dead")).to_have_count(1)
    assert page.url.endswith("?step=6")
    page.locator("[name=step]").press("End")
    expect(page.locator("#slow-tree g")).to_have_count(native.nodes)
    expect(page.locator("#slow-tree g.dead")).to_have_count(native.backtracks)
    visitor.press("back")
    visitor.press("play")
    expect(story).to_contain_text("Solved")
    expect(page.locator("[data-action=play]")).to_be_visible()


def test_the_wall_and_the_bits(visitor):
    page = visitor.open("/algorithms/")
    assert page.locator("#zeros").inner_text().replace(" ", "") == "1" + "0" * 557
    time = page.locator("[data-log10]").last
    assumed = time.inner_text()
    visitor.press("measure")
    visitor.wait_for("rate", "> 0")
    expect(time).not_to_have_text(assumed)

    up, right, down, left = named_puzzle("official").pieces[138]
    visitor.press("turn")
    expect(page.locator("#bits-word .bits")).to_have_text([f"{color:05b}" for color in (left, up, right, down)])
    expect(page.locator("#match-sum .differ")).to_be_visible()
    visitor.press("turn_right")
    expect(page.locator("#match-sum .same")).to_be_visible()
    page.click("[data-action=flip][value='3']")
    expect(page.locator("#used-sum .bits").last).to_have_text("000001001")
    visitor.go("/algorithms/?piece=999")
    expect(page.locator("#toast")).to_contain_text("999")
