from typing import Any

from eternity2.model.text import Catalogue
from eternity2.play.game import GENERATED_LEVELS, LEVELS


def context(t: Catalogue) -> dict[str, Any]:
    prefixes = {level: "solve.levels." if level in GENERATED_LEVELS else "choice.puzzles." for level in LEVELS}
    return {"levels": [(level, t(prefix + level)) for level, prefix in prefixes.items()]}
