"""Worker processes on this machine that run jobs. Nothing here imports the store, so a worker starts quickly."""

import multiprocessing
import signal
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error, Message
from .hunt_pool import interrupts_held
from .work import Job, Outcome, Runner


class Task(NamedTuple):
    """A job, with the limits of `Runner.run`."""

    job: Job
    max_nodes: int | None
    seconds: float
    listed: int


class Done(NamedTuple):
    outcome: Outcome
    backend: str  # the one that the worker could use


class Pool:
    """An executor of spawned processes, a pipe each. One that dies is replaced, and its task is reported lost."""

    def __init__(self, puzzle: Puzzle, order: Sequence[int], backend: str) -> None:
        self._search = puzzle, order, backend
        self._processes: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []
        self._busy: dict[Connection, int] = {}
        self._deaths = 0  # since the last outcome
        self._stopping = False

    def capacity(self) -> int:
        return len(self._idle) + len(self._busy)

    def submit(self, key: int, task: Task) -> None:
        pipe = self._idle.pop()
        self._busy[pipe] = key
        with suppress(OSError):  # a dead worker shows when its pipe is read
            pipe.send(task)

    def collect(self, seconds: float) -> list[tuple[int, Done | None]]:
        ready, results = wait(list(self._processes), seconds), list[tuple[int, Done | None]]()
        for pipe in [pipe for pipe in self._processes if pipe in ready]:
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                message = None
                self._replace(pipe)
            else:
                self._idle.append(pipe)
            if isinstance(message, Eternity2Error):
                raise message
            if message:
                self._deaths = 0
            if pipe in self._busy:
                results.append((self._busy.pop(pipe), message))
        return results

    def hurry(self) -> None:
        self._stopping = True
        for pipe in self._busy:
            with suppress(OSError):
                pipe.send(None)

    def start(self, name: str) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, *self._search), name=name)
        with interrupts_held():
            process.start()
            self._processes[ours] = process
        theirs.close()

    def close(self) -> None:
        for pipe in list(self._processes):
            self._end(pipe)

    def _end(self, pipe: Connection) -> BaseProcess:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return process

    def _replace(self, pipe: Connection) -> None:
        if pipe in self._idle:
            self._idle.remove(pipe)
        process = self._end(pipe)
        if self._stopping:
            return
        self._deaths += 1
        if self._deaths > 3 * (len(self._processes) + 1):
            raise Eternity2Error("spread.dying")
        warnings.warn(str(Message("spread.replaced", number=process.name, code=process.exitcode)), stacklevel=1)
        self.start(process.name)


@contextmanager
def processes(puzzle: Puzzle, order: Sequence[int], backend: str, count: int) -> Iterator[Pool]:
    """Returns once one worker is ready, so that start-up does not use up a time limit."""
    pool = Pool(puzzle, order, backend)
    try:
        for number in range(count):
            pool.start(f"{number + 1}")
        while not pool.capacity():
            pool.collect(1)
        yield pool
    finally:
        pool.close()


def _serve(pipe: Connection, puzzle: Puzzle, order: Sequence[int], backend: str) -> None:
    """Anything on the pipe cuts a job short, and so does its closing, however the parent ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError):
        try:
            runner = Runner(puzzle, order, backend)
        except Eternity2Error as error:
            pipe.send(error)
            return
        pipe.send(None)  # ready
        while task := pipe.recv():
            job, max_nodes, seconds, listed = task
            outcome = runner.run(job, max_nodes=max_nodes, seconds=seconds, listed=listed, interrupted=pipe.poll)
            pipe.send(Done(outcome, runner.backend))
