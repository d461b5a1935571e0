"""A connection that has only so long to send a whole request. uvicorn sets no such limit."""

import asyncio
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from referee.web import guard

_TOO_SLOW = b"HTTP/1.1 408 Request Timeout\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"


class Connection(H11Protocol):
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
            self._deadline = self.loop.call_later(guard.REQUEST_SECONDS, self._give_up)

    def _stop_watching(self) -> None:
        if self._deadline:
            self._deadline.cancel()
            self._deadline = None

    def _make_room(self) -> None:
        """At the limit, the connection that has kept the server waiting longest gives way."""
        if len(self.connections) >= guard.MOST_CONNECTIONS:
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
