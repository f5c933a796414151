"""The executor that runs a search's jobs on Dask."""

from collections.abc import Sequence
from functools import partial

from ..jobs.local import Done, Task
from ..jobs.work import Runner
from ..model.puzzle import Puzzle
from .dask_tasks import Tasks, kept


class DaskExecutor:
    def __init__(self, tasks: Tasks, puzzle: Puzzle, order: Sequence[int], backend: str) -> None:
        self._tasks = tasks
        self._search = tasks.run, puzzle, order, backend

    def capacity(self) -> int:
        return self._tasks.capacity()

    def submit(self, key: int, task: Task) -> None:
        self._tasks.submit(key, partial(_run, *self._search, task))

    def collect(self, seconds: float) -> list[tuple[int, Done | None]]:
        return self._tasks.collect(seconds)

    def hurry(self) -> None:
        """Dask cannot interrupt a task, but each ends by itself within about a second."""


def _run(run: str, puzzle: Puzzle, order: Sequence[int], backend: str, task: Task) -> Done:
    runner = kept(run, lambda: Runner(puzzle, order, backend))
    outcome = runner.run(task.job, max_nodes=task.max_nodes, seconds=task.seconds, listed=task.listed)
    return Done(outcome, runner.backend)
