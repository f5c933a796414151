"""What the pydantic models of links and JSON files share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from ..model.grid import Grid
from ..model.text import Eternity2Error, Message
from .document import Model

M = TypeVar("M", bound=Model)
_EXPECTED = {"int": "number", "finite": "number", "string": "text", "list": "list", "model": "object"}


class Sized(Model):
    size: int | None = None
    width: int | None = None
    height: int | None = None

    def grid(self, cells: int) -> Grid | None:
        """The size stated, if any. One side is enough, since `cells` gives the other."""
        width = self.size if self.width is None else self.width
        height = self.size if self.height is None else self.height
        if self.size not in (None, width, height, cells):
            raise Eternity2Error("formats.twice", name="size")
        if width is None:
            return None if height is None else Grid(cells // max(height, 1), height)
        return Grid(width, cells // max(width, 1) if height is None else height)


def validated(model: type[M], values: Mapping[str, Any]) -> M:
    """Says pydantic's first complaint in our own words, which are translated."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
        if fault["type"] == "missing":
            raise Eternity2Error("formats.field.missing", name=name) from None
        wanted = Message(f"formats.expected.{_EXPECTED.get(fault['type'].partition('_')[0], 'other')}")
        raise Eternity2Error(
            "formats.field.wrong", name=name, found=ascii(fault["input"])[:40], wanted=wanted
        ) from None
