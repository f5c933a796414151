from math import log10
from typing import Any

from eternity2.analysis.arrangements import arrangements
from eternity2.model.named import named_puzzle
from eternity2.model.records import records
from eternity2.model.text import Catalogue

_WAYS = (
    (
        "home.curious.title",
        "home.curious.text",
        (
            ("home.curious.play", "/playground/solve"),
            ("home.curious.meet", "/puzzle"),
            ("home.curious.why", "/research/why"),
        ),
    ),
    (
        "home.teacher.title",
        "home.teacher.text",
        (
            ("home.teacher.lesson", "/algorithms"),
            ("home.teacher.print", "/playground/print"),
            ("home.teacher.race", "/playground/paths"),
        ),
    ),
    (
        "home.writer.title",
        "home.writer.text",
        (
            ("home.writer.tutorial", "/research/build/tutorial"),
            ("home.writer.counts", "/research/build/validation"),
            ("home.writer.score", "/viewer"),
        ),
    ),
)


def context(t: Catalogue) -> dict[str, Any]:
    best = ((t("home.solved.best"), "blackwood-470"), (t("home.solved.five"), "riotte-464"))
    return {
        "record": records()["blackwood-470"],
        "boards": [(label, name, records()[name].board) for label, name in best],
        "log_arrangements": log10(arrangements(named_puzzle("official").with_clues("starter"))),
        "ways": _WAYS,
    }
