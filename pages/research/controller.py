"""The search box: every word must be in an article, whatever its case and accents."""

import asyncio
import json
import unicodedata
from typing import Any

import js

from app.dom import element
from app.page import Page

_BEFORE, _AFTER = 60, 140  # characters of context


def folded(text: str) -> str:
    """One character for one, so that a position in the result is a position in the text."""
    return text.translate({ord(c): unicodedata.normalize("NFD", c.lower())[0] for c in set(text)} | {0x2019: "'"})


class Controller(Page):
    async def mount(self) -> None:
        self.index: asyncio.Future[list[dict[str, str]]] | None = None
        self.scope.on(self.control("q"), "input", lambda _: self.search())
        self.read_link(["q"])
        if self.value("q"):
            await self.search()

    async def load_index(self) -> list[dict[str, str]]:
        response = await js.fetch(self.control("q").dataset.index)
        articles = json.loads(await response.text())
        return [article | {"folded": folded(article["text"])} for article in articles]

    async def search(self) -> None:
        self.index = self.index or asyncio.ensure_future(self.load_index())
        articles, query = await asyncio.shield(self.index), self.value("q")
        words = folded(query).split()
        hits = [article for article in articles if words and all(word in article["folded"] for word in words)]
        hits.sort(key=lambda a: -sum(a["folded"].count(word) + 20 * (word in folded(a["title"])) for word in words))
        self.find("#hits").replaceChildren(*(self.hit(article, words[0]) for article in hits))
        self.find("#found").textContent = self.t("research.found", count=len(hits)) if words else ""
        self.write_link({"q": query} if words else {})

    def hit(self, article: dict[str, str], word: str) -> Any:
        text, start = article["text"], article["folded"].find(word)
        end = start + len(word)
        before, after = text[max(0, start - _BEFORE) : start], text[end : end + _AFTER]
        excerpt = element("p", f"…{before}", element("mark", text[start:end]), f"{after}…", class_="muted")
        return element("li", element("a", article["title"], href=article["url"]), excerpt)
