"""How a session stands at one moment, with all that is under way in it, as the referee sees it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.display import Scoreboard, SideScore
from referee.core.errors import RefereeError
from referee.core.result import Result
from referee.core.spotlight import Event, Spotlight
from referee.engine import running
from referee.engine.about import about_night
from referee.engine.checks import blaming
from referee.engine.recall import game_in_play, last_played, ruled_again
from referee.engine.requests import Catalog
from referee.live import phones
from referee.live.moments import spotlight_of, with_arrows
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Notices, Timer, blank
from referee.live.open_prompts import OpenPrompt, open_prompts
from referee.live.seats import NO_SEATS, Seat, Seats, present_seats
from referee.session.corrections import place
from referee.session.history import History
from referee.session.store import Session


class Snapshot(NamedTuple):
    """Nothing in it is ever changed, so any thread may draw from it."""

    session: Session
    """A frozen copy, for trying a command out at this moment."""
    notices: Notices
    title: str = ""
    game: str = ""
    """The game in play, or "" before any."""
    board: Result | None = None
    last: Result | None = None
    """The game's latest ruling."""
    last_event: int = 0
    prompts: Sequence[OpenPrompt] = ()
    """One for each open walk-through; the one that moved last comes first."""
    playing: OpenPrompt | None = None
    """The first of those that is the players' business."""
    seats: Seats = NO_SEATS
    spotlight: Spotlight = Spotlight()
    latest_public: Spotlight = Spotlight()
    """The game's latest ruling that is not private."""

    @property
    def history(self) -> History:
        return self.session.history

    @property
    def under_way(self) -> bool:
        return self.board is not None and not self.history.state[self.game]["over"]

    @property
    def sides(self) -> Sequence[SideScore]:
        blocks = self.board.blocks if self.board else ()
        return next((block.sides for block in blocks if isinstance(block, Scoreboard)), ())

    @property
    def seated(self) -> dict[str, Seat]:
        """By its token, each phone's seat in the game in play."""
        return phones.seated(self.notices, self.seats)

    @property
    def timer(self) -> Timer | None:
        """The open prompt's timer, or else the round's."""
        return (self.playing and self.playing.timer) or self.notices.get("timer")

    def title_of(self, key: str | None) -> str:
        """A seat of the game in play, as its scoreboard calls it."""
        return next((side.name for side in self.sides if side.seat == key), key or "")

    def sender_of(self, seat_id: str) -> str:
        """The seat that a proposal came from, which may be in another game that is under way."""
        found = (seats.with_id(seat_id) for seats in present_seats(self.history).values())
        seat = next(filter(None, found))
        return self.title_of(seat.key) if seat in self.seats.each else seat.name


def empty_snapshot(session: Session) -> Snapshot:
    """To stand in until a session can be read."""
    return Snapshot(session.frozen(), blank(session.history.night))


def take_snapshot(catalog: Catalog, session: Session, here: Collection[str] = ()) -> Snapshot:
    """The session as it was last read. `here` holds the phones whose pages are open."""
    session = session.frozen()
    history = session.history
    with blaming(session):
        game = last_game = game_in_play(history.timeline())
        title = about_night(history.header.get("title", ""), history.state, [game]).get("title", "")
        board = _board(game, history)  # first, so that a hand edit's line is named
        notices = Noticeboard(session, here).read()
        prompts = open_prompts(catalog, session, notices)
        playing = next((each for each in prompts if each.is_play(session)), None)
        if playing and (game := games.game_of(playing.request.command.kind) or "") != last_game:
            board = _board(game, history)
    timeline = history.timeline() if game == last_game else []
    last = public = _ruled(catalog, history, last_played(timeline))
    if last.event and games.is_private(place(history, last.event).event["kind"]):
        shown = [event for event in timeline if not games.is_private(event["kind"])]
        public = _ruled(catalog, history, last_played(shown))
    seats = present_seats(history).get(game, NO_SEATS)
    spotlight = spotlight_of(catalog, history, notices, game, playing, public)
    board = board and with_arrows(board, spotlight)
    return Snapshot(
        session,
        notices,
        title,
        game,
        board,
        last.result,
        last.event,
        prompts,
        playing,
        seats,
        spotlight,
        public,
    )


def _ruled(catalog: Catalog, history: History, event: Event | None) -> Spotlight:
    if event is None:
        return Spotlight()
    with suppress(RefereeError):  # `verify` reports it; the scoreboard can still be shown
        ruling = ruled_again(catalog, history, place(history, event["n"]))
        return Spotlight(ruling.result, event["n"])
    return Spotlight(None, event["n"])


def _board(game: str, history: History) -> Result | None:
    return running.board(game, history.state) if game in history.state else None


def tidy(catalog: Catalog, session: Session, here: Collection[str] = (), told: str = "") -> None:
    """Save what a snapshot would work out, so that what has ended stays ended.

    `told` is news that the referee has now seen, and need not be told again.
    """
    with Noticeboard(session, here).changing() as notices:
        open_prompts(catalog, session, notices)
        if notices.get("news") == told:
            del notices["news"]
