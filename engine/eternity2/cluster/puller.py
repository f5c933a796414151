"""The daemon that works for a job server. For each worker process, a thread here does all the talking."""

import math
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from ..jobs.work import Job, Outcome
from ..model.text import Message
from .client import AwayError, Client, Definition, LeasedJob, Offer, RefusedError, Result
from .pull_worker import Worker, WorkerDiedError, prove
from .spool import Spool

_TICK_SECONDS = 0.05
_FIRST_WAIT_SECONDS = 0.2
_LONGEST_AWAY_SECONDS = 30  # between attempts to reach the server
_LONGEST_IDLE_SECONDS = 2  # between requests for a job while none is free
_GRACE_SECONDS = 10  # for an interrupted worker's outcome
_T = TypeVar("_T")


class Backoff:
    """Waits that double up to a limit, with jitter so that pullers do not all come back at once."""

    def __init__(self, longest: float, stop: threading.Event) -> None:
        self._next, self._longest, self._stop = _FIRST_WAIT_SECONDS, longest, stop

    def wait(self) -> None:
        deadline = time.monotonic() + self._next * random.uniform(0.5, 1)
        self._next = min(2 * self._next, self._longest)
        while not self._stop.is_set() and time.monotonic() < deadline:
            time.sleep(_TICK_SECONDS)  # `Event.wait` takes a lock that a signal handler's `set` would block on


class Puller:
    """Setting `stop` makes it hand back what it has not searched. It sets `stop` itself when it ends."""

    def __init__(
        self, client: Client, name: str, spool: Path, stop: threading.Event, say: Callable[[Message], object]
    ) -> None:
        self.finished = False
        self.jobs = self.nodes = 0  # that the server accepted
        self._client, self._name, self._folder, self._stop, self._say = client, name, spool, stop, say
        self._lock = threading.Lock()
        self._away = False

    def run(self, workers: int) -> None:
        """Until the search is finished or `stop` is set. Raises `Eternity2Error` for what waiting cannot mend."""
        prove()
        if (search := self._patiently(self._client.search)) is None:
            return
        spool = Spool(self._folder, self._client.url, search.id)
        for result in spool.waiting():
            self._deliver(result, spool)
        self._say(Message("puller.joined", url=self._client.url, name=self._name, count=workers))
        with ThreadPoolExecutor(workers) as threads:
            slots = [threads.submit(self._slot, f"{self._name}/{n + 1}", search, spool) for n in range(workers)]
        for slot in slots:
            slot.result()

    def _slot(self, name: str, search: Definition, spool: Spool) -> None:
        """Keep one worker alive and busy. Whatever ends one slot ends them all."""
        try:
            backoff = Backoff(_LONGEST_AWAY_SECONDS, self._stop)
            while not self._stop.is_set():
                with closing(Worker(search.puzzle, search.order)) as worker, suppress(WorkerDiedError):
                    while leased := self._lease(name, search.id):
                        self._do(worker, name, search.id, *leased, spool)
                        backoff = Backoff(_LONGEST_AWAY_SECONDS, self._stop)
                if not self._stop.is_set():
                    self._say(Message("puller.worker_died", name=name))
                    backoff.wait()
        finally:
            self._stop.set()

    def _lease(self, name: str, search: str) -> tuple[LeasedJob, Offer] | None:
        backoff = Backoff(_LONGEST_IDLE_SECONDS, self._stop)
        while not self._stop.is_set() and (offer := self._patiently(lambda: self._client.lease(name, search))):
            if offer.job:
                return offer.job, offer
            if offer.finished:
                self._finish()
            backoff.wait()
        return None

    def _do(self, worker: Worker, name: str, search: str, job: LeasedJob, offer: Offer, spool: Spool) -> None:
        worker.start(Job(job.trail, job.floor), offer.job_seconds, offer.job_nodes)
        try:
            outcome = self._watch(worker, offer.lease_seconds / 3, lambda: self._client.heartbeat(name, search, job.id))
        except WorkerDiedError:
            with suppress(AwayError):  # the lease will expire
                self._client.release(name, search, job.id)
            raise
        found = {key: getattr(outcome, key) for key in ("nodes", "solutions", "rest", "deepest")}
        self._deliver(Result(worker=name, search=search, job=job.id, **found), spool)

    def _watch(self, worker: Worker, period: float, heartbeat: Callable[[], bool]) -> Outcome:
        """A lost lease cuts the job short too."""
        held, due, deadline = True, time.monotonic() + period, math.inf
        while (outcome := worker.outcome(_TICK_SECONDS)) is None:
            now = time.monotonic()
            if now > deadline:
                raise WorkerDiedError
            if self._stop.is_set() or not held:
                worker.interrupt()
                deadline = min(deadline, now + _GRACE_SECONDS)
            elif now >= due:
                due = now + period
                with suppress(AwayError):
                    held = heartbeat()
        return outcome

    def _deliver(self, result: Result, spool: Spool) -> None:
        kept = spool.keep(result)
        try:
            receipt = self._patiently(lambda: self._client.result(result))
        except RefusedError:
            spool.drop(result)  # or it would end every later start too
            raise
        if receipt is None:
            if kept:
                self._say(Message("puller.kept", job=result.job, folder=spool.folder))
            return
        spool.drop(result)
        if receipt.accepted:
            with self._lock:
                self.jobs += 1
                self.nodes += result.nodes
        if receipt.finished:
            self._finish()

    def _finish(self) -> None:
        self.finished = True
        self._stop.set()

    def _patiently(self, call: Callable[[], _T]) -> _T | None:
        """Retry while the server is away. None if we are stopping and a last attempt failed."""
        backoff = Backoff(_LONGEST_AWAY_SECONDS, self._stop)
        while True:
            try:
                reply = call()
            except AwayError as error:
                if self._stop.is_set():
                    return None
                self._announce(True, Message("puller.retrying", problem=error.message))
                backoff.wait()
            else:
                self._announce(False, Message("puller.back", url=self._client.url))
                return reply

    def _announce(self, away: bool, message: Message) -> None:
        """Once for each change, however many threads see it."""
        with self._lock:
            if away != self._away:
                self._away = away
                self._say(message)
