"""Keeping open pages up to date. A state is drawn once for each audience, whoever is listening."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from threading import Lock
from typing import Literal, NamedTuple

from markupsafe import Markup
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from referee.web import guard
from referee.web.served import ServedSession

HEARTBEAT_SECONDS = 5
_STALLED_SECONDS = 30


class Viewer(NamedTuple):
    """An audience. All of its pages are sent the same bytes."""

    page: Literal["referee", "screen", "hall", "player"]
    served: ServedSession
    phone: str = ""


class Frame(NamedTuple):
    version: int
    html: Markup
    event: bytes


class Feed:
    """What one audience sees of some tables."""

    def __init__(self, sessions: Sequence[ServedSession], draw: Callable[[], Markup]) -> None:
        self.sessions = sessions
        self.listeners: set[asyncio.Event] = set()
        self._draw = draw
        self._lock = Lock()
        self._frame = Frame(-1, Markup(), b"")
        self._drawn_for: object = None

    def _versions(self) -> list[int]:
        return [served.edition.version for served in self.sessions]

    def frame(self) -> Frame:
        """The present state, drawn if it has not been. It blocks."""
        with self._lock:
            if (versions := self._versions()) != self._drawn_for:
                html, version = self._draw(), max(versions)
                data = json.dumps({"version": version, "html": html}, ensure_ascii=False)
                self._frame = Frame(version, html, f"data: {data}\n\n".encode())
                self._drawn_for = versions
            return self._frame

    async def latest(self) -> Frame:
        if self._versions() == self._drawn_for:
            return self._frame
        return await run_in_threadpool(self.frame)

    def wake(self) -> None:
        for listener in self.listeners:
            listener.set()


class Streams:
    """The open streams of one server. Its methods run on the event loop, unless they say so."""

    def __init__(self) -> None:
        self.closing = False
        self._feeds: dict[Viewer, Feed] = {}
        self._open = {True: 0, False: 0}
        """How many streams are open to the referee's pages, and how many to all the others."""
        self._loop: asyncio.AbstractEventLoop | None = None

    def phones(self, served: ServedSession) -> list[str]:
        """The tokens of the phones whose pages are open. Any thread may call it."""
        return [each.phone for each in self._feeds.copy() if each.phone and each.served is served]

    def feed(self, viewer: Viewer, otherwise: Feed) -> Feed:
        """The feed that this audience's open pages share, if it has any."""
        return self._feeds.get(viewer, otherwise)

    def changed(self, served: ServedSession) -> None:
        """Have a table's pages sent its new state. Any thread may call it."""
        screen = self._feeds.get(Viewer("screen", served))
        try:
            if screen:
                screen.frame()  # here, so that no screen has to ask for a thread
        finally:
            self._soon(lambda: self._wake(served))

    def close(self) -> None:
        self.closing = True
        self._soon(lambda: self._wake(None))

    def _soon(self, call: Callable[[], None]) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(call)

    def _wake(self, served: ServedSession | None) -> None:
        for feed in self._feeds.values():
            if served is None or served in feed.sessions:
                feed.wake()

    def response(self, viewer: Viewer, feed: Feed, admitted: Callable[[], bool]) -> ASGIApp:
        """A stream, or a refusal. It counts from the moment that it is let in."""
        referees = viewer.page == "referee"
        most = guard.MOST_REFEREE_STREAMS if referees else guard.MOST_STREAMS

        async def stream(scope: Scope, receive: Receive, send: Send) -> None:
            if self._open[referees] >= most:
                raise HTTPException(503, f"{most} pages are open, which is the limit.")
            self._open[referees] += 1
            try:
                await EventSourceResponse(
                    self._events(viewer, feed, admitted),
                    ping=HEARTBEAT_SECONDS,
                    ping_message_factory=_heartbeat,
                    send_timeout=_STALLED_SECONDS,
                )(scope, receive, send)
            finally:
                self._open[referees] -= 1

        return stream

    async def _events(
        self, viewer: Viewer, feed: Feed, admitted: Callable[[], bool]
    ) -> AsyncIterator[bytes]:
        """A slow page is sent only the latest state when it is ready, and holds nobody up."""
        self._loop = asyncio.get_running_loop()
        feed, woken, sent = self._feeds.setdefault(viewer, feed), asyncio.Event(), None
        feed.listeners.add(woken)
        try:
            yield _heartbeat().encode()
            while not self.closing:
                woken.clear()
                frame = await feed.latest()
                if not admitted():
                    return
                if frame.html != sent:
                    sent = frame.html
                    yield frame.event
                await woken.wait()
        finally:
            feed.listeners.discard(woken)
            if not feed.listeners:
                del self._feeds[viewer]


def _heartbeat() -> ServerSentEvent:
    """It carries the server's clock, by which every page counts down the timer."""
    return ServerSentEvent(str(time.time()), event="clock")
