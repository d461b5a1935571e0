"""How a session stands at one moment, with all that is under way and what the screens show."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee import games
from referee.core.display import HexMap, Scoreboard, SideScore
from referee.core.errors import RefereeError
from referee.core.result import Change, Event, GameSoFar, Result, Spotlight
from referee.engine import running
from referee.engine.checks import blaming
from referee.engine.night import about_night
from referee.engine.requests import Catalog, game_in_play, last_played, ruled_again
from referee.engine.rosters import table_changes
from referee.engine.rulebook import house_rules
from referee.engine.stages import game_logs, per_history, stage_of
from referee.engine.walkthrough import Done
from referee.live import phones
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Notices, Timer, blank
from referee.live.phones import NO_SEATS, Seat, Seats, present_seats
from referee.live.shared_walk import OpenPrompt, open_prompts
from referee.session.corrections import place
from referee.session.history import BOOKKEEPING, History
from referee.session.store import Session


class Correction(NamedTuple):
    """An undo, redo or amend, as everybody may be told of it. Its summary is the referee's."""

    event: int
    resets: Sequence[Change]


@per_history
def public_events(history: History) -> Sequence[Event]:
    """The log, less any private events at its end and their corrections."""
    events = list(history.events)
    while events:
        is_correction = events[-1]["kind"] in BOOKKEEPING
        about = history.event(events[-1]["inputs"]["event"]) if is_correction else events[-1]
        if not (about and games.is_private(events[-1].get("replacement", about)["kind"])):
            break
        events.pop()
    return events


@per_history
def last_correction(history: History) -> Correction | None:
    """None unless the very last public event was a correction."""
    events = public_events(history)
    if not events or events[-1]["kind"] not in BOOKKEEPING:
        return None
    resets: Sequence[Change] = ()
    with suppress(RefereeError, LookupError):  # it may have mended a bad hand edit
        resets = table_changes(history.state_after(events[:-1]), history.state)
    return Correction(events[-1]["n"], resets)


def spotlight_of(
    catalog: Catalog,
    history: History,
    notices: Notices,
    game: str,
    playing: OpenPrompt | None,
    last: Spotlight,
) -> Spotlight:
    """`last` shows the latest ruling, which will do for a game that does not choose."""
    log = next((log for log in reversed(game_logs(history)) if log.name == game), None)
    choose = games.load(game).spotlight if log else None
    if not (log and choose):
        return last

    def ruling(event: Event) -> Result:
        if last.result and event["n"] == last.event:
            return last.result
        return ruled_again(catalog, history, place(history, event["n"])).result

    so_far = GameSoFar(
        state=history.state,
        events=[event for event in log.events if not games.is_private(event["kind"])],
        ruling=ruling,
        before=lambda event: place(history, event["n"]).before,
        rules=house_rules(game, history.state, {}),
        asking=playing.request.command.kind if playing else "",
        answers={**playing.request.given, **playing.answers} if playing else {},
        opened=notices.get("opened") == stage_of(history, game),
    )
    with suppress(RefereeError):  # `verify` reports an event that today's rules refuse
        return choose(so_far)
    return last


def with_arrows(board: Result, spotlight: Spotlight) -> Result:
    blocks = [
        block._replace(arrows=spotlight.arrows) if isinstance(block, HexMap) else block
        for block in board.blocks
    ]
    return board._replace(blocks=blocks)


def open_stage(session: Session, done: Done) -> None:
    """Tell the screens that the referee has opened the coming round, with this look-up."""
    stage = stage_of(session.history, games.game_of(done.entry["kind"]) or "")
    # A look-up must work even where nothing can be written.
    with suppress(RefereeError), Noticeboard(session).changing() as notices:
        notices["opened"] = stage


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
