"""`eternity2 cluster serve` and `eternity2 cluster backend`."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from ..model.text import Eternity2Error
from ..search.orders import fill_order
from . import output
from .options import Clues, FillOrder, PuzzleOption, needs_cluster, open_puzzle

if TYPE_CHECKING:
    import socket

    from fastapi import FastAPI

_MAX_SECONDS = 365 * 86400

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")]
RootPath = Annotated[str, typer.Option(metavar="/PREFIX", help="A prefix for every route.")]
Token = Annotated[
    str | None, typer.Option(envvar="ETERNITY2_TOKEN", help="Clients send it as Bearer, or as the Basic password.")
]


def serve(
    source: PuzzleOption,
    port: Port = 8070,
    host: Host = "127.0.0.1",
    db: Annotated[
        str, typer.Option(envvar="ETERNITY2_DB", metavar="FILE|URL", help="A SQLite file, or a postgresql:// URL.")
    ] = "eternity2-jobs.db",
    path: FillOrder = "row-major",
    clues: Clues = "all",
    job_nodes: Annotated[int | None, typer.Option(min=1, help="A job's rest comes back after this many nodes.")] = None,
    job_seconds: Annotated[float, typer.Option(help="A job's rest comes back after this long.")] = 10,
    lease_seconds: Annotated[float, typer.Option(help="A job is reissued after this long with no heartbeat.")] = 60,
    stock_lease_seconds: Annotated[float, typer.Option(help="The same for stock clients, which send none.")] = 21600,
    root_path: RootPath = "",
    token: Token = None,
) -> None:
    """Hand out the jobs of one search over HTTP, with a dashboard. Stock clients need --path rings."""
    with needs_cluster():
        from ..cluster import guard, routes, server
    from ..jobs.tree import JobTree

    for name, seconds in (("job", job_seconds), ("lease", lease_seconds), ("stock-lease", stock_lease_seconds)):
        if not 0 < seconds <= _MAX_SECONDS:
            raise Eternity2Error("server.seconds", name=f"--{name}-seconds", found=seconds)
    if not db.strip():
        raise Eternity2Error("server.no_database")
    limits = routes.Limits(lease_seconds, job_seconds, job_nodes, stock_lease_seconds)
    puzzle, root = open_puzzle(source, clues), server.checked_root(root_path)
    order = fill_order(puzzle.width, puzzle.height, path)
    with guard.listen(host, port, token) as listener, closing(JobTree(db, puzzle, order)) as tree:
        _run(server.server_app(tree, limits, token, root), listener, root)


def backend(
    source: PuzzleOption, port: Port = 8070, host: Host = "127.0.0.1", root_path: RootPath = "", token: Token = None
) -> None:
    """Serve only the sub-jobs and health routes, with no database."""
    with needs_cluster():
        from ..cluster import guard, server

    puzzle, root = open_puzzle(source, "none"), server.checked_root(root_path)
    with guard.listen(host, port, token) as listener:
        _run(server.backend_app(puzzle, token, root), listener, root)


def _run(app: "FastAPI", listener: "socket.socket", root: str) -> None:
    from ..cluster.server import run

    host, port = listener.getsockname()[:2]
    print(f"Serving on http://{f'[{host}]' if ':' in host else host}:{port}{root}/", flush=True)
    with output.interruption():  # uvicorn raises the signal again once it has stopped, before the store is closed
        run(app, listener)
