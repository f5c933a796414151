import functools
import json
import math
from typing import Any

from app.builder.results import read_results
from eternity2.art.charts import Axis, Series, chart
from eternity2.hunting.figures import count_text
from eternity2.hunting.yields import Yield
from eternity2.model.text import Catalogue

from .view import FIRST, chance

_HOURS_A_YEAR = 8766


def duration(t: Catalogue, hours: float) -> str:
    units = {"seconds": 1 / 3600, "minutes": 1 / 60, "hours": 1, "days": 24, "years": _HOURS_A_YEAR}
    unit = max((name for name, size in units.items() if hours >= 2 * size), key=units.__getitem__, default="seconds")
    value = float(f"{hours / units[unit]:.2g}")
    return t(f"score_and_time.units.{unit}", value=t.number(value, int(value < 10)))


def context(t: Catalogue) -> dict[str, Any]:
    data = read_results("score_and_time")

    series = []
    for clues, costs in data.items():
        points = [(row["score"], math.log10(row["hours"][0])) for row in costs["rows"]]
        series.append(Series(t(f"score_and_time.rules.{clues}"), points))
    measured = [(r["score"], math.log10(r["hours"][0])) for c in data.values() for r in c["rows"] if r["measured"]]
    series.append(Series(t("score_and_time.measured"), measured, "dots"))
    hours = {f"{clues}-{row['score']}": row["hours"] for clues, costs in data.items() for row in costs["rows"]}
    rules = {key: t(f"score_and_time.rules.{key.partition('-')[0]}") for key in hours}
    marks = [(math.log10(_HOURS_A_YEAR), t("score_and_time.year"))]
    return {
        "data": data,
        "count": lambda row: count_text(t, Yield(**row["found"])),
        "duration": functools.partial(duration, t),
        "cost": lambda clues, score: duration(t, hours[f"{clues}-{score}"][0]),
        "climb": chart(t, series, Axis(t("lab.score")), Axis(t("score_and_time.core_hours"), log=True), marks),
        "targets": [(key, f"{key.partition('-')[2]} · {rule}") for key, rule in rules.items()],
        "first": FIRST,
        "hours": json.dumps(hours),
        "answer": chance(t, hours[FIRST["target"]], int(FIRST["cores"]), int(FIRST["days"])),
    }
