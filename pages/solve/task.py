"""In the worker: what takes a search."""

import time
from collections.abc import Generator
from typing import Any, TypeVar

from app.worker import Channel
from eternity2 import Board, Puzzle, Search
from eternity2.play import advice

T = TypeVar("T")
_TIMING_SECONDS, _GIVE_UP_SECONDS = 0.3, 10


async def _drive(channel: Channel, work: Generator[None, None, T]) -> T:
    try:
        while True:
            next(work)
            await channel.commands()
    except StopIteration as done:
        result: T = done.value
        return result


async def possible(channel: Channel, puzzle: list[Any], cells: list[int], fixed: list[int]) -> str:
    return (await _drive(channel, advice.finish(Board(Puzzle(*puzzle), cells))))[0]


async def hint(channel: Channel, puzzle: list[Any], cells: list[int], fixed: list[int]) -> advice.Hint | None:
    return await _drive(channel, advice.hint(Board(Puzzle(*puzzle), cells), fixed))


async def time_the_engine(channel: Channel, puzzle: list[Any]) -> dict[str, float] | None:
    """Solves from nothing, set-up included, again and again for a steady figure. None if it takes too long."""
    whole, started, runs = Puzzle(*puzzle), time.perf_counter(), 0
    while not runs or time.perf_counter() - started < _TIMING_SECONDS:
        search = Search(whole)
        while search.run(seconds=0.05) == "stopped":
            await channel.commands()
            if search.seconds > _GIVE_UP_SECONDS:
                return None
        runs += 1
    return {"seconds": (time.perf_counter() - started) / runs, "nodes": search.nodes}
