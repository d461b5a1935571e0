"""The server, and the addresses that it answers."""

import asyncio
import gc
import logging
import os
import re
import socket
import time
from collections.abc import Callable, Sequence
from functools import partial
from hmac import compare_digest
from pathlib import Path
from threading import Event, Thread

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from referee.core.errors import BadInput, RefereeError, Stale
from referee.web import addresses, guard, player_page, referee_page
from referee.web.menus import for_a_page
from referee.web.rendering import render, scripts, stylesheet, warm_up
from referee.web.served import TOKEN, Links, ServedSession, new_token
from referee.web.streams import Streams, Viewer
from referee.web.taps import BadForm, Tap

MOST_TABLES = 16
_GC_THRESHOLD = 2000
"""A command collects garbage seldom, to end sooner. A server must clear up after closed pages."""
_POLL_SECONDS = 0.1
_STOPPING_SECONDS = 0.6
_COOKIE = "phone"
_COOKIE_SECONDS = 365 * 24 * 3600
_TITLES = {"referee": "Referee", "screen": "Screen", "hall": "All tables", "player": "Player"}
_log = logging.getLogger("uvicorn.error")


class Server:
    """It listens, in threads of its own, until `stop`. Ctrl-C is left to whoever made it."""

    def __init__(
        self, paths: Sequence[Path], lan: bool = False, port: int | None = None, address: str = ""
    ) -> None:
        """`address` is the one to put in the links, where the likeliest will not do."""
        if len(paths) > MOST_TABLES:
            raise BadInput(f"One server takes at most {MOST_TABLES} tables.")
        if len({os.path.realpath(path) for path in paths}) < len(paths):
            raise BadInput("A session is named twice; each table needs its own file.")
        self.lan = lan
        hosts = addresses.lan_addresses() if lan else [addresses.LOOPBACK]
        self.has_address = not address or address in hosts
        """False if the address that was asked for is not the laptop's own, as behind a router."""
        hosts = list(dict.fromkeys([address, *hosts])) if address else hosts
        if not hosts:
            raise BadInput("This laptop is on no network; join the Wi-Fi, or leave out --lan.")
        listener = addresses.listen(lan, port)
        # Each connection inherits this. Without it, a small update can wait 40 ms to be sent.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = listener.getsockname()[1]
        self.addresses = addresses.Addresses(hosts, self.port)
        try:
            self.sessions = [
                ServedSession(path, self.addresses, f"Table {number}" if len(paths) > 1 else "")
                for number, path in enumerate(paths, 1)
            ]
            self._require_own_links()
        except BaseException:
            listener.close()
            raise
        warm_up()
        gc.set_threshold(_GC_THRESHOLD)
        self._site = Routes(self.sessions)
        self._stopped = Event()
        self._uvicorn = uvicorn.Server(_config(guard.Guard(self._site.app(), lan)))
        self._thread = Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()
        for served in self.sessions:
            Thread(target=self._follow, args=(served,), daemon=True).start()
        while self._thread.is_alive() and not self._uvicorn.started:
            time.sleep(0.005)

    def links(self) -> list[Links]:
        """Each table's links as they are now: the referee's page can replace them."""
        return [served.links() for served in self.sessions]

    def screen(self) -> str:
        """The link of the screen that shows every table."""
        if len(self.sessions) == 1:
            return self.sessions[0].links().screen
        return f"{self.addresses.base}/s/{self.sessions[0].access['hall_code']}"

    def stop(self) -> None:
        self._stopped.set()
        self._site.streams.close()
        self._uvicorn.should_exit = True
        self._thread.join(_STOPPING_SECONDS)

    def _require_own_links(self) -> None:
        """Issue new links to a table that has another's, as one in a copied folder does."""
        codes = set()
        for served in self.sessions:
            if served.access["code"] in codes:
                with served.acting():
                    served.renew_links()
            codes.add(served.access["code"])

    def _follow(self, served: ServedSession) -> None:
        """Show what other programs record, and the end of the timer."""
        while not self._stopped.wait(_POLL_SECONDS):
            try:
                served.catch_up()
                served.save_notices()
            except Exception:  # the next change may mend it, and must still be seen
                _log.exception("A page could not be drawn.")


