"""In the worker: the forecast for a path, a race, or a series of races."""

import time
from typing import Any

from app.worker import Channel
from eternity2 import Puzzle, generate
from eternity2.play.race import Race, Series, pinned, reshuffled

SEEDS, CAP = 20, 20_000_000
_FRAME_SECONDS = 0.05


async def forecast(channel: Channel) -> None:
    """Answers the latest question, and drops those that a quick finger has already outdated."""
    from eternity2 import estimate  # races need no numpy

    while True:
        *_, asked = await channel.commands(None)
        puzzle = Puzzle(*asked["puzzle"])
        yours, rows = estimate(puzzle, asked["path"]), estimate(puzzle)
        channel.update(
            curves={"yours": yours.log10_nodes_per_depth[: asked["drawn"]], "rows": rows.log10_nodes_per_depth},
            totals={"yours": yours.log10_nodes, "rows": rows.log10_nodes},
        )


async def race(channel: Channel, puzzle: list[Any], paths: dict[str, Any], seed: int) -> None:
    """Starts slowly and speeds up, so that a race of a hundred nodes can be watched and one of billions ends."""
    contest, stride = Race(Puzzle(*puzzle), paths, seed), 1.0
    while True:
        started = time.perf_counter()
        contest.advance(int(stride))
        ranks = contest.ranks()
        lanes = {
            name: [lane.status, lane.search.nodes, ranks.get(name), lane.search.board.cells]
            for name, lane in contest.lanes.items()
        }
        channel.update(lanes=lanes, over=contest.over)
        if contest.over:
            return
        spare = _FRAME_SECONDS - (time.perf_counter() - started)
        stride *= 1.25 if spare > -_FRAME_SECONDS else 1
        for command in await channel.commands(max(0, spare)):
            for name in command["stop"]:
                contest.stop(name)


async def series(channel: Channel, puzzle: list[Any], paths: dict[str, Any], seed: int, colors: int | None) -> None:
    """With `colors`, new puzzles like this one; otherwise its own pieces in new orders."""
    first = Puzzle(*puzzle)
    cells = [clue.cell for clue in first.clues]
    puzzles = [first] + [
        pinned(generate(first.width, first.height, colors, seed + n).solution, cells)
        if colors
        else reshuffled(first, n)
        for n in range(1, SEEDS)
    ]
    contest, shown = Series(puzzles, paths, seed, CAP), 0
    for _ in contest:
        if len(contest.races) > shown:
            shown = len(contest.races)
            channel.update(standings=contest.standings(), done=shown, seeds=SEEDS, cap=CAP)
        await channel.commands()
    channel.update(standings=contest.standings(), done=SEEDS, seeds=SEEDS, cap=CAP)
