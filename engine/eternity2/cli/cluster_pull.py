"""`eternity2 cluster pull` and `eternity2 cluster status`."""

import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ..model.text import Eternity2Error, Message
from . import output
from .options import Json, needs_cluster

_LONGEST_NAME = 60
Url = Annotated[str, typer.Argument(metavar="URL", help="The address that `cluster serve` printed.")]
Token = Annotated[str | None, typer.Option(envvar="ETERNITY2_TOKEN", help="The server's token.")]


def pull(
    url: Url,
    workers: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Processes that search.", show_default="every core")
    ] = None,
    token: Token = None,
    name: Annotated[str | None, typer.Option(help="What the server calls us.", show_default="HOST-PID")] = None,
    spool: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            envvar="ETERNITY2_SPOOL",
            help="Where undelivered results wait.",
            show_default="~/.local/state/eternity2/spool",
        ),
    ] = None,
) -> None:
    """Work for a job server until its search is finished. Ctrl-C or SIGTERM hands back the rest of each job."""
    with output.interruption() as stop:
        import socket

        from ..jobs.hunt_pool import usable_cores

        with needs_cluster():
            from ..cluster.client import Client
            from ..cluster.puller import Puller
            from ..cluster.spool import default_folder

        if name is None:
            name = f"{socket.gethostname()[: _LONGEST_NAME - 11]}-{os.getpid()}"
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            raise Eternity2Error("puller.bad_name", most=_LONGEST_NAME)
        with closing(Client(url, token)) as client:
            puller = Puller(client, name, spool or default_folder(), stop, lambda line: sys.stderr.write(f"{line}\n"))
            puller.run(workers or usable_cores())
        print(Message("puller.finished" if puller.finished else "puller.stopped", jobs=puller.jobs, nodes=puller.nodes))


def status(url: Url, token: Token = None, as_json: Json = False) -> None:
    """Say how far a job server's search has got."""
    with needs_cluster():
        from ..cluster.client import Client

    with closing(Client(url, token)) as client:
        now = client.status()
    if as_json:
        output.print_json(now.model_dump())
        return
    print("finished" if now.finished else f"running: about {now.share_done:.1%} done")
    print(f"solutions: {now.solutions:,}")
    bound = "at least " if now.jobs_uncounted else ""
    print(f"nodes: {bound}{now.nodes:,} ({now.nodes_per_second / 1e6:,.1f} million/s)")
    print(f"jobs: {now.jobs_done:,} done, {now.jobs_leased:,} leased, {now.jobs_free:,} free")
    print(f"workers: {len(now.workers):,}")
    print(f"deepest board: {now.deepest.placed} pieces")
