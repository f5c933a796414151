"""Decides, after each window of nodes, whether an attempt is worth going on with.

Some openings leave far better pieces than others, and it shows in how often the search gets deep. The deepest
landmarks say most, but are seldom reached, so several are averaged.
"""

from collections.abc import Sequence

_LANDMARKS = (200 / 256, 224 / 256, 232 / 256, 240 / 256)  # shares of the full depth
_SPAN = 4  # levels counted at each, since a single one can be thin by chance of the schedule
_KEEP, _MEMORY = 0.35, 0.965  # an attempt goes on while its fading average beats this share of everyone's


class Judge:
    """Counts compare only under one schedule, so each schedule gets a new judge."""

    def __init__(self, nodes_per_depth: Sequence[int]) -> None:
        self._first = self._last = _at_landmarks(nodes_per_depth)
        self._windows = 0
        self._recent: float | None = None

    def keeps(self, nodes_per_depth: Sequence[int]) -> bool:
        """After a False, the next window belongs to a new attempt."""
        now, self._windows = _at_landmarks(nodes_per_depth), self._windows + 1
        counts = zip(self._first, self._last, now, strict=True)
        found = sum((c - b) / (c - a) for a, b, c in counts if c > a) * self._windows / len(now)
        recent = found if self._recent is None else _MEMORY * self._recent + (1 - _MEMORY) * found
        self._last, self._recent = now, recent if recent > _KEEP else None
        return self._recent is not None


def _at_landmarks(nodes_per_depth: Sequence[int]) -> list[int]:
    ends = [int(len(nodes_per_depth) * share) for share in _LANDMARKS]
    return [sum(nodes_per_depth[max(0, end - _SPAN) : end]) for end in ends]
