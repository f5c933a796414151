"""In the worker: times the real search on the official puzzle."""

from typing import Any

from app.worker import Channel
from eternity2 import Search, named_puzzle

_SLICE_SECONDS = 0.04
_WARM_UP_SECONDS = 0.5  # the browser swaps in optimised code meanwhile
_TIMED_SECONDS = 1.5


async def measure(channel: Channel) -> dict[str, Any]:
    search = Search(named_puzzle("official").with_clues("starter"))

    async def run(seconds: float) -> float:
        nodes, started = search.nodes, search.seconds
        while search.seconds - started < seconds:
            search.run(seconds=_SLICE_SECONDS)
            await channel.commands()
        return (search.nodes - nodes) / (search.seconds - started)

    await run(_WARM_UP_SECONDS)
    return {"rate": round(await run(_TIMED_SECONDS)), "backend": search.backend}
