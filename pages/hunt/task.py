"""In a worker: one hunt, which reports each new best at once and its count a few times a second."""

import time
from typing import Any

from app.worker import Channel
from eternity2 import Board, Puzzle
from eternity2.hunt.hunt import Hunt, worker_seed

_SLICE_SECONDS = 0.05
_REPORT_SECONDS = 0.3


async def hunt(channel: Channel, puzzle: list[Any], seed: int, preset: str, worker: int) -> None:
    """Seeds are derived as the command derives them, so one worker finds the same boards in both."""
    own = Hunt(Puzzle(*puzzle), worker_seed(seed, worker), preset=preset)
    found: Board | None = own.best
    due = 0.0
    while True:
        if found or time.monotonic() >= due:
            due = time.monotonic() + _REPORT_SECONDS
            channel.update(worker=worker, nodes=own.nodes, cells=found.cells if found else None)
        for command in await channel.commands():
            own.beat(command["beat"])
        if own.finished:
            return
        found = own.run(_SLICE_SECONDS)
