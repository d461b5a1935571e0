"""Keeping open pages up to date. A state is drawn once for each audience, whoever is listening."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from threading import Lock
from typing import Literal, NamedTuple

from markupsafe import Markup
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from referee.web import guard, player_page, public_pages, referee_page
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
    """The two of them, as a stream sends them."""


class Feed:
    """What one audience sees of some tables."""

    def __init__(self, viewer: Viewer, sessions: Sequence[ServedSession]) -> None:
        self._viewer = viewer
        self.sessions = sessions if viewer.page == "hall" else [viewer.served]
        self.listeners: set[asyncio.Event] = set()
        self._lock = Lock()
        self._frame = Frame(-1, Markup(), b"")
        self._drawn_for: object = None

    def _draw(self) -> Markup:
        served = self._viewer.served
        match self._viewer.page:
            case "referee":
                return referee_page.page(served.edition, served.table)
            case "screen":
                return public_pages.screen(served.edition, served.table)
            case "hall":
                return public_pages.hall([each.edition for each in self.sessions])
            case "player":
                return player_page.page(served.edition, self._viewer.phone)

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


class Streams:
    """The open streams of one server. Its methods run on the event loop, unless they say so."""

    def __init__(self, sessions: Sequence[ServedSession]) -> None:
        self._sessions = sessions
        self._closing = False
        self._feeds: dict[Viewer, Feed] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        for served in sessions:
            served.open_phones = partial(self._phones, served)
            served.on_change = partial(self._changed, served)

    def feed(self, viewer: Viewer) -> Feed:
        """The feed that this audience's open pages share, or a new one if it has none."""
        return self._feeds.get(viewer) or Feed(viewer, self._sessions)

    def close(self) -> None:
        """End every stream. Any thread may call it."""
        self._closing = True
        for served in self._sessions:
            self._wake_soon(served)

    def _phones(self, served: ServedSession) -> list[str]:
        """The tokens of the phones whose pages are open. Any thread may call it."""
        return [each.phone for each in self._feeds.copy() if each.phone and each.served is served]

    def _changed(self, served: ServedSession) -> None:
        """Have a table's pages sent its new state. Any thread may call it."""
        try:
            if screen := self._feeds.get(Viewer("screen", served)):
                screen.frame()  # here, so that no screen has to ask for a thread
        finally:
            self._wake_soon(served)

    def _wake_soon(self, served: ServedSession) -> None:
        if self._loop:
            with suppress(RuntimeError):  # the server has stopped
                self._loop.call_soon_threadsafe(self._wake, served)

    def _wake(self, served: ServedSession) -> None:
        for feed in self._feeds.values():
            for listener in feed.listeners if served in feed.sessions else ():
                listener.set()

    async def stream(self, viewer: Viewer, scope: Scope, receive: Receive, send: Send) -> None:
        """Send a stream, or refuse it. The referee's pages have a limit of their own."""
        referees = viewer.page == "referee"
        most = guard.MOST_REFEREE_STREAMS if referees else guard.MOST_STREAMS
        alike = (f for each, f in self._feeds.items() if (each.page == "referee") == referees)
        if sum(len(feed.listeners) for feed in alike) >= most:
            raise HTTPException(503, f"{most} pages are open, which is the limit.")
        self._loop = asyncio.get_running_loop()
        feed, woken = self._feeds.setdefault(viewer, self.feed(viewer)), asyncio.Event()
        feed.listeners.add(woken)
        try:
            await EventSourceResponse(
                self._events(viewer, viewer.served.access["secret"], woken),
                ping=HEARTBEAT_SECONDS,
                ping_message_factory=_heartbeat,
                send_timeout=_STALLED_SECONDS,
            )(scope, receive, send)
        finally:
            feed.listeners.discard(woken)
            if not feed.listeners:
                del self._feeds[viewer]

    async def _events(
        self, viewer: Viewer, secret: str, woken: asyncio.Event
    ) -> AsyncIterator[bytes]:
        """Each new state. A slow page is sent only the latest, and holds nobody up."""
        sent = None
        yield _heartbeat().encode()
        while not self._closing:
            woken.clear()
            frame = await self.feed(viewer).latest()
            if viewer.served.access["secret"] != secret:  # new links replace it and the codes
                return
            if frame.html != sent:
                sent = frame.html
                yield frame.event
            await woken.wait()


def _heartbeat() -> ServerSentEvent:
    """It carries the server's clock, by which every page counts down the timer."""
    return ServerSentEvent(str(time.time()), event="clock")
