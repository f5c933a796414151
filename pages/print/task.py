"""In the worker: makes the puzzles of a pack."""

from app.worker import Channel
from app.workers import portable
from eternity2.play.pack import pack


async def make(channel: Channel, side: int, colors: int, count: int, seed: int) -> None:
    for solution in pack(side, colors, count, seed):
        channel.update(puzzle=portable(solution.puzzle), cells=solution.cells)
        await channel.commands()
