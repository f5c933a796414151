import pytest
from playwright.sync_api import expect, sync_playwright

from app.builder.site import build
from e2e.harness import Visitor, launch, serving

BASE_PATH = "/some/prefix/"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build(folder, BASE_PATH)
    return folder


@pytest.fixture(scope="session")
def site(built):
    with serving(built, BASE_PATH) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_visitor(browser, site):
    """Makes visitors with their own storage. A console error or a foreign request in any of them fails the test."""
    visitors = []

    def make(**options):
        defaults = {"viewport": {"width": 1280, "height": 900}, "service_workers": "block"}
        visitors.append(Visitor(browser.new_context(**defaults | options), site))
        return visitors[-1]

    yield make
    faults = [fault for visitor in visitors for fault in visitor.faults]
    for visitor in visitors:
        visitor.context.close()
    assert faults == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
