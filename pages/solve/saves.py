"""Games in the browser's storage: one entry for each game, and a shelf that says which are in play."""

import functools
from typing import Any, NamedTuple

from app.storage import Stored
from eternity2.play.game import SAVE_VERSION, Game


class Shelf(NamedTuple):
    level: str  # the last one played
    seeds: dict[str, str]  # the game in play at each level
    bests: dict[str, float]  # seconds


def _shelf(fields: dict[str, Any]) -> Shelf:
    seeds, bests = dict(fields["seeds"]), dict(fields["bests"])
    return Shelf(str(fields["level"]), {k: str(v) for k, v in seeds.items()}, {k: float(v) for k, v in bests.items()})


SHELF = Stored("shelf", 1, _shelf)


@functools.cache
def stored_game(level: str, seed: str) -> Stored[Game]:
    return Stored(f"game:{level}:{seed}", SAVE_VERSION, Game.from_json)
