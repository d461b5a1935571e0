"""How a session stands at one moment, with all that is under way and what the screens show."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from referee import games
from referee.core.display import Block, HexMap, Scoreboard, SideScore
from referee.core.errors import RefereeError
from referee.core.result import GameSoFar, Result, Spotlight
from referee.engine import running
from referee.engine.checks import blaming
from referee.engine.night import about_night
from referee.engine.requests import Catalog, game_in_play, ruled_again
from referee.engine.rulebook import house_rules
from referee.engine.stages import game_logs, stage_of
from referee.engine.walkthrough import Done
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Notices, StageTimer, Timer, started
from referee.live.phones import NO_SEATS, Seat, Seats, present_seats, seat_of
from referee.live.proposals import notes_on
from referee.live.shared_walk import OpenPrompt, open_prompts
from referee.session.format import Event
from referee.session.history import History, place
from referee.session.store import Session


class Snapshot(NamedTuple):
    """A session and its notices at one moment. It never changes, so any thread may draw from it."""

    session: Session
    """A frozen copy, for trying a command out at this moment."""
    notices: Notices
    title: str = ""
    game: str = ""
    """The game in play, or "" before any."""
    board: Result | None = None
    prompts: Sequence[OpenPrompt] = ()
    """One for each open walk-through; the one that moved last comes first."""
    playing: OpenPrompt | None = None
    """The first of those that is the players' business."""
    seats: Seats = NO_SEATS
    last: Spotlight = Spotlight()
    """The game's latest ruling."""
    latest_public: Spotlight = Spotlight()
    """Its latest that is not private."""
    spotlight: Spotlight = Spotlight()

    @property
    def history(self) -> History:
        return self.session.history

    @property
    def under_way(self) -> bool:
        return self.board is not None and not self.history.state[self.game]["over"]

    @property
    def blocks(self) -> Sequence[Block]:
        """The board's blocks, whoever may see them, with the spotlight's arrows on its map."""
        blocks, arrows = self.board.blocks if self.board else (), self.spotlight.arrows
        return [b._replace(arrows=arrows) if isinstance(b, HexMap) else b for b in blocks]

    @property
    def sides(self) -> Sequence[SideScore]:
        return next((block.sides for block in self.blocks if isinstance(block, Scoreboard)), ())

    @property
    def seated(self) -> dict[str, Seat]:
        """By its token, each phone's seat in the game in play."""
        found = {t: seat_of(phone, self.seats) for t, phone in self.notices["phones"].items()}
        return {token: seat for token, seat in found.items() if seat}

    @property
    def timer(self) -> Timer | None:
        """The open prompt's timer, or else the round's."""
        return (self.playing and self.playing.timer) or self.notices.get("timer")

    def title_of(self, key: str | None) -> str:
        """A seat of the game in play, as its scoreboard calls it."""
        return next((side.name for side in self.sides if side.seat == key), key or "")

    def peoples_words(self) -> list[object]:
        """What people wrote, in the session and in all that is under way."""
        proposed = [each["given"] for each in self.notices["proposals"]]
        names = [phone["name"] for phone in self.notices["phones"].values()]
        return [self.history.peoples_words(), self.notices["walks"], proposed, names]

    def sender_of(self, seat_id: str) -> str:
        """The seat that a proposal came from, which may be in another game that is under way."""
        found = (seats.with_id(seat_id) for seats in present_seats(self.history).values())
        seat = next(filter(None, found))
        return self.title_of(seat.key) if seat in self.seats.each else seat.name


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

    @cache
    def ruling(n: int) -> Result:
        return ruled_again(catalog, history, place(history, n)).result

    timeline = history.timeline() if game == last_game else []
    last, public = _last_ruling(ruling, timeline), _last_ruling(ruling, timeline, private=False)
    seats = present_seats(history).get(game, NO_SEATS)
    now = Snapshot(session, notices, title, game, board, prompts, playing, seats, last, public)
    return now._replace(spotlight=_spotlight(ruling, now))


def _last_ruling(
    ruling: Callable[[int], Result], events: Sequence[Event], private: bool = True
) -> Spotlight:
    """The last of these events that belongs to a game, passing over private ones if asked to."""
    for event in reversed(events):
        if games.game_of(event["kind"]) and (private or not games.is_private(event["kind"])):
            with suppress(RefereeError):  # `verify` reports it; the scoreboard can still be shown
                return Spotlight(ruling(event["n"]), event["n"])
            return Spotlight(None, event["n"])
    return Spotlight()


def _spotlight(ruling: Callable[[int], Result], now: Snapshot) -> Spotlight:
    """What the game chooses to show, or else its latest public ruling."""
    history, game, playing = now.history, now.game, now.playing
    log = next((log for log in reversed(game_logs(history)) if log.name == game), None)
    if log and (choose := games.load(game).spotlight):
        so_far = GameSoFar(
            state=history.state,
            events=[event for event in log.events if not games.is_private(event["kind"])],
            ruling=lambda event: ruling(event["n"]),
            before=lambda event: place(history, event["n"]).before,
            rules=house_rules(game, history.state, {}),
            asking=playing.request.command.kind if playing else "",
            answers={**playing.request.given, **playing.answers} if playing else {},
            opened=now.notices.get("opened") == stage_of(history, game),
        )
        with suppress(RefereeError):  # `verify` reports an event that today's rules refuse
            return choose(so_far)
    return now.latest_public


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


def open_stage(session: Session, done: Done) -> None:
    """Tell the screens that the referee has opened the coming round, with this look-up."""
    stage = stage_of(session.history, games.game_of(done.entry["kind"]) or "")
    # A look-up must work even where nothing can be written.
    with suppress(RefereeError), Noticeboard(session).changing() as notices:
        notices["opened"] = stage


def set_timer(session: Session, now: Snapshot, seconds: int) -> None:
    """Time the open question or else the round, and every question from now on. 0 turns it off."""
    with Noticeboard(session).changing() as notices:
        notices["timer_seconds"] = seconds
        notices.pop("timer", None)
        notes = notes_on(notices, now.playing) if now.playing else None
        if notes and "sent" in notes:  # its own timer says whether the answer was late
            return
        if notes and seconds:
            notes["timer"] = started(seconds)
        elif notes:
            notes.pop("timer", None)
        elif seconds:
            stage = stage_of(session.history, now.game)
            notices["timer"] = StageTimer(**started(seconds), stage=stage)
