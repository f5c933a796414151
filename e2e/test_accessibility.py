import pytest

from app.builder.pages import find_pages, route_path
from app.builder.runtime import npm_package

SERIOUS = """async () => (await axe.run({resultTypes: ['violations']})).violations
  .filter(v => ['serious', 'critical'].includes(v.impact))
  .map(v => `${v.id}: ${v.nodes[0].html.slice(0, 150)}`)"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious(new_visitor, scheme, width):
    visitor = new_visitor(color_scheme=scheme, viewport={"width": width, "height": 850}, reduced_motion="reduce")
    page, found = visitor.open("/"), []
    page.evaluate((npm_package("axe") / "axe.min.js").read_text("utf-8"))
    for route in sorted({each.route for each in find_pages()}):
        visitor.go(route_path(route, "en"))
        found += [f"{route} {violation}" for violation in page.evaluate(SERIOUS)]
        assert page.evaluate("document.getAnimations().length") == 0
    assert not found, "\n".join(found)
