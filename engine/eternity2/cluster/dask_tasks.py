"""Short tasks on a Dask cluster. Dask places them, and runs again those whose worker died."""

import asyncio
import logging
import pkgutil
import threading
import time
import uuid
import warnings
from collections.abc import Awaitable, Callable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import Any, TypeVar

import distributed

from .. import __version__
from ..model.text import Eternity2Error, Message

T = TypeVar("T")

_CONNECT_SECONDS = 10
_CENSUS_SECONDS = 0.5
_TASKS_A_THREAD = 2  # one runs while the next one travels
_KEPT_RUNS = 4  # several clients may share the workers
_thread = threading.local()


def kept(run: str, make: Callable[[], T]) -> T:
    """On a worker: what this thread made for this run, since compiling costs more than a short task."""
    cache: dict[str, T] = vars(_thread).setdefault("cache", {})
    cache[run] = value = cache.pop(run) if run in cache else make()
    if len(cache) > _KEPT_RUNS:
        del cache[next(iter(cache))]
    return value


class Tasks:
    """All waiting is done on the client's own thread, so a silent scheduler cannot hold up Ctrl-C."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._pending: dict[int, futures.Future[Any]] = {}
        self._losses = 0  # since the last result
        self._census: futures.Future[Any] | None = None
        self._census_due = 0.0
        self.run = uuid.uuid4().hex
        self.threads: int = sum(client.nthreads().values())
        self.most_threads = self.threads

    def __len__(self) -> int:
        return len(self._pending)

    def capacity(self) -> int:
        """Follows the workers as they come and go."""
        if self._census and self._census.done():
            if not self._census.cancelled() and not self._census.exception():
                self.threads = sum(self._census.result().values())
                self.most_threads = max(self.most_threads, self.threads)
            self._census, self._census_due = None, time.monotonic() + _CENSUS_SECONDS
        if not self._census and time.monotonic() >= self._census_due:
            self._census = self._in_background(self._client.nthreads)
        return _TASKS_A_THREAD * self.threads

    def submit(self, key: int, function: Callable[[], object]) -> None:
        name = f"eternity2-{uuid.uuid4().hex}"
        self._pending[key] = self._in_background(lambda: self._client.submit(function, key=name, pure=False))

    def collect(self, seconds: float) -> list[tuple[int, Any]]:
        """The tasks that have ended, oldest first, with None for one that Dask gave up on."""
        if self._pending:
            futures.wait(self._pending.values(), seconds, futures.FIRST_COMPLETED)
        else:
            time.sleep(seconds)
        if self._client.status != "running":
            raise Eternity2Error("spread.scheduler_lost", address=self._address)
        ended = [key for key, future in self._pending.items() if future.done()]
        return [(key, self._result(self._pending.pop(key))) for key in ended]

    def _result(self, future: futures.Future[Any]) -> Any:
        try:
            result = future.result()
        except Eternity2Error:
            raise
        except ImportError as error:
            raise Eternity2Error("spread.late_worker", version=__version__, cause=str(error)) from error
        except Exception as error:  # whatever another machine raised
            self._losses += 1
            if self._losses > 3 * _TASKS_A_THREAD * max(1, self.most_threads):
                raise Eternity2Error("spread.failing", cause=repr(error)[:200]) from error
            return None
        self._losses = 0
        return result

    def _in_background(self, call: Callable[[], Awaitable[Any]]) -> futures.Future[Any]:
        async def awaited() -> Any:
            return await call()

        return asyncio.run_coroutine_threadsafe(awaited(), self._client.loop.asyncio_loop)

    def cancel(self) -> None:
        for future in (*self._pending.values(), self._census):
            if future:
                future.cancel()


@contextmanager
def connect(address: str) -> Iterator[Tasks]:
    """Closing the client makes the scheduler drop the tasks that have not started."""
    for name in ("distributed", "distributed.client"):  # they log tracebacks of what we report ourselves
        logging.getLogger(name).setLevel(logging.CRITICAL)
    dask_client: Any = distributed.Client
    if not address.strip():  # Dask would start a cluster of its own
        raise Eternity2Error("spread.no_address")
    try:
        client = dask_client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError, AssertionError) as error:
        raise Eternity2Error("spread.unreachable", address=address, cause=str(error).partition("\n")[0]) from error
    try:
        _check_versions(client, address)
        tasks = Tasks(client, address)
        if not tasks.threads:
            warnings.warn(str(Message("spread.no_workers", address=address)), stacklevel=1)
        try:
            yield tasks
        finally:
            tasks.cancel()
    finally:
        client.close()


def _check_versions(client: Any, address: str) -> None:
    """The scheduler needs the package too, since it unpickles tasks. The probe itself needs only Python."""
    probe = pkgutil.resolve_name, "eternity2:__version__"
    try:
        versions = {address: client.run_on_scheduler(*probe)}
    except (ImportError, AttributeError):
        versions = {address: None}
    for machine, version in (versions | client.run(*probe, on_error="return")).items():
        if version != __version__ and not isinstance(version, OSError):  # a worker may have just left
            raise Eternity2Error("spread.no_package", address=machine, version=__version__)
