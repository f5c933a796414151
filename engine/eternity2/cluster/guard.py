"""What stands between the network and the routes: where to listen, the token, and the size of a request."""

import base64
import hmac
import ipaddress
import socket

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..model import text

MAX_BODY = 4 << 20  # bytes; the longest honest result, 500 solutions of a 32x32, is 2.6 million


def _loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Bound here and not by uvicorn, so that a failure is one sentence and port 0 can be reported."""
    if not token and not _loopback(host):
        raise text.Eternity2Error("server.needs_token", host=host[:60])
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        bound = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise text.Eternity2Error("server.cannot_listen", host=host[:60], port=port, cause=cause) from error
    # asyncio turns Nagle's algorithm off only on a socket that names its protocol; left on, it adds 40 ms to a reply.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def _offered(authorization: str) -> bytes:
    """The Bearer token, or the Basic password."""
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":
        try:
            return base64.b64decode(value).partition(b":")[2]
        except ValueError:
            return b""
    return value.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


class Guard:
    """Checks the token before reading any body, then counts the body's bytes, since a chunked one declares none."""

    def __init__(self, app: ASGIApp, token: str | None, open_paths: frozenset[str]) -> None:
        self._app, self._open_paths = app, open_paths
        self._token = (token or "").encode(errors="surrogateescape")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        offered = _offered(Headers(scope=scope).get("authorization", ""))
        if self._token and scope["path"] not in self._open_paths and not hmac.compare_digest(offered, self._token):
            challenge = {"WWW-Authenticate": 'Basic realm="eternity2"'}
            refusal = JSONResponse({"detail": str(text.Message("server.wrong_token"))}, 401, challenge)
            return await refusal(scope, receive, send)

        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] != "http.request":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > MAX_BODY:
                refusal = JSONResponse({"detail": str(text.Message("server.too_large", most=MAX_BODY))}, 413)
                return await refusal(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)
