"""In a worker of its own, which the page terminates: the reader's code never pauses to hear a command."""

from typing import Any

from app.worker import Channel

from .runner import run


async def execute(channel: Channel, code: str) -> dict[str, Any] | None:
    channel.update(text="", cut=False)  # tells the page that Python has started
    return run(code, channel.update)
