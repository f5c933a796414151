from playwright.sync_api import expect


def test_boards_are_ranked_a_record_is_priced_and_a_benchmark_s_board_opens(visitor):
    page = visitor.open("/research/lab/ranking/")
    expect(page.locator("#verdict")).to_contain_text("board B")
    page.fill("[name=price]", "15")
    expect(page.locator("#verdict")).to_contain_text("board A")
    page.fill("[name=a_red]", "7")
    expect(page.locator("#box-a")).to_contain_text("odd number")

    page = visitor.go("/research/lab/score-and-time/?target=all-463&cores=2&days=3")
    expect(page.locator("#chance")).to_have_text("In 144 core-hours, the chance is over 99%.")
    page.select_option("[name=target]", "starter-471")
    expect(page.locator("#chance")).to_have_text("In 144 core-hours, the chance is under 0.1%.")
    page.fill("[name=days]", "300")
    expect(page.locator("#chance")).to_contain_text("anything from under 0.1%")

    link = visitor.go("/research/build/open-problems/").locator("tr", has_text="meta-16x16").locator("a")
    score = link.inner_text()
    link.click()
    expect(page.locator("[data-testid=score]")).to_have_attribute("data-value", score)
