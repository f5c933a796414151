from typing import Any

from app.charts import bars
from eternity2.art.motifs import MOTIF_NAMES
from eternity2.art.svg import render_tiles
from eternity2.model.text import Catalogue
from research.results import read


def context(t: Catalogue) -> dict[str, Any]:
    data = read("design")
    frame = [(color,) * 4 for color in range(1, data["frame_colors"] + 1)]
    return {
        "data": data,
        "supply": bars([(t(f"motif.{MOTIF_NAMES[c]}"), x, t.number(x)) for c, x in enumerate(data["sides"], 1)]),
        "rare": render_tiles([frame], cell=52, gap=12, title=t("why.rare")),
    }
