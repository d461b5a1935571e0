"""What every request must pass, and the limits past which one is refused at once."""

import asyncio
import socket
import time
from collections.abc import Hashable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import h11
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

MOST_BYTES = 128 * 1024
"""Enough for the longest note in any alphabet, as a form spells it."""
MOST_STREAMS = 200
MOST_REFEREE_STREAMS = 32
MOST_CONNECTIONS = 600
TAPS_A_SECOND = 10
WRONG_CODES_A_MINUTE = 10
REQUEST_SECONDS = 10

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """Refuses a request that another site has made a browser send, and marks every response."""

    def __init__(self, app: ASGIApp, lan: bool) -> None:
        self._app = app
        self._lan = lan
        own = socket.gethostname().lower().removesuffix(".local")
        self._names = {"localhost", own, f"{own}.local"} if lan else {"localhost"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((dict(message["headers"]) | dict(_HEADERS)).items())
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host = headers.get("host", "")
        if not self._is_ours(host):
            app = PlainTextResponse("Use the address that `referee serve` printed.", 400)
        elif headers.get("origin", f"http://{host}") != f"http://{host}":
            app = PlainTextResponse("That request came from another site.", 403)
        await app(scope, receive, marked)

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this laptop, but cannot own a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ip_address(name).is_loopback or self._lan
        except ValueError:
            return False


async def body_of(request: Request) -> bytes:
    too_large = HTTPException(413, f"That is more than the limit of {MOST_BYTES // 1024} KB.")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    return bytes(body)


class Allowance:
    """So many different things for each sender in each period, and no more until the next."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds = most, seconds
        self._used: dict[Hashable, set[object]] = {}
        self._ends = 0.0

    def is_spent(self, sender: Hashable) -> bool:
        if time.monotonic() >= self._ends:
            self._used, self._ends = {}, time.monotonic() + self._seconds
        return len(self._used.get(sender, ())) >= self._most

    def use(self, sender: Hashable, thing: object) -> None:
        self._used.setdefault(sender, set()).add(thing)


_TOO_SLOW = b"HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"


class Connection(H11Protocol):
    """One that has only so long to send a whole request. uvicorn sets no such limit."""

    _deadline: asyncio.TimerHandle | None = None
    """Set for as long as a request is awaited or only partly here."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._make_room()
        self._watch()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._stop_watching()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._watch()

    def _watch(self) -> None:
        if self.transport.is_closing() or self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            self._stop_watching()
        elif self._deadline is None:
            self._deadline = self.loop.call_later(REQUEST_SECONDS, self._give_up)

    def _stop_watching(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _make_room(self) -> None:
        """At the limit, the connection that has kept the server waiting longest gives way."""
        if len(self.connections) >= MOST_CONNECTIONS:
            ours = (each for each in self.connections if isinstance(each, Connection))
            waiting = {each: each._deadline.when() for each in ours if each._deadline}
            if waiting:
                min(waiting, key=waiting.__getitem__)._give_up()

    def _give_up(self) -> None:
        self._stop_watching()
        self.connections.discard(self)
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            self.transport.write(_TOO_SLOW)
        self.transport.close()
