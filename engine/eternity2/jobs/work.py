"""A job, and running one. Standard library only, so a worker starts quickly.

The exact search tries codes in rising order, so it visits trails in the order that Python compares tuples.
"""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..model.puzzle import Puzzle
from ..search.search import Search
from ..search.state import Trail

MAX_LISTED = 500  # solutions in one outcome; a job that finds more hands back its rest


class Job(NamedTuple):
    """Every node after `trail` that keeps its first `floor` codes. The placements of `trail` are already counted."""

    trail: Trail = ()
    floor: int = 0

    @property
    def fresh(self) -> bool:
        """Whether it is the whole subtree below its trail, as opposed to the rest of one."""
        return self.floor == len(self.trail)

    def holds(self, trail: Trail) -> bool:
        return trail[: self.floor] == self.trail[: self.floor] and trail > self.trail


class Outcome(NamedTuple):
    nodes: int
    solutions: tuple[Trail, ...] = ()
    unlisted: int = 0  # solutions that were only counted
    rest: Trail | None = None  # where the worker stopped, unless it finished the job
    deepest: Trail = ()  # of all that this worker has searched


class Runner:
    """Compiles once for a puzzle and an order, and then runs any number of their jobs."""

    def __init__(self, puzzle: Puzzle, order: Sequence[int], backend: str = "compiled") -> None:
        self._search = Search(puzzle, order, backend=backend)
        self.backend = self._search.backend

    def run(
        self,
        job: Job,
        *,
        max_nodes: int | None = None,
        seconds: float = math.inf,
        listed: int = MAX_LISTED,
        interrupted: Callable[[], bool] = lambda: False,
    ) -> Outcome:
        """Stops at a limit, after `listed` solutions, or when interrupted. `listed=0` only counts solutions."""
        search, deadline = self._search, time.monotonic() + seconds
        search.resume_from(job.trail, job.floor)
        first_node, first_solution, found = search.nodes, search.solution_count, list[Trail]()
        while not search.exhausted and not (listed and len(found) == listed) and not interrupted():
            left = None if max_nodes is None else first_node + max_nodes - search.nodes
            if left == 0:
                break
            found += search.collect(listed - len(found), left, 0.02)
            if time.monotonic() >= deadline:
                break
        deepest = search.deepest.cells
        return Outcome(
            search.nodes - first_node,
            tuple(found),
            search.solution_count - first_solution - len(found),
            None if search.exhausted else tuple(search.trail),
            tuple(deepest[cell] for cell in search.order if deepest[cell] >= 0),
        )
