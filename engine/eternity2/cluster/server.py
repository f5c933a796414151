"""The HTTP service: the job server, and the stateless backend that only lists sub-jobs."""

import re
import socket

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy.exc import OperationalError

from .. import __version__
from ..jobs.tree import JobTree
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error, Message
from .activity import Activity
from .dashboard import dashboard_routes
from .guard import Guard
from .metrics import metrics_routes
from .routes import PREFIX, Limits, cluster_routes
from .stock import SOLVER_PREFIX, server_routes, solver_routes


def checked_root(root_path: str) -> str:
    """Empty, or `/a/b`."""
    root = f"/{root_path.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", root, re.ASCII):
        raise Eternity2Error("server.root_path", found=root_path[:60])
    return root


def backend_app(puzzle: Puzzle, token: str | None = None, root: str = "") -> FastAPI:
    """The solver's routes answer both with and without `root`, so that probes need not know it."""
    # FastAPI's own documentation pages load their scripts from another origin.
    app = FastAPI(
        title="eternity2", version=__version__, openapi_url=f"{root}/openapi.json", docs_url=None, redoc_url=None
    )
    for prefix in {"", root}:
        app.include_router(solver_routes(puzzle), prefix=prefix, include_in_schema=prefix == root)
    health = frozenset(f"{prefix}{api}/health" for prefix in ("", root) for api in ("", SOLVER_PREFIX))
    app.add_middleware(Guard, token=token, open_paths=health)

    @app.exception_handler(Eternity2Error)
    @app.exception_handler(RequestValidationError)
    async def refuse(request: Request, error: Exception) -> JSONResponse:
        detail = str(error)
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            detail = str(Message("server.malformed", field=".".join(map(str, first["loc"])), cause=first["msg"]))
        return JSONResponse({"detail": detail}, 422 if request.scope["path"].startswith(root + PREFIX) else 400)

    return app


def server_app(tree: JobTree, limits: Limits, token: str | None = None, root: str = "") -> FastAPI:
    app, activity = backend_app(tree.puzzle, token, root), Activity()
    for router in (
        cluster_routes(tree, activity, limits),
        server_routes(tree, activity, limits.stock_lease_seconds),
        metrics_routes(tree, activity),
        dashboard_routes(tree, activity, root),
    ):
        app.include_router(router, prefix=root)
    if root:
        app.add_route("/", lambda _: RedirectResponse(f"{root}/"), include_in_schema=False)

    @app.exception_handler(OperationalError)
    async def unavailable(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(Message("server.database_away"))}, 503)

    return app


def run(app: FastAPI, listener: socket.socket) -> None:
    """Until SIGINT or SIGTERM. Connections are kept for longer than a job lasts."""
    config = uvicorn.Config(
        app, log_level="warning", lifespan="off", ws="none", timeout_keep_alive=75, timeout_graceful_shutdown=5
    )
    uvicorn.Server(config).run([listener])
