"""Every address that the server answers, and who is let in at each."""

import asyncio
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from hmac import compare_digest

from markupsafe import Markup
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from referee.core.display import HexMap, MapTile
from referee.core.errors import BadInput, RefereeError, Stale
from referee.files.map_svg import described
from referee.live import orders
from referee.live.access import TOKEN, new_token
from referee.live.phones import Seat
from referee.live.public import as_seen_by
from referee.web import guard, menus, player_taps, public_pages, referee_page, referee_taps
from referee.web.menus import for_a_page
from referee.web.player_taps import drafting, point_in_game
from referee.web.public_pages import sorted_board
from referee.web.referee_page import map_of
from referee.web.rendering import render, scripts, stylesheet
from referee.web.served import Edition, ServedSession
from referee.web.streams import Feed, Streams, Viewer
from referee.web.taps import BadForm, Tap


def for_referee(edition: Edition, name: str) -> Markup:
    tile = _tile(map_of(edition.now), name)
    moves = menus.tile_moves(edition.now, name)
    return _card(tile, fields={"at": edition.at, "tile": name}, moves=moves, hindrance="")


def for_phone(edition: Edition, token: str, seat: Seat, name: str) -> Markup:
    """A seat can always look. When it can give no order here, one line says why."""
    now = edition.now
    tile = _tile(sorted_board(as_seen_by(now, seat.key).board).hexmap, name)
    hindrance = orders.hindrance(now, seat)
    if drafting(now, token):
        hindrance = "The open question comes first."
    moves = [] if hindrance else menus.seat_moves(now, seat.key, name)
    moves.sort(key=lambda move: bool(move.locked))  # a phone has room for only the first few
    reasons = {move.locked for move in moves}
    if len(reasons) == 1 and all(reasons):
        hindrance, moves = reasons.pop(), []
    elif tile.unit and not (moves or hindrance):
        hindrance = "That unit is not yours."
    fields = {"stage": point_in_game(now), "tile": name}
    return _card(tile, fields=fields, moves=moves, hindrance=hindrance)


def _tile(hexmap: HexMap | None, name: str) -> MapTile:
    for tile in hexmap.tiles if hexmap else ():
        if tile.name == name:
            return tile
    raise BadInput("The map has no such tile.")


def _card(tile: MapTile, **context: object) -> Markup:
    return render("tile", tile=tile, ground=described(tile._replace(unit=None)), **context)


_COOKIE = "phone"
_COOKIE_SECONDS = 365 * 24 * 3600
_TOKEN = re.compile(TOKEN)
_TITLES = {"referee": "Referee", "screen": "Screen", "hall": "All tables", "player": "Player"}


