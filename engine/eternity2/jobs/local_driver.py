"""Runs a job tree to its end or to a limit, on local processes or on Dask."""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from .local import Done, Task
from .tree import JobTree

_HOLDER = "solve"
_LEASE_SECONDS = 1e9  # the executor reports a lost job, so no lease has to expire
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.5  # for the jobs in flight at a stop
_SHORTEST_JOB, _LONGEST_JOB = 0.04, 1.0  # seconds


class Executor(Protocol):
    def capacity(self) -> int:
        """How many tasks to keep in flight just now."""

    def submit(self, key: int, task: Task) -> None: ...

    def collect(self, seconds: float) -> list[tuple[int, Done | None]]:
        """Wait at most this long for tasks to end. None stands for one that was lost."""

    def hurry(self) -> None:
        """No more tasks will come: end those in flight early, if that can be done."""


class Limits(NamedTuple):
    counting: bool = False
    max_nodes: int | None = None  # of the whole search, with the earlier runs on its checkpoint
    seconds: float = math.inf  # of this run
    job_nodes: int | None = None


class Driver:
    """A job in flight has its nodes set aside, so that together they cannot pass `max_nodes`."""

    def __init__(self, tree: JobTree, limits: Limits, backend: str) -> None:
        self._tree, self._limits = tree, limits
        self._flying: dict[int, int] = {}  # the nodes set aside for each job
        self.totals = tree.status()
        self.resumed_nodes = self.totals.nodes
        self.backend = backend  # "python" if any worker had to fall back on it
        self.seconds = 0.0

    @property
    def status(self) -> str:
        if self.totals.solutions and not self._limits.counting:
            return "solved"
        return "exhausted" if self.totals.finished else "stopped"

    @property
    def solutions(self) -> int:
        """Several workers may find one at once, but only a count reports more than the first."""
        return self.totals.solutions if self._limits.counting else min(1, self.totals.solutions)

    @property
    def backtracks(self) -> int:
        """Every placement, except those that an unfinished job stands on."""
        trails = [entry.job.trail for entry in self._tree.frontier()]
        return self.totals.nodes - len({trail[: end + 1] for trail in trails for end in range(len(trail))})

    @property
    def over(self) -> bool:
        return self.status != "stopped" or self.totals.nodes >= self._most_nodes or self.seconds >= self._limits.seconds

    def run(self, executor: Executor, go_on: Callable[[], bool]) -> None:
        started = time.monotonic()
        while not self.over and go_on():
            self._hand_out(executor)
            self._take_in(executor)
            self.seconds = time.monotonic() - started
        executor.hurry()
        deadline = time.monotonic() + _GRACE_SECONDS
        while self._flying and self.status == "stopped" and time.monotonic() < deadline:
            self._take_in(executor)
        self.seconds = time.monotonic() - started

    @property
    def _most_nodes(self) -> float:
        return math.inf if self._limits.max_nodes is None else self._limits.max_nodes

    @property
    def _ceiling(self) -> float:
        """What the tree's total may reach without touching what is set aside."""
        return self._most_nodes - sum(self._flying.values())

    def _hand_out(self, executor: Executor) -> None:
        limits = self._limits
        # Only a job that comes back can be split, so they are short at first.
        seconds = min(max(_SHORTEST_JOB, self.seconds / 4), _LONGEST_JOB, limits.seconds - self.seconds)
        for room in range(executor.capacity() - len(self._flying), 0, -1):
            if self.totals.nodes >= self._ceiling:
                return
            lease = self._tree.lease(_HOLDER, _LEASE_SECONDS, self._ceiling)
            if lease is None or limits.max_nodes is not None:  # leasing may split, which places pieces
                self.totals = self._tree.status()
            if lease is None:
                return
            nodes = limits.job_nodes
            if limits.max_nodes is not None:
                share = -((self.totals.nodes - int(self._ceiling)) // room)
                nodes = min(share, nodes or share)
            self._flying[lease.id] = nodes or 0
            executor.submit(lease.id, Task(lease.job, nodes, seconds, 0 if limits.counting else 1))

    def _take_in(self, executor: Executor) -> None:
        results = executor.collect(_POLL_SECONDS)
        for job_id, done in results:
            del self._flying[job_id]
            if done is None:
                self._tree.release(job_id, _HOLDER)
                continue
            self._tree.complete(job_id, _HOLDER, done.outcome, self._ceiling)
            if done.backend == "python":
                self.backend = done.backend
        if results:
            self.totals = self._tree.status()


@contextmanager
def open_tree(checkpoint: Path | None, puzzle: Puzzle, order: Sequence[int]) -> Iterator[JobTree]:
    """A tree for this run alone, with the jobs that an earlier run left in flight set free."""
    with ExitStack() as stack:
        if checkpoint:
            checkpoint = Path(os.path.realpath(checkpoint))
            stack.enter_context(_locked(checkpoint))
        tree = stack.enter_context(closing(JobTree(checkpoint, puzzle, order)))
        tree.release_all()
        yield tree


@contextmanager
def _locked(checkpoint: Path) -> Iterator[None]:
    """SQLite's lock on an empty file beside it: that works on every platform, and ends with a killed process."""
    with ExitStack() as stack:
        try:
            lock = stack.enter_context(closing(sqlite3.connect(f"{checkpoint}.lock", timeout=0.5)))
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise Eternity2Error("spread.in_use", path=str(checkpoint)) from error
            raise Eternity2Error("spread.unwritable", path=str(checkpoint), cause=str(error)) from error
        yield
