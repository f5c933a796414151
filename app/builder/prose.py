"""Markdown to HTML at build time, for an element of class `prose`."""

import re
import unicodedata
from collections import Counter

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")


def markdown(text: str, demote: int = 0) -> Markup:
    """Headings get ids, and go `demote` levels down for a text that sits under a page's own title.

    Each table scrolls in a box of its own, which the keyboard can reach and which is named after its section.
    """
    tokens = _PARSER.parse(text)
    seen: Counter[str] = Counter()
    section = ""
    result = []
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + demote)}"
        if token.type == "heading_open":
            section = "".join(child.content for child in tokens[at + 1].children or ())
            slug = _slug(section)
            seen[slug] += 1
            token.attrSet("id", slug if seen[slug] == 1 else f"{slug}_{seen[slug]}")
        if token.type == "table_open":
            name = f' role="group" aria-label="{escape(section)}"' if section else ""
            result.append(_html(f'<div class="scroller" tabindex="0"{name}>'))
        result.append(token)
        if token.type == "table_close":
            result.append(_html("</div>"))
    return Markup(_PARSER.renderer.render(result, _PARSER.options, {}))


def _slug(heading: str) -> str:
    """In ASCII, so that a link's fragment is the id itself, with no percent-encoding."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading.lower()) if not unicodedata.combining(c))
    return "-".join(re.findall("[a-z0-9]+", plain)) or "section"


def _html(content: str) -> Token:
    return Token("html_block", "", 0, content=content + "\n")
