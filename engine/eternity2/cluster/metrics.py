"""Prometheus metrics, read from the job store at each scrape so that they survive a restart."""

from collections.abc import Iterator

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily as Counter
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from ..jobs.tree import JobTree
from .activity import Activity


class _Totals(Collector):
    def __init__(self, tree: JobTree, activity: Activity) -> None:
        self._tree, self._activity = tree, activity

    def collect(self) -> Iterator[Metric]:
        now = self._tree.status()
        yield Counter("eternity2_nodes", "Placements counted.", now.nodes)
        yield Counter("eternity2_solutions", "Solutions verified.", now.solutions)
        yield Counter("eternity2_jobs_done", "Jobs finished.", now.jobs_done)
        yield Counter("eternity2_jobs_uncounted", "Jobs finished without a node count.", now.jobs_uncounted)
        yield Gauge("eternity2_jobs_free", "Jobs waiting for a worker.", now.jobs_free)
        yield Gauge("eternity2_jobs_leased", "Jobs that a worker holds.", now.jobs_leased)
        yield Gauge("eternity2_share_done", "Share of the tree searched, if siblings were equal.", now.share_done)
        yield Gauge("eternity2_deepest_pieces", "Pieces on the deepest board.", now.deepest.placed)
        yield Gauge("eternity2_workers", "Workers heard from in the last hour.", len(self._activity.workers()))
        yield Gauge("eternity2_finished", "1 once the whole tree is searched.", now.finished)


def metrics_routes(tree: JobTree, activity: Activity) -> APIRouter:
    router, registry = APIRouter(tags=["monitoring"]), CollectorRegistry()
    registry.register(_Totals(tree, activity))

    @router.get("/metrics", response_class=Response)
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    return router