class Site:
    def __init__(self, sessions: Sequence[ServedSession]) -> None:
        self.streams = Streams()
        self._sessions = sessions
        self._wrong_codes = guard.Allowance(guard.WRONG_CODES_A_MINUTE, 60)
        self._taps = guard.Allowance(guard.TAPS_A_SECOND, 1)
        self._queues = {served: asyncio.Lock() for served in sessions}
        """Taps wait their turn here, so that they never use up the threads that draw pages."""
        for served in sessions:
            served.open_phones = partial(self.streams.phones, served)
            served.on_change.append(partial(self.streams.changed, served))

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
            access = served.access.now
            if door == "r" and _same(key, access["secret"]):
                return Viewer("referee", served)
            if door == "s" and _same(key.upper(), access["code"]):
                return Viewer("screen", served)
            if door == "j" and _same(key.upper(), access["code"]):
                token = request.cookies.get(_COOKIE, "")
                return Viewer("player", served, token if _TOKEN.fullmatch(token) else "")
        first = self._sessions[0]
        if door == "s" and _same(key.upper(), first.access.now["hall_code"]):
            return Viewer("hall", first)
        return None

    def _admit(self, request: Request) -> Viewer:
        """Whose link this is. After too many wrong codes, an address must wait even with a right
        one, or its guesses would not be slowed. The referee and seated phones never wait."""
        viewer, address = self._find(request), request.client.host if request.client else ""
        if viewer and (
            viewer.page == "referee" or viewer.phone in viewer.served.edition.now.notices["phones"]
        ):
            return viewer
        if self._wrong_codes.is_spent(address):
            raise HTTPException(429, "Too many wrong codes. Wait a minute, and try again.")
        if viewer is None:
            self._wrong_codes.use(address, request.path_params["key"].upper())
            raise HTTPException(404, "That code or link is wrong, or the referee has replaced it.")
        return viewer

    def _referees_session(self, request: Request) -> ServedSession:
        viewer = self._admit(request)
        if viewer.page != "referee":
            raise HTTPException(403, "Only the referee's page can do that.")
        return viewer.served

    def _feed(self, viewer: Viewer) -> Feed:
        sessions = self._sessions if viewer.page == "hall" else [viewer.served]
        return self.streams.feed(viewer, Feed(sessions, partial(self._draw, viewer)))

    def _table(self, served: ServedSession) -> str:
        """Such as "Table 2", as the screen of all tables has it. A lone table needs no name."""
        return f"Table {self._sessions.index(served) + 1}" if len(self._sessions) > 1 else ""

    def _draw(self, viewer: Viewer) -> Markup:
        edition = viewer.served.edition
        match viewer.page:
            case "referee":
                return referee_page.page(edition, self._table(viewer.served))
            case "screen":
                return public_pages.screen(edition, self._table(viewer.served))
            case "hall":
                return public_pages.hall([served.edition for served in self._sessions])
            case "player":
                return public_pages.phone(edition, viewer.phone)

    async def _front_door(self, request: Request) -> Response:
        code = re.sub("[^A-Z]", "", request.query_params.get("code", "").upper())
        if code:
            door = "s" if "screen" in request.query_params else "j"
            return RedirectResponse(f"/{door}/{code}", 303)
        return HTMLResponse(render("door", message=""))

    async def _page(self, request: Request) -> Response:
        viewer = self._admit(request)
        joining = f"/j/{viewer.served.access.now['code']}"
        if viewer.page == "player" and request.url.path != joining:  # the cookie's path is exact
            return RedirectResponse(joining, 303)
        await run_in_threadpool(viewer.served.catch_up, viewer.phone)
        frame = await self._feed(viewer).latest()
        table = "" if viewer.page == "hall" else self._table(viewer.served)
        title = " · ".join(filter(None, (table, _TITLES[viewer.page])))
        page = render("page", page=viewer.page, title=title, frame=frame, clock=time.time())
        response = HTMLResponse(page)
        if viewer.page == "player":
            token = viewer.phone or new_token()
            response.set_cookie(_COOKIE, token, _COOKIE_SECONDS, path=joining, httponly=True)
        return response

    async def _events(self, request: Request) -> ASGIApp:
        viewer = self._admit(request)
        secret = viewer.served.access.now["secret"]  # new links replace it and the codes together
        return self.streams.response(
            viewer, self._feed(viewer), lambda: viewer.served.access.now["secret"] == secret
        )

    async def _tap(self, request: Request) -> Response:
        viewer = self._admit(request)
        served, obey = viewer.served, self._obeyer(viewer, request)
        tap = Tap(await guard.body_of(request))
        try:
            async with self._queues[served]:
                await run_in_threadpool(obey, tap)
        except RefereeError as error:
            message = for_a_page(str(error))
            message = message if viewer.page == "referee" else _without_paths(served, message)
            refusal = {"message": message, **await self._state(viewer)}
            return JSONResponse(refusal, 409 if isinstance(error, Stale) else 422)
        if viewer.page == "referee" and self._find(request) is None:
            return JSONResponse({"location": f"/r/{served.access.now['secret']}"})
        return JSONResponse(await self._state(viewer))

    async def _state(self, viewer: Viewer) -> dict[str, object]:
        """A tap's reply has the page in it, so that the page knows which update the tap made."""
        frame = await self._feed(viewer).latest()
        return {"version": frame.version, "html": frame.html}

    def _obeyer(self, viewer: Viewer, request: Request) -> Callable[[Tap], None]:
        if viewer.page == "referee":
            return partial(referee_taps.obey, viewer.served)
        if viewer.page != "player":
            raise HTTPException(403, "A screen only shows the game.")
        if not viewer.phone:
            raise HTTPException(403, "Allow cookies for this page and reload it, to keep a seat.")
        seat = viewer.served.edition.now.seated.get(viewer.phone)
        sender = (viewer.served, seat, None if seat else request.client and request.client.host)
        if self._taps.is_spent(sender):
            raise HTTPException(429, "That was too many taps at once; try again.")
        self._taps.use(sender, object())
        return partial(player_taps.obey, viewer.served, viewer.phone)

    async def _tile(self, request: Request) -> Response:
        viewer, name = self._admit(request), request.path_params["tile"]
        await run_in_threadpool(viewer.served.catch_up)
        edition = viewer.served.edition
        if viewer.page == "referee":
            card = partial(for_referee, edition)
        elif seat := edition.now.seated.get(viewer.phone):
            card = partial(for_phone, edition, viewer.phone, seat)
        else:
            raise HTTPException(403, "Only the referee's page and a seated phone can do that.")
        try:
            return HTMLResponse(await run_in_threadpool(card, name))
        except BadInput as error:
            raise HTTPException(422, str(error)) from None

    async def _download(self, request: Request) -> Response:
        served, name = self._referees_session(request), request.path_params["name"]
        return await run_in_threadpool(referee_page.download, served, name, self._table(served))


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
