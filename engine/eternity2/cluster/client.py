"""The job server's own routes, from the other side. Each call is one attempt; the puller decides when to retry."""

from typing import Any, Literal, TypeVar

import httpx
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt, ValidationError

from ..model.puzzle import Puzzle
from ..model.text import Eternity2Error
from ..search.state import Trail

_TIMEOUT = httpx.Timeout(20, connect=5)
_Reply = TypeVar("_Reply", bound=BaseModel)


class AwayError(Eternity2Error):
    """The server is down, busy or out of reach: the same request may work later."""


class RefusedError(Eternity2Error):
    """The server will never take this request."""


class Definition(BaseModel):
    protocol: Literal[1]
    id: str
    width: int
    height: int
    pieces: list[list[int]]
    clues: list[tuple[int, int, int]]
    order: list[int]

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle(self.width, self.height, self.pieces, self.clues)


class LeasedJob(BaseModel):
    id: int
    trail: Trail
    floor: int


class Offer(BaseModel):
    finished: bool
    job: LeasedJob | None
    lease_seconds: PositiveFloat
    job_seconds: PositiveFloat
    job_nodes: PositiveInt | None


class Result(BaseModel):
    worker: str
    search: str
    job: int
    nodes: int
    solutions: tuple[Trail, ...]
    rest: Trail | None
    deepest: Trail


class Receipt(BaseModel):
    accepted: bool
    finished: bool


class _Held(BaseModel):
    held: bool


class _Released(BaseModel):
    released: bool


class _Open(BaseModel):
    """Keeps the keys that it does not name, so that `status --json` prints all that the server says."""

    model_config = ConfigDict(extra="allow")


class Deepest(_Open):
    placed: int


class Status(_Open):
    finished: bool
    solutions: int
    nodes: int
    share_done: float
    nodes_per_second: float
    jobs_free: int
    jobs_leased: int
    jobs_done: int
    jobs_uncounted: int
    workers: list[Any]
    deepest: Deepest


class Client:
    """Safe to share between threads."""

    def __init__(self, url: str, token: str | None = None) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise Eternity2Error("puller.bad_url") from error
        if address.scheme not in ("http", "https") or not address.host or not 0 <= (address.port or 0) < 65536:
            raise Eternity2Error("puller.bad_url")
        token = (token or address.password).strip()
        if not (token.isascii() and token.isprintable()):
            raise Eternity2Error("puller.bad_token")
        self.url = str(address.copy_with(userinfo=b"", query=None, fragment=None)).rstrip("/")  # fit for a log
        self._http = httpx.Client(
            base_url=f"{self.url}/api/cluster/v1",
            headers={"Authorization": f"Bearer {token}"} if token else None,
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None),
        )

    def close(self) -> None:
        self._http.close()

    def search(self) -> Definition:
        return self._call(Definition, "search")

    def status(self) -> Status:
        return self._call(Status, "status")

    def lease(self, worker: str, search: str) -> Offer:
        return self._call(Offer, "lease", {"worker": worker, "search": search})

    def heartbeat(self, worker: str, search: str, job: int) -> bool:
        return self._call(_Held, "heartbeat", {"worker": worker, "search": search, "job": job}).held

    def release(self, worker: str, search: str, job: int) -> bool:
        return self._call(_Released, "release", {"worker": worker, "search": search, "job": job}).released

    def result(self, result: Result) -> Receipt:
        return self._call(Receipt, "result", result.model_dump())

    def _call(self, reply: type[_Reply], route: str, body: dict[str, Any] | None = None) -> _Reply:
        try:
            response = self._http.request("GET" if body is None else "POST", route, json=body)
        except httpx.RequestError as error:
            raise AwayError("puller.away", url=self.url, cause=str(error) or type(error).__name__) from error
        status = response.status_code
        if status >= 500 or status in (408, 429):
            raise AwayError("puller.away", url=self.url, cause=f"HTTP {status}")
        if status == 401:
            raise Eternity2Error("puller.wrong_token", url=self.url)
        if status == 409:
            raise Eternity2Error("puller.other_search", url=self.url)
        if status in (400, 403, 413, 422):
            raise RefusedError("puller.refused", url=self.url, detail=_detail(response))
        try:
            return reply.model_validate_json(response.content)
        except ValidationError as error:
            raise Eternity2Error("puller.not_a_server", url=self.url, status=status) from error


def _detail(response: httpx.Response) -> str:
    try:
        return "".join(filter(str.isprintable, str(response.json()["detail"])[:300]))
    except (ValueError, LookupError, TypeError):
        return f"HTTP {response.status_code}"
