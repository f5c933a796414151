"""How long a number of tries takes. Both are logarithms, because a float cannot hold them."""

import math

from eternity2.model.text import Catalogue

ASSUMED_RATE = 1_000_000  # tries a second, until the reader measures
_UNITS = (("years", 365.25 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


def duration(t: Catalogue, log10_tries: float, rate: float) -> str:
    for unit, seconds in _UNITS:
        amount = log10_tries - math.log10(rate * seconds)
        if amount >= 6:
            return t("algorithms.wall.ages", amount=t.scientific(amount))
        if amount >= 0:
            return t(f"algorithms.wall.units.{unit}", count=round(10**amount))
    return t("algorithms.wall.instant")
