"""The box of the `importer` template macro: reads what is typed, pasted, dropped or picked, and says how it read it."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import JsException

from eternity2.formats.decoding import decode
from eternity2.formats.document import FORMATS, MAX_BYTES, Assumption, Document
from eternity2.formats.reader import read
from eternity2.model.puzzle import Puzzle
from eternity2.model.text import Eternity2Error

from .dom import element
from .page import Page

_TYPING_SECONDS = 0.25


class Importer:
    """Calls `on_document` after each good reading. A bad one calls nothing, so the page keeps its last good board."""

    def __init__(
        self, page: Page, on_document: Callable[[Document], object], on_empty: Callable[[], object] = lambda: None
    ) -> None:
        self._page, self._t, self._on_document, self._on_empty = page, page.t, on_document, on_empty
        self._box = page.control("source")
        self._drop_label = page.find("[data-importer]").dataset.dropLabel
        self._parts = parts = {node.dataset.part: node for node in page.all("[data-importer] [data-part]")}
        self._document: Document | None = None
        self._kept: Puzzle | None = None
        self._assumptions: dict[str, Assumption] = {}
        self._fault: tuple[int, int] | None = None
        self._typing: asyncio.Task[None] | None = None
        parts["format"].append(*(element("option", name, value=name) for name in FORMATS))

        on = page.scope.on
        on(self._box, "input", self._typed)
        on(self._box, "paste", self._pasting)
        on(parts["file"], "change", self._picked)
        on(parts["clear"], "click", lambda _: self.clear())
        on(parts["locate"], "click", lambda _: self._point())
        on(parts["overrides"], "change", lambda _: self._read())
        on(parts["keep"], "change", self._keep)
        on(parts["format"], "change", lambda event: self._override("format", event.target.value))
        on(
            parts["assumptions"],
            "change",
            lambda event: self._override(event.target.dataset.option, event.target.value),
        )
        on(js.document, "dragover", self._dragging)
        on(js.document, "dragleave", self._left)
        on(js.document, "drop", self._dropped)

    @property
    def fault(self) -> str:
        """Why the last reading failed, in the visitor's words."""
        return str(self._parts["fault"].textContent)

    def load(self, data: str | bytes) -> bool:
        """Fill the box and read it afresh. Returns whether it could be read."""
        self._forget_overrides()
        try:
            self._box.value = decode(data)
        except Eternity2Error as error:
            self._show_error(error)
            return False
        return self._read(point=True)

    def resume(self) -> bool:
        """Read what was typed or picked before Python was ready. Returns whether that gave a document now."""
        self._page.scope.call(self._picked, None)
        return self._read()

    def clear(self) -> None:
        self._box.value = ""
        self._read()

    def _read(self, point: bool = False) -> bool:
        if self._typing:
            self._typing.cancel()
        text: str = self._box.value
        if not text.strip():
            self._forget_overrides()
            self._show(None)
            self._on_empty()
            return False
        try:
            document = read(text, self._overrides(), self._kept)
        except Eternity2Error as error:
            self._show_error(error, _locate(text, error))
            if point:
                self._point()
            return False
        self._show(document)
        self._on_document(document)
        return True

    def _typed(self, event: Any) -> None:
        """Only a paste selects the fault at once: while someone types, their next key would replace the selection."""
        pasted = getattr(event, "inputType", "") == "insertFromPaste"

        async def later() -> None:
            await asyncio.sleep(0 if pasted else _TYPING_SECONDS)
            self._typing = None
            self._read(point=pasted)

        if self._typing:
            self._typing.cancel()
        self._typing = self._page.scope.spawn(later())

    def _pasting(self, _: Any) -> None:
        if self._box.selectionEnd - self._box.selectionStart == self._box.textLength:
            self._forget_overrides()

    def _picked(self, _: Any) -> Any:
        picker = self._parts["file"]
        file = picker.files.item(0)
        picker.value = ""  # so that picking the same file again reads it again
        return self._open(file) if file else None

    def _takes(self, event: Any) -> bool:
        """Files anywhere, and links or text except over a field, where the browser inserts them itself."""
        types = list(event.dataTransfer.types)
        return "Files" in types or ("text/plain" in types and event.target.nodeName not in ("TEXTAREA", "INPUT"))

    def _dragging(self, event: Any) -> None:
        if self._takes(event):
            event.preventDefault()
            self._page.root.setAttribute("data-dropping", self._drop_label)

    def _left(self, _: Any) -> None:
        self._page.root.removeAttribute("data-dropping")

    def _dropped(self, event: Any) -> Any:
        self._left(event)
        if not self._takes(event):
            return None
        event.preventDefault()
        file = event.dataTransfer.files.item(0)
        return self._open(file) if file else self.load(event.dataTransfer.getData("text/plain"))

    async def _open(self, file: Any) -> None:
        try:
            data = await file.slice(0, MAX_BYTES + 1).arrayBuffer()  # one byte too many is enough to be refused
        except JsException:
            self._show_error(Eternity2Error("importer.unreadable", name=file.name))
        else:
            self.load(data.to_bytes())

    def _keep(self, event: Any) -> None:
        self._kept = self._document.puzzle if event.target.checked and self._document else None
        if not self._kept:
            self._read()

    def _overrides(self) -> dict[str, str]:
        words: list[str] = self._parts["overrides"].value.split()
        if bad := [word for word in words if "=" not in word]:
            raise Eternity2Error("importer.bad_override", found=bad[0][:40])
        overrides = dict(word.split("=", 1) for word in words)
        self._parts["format"].value = overrides.get("format", "")
        return overrides

    def _override(self, option: str, value: str) -> None:
        field, value = self._parts["overrides"], "".join(value.split())
        others = [word for word in field.value.split() if word.partition("=")[0] != option]
        field.value = " ".join([*others, f"{option}={value}"] if value else others)
        self._read()

    def _forget_overrides(self) -> None:
        self._parts["overrides"].value = self._parts["format"].value = ""
        self._assumptions = {}

    def _show(self, document: Document | None) -> None:
        self._show_error(None)
        self._document = document
        self._parts["keep"].disabled = not (document or self._kept)
        self._fill("detected", [self._summary(document)] if document else [])
        problems = document.problems if document else ()
        self._fill("problems", [element("li", self._t.say(problem.message)) for problem in problems])

        # What was overridden is no longer assumed, but its control stays so that it can be changed back.
        overrides = self._overrides()
        listed = list(document.assumptions if document else ())
        options = {assumption.option for assumption in listed}
        listed += [a for option, a in self._assumptions.items() if option in overrides and option not in options]
        self._assumptions = {assumption.option: assumption for assumption in listed}
        focused = js.document.activeElement.getAttribute("data-option")
        self._fill("assumptions", [self._row(a, overrides.get(a.option), a.option in options) for a in listed])
        if focused in self._assumptions:
            self._page.find(f'[data-option="{focused}"]').focus()

    def _summary(self, document: Document) -> str:
        size = {"width": document.puzzle.width, "height": document.puzzle.height}
        return self._t(f"importer.detected.{document.kind}", format=document.format, **size)

    def _row(self, assumption: Assumption, chosen: str | None, current: bool) -> Any:
        value = assumption.value if chosen is None else chosen
        if assumption.choices:
            choices = dict.fromkeys((*assumption.choices, value))
            control = element("select", *(element("option", c, value=c, selected=c == value) for c in choices))
        else:
            control = element("input", type="text", value=value, spellcheck="false", autocomplete="off")
        control.setAttribute("data-option", assumption.option)
        control.toggleAttribute("data-overridden", chosen is not None)
        text = self._t.say(assumption.message) if current else self._t("importer.chosen", option=assumption.option)
        return element("label", element("span", text), control)

    def _fill(self, part: str, children: list[Any]) -> None:
        self._parts[part].replaceChildren(*children)
        self._parts[part].hidden = not children

    def _show_error(self, error: Eternity2Error | None, fault: tuple[int, int] | None = None) -> None:
        self._fault = fault
        self._parts["error"].hidden = error is None
        self._parts["fault"].textContent = self._t.say(error.message) if error else ""
        self._parts["locate"].hidden = fault is None
        self._box.setAttribute("aria-invalid", "true" if error else "false")
        if error:
            self._fill("detected", [])
            self._fill("problems", [])
            if self._parts["overrides"].value:
                self._parts["settings"].open = True

    def _point(self) -> None:
        if not self._fault:
            return
        box, text = self._box, self._box.value
        # Lines wrap, so the height of the text before the fault is the only way to know how far to scroll.
        box.value = text[: self._fault[0]]
        top = box.scrollHeight - box.clientHeight
        box.value = text
        box.focus()
        box.setSelectionRange(*(len(text[:at].encode("utf-16-le", "replace")) // 2 for at in self._fault))
        box.scrollTop = top + box.clientHeight / 2 if top else 0


def _locate(text: str, error: Eternity2Error) -> tuple[int, int] | None:
    """The span of `text` that an error is about: a cell's four letters in a link, or else a line."""
    letters = re.search(r"(?:board_edges=|\A\s*(?=\w+\s*\Z))(\w+)", text)
    if error.cell is not None and letters and (start := letters.start(1) + 4 * error.cell) < letters.end(1):
        return start, min(start + 4, letters.end(1))
    lines = text.split("\n")
    if error.line is None or not 1 <= error.line <= len(lines):
        return None
    start = sum(len(line) + 1 for line in lines[: error.line - 1])
    return start, start + len(lines[error.line - 1])
