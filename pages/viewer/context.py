from typing import Any

from eternity2.model.records import records
from eternity2.model.text import Catalogue


def context(t: Catalogue) -> dict[str, Any]:
    known = [(name, f"{record.board.score} · {record.finder}, {record.year}") for name, record in records().items()]
    return {"known": [*known, ("clues", t("viewer.clues_board"))]}
