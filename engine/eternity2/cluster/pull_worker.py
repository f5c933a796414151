"""The searching half of a puller: its proof on a known job, and a process that runs jobs. It knows no HTTP."""

import multiprocessing
import signal
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection

from ..jobs.hunt_pool import interrupts_held
from ..jobs.work import Job, Outcome, Runner
from ..model.named import named_puzzle
from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error

_KNOWN_TRAIL = (55, 24, 43, 39, 46, 103, 48, 1, 4, 12, 119, 111, 70, 8, 18, 31, 34)
KNOWN_NODES, KNOWN_SOLUTIONS = 42_490, 32  # below that trail, as the Python backend counts them


def prove(backend: str = "compiled") -> None:
    """The server cannot check a node count, so a machine that miscounts has to find out for itself."""
    runner = Runner(named_puzzle("clue1").with_clues("none"), range(36), backend)
    outcome = runner.run(Job(_KNOWN_TRAIL, len(_KNOWN_TRAIL)), max_nodes=2 * KNOWN_NODES, listed=0)
    if (outcome.nodes, outcome.unlisted) != (KNOWN_NODES, KNOWN_SOLUTIONS):
        wanted = {"wanted_nodes": KNOWN_NODES, "wanted_solutions": KNOWN_SOLUTIONS}
        raise Eternity2Error("puller.proof_failed", nodes=outcome.nodes, solutions=outcome.unlisted, **wanted)


class WorkerDiedError(Exception):
    pass


class Worker:
    """Runs one job at a time. A death shows in `outcome`."""

    def __init__(self, puzzle: Puzzle, order: Sequence[int]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, puzzle, order))
        with interrupts_held():
            self._process.start()
        theirs.close()

    def start(self, job: Job, seconds: float, max_nodes: int | None) -> None:
        with suppress(OSError):
            self._pipe.send((job, seconds, max_nodes))

    def interrupt(self) -> None:
        """Ask for the outcome so far."""
        with suppress(OSError):
            self._pipe.send(None)

    def outcome(self, seconds: float) -> Outcome | None:
        """None if the job is still running after this long."""
        try:
            message: Outcome | Eternity2Error | None = self._pipe.recv() if self._pipe.poll(seconds) else None
        except (EOFError, OSError) as error:
            raise WorkerDiedError from error
        if isinstance(message, Eternity2Error):
            raise message
        return message

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, puzzle: Puzzle, order: Sequence[int]) -> None:
    """However the parent ends, its pipe closes, and that ends this process within a slice."""
    for number in (signal.SIGINT, signal.SIGTERM):  # sent to the whole group, they must not lose the job in hand
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        try:
            runner = Runner(puzzle, order)
            while True:
                if task := pipe.recv():
                    job, seconds, max_nodes = task
                    pipe.send(runner.run(job, seconds=seconds, max_nodes=max_nodes, interrupted=pipe.poll))
        except Eternity2Error as error:
            pipe.send(error)
