import functools
from typing import Any

from app.builder.results import read_results
from eternity2.hunting.figures import count_text, rates_text
from eternity2.hunting.yields import Yield
from eternity2.model.text import Catalogue


def context(t: Catalogue) -> dict[str, Any]:
    data = read_results("record_attempt")
    return {
        "hours": {clues: log["hours"] for clues, log in data.items()},
        "yields": {clues: [Yield(**found) for found in log["yields"]] for clues, log in data.items()},
        "count": functools.partial(count_text, t),
        "rate": functools.partial(rates_text, t),
    }
