import functools
from typing import Any

from app.builder.results import read_results
from eternity2.hunting.figures import count_text, rates_text
from eternity2.hunting.yields import Yield
from eternity2.model.text import Catalogue


def context(t: Catalogue) -> dict[str, Any]:
    yields = {clues: [Yield(**found) for found in rows] for clues, rows in read_results("record_attempt").items()}
    return {
        "hours": {clues: rows[0].seconds / 3600 for clues, rows in yields.items()},
        "yields": yields,
        "count": functools.partial(count_text, t),
        "rate": functools.partial(rates_text, t),
    }
