import math
from typing import Any

from app.charts import Axis, Series, chart
from eternity2.model.text import Catalogue
from research.results import read

# The one-minute hunts of docs/performance.md, which have the same seeds: nodes a second, and scores.
_RATE, _MINUTE_SCORES = 92e6, (465, 465, 465, 464, 465)


def context(t: Catalogue) -> dict[str, Any]:
    data = read("score_and_time")
    fit, top, target = data["fit"], data["top"], data["target"]
    slope, minute, at_top = math.log10(fit["factor"]), math.log10(60 * _RATE), math.log10(data["medians"][-1])

    def points(nodes: list[int]) -> list[tuple[float, float]]:
        return [(score, math.log10(count)) for score, count in enumerate(nodes, data["lowest"])]

    line = [(score, fit["log10_target"] - slope * (target - score)) for score in (fit["start"], target)]
    series = [
        Series(t("lab.each_seed"), [point for run in data["runs"] for point in points(run)], "dots"),
        Series(t("lab.median"), points(data["medians"])),
        Series(t("lab.extrapolation"), line),
    ]
    unreached = max(_MINUTE_SCORES) + 1
    least_slope = (minute - at_top) / (unreached - top)
    floor = at_top + least_slope * (target - top)
    across, up = Axis(t("lab.score"), data["lowest"], target + 1), Axis(t("lab.nodes"), log=True)
    return {
        "data": data,
        "climb": chart(t, series, across, up, [(minute, t("lab.minute"))]),
        "millions": _RATE / 1e6,
        "fit_minutes": 10 ** (fit["log10_target"] - minute),
        "minute_predicted": math.floor(target - (fit["log10_target"] - minute) / slope),
        "minute_scores": _MINUTE_SCORES,
        "unreached": unreached,
        "least_factor": 10**least_slope,
        "floor": floor,
        "floor_hours": 10 ** (floor - minute) / 60,
        "tenfold_days": 10 ** (at_top + target - top - minute) / 60 / 24,
        "last": [run[top - data["lowest"]] for run in data["runs"]],
        "factors": [seed["factor"] for seed in data["seeds"]],
        "targets": [seed["log10_target"] for seed in data["seeds"]],
    }