def _config(app: guard.Guard) -> uvicorn.Config:
    # A log would hold the links' secrets, and would write across the guided table.
    debugging = bool(os.environ.get("REFEREE_DEBUG"))
    return uvicorn.Config(
        app,
        log_config=None,
        log_level="error" if debugging else "critical",
        access_log=False,
        lifespan="off",
        http=guard.Connection,
        ws="none",
        proxy_headers=False,
        server_header=False,
        limit_concurrency=guard.MOST_CONNECTIONS,
    )


class Routes:
    """Every address that the server answers, and who is let in at each."""

    def __init__(self, sessions: Sequence[ServedSession]) -> None:
        self.streams = Streams(sessions)
        self._sessions = sessions
        self._wrong_codes = guard.Allowance(guard.WRONG_CODES_A_MINUTE, 60)
        self._taps = guard.Allowance(guard.TAPS_A_SECOND, 1)
        self._queues = {served: asyncio.Lock() for served in sessions}
        """Taps wait their turn here, so that they never use up the threads that draw pages."""

    def app(self) -> Starlette:
        routes = [
            Route("/", self._front_door),
            Route("/pages.css", lambda _: Response(stylesheet(), media_type="text/css")),
            *(Route(f"/{name}", _script) for name in scripts()),
            Route("/favicon.ico", lambda _: Response(status_code=204)),
            Route("/{door}/{key}", self._page),
            Route("/{door}/{key}", self._tap, methods=["POST"]),
            Route("/{door}/{key}/events", self._events),
            Route("/{door}/{key}/tiles/{tile}", self._tile),
            Route("/{door}/{key}/downloads/{name}", self._download),
        ]
        handled = (HTTPException, RefereeError, ClientDisconnect, Exception)
        return Starlette(routes=routes, exception_handlers=dict.fromkeys(handled, _refusal))

    def _find(self, request: Request) -> Viewer | None:
        door, key = request.path_params["door"].lower(), request.path_params["key"]
        for served in self._sessions:
            access = served.access
            if door == "r" and _same(key, access["secret"]):
                return Viewer("referee", served)
            if door == "s" and _same(key.upper(), access["code"]):
                return Viewer("screen", served)
            if door == "j" and _same(key.upper(), access["code"]):
                token = request.cookies.get(_COOKIE, "")
                return Viewer("player", served, token if re.fullmatch(TOKEN, token) else "")
        first = self._sessions[0]
        if door == "s" and _same(key.upper(), first.access["hall_code"]):
            return Viewer("hall", first)
        return None

    def _admit(self, request: Request) -> Viewer:
        """Whose link this is. After too many wrong codes, an address must wait even with a right
        one, or its guesses would not be slowed. The referee and seated phones never wait."""
        viewer, address = self._find(request), request.client.host if request.client else ""
        joined = viewer.served.edition.now.notices["phones"] if viewer else {}
        if viewer and (viewer.page == "referee" or viewer.phone in joined):
            return viewer
        if self._wrong_codes.is_spent(address):
            raise HTTPException(429, "Too many wrong codes. Wait a minute, and try again.")
        if viewer is None:
            self._wrong_codes.use(address, request.path_params["key"].upper())
            raise HTTPException(404, "That code or link is wrong, or the referee has replaced it.")
        return viewer

    async def _front_door(self, request: Request) -> Response:
        code = re.sub("[^A-Z]", "", request.query_params.get("code", "").upper())
        if code:
            door = "s" if "screen" in request.query_params else "j"
            return RedirectResponse(f"/{door}/{code}", 303)
        return HTMLResponse(render("door", message=""))

    async def _page(self, request: Request) -> Response:
        viewer = self._admit(request)
        joining = f"/j/{viewer.served.access['code']}"
        if viewer.page == "player" and request.url.path != joining:  # the cookie's path is exact
            return RedirectResponse(joining, 303)
        await run_in_threadpool(viewer.served.catch_up, viewer.phone)
        frame = await self.streams.feed(viewer).latest()
        table = "" if viewer.page == "hall" else viewer.served.table
        title = " · ".join(filter(None, (table, _TITLES[viewer.page])))
        page = render("page", page=viewer.page, title=title, frame=frame, clock=time.time())
        response = HTMLResponse(page)
        if viewer.page == "player":
            token = viewer.phone or new_token()
            response.set_cookie(_COOKIE, token, _COOKIE_SECONDS, path=joining, httponly=True)
        return response

    async def _events(self, request: Request) -> ASGIApp:
        return partial(self.streams.stream, self._admit(request))

    async def _tap(self, request: Request) -> Response:
        viewer = self._admit(request)
        served, obey = viewer.served, self._obeyer(viewer, request)
        tap = Tap(await guard.body_of(request))
        reply, status = {}, 200
        try:
            async with self._queues[served]:
                await run_in_threadpool(obey, tap)
            if viewer.page == "referee" and self._find(request) is None:
                return JSONResponse({"location": f"/r/{served.access['secret']}"})
        except RefereeError as error:
            words, status = for_a_page(str(error)), 409 if isinstance(error, Stale) else 422
            reply["message"] = words if viewer.page == "referee" else _without_paths(served, words)
        # The reply has the page in it, so that the page knows which update the tap made.
        frame = await self.streams.feed(viewer).latest()
        return JSONResponse({**reply, "version": frame.version, "html": frame.html}, status)

    def _obeyer(self, viewer: Viewer, request: Request) -> Callable[[Tap], None]:
        if viewer.page == "referee":
            return partial(referee_page.obey, viewer.served)
        if viewer.page != "player":
            raise HTTPException(403, "A screen only shows the game.")
        if not viewer.phone:
            raise HTTPException(403, "Allow cookies for this page and reload it, to keep a seat.")
        seat = viewer.served.edition.now.seated.get(viewer.phone)
        sender = (viewer.served, seat, None if seat else request.client and request.client.host)
        if self._taps.is_spent(sender):
            raise HTTPException(429, "That was too many taps at once; try again.")
        self._taps.use(sender, object())
        return partial(player_page.obey, viewer.served, viewer.phone)

    async def _tile(self, request: Request) -> Response:
        viewer, name = self._admit(request), request.path_params["tile"]
        await run_in_threadpool(viewer.served.catch_up)
        edition = viewer.served.edition
        if viewer.page == "referee":
            card = partial(referee_page.tile_card, edition)
        elif viewer.phone in edition.now.seated:
            card = partial(player_page.tile_card, edition, viewer.phone)
        else:
            raise HTTPException(403, "Only the referee's page and a seated phone can do that.")
        try:
            return HTMLResponse(await run_in_threadpool(card, name))
        except BadInput as error:
            raise HTTPException(422, str(error)) from None

    async def _download(self, request: Request) -> Response:
        viewer, name = self._admit(request), request.path_params["name"]
        if viewer.page != "referee":
            raise HTTPException(403, "Only the referee's page can do that.")
        return await run_in_threadpool(referee_page.download, viewer.served, name)


def _script(request: Request) -> Response:
    return Response(scripts()[request.url.path[1:]], media_type="text/javascript")


def _same(given: str, secret: str) -> bool:
    return given.isascii() and compare_digest(given, secret)


def _without_paths(served: ServedSession, message: str) -> str:
    path = served.session.path
    names = (path.name, path.resolve().name)
    if served.edition.trouble or any(name in message for name in names):
        return "The referee's laptop cannot use the session just now, so nothing was sent."
    return message


def _refusal(request: Request, error: Exception) -> Response:
    """A plain message. An error of ours says nothing of itself, since anybody may have met it."""
    status, message = 500, "Something went wrong in referee itself. The session is safe."
    referees = request.url.path.startswith("/r/")
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, BadForm) or (referees and isinstance(error, RefereeError)):
        status, message = 422, str(error)
    if request.method == "POST":
        return JSONResponse({"message": message}, status)
    return HTMLResponse(render("door", message=message), status)
