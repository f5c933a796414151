from typing import Any

from eternity2.model.records import records
from eternity2.model.text import Catalogue


def context(t: Catalogue) -> dict[str, Any]:
    return {"record": records()["blackwood-470"]}
