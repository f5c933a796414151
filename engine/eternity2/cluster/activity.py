"""Who is at work, and how fast. Kept in memory: a restart loses nothing that counts."""

import threading
import time
from collections import deque
from typing import NamedTuple

_FORGET_SECONDS = 3600
_MAX_WORKERS = 5000
_RATE_SECONDS = 60


class Worker(NamedTuple):
    name: str
    state: str  # started, requesting, waiting, solving, reporting or stopped
    jobs: int
    nodes: int
    seen_at: float  # Unix time


class Activity:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._workers: dict[str, Worker] = {}  # the longest silent first
        self._reported: deque[tuple[int, int]] = deque(maxlen=_RATE_SECONDS)  # a second, and the nodes reported in it
        self._first_lease: float | None = None

    def saw(self, name: str, state: str, jobs: int = 0, nodes: int = 0) -> None:
        with self._lock:
            now = time.time()
            if old := self._workers.pop(name, None):
                self._workers[name] = Worker(name, state, old.jobs + jobs, old.nodes + nodes, now)
            else:
                self._workers[name] = Worker(name, state, jobs, nodes, now)
            if len(self._workers) > _MAX_WORKERS:
                del self._workers[next(iter(self._workers))]
            if self._first_lease is None and (nodes or state == "solving"):
                self._first_lease = now
            if nodes:
                earlier = self._reported.pop()[1] if self._reported and self._reported[-1][0] == int(now) else 0
                self._reported.append((int(now), earlier + nodes))

    def workers(self) -> list[Worker]:
        """Those heard from in the last hour, by name."""
        with self._lock:
            return sorted(w for w in self._workers.values() if w.seen_at > time.time() - _FORGET_SECONDS)

    def nodes_per_second(self) -> float:
        """Over the last minute."""
        with self._lock:
            now = time.time()
            nodes = sum(count for second, count in self._reported if second > now - _RATE_SECONDS)
            return nodes / min(_RATE_SECONDS, max(1, now - (self._first_lease or now)))
