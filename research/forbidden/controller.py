import secrets

from app.page import Page
from eternity2.analysis.fitting import draw_feasible
from eternity2.model.rng import Random

from .view import INNER, view

_PIECES = ("piece1", "piece2", "piece3", "piece4")


class Controller(Page):
    async def mount(self) -> None:
        self._random = Random(secrets.randbits(32))
        self.read_link(("cells", *_PIECES))
        self._show()

    @property
    def _names(self) -> tuple[str, ...]:
        return _PIECES[: int(self.value("cells"))]

    def changed(self, name: str) -> None:
        self._show()
        self.write_link({key: self.value(key) for key in ("cells", *self._names)})

    def do_draw(self, _: object) -> None:
        self._choose(self._random.shuffled(INNER))

    def do_feasible(self, _: object) -> None:
        self._choose(draw_feasible(INNER, len(self._names), self._random))

    def _choose(self, numbers: list[int]) -> None:
        for name, number in zip(self._names, numbers, strict=False):
            self.set_value(name, number)
        self.changed("cells")

    def _show(self) -> None:
        for name in _PIECES:
            self.control(name).closest("label").hidden = name not in self._names
        markup, verdict = view(self.t, [int(self.value(name)) for name in self._names])
        self.find("#block").innerHTML = markup
        self.find("#verdict").textContent = verdict
