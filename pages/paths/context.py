from typing import Any

from eternity2 import FILL_ORDERS
from eternity2.model.text import Catalogue


def context(t: Catalogue) -> dict[str, Any]:
    return {"orders": [(name, t(f"choice.orders.{name}")) for name in FILL_ORDERS]}
