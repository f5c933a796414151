"""In the worker: refills a region."""

from typing import Any

from app.worker import Channel
from eternity2 import Board, Puzzle
from eternity2.play.refill import Refill


async def refill(channel: Channel, puzzle: list[Any], cells: list[int], region: list[int]) -> dict[str, Any]:
    work = Refill(Board(Puzzle(*puzzle), cells), region)
    for _ in work:
        await channel.commands()
    return {"cells": work.best.cells, "proven": work.proven, "mismatches": work.mismatches, "nodes": work.nodes}
