"""One transaction on the job store: the frontier of jobs, the solutions, and the totals that they move into."""

import hashlib
import math
import time
from typing import Any, NamedTuple

import sqlalchemy as sa

from ..search.state import Trail
from .schema import jobs, searches, solutions
from .shape import Shape
from .work import Job


def encode(trail: Trail) -> str:
    """With a mark after each code, so that an ancestor's text is a prefix of its descendant's."""
    return "".join(f"{code}." for code in trail)


def decode(text: str) -> Trail:
    return tuple(map(int, text.split(".")[:-1]))


class Entry(NamedTuple):
    id: int
    job: Job
    share: float
    holder: str | None
    expires: float


class Ledger:
    """Taking the totals' row for update makes transactions take turns, across processes too."""

    def __init__(self, connection: sa.Connection, shape: Shape) -> None:
        self.connection, self.shape, self.now = connection, shape, time.time()
        columns = searches.c.nodes, searches.c.unlisted, searches.c.jobs_done, searches.c.jobs_uncounted
        *counts, deepest = connection.execute(sa.select(*columns, searches.c.deepest).with_for_update()).one()
        self.nodes, self.unlisted, self.jobs_done, self.jobs_uncounted = map(int, counts)
        self.deepest = decode(deepest)
        self._read = self._totals()

    def _totals(self) -> dict[str, Any]:
        counts = {"jobs_done": self.jobs_done, "jobs_uncounted": self.jobs_uncounted}
        return counts | {"nodes": str(self.nodes), "unlisted": str(self.unlisted), "deepest": encode(self.deepest)}

    def flush(self) -> None:
        if (totals := self._totals()) != self._read:
            self.connection.execute(searches.update(), totals)

    @property
    def free(self) -> sa.ColumnElement[bool]:
        return jobs.c.expires <= self.now

    def find(self, *conditions: sa.ColumnElement[bool], limit: int | None = 1, deepest: bool = False) -> list[Entry]:
        """Shallowest first, so largest first, unless `deepest`."""
        query = jobs.select().where(*conditions).order_by(jobs.c.floor.desc() if deepest else jobs.c.floor, jobs.c.id)
        return [
            Entry(row.id, Job(decode(row.stem + row.tail), row.floor), row.share, row.holder, row.expires)
            for row in self.connection.execute(query.limit(limit))
        ]

    def count(self, *conditions: sa.ColumnElement[bool]) -> int:
        return self.connection.execute(sa.select(sa.func.count()).select_from(jobs).where(*conditions)).scalar_one()

    def hold(self, holder: str | None, seconds: float, *conditions: sa.ColumnElement[bool]) -> bool:
        """Lease these jobs, or free them if there is no holder."""
        update = jobs.update().where(*conditions).values(holder=holder, expires=self.now + seconds if holder else 0)
        return bool(self.connection.execute(update).rowcount)

    def remove(self, condition: sa.ColumnElement[bool]) -> int:
        return self.connection.execute(jobs.delete().where(condition)).rowcount

    def add(self, parts: list[tuple[Job, float]]) -> None:
        rows = [
            {"stem": encode(trail[:floor]), "tail": encode(trail[floor:]), "floor": floor, "share": share, "expires": 0}
            for (trail, floor), share in parts
            if floor < len(self.shape.order)  # below a full board there is nothing to search
        ]
        if rows:
            self.connection.execute(jobs.insert(), rows)

    def split(self, job: Job, share: float) -> list[tuple[Job, float]]:
        """The parts of a job, with the placements and solutions that splitting made entered in the totals."""
        parts = self.shape.split(job, share)
        for part, _ in parts if job.fresh else parts[1:]:
            self.nodes += 1
            self.reached(part.trail)
            if part.floor == len(self.shape.order):
                self.solved(part.trail, "")
        return [part for part in parts if part[0].floor < len(self.shape.order)]

    def spread(self, job: Job, share: float, wanted: int, ceiling: float = math.inf) -> None:
        """Add a job, cut at its top into at least `wanted` parts if it has that many.

        Cutting places pieces, so it stops before the total of nodes could pass `ceiling`.
        """
        parts = [(job, share)] if job.floor < len(self.shape.order) else []
        for _ in range(4 * wanted + len(self.shape.order)):
            if not 0 < len(parts) < wanted:
                break
            parts.sort(key=lambda part: (part[0].fresh, part[0].floor))
            if ceiling < math.inf and self.nodes + len(self.shape.split(*parts[0])) > ceiling:
                break
            parts = parts[1:] + self.split(*parts[0])
        self.add(parts)

    def reached(self, trail: Trail) -> None:
        if len(trail) > len(self.deepest):
            self.deepest = trail

    def solved(self, trail: Trail, finder: str) -> None:
        self.reached(trail)
        digest = hashlib.sha256(encode(trail).encode()).hexdigest()
        if self.connection.scalar(sa.select(solutions.c.id).where(solutions.c.digest == digest)) is None:
            row = {"digest": digest, "trail": encode(trail), "found_at": self.now, "finder": finder}
            self.connection.execute(solutions.insert(), row)
