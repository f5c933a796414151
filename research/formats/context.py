from typing import Any

from eternity2.model.text import Catalogue
from pages.convert import context as converter


def context(t: Catalogue) -> dict[str, Any]:
    return {"reference": converter.context(t)["reference"]}
