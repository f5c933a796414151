"""The routes of our own pullers."""

from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from ..jobs.tree import JobTree
from ..jobs.work import MAX_LISTED, Outcome
from ..model.text import Message
from .activity import Activity

PREFIX = "/api/cluster/v1"

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
_Trail = Annotated[tuple[int, ...], Field(max_length=32 * 32)]


class Limits(NamedTuple):
    lease_seconds: float = 60
    job_seconds: float = 10
    job_nodes: int | None = None
    stock_lease_seconds: float = 6 * 3600  # stock clients send no heartbeat


class Caller(BaseModel):
    worker: Name
    search: str = Field(description="The `id` that GET /search gave.")


class Claim(Caller):
    job: int = Field(ge=0, lt=2**63)


class Result(Claim):
    nodes: int = Field(ge=0, lt=2**63)
    solutions: list[_Trail] = Field(default=[], max_length=MAX_LISTED)
    rest: _Trail | None = Field(default=None, description="Where the worker stopped, unless it finished the job.")
    deepest: _Trail = ()


def definition(tree: JobTree) -> dict[str, Any]:
    puzzle = tree.puzzle
    parts = {"width": puzzle.width, "height": puzzle.height, "pieces": puzzle.pieces, "clues": puzzle.clues}
    parts["order"] = tree.order
    return {"protocol": 1, "id": tree.id, **parts, "name": puzzle.name}


def cluster_routes(tree: JobTree, activity: Activity, limits: Limits) -> APIRouter:
    router, ours = APIRouter(prefix=PREFIX, tags=["cluster"]), definition(tree)

    def check(caller: Caller) -> None:
        if caller.search != ours["id"]:
            raise HTTPException(409, str(Message("server.other_search")))

    def finished() -> bool:
        with tree.transaction() as ledger:
            return not ledger.find()

    @router.get("/search")
    def search() -> dict[str, Any]:
        """The puzzle, its clues and the fill order."""
        return ours

    @router.post("/lease")
    def lease(caller: Caller) -> dict[str, Any]:
        """The largest free job. `job` is null while none is free."""
        check(caller)
        leased = tree.lease(caller.worker, limits.lease_seconds)
        done = leased is None and finished()
        activity.saw(caller.worker, "solving" if leased else "stopped" if done else "waiting")
        return {
            "finished": done,
            "job": {"id": leased.id, "trail": leased.job.trail, "floor": leased.job.floor} if leased else None,
            "lease_seconds": limits.lease_seconds,
            "job_seconds": limits.job_seconds,
            "job_nodes": limits.job_nodes,
        }

    @router.post("/heartbeat")
    def heartbeat(claim: Claim) -> dict[str, bool]:
        """Renews a lease. `held` is false once the job is done or has gone to another worker."""
        check(claim)
        activity.saw(claim.worker, "solving")
        return {"held": tree.heartbeat(claim.job, claim.worker, limits.lease_seconds)}

    @router.post("/release")
    def release(claim: Claim) -> dict[str, bool]:
        """Gives a job back untouched."""
        check(claim)
        activity.saw(claim.worker, "stopped")
        return {"released": tree.release(claim.job, claim.worker)}

    @router.post("/result")
    def result(report: Result) -> dict[str, bool]:
        """Verified and stored before the reply. Only the first result for a job is `accepted`."""
        check(report)
        outcome = Outcome(report.nodes, tuple(report.solutions), 0, report.rest, report.deepest)
        accepted, done = tree.complete(report.job, report.worker, outcome), finished()
        activity.saw(report.worker, "stopped" if done else "reporting", accepted, report.nodes * accepted)
        return {"accepted": accepted, "finished": done}

    @router.get("/status")
    def status() -> dict[str, Any]:
        """`nodes` is a lower bound unless `jobs_uncounted` is 0."""
        now = tree.status()
        edges = now.deepest.board_edges if tree.puzzle.colors <= 25 else None
        return now._asdict() | {
            "nodes_per_second": 0.0 if now.finished else activity.nodes_per_second(),
            "workers": [worker._asdict() for worker in activity.workers()],
            "deepest": {"placed": now.deepest.placed, "board": now.deepest.cells, "board_edges": edges},
        }

    return router
