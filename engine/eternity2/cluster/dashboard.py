"""The server's two pages. They are self-contained, since a cluster may have no way out to the internet."""

import math
import re
import secrets
import time
from typing import Any

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from ..art.svg import render_svg
from ..formats.job import job_string
from ..jobs.tree import JobTree
from ..model.text import LANGUAGES, Catalogue, load_catalogue
from .activity import Activity
from .icicle import icicle
from .stock import SERVER_PREFIX, stock_date

_SHOWN_WORKERS = 50
_SHOWN_SOLUTIONS = 10
_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("eternity2.cluster"), autoescape=True, undefined=jinja2.StrictUndefined
)
_templates.filters |= {"job": job_string, "date": stock_date}


def _catalogue(request: Request) -> Catalogue:
    """By `?lang=`, or else by the browser's preferences."""
    accepted = re.findall(
        r"(?:^|,)\s*([a-z]+)[\w-]*(?:\s*;\s*q=(\d(?:\.\d+)?))?", request.headers.get("accept-language", "").lower()
    )
    ranked = [name for name, weight in sorted(accepted, key=lambda pair: -float(pair[1] or 1)) if float(weight or 1)]
    language = next(name for name in (request.query_params.get("lang"), *ranked, "en") if name in LANGUAGES)
    return load_catalogue(language, "dashboard")


def dashboard_routes(tree: JobTree, activity: Activity, root: str) -> APIRouter:
    router = APIRouter(tags=["monitoring"], default_response_class=HTMLResponse)

    def page(template: str, t: Catalogue, **values: Any) -> HTMLResponse:
        nonce = secrets.token_urlsafe()
        shared = {"root": root, "puzzle": tree.puzzle, "order": tree.order, "languages": LANGUAGES, "nonce": nonce}
        policy = f"default-src 'none'; connect-src 'self'; style-src 'unsafe-inline'; script-src 'nonce-{nonce}'"
        headers = {"Content-Security-Policy": f"{policy}; img-src data:", "Cache-Control": "no-store"}
        return HTMLResponse(_templates.get_template(template).render(t=t, **shared, **values), headers=headers)

    @router.get("/")
    def dashboard(request: Request) -> HTMLResponse:
        t, status = _catalogue(request), tree.status()
        rate = 0 if status.finished else activity.nodes_per_second()
        workers, first_shown = activity.workers(), max(0, status.solutions - _SHOWN_SOLUTIONS)
        return page(
            "overview.html",
            t,
            status=status,
            rate=t.scientific(math.log10(rate)) if rate else "0",
            board=Markup(render_svg(status.deepest, title=t("dashboard.deepest"))),
            boxes=icicle(tree, 6),
            worker_count=len(workers),
            workers=sorted(sorted(workers, key=lambda worker: -worker.seen_at)[:_SHOWN_WORKERS]),
            solutions=list(enumerate(tree.solutions(_SHOWN_SOLUTIONS, first_shown), first_shown + 1))[::-1],
            now=time.time(),
        )

    @router.get("/graph")
    @router.get(f"{SERVER_PREFIX}/graph")
    def graph(request: Request) -> HTMLResponse:
        return page("graph.html", _catalogue(request), status=tree.status(), boxes=icicle(tree, 24))

    return router
