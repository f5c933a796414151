"""Finds the pages, and renders each of them in each language."""

import importlib
import importlib.util
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

import eternity2
from eternity2.art import svg
from eternity2.model.pieces import Edges
from eternity2.model.records import records
from eternity2.model.rng import seed_from_text
from eternity2.model.text import LANGUAGES, Catalogue, load_catalogue, site_root

from .assets import Assets

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval' blob:; worker-src 'self' blob:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'"
)


@dataclass(frozen=True)
class Page:
    """What `pages/<name>/page.toml` says. The folder may also hold `controller.py`, `context.py` and `page.css`."""

    name: str
    route: str
    rank: int = 0  # its place among its siblings, in the navigation or on their hub; 0 to be left out
    packages: list[str] = field(default_factory=list)  # wheel groups that the controller imports
    worker: bool = False  # start the worker while the page loads

    @property
    def parent(self) -> str:
        return self.route.rpartition("/")[0] or "/"

    @property
    def has_controller(self) -> bool:
        return (site_root() / "pages" / self.name / "controller.py").exists()

    def title(self, t: Catalogue) -> str:
        return t(f"{self.name}.title")

    def description(self, t: Catalogue) -> str:
        return t(f"{self.name}.description")

    def context(self, t: Catalogue) -> dict[str, Any]:
        """Extra variables for the template, from `context(t)` in the page's `context.py`."""
        module = f"pages.{self.name}.context"
        return importlib.import_module(module).context(t) if importlib.util.find_spec(module) else {}


def find_pages() -> list[Page]:
    files = sorted(site_root().glob("pages/*/page.toml"))
    return [Page(file.parent.name, **tomllib.loads(file.read_text(encoding="utf-8"))) for file in files]


def route_path(route: str, language: str) -> str:
    """From the root of the site: `/viewer` in French is `fr/viewer/`."""
    return "".join(f"{part}/" for part in (language if language != "en" else "", route.strip("/")) if part)


def emblem(route: str) -> list[tuple[Edges, ...]]:
    """Four pieces that fit together, from the record board, to stand for a page."""
    edges, pick = records()["blackwood-470"].board.edges, seed_from_text(route)
    cell = 16 * (6 + pick % 8) + 1 + pick // 8 % 13
    return [edges[cell : cell + 2], edges[cell + 16 : cell + 18]]


class Renderer:
    def __init__(self, pages: list[Page], assets: Assets, base_path: str, origin: str) -> None:
        self._base_path = base_path
        self._environments = {language: _environment() for language in LANGUAGES}
        application = base_path + assets.add_application()

        def picture(name: str, drawing: str) -> str:
            return base_path + assets.add(f"{name}.svg", drawing.encode())

        def children(route: str) -> list[Page]:
            return sorted((page for page in pages if page.rank and page.parent == route), key=lambda page: page.rank)

        for language, environment in self._environments.items():
            environment.globals.update(
                t=load_catalogue(language),
                url=self._url(language),
                languages=LANGUAGES,
                base_path=base_path,
                origin=origin,
                application=application,
                policy=CONTENT_SECURITY_POLICY,
                engine=eternity2,
                art=svg,
                emblem=emblem,
                picture=picture,
                children=children,
            )

    def _url(self, default: str) -> Callable[..., str]:
        def url(route: str, language: str = default) -> str:
            path, *rest = re.split("([?#])", route, maxsplit=1)
            return self._base_path + route_path(path, language) + "".join(rest)

        return url

    def render(self, page: Page, language: str) -> str:
        template = self._environments[language].get_template(f"pages/{page.name}/page.html")
        return template.render(page=page, **page.context(load_catalogue(language)))


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(site_root()),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["trusted"] = Markup
    return environment
