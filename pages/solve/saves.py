"""Games in the browser's storage: one entry for each game, and a shelf that says which are in play."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import js
from pyodide.ffi import JsException

from app.storage import Stored
from eternity2 import Eternity2Error
from eternity2.model.pieces import EMPTY
from eternity2.play.game import SAVE_VERSION, Game


class Shelf(NamedTuple):
    level: str  # the last one played
    seeds: dict[str, str]  # the game in play at each level
    bests: dict[str, float]  # seconds


def _shelf(fields: dict[str, Any]) -> Shelf:
    seeds, bests = dict(fields["seeds"]), dict(fields["bests"])
    return Shelf(str(fields["level"]), {k: str(v) for k, v in seeds.items()}, {k: float(v) for k, v in bests.items()})


SHELF = Stored("shelf", 1, _shelf)


def _name(level: str, seed: str) -> str:
    return f"game:{level}:{seed}"


@functools.cache
def _stored(name: str) -> Stored[Game]:
    return Stored(name, SAVE_VERSION, Game.from_json)


def _progress(fields: dict[str, Any]) -> int:
    return 0 if fields["won"] else sum(code != EMPTY for code in fields["cells"])


def unfinished(level: str) -> dict[str, int]:
    """How many pieces are placed in each saved game of a level that is begun and not won, by seed."""
    keys, found = [], {}
    with contextlib.suppress(JsException, AttributeError):  # blocked storage has its own notice
        keys = sorted(js.Object.keys(js.localStorage))
    for key in keys:
        with contextlib.suppress(Eternity2Error):  # a damaged game is reported when it is opened
            seed = key.partition(_name(level, ""))[2]
            if seed and (placed := Stored(_name(level, seed), SAVE_VERSION, _progress).load()):
                found[seed] = placed
    return found


class Saves:
    """Games also stay in memory, so play goes on when storage fails. `report` gets the failure, or None once over."""

    def __init__(self, report: Callable[[Eternity2Error | None], object]) -> None:
        self._report = report
        self._games: dict[str, Game] = {}
        self._written: dict[str, dict[str, Any]] = {}
        self._failures: dict[str, Eternity2Error] = {}
        self.shelf = Shelf("3x3", {}, {})
        with self._attempt("shelf"):
            self.shelf = SHELF.load() or self.shelf

    @contextlib.contextmanager
    def _attempt(self, name: str) -> Iterator[None]:
        try:
            yield
            self._failures.pop(name, None)
        except Eternity2Error as error:
            self._failures[name] = error
        self._report(next(iter(self._failures.values()), None))

    def game(self, level: str, seed: str) -> Game:
        if (name := _name(level, seed)) not in self._games:
            saved = None
            with self._attempt(name):
                saved = _stored(name).load()
            self._games[name] = saved or Game(level, seed)
            self._written[name] = self._games[name].to_json()
        return self._games[name]

    def shelve(self, game: Game) -> None:
        self.shelf = self.shelf._replace(level=game.level, seeds=self.shelf.seeds | {game.level: game.seed})
        self.save_shelf()

    def save_shelf(self) -> None:
        with self._attempt("shelf"):
            if other_tab := SHELF.load():
                for level, seconds in other_tab.bests.items():
                    self.shelf.bests[level] = min(seconds, self.shelf.bests.get(level, seconds))
            SHELF.save(**self.shelf._asdict())

    def save(self, game: Game) -> None:
        """Also tries again whatever could not be saved before."""
        if "shelf" in self._failures:
            self.save_shelf()
        for name in {_name(game.level, game.seed), *self._failures} & self._games.keys():
            if (fields := self._games[name].to_json()) != self._written[name] or name in self._failures:
                with self._attempt(name):
                    _stored(name).save(**fields)
                    self._written[name] = fields

    def remove(self, game: Game) -> None:
        with self._attempt(name := _name(game.level, game.seed)):
            _stored(name).remove()

    def follow(self, key: str) -> None:
        """Another tab wrote this key. Its moves replace ours; its clock alone does not, as both clocks may run."""
        if (name := key.partition(":")[2]) in self._games:
            with contextlib.suppress(Eternity2Error):
                theirs = _stored(name).load()
                if theirs and (fields := theirs.to_json()) | {"seconds": 0} != self._written[name] | {"seconds": 0}:
                    self._games[name], self._written[name] = theirs, fields
