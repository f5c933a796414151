"""The job tree under local processes, Dask and the HTTP server. Each node of the search is counted exactly once.

Every method is one transaction, durable when it returns, and safe to call from any thread.
"""

import itertools
import json
import math
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from ..model.board import Board
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from .ledger import Entry, Ledger, decode
from .schema import connect, jobs, searches, solutions
from .shape import Shape
from .work import Job, Outcome

_RESERVE = 16  # free jobs to keep in hand, besides one for each worker at work


class Lease(NamedTuple):
    id: int
    job: Job


class Solution(NamedTuple):
    board: Board
    found_at: float  # Unix time
    finder: str


class Status(NamedTuple):
    finished: bool
    nodes: int
    solutions: int
    share_done: float  # a rough guide: it takes sibling branches to be of one size
    jobs_free: int
    jobs_leased: int
    jobs_done: int
    jobs_uncounted: int  # if not 0, `nodes` is a lower bound
    deepest: Board


class JobTree:
    """`database` is a SQLite file, a URL, or None for memory. One that holds another search is refused."""

    def __init__(self, database: str | Path | None, puzzle: Puzzle, order: Sequence[int]) -> None:
        self.puzzle, self.shape = puzzle, Shape(puzzle, order)
        self.order = self.shape.order
        self._lock = threading.Lock()
        try:
            self._engine = connect(database)
            self._claim()
        except (sa.exc.SQLAlchemyError, ImportError) as error:
            cause = str(getattr(error, "orig", None) or error).splitlines()[0]
            raise Eternity2Error("jobs.database", cause=cause) from error

    def _claim(self) -> None:
        puzzle = self.puzzle
        ours = {"puzzle": [puzzle.width, puzzle.height, puzzle.pieces], "clues": puzzle.clues, "order": self.order}
        with self._engine.begin() as connection:
            if stored := connection.scalar(sa.select(searches.c.definition)):
                theirs = json.loads(stored)
                for part, value in ours.items():
                    if json.dumps(value) != json.dumps(theirs[part]):
                        raise Eternity2Error(f"jobs.other.{part}")
                self.id: str = theirs["id"]
                return
            ours["id"] = self.id = secrets.token_hex(16)  # job numbers mean something only within one database
            totals = {"nodes": "0", "unlisted": "0", "jobs_done": 0, "jobs_uncounted": 0, "deepest": ""}
            connection.execute(searches.insert(), {"id": 1, "definition": json.dumps(ours), **totals})
            ledger = Ledger(connection, self.shape)
            ledger.add([(Job(), 1.0)]) if self.order else ledger.solved((), "")
            ledger.flush()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Ledger]:
        with self._lock, self._engine.begin() as connection:
            yield (ledger := Ledger(connection, self.shape))
            ledger.flush()

    def lease(self, worker: str, seconds: float, ceiling: float = math.inf) -> Lease | None:
        """The largest free job. None means that none is free now, which is not to say that the search is finished."""
        with self.transaction() as ledger:
            found = ledger.find(ledger.free)
            if found and found[0].job == Job():  # the whole tree: leave some for the others
                ledger.remove(jobs.c.id == found[0].id)
                ledger.spread(Job(), 1.0, _RESERVE, ceiling)
                found = ledger.find(ledger.free)
            if not found:
                return None
            ledger.hold(worker, seconds, jobs.c.id == found[0].id)
            return Lease(found[0].id, found[0].job)

    def heartbeat(self, job_id: int, worker: str, seconds: float) -> bool:
        """False if the job is done or has gone to another worker."""
        with self.transaction() as ledger:
            return ledger.hold(worker, seconds, jobs.c.id == job_id, jobs.c.holder == worker)

    def release(self, job_id: int, worker: str) -> bool:
        with self.transaction() as ledger:
            return ledger.hold(None, 0, jobs.c.id == job_id, jobs.c.holder == worker)

    def release_all(self) -> None:
        """For a run that resumes from a checkpoint, whose earlier workers are gone."""
        with self.transaction() as ledger:
            ledger.hold(None, 0)

    def complete(self, job_id: int, worker: str, outcome: Outcome, ceiling: float = math.inf) -> bool:
        """The first outcome for a job counts, whoever holds its lease; any later one returns False.

        Raises `Eternity2Error`, and changes nothing, for an outcome that cannot be true.
        """
        with self.transaction() as ledger:
            if not (found := ledger.find(jobs.c.id == job_id)):
                return False
            _, job, share, _, _ = found[0]
            self.shape.check(job, outcome)
            ledger.remove(jobs.c.id == job_id)
            ledger.nodes += outcome.nodes
            ledger.unlisted += outcome.unlisted
            ledger.jobs_done += 1
            for trail in outcome.solutions:
                ledger.solved(trail, worker)
            ledger.reached(outcome.deepest)
            if outcome.rest is not None:
                short = _RESERVE + ledger.count(~ledger.free) - ledger.count(ledger.free)
                ledger.spread(Job(outcome.rest, job.floor), share, max(1, min(short, _RESERVE)), ceiling)
            return True

    def status(self) -> Status:
        with self.transaction() as ledger:
            left, share = ledger.connection.execute(sa.select(sa.func.count(), sa.func.sum(jobs.c.share))).one()
            listed = ledger.connection.execute(sa.select(sa.func.count()).select_from(solutions)).scalar_one()
            free, done = ledger.count(ledger.free), max(0.0, 1 - (share or 0))
            counts = free, left - free, ledger.jobs_done, ledger.jobs_uncounted
            return Status(
                not left, ledger.nodes, listed + ledger.unlisted, done, *counts, self.shape.board(ledger.deepest)
            )

    def solutions(self, limit: int = 100, offset: int = 0) -> list[Solution]:
        """Oldest first."""
        with self.transaction() as ledger:
            rows = ledger.connection.execute(solutions.select().order_by(solutions.c.id).limit(limit).offset(offset))
            return [Solution(self.shape.board(decode(row.trail)), row.found_at, row.finder) for row in rows]

    def frontier(self, limit: int | None = None) -> list[Entry]:
        """The jobs that are left, shallowest first."""
        with self.transaction() as ledger:
            return ledger.find(limit=limit)

    def consistent(self) -> bool:
        """Whether every job is a legal position, and no two overlap."""
        left = sorted(entry.job for entry in self.frontier())
        overlap = any(a.trail == b.trail or a.holds(b.trail) for a, b in itertools.pairwise(left))
        return not overlap and all(self.shape.legal(job.trail) for job in left)
