"""What the guided table holds: its session, its game, and the last thing that it showed."""

from collections.abc import Sequence
from contextlib import suppress

from referee import games
from referee.commands.why import explained
from referee.core.display import Block, Paragraph
from referee.core.errors import EventsLost, RefereeError
from referee.core.result import Move, Result
from referee.core.values import Data
from referee.engine import running
from referee.engine.checks import blaming
from referee.engine.night import action_grids, actions_in
from referee.engine.requests import Catalog, Options, game_in_play
from referee.engine.rulebook import house_rules
from referee.engine.walkthrough import Done
from referee.live import notices
from referee.live.noticeboard import Noticeboard
from referee.live.notices import Timer
from referee.session.history import History, numbered, place
from referee.session.store import Session
from referee.terminal.drawing import output
from referee.terminal.drawing.layout import console
from referee.terminal.drawing.viewport import Viewport


class TableState:
    def __init__(self, catalog: Catalog, session: Session | None, options: Options) -> None:
        self.catalog = catalog
        self.options = Options(dry_run=options.dry_run, rule=options.rule)
        self.game = ""
        self.view = Viewport()
        self.message: RefereeError | None = None
        """Why the last key came to nothing."""
        self.trouble: RefereeError | None = None
        """What is wrong with the file as it was last read."""
        self.hiding = False
        """Whether what is not for everybody waits for a key, since others can see this screen."""
        self.last: Done | None = None
        self.put_away = False
        """Whether the last ruling has made way for the scoreboard and the menu."""
        self.crowded = False
        """Whether the last ruling left no room for the menu or the whole scoreboard."""
        self.revealed = False
        self.after_ruling: Sequence[Move] = ()
        """The follow-ups of the last event, unless another screen has just recorded it."""
        self.session = session
        self.own = 0
        """The last event that was recorded here, or that was there when the table opened."""
        self._shown = 0
        self._night: History | None = None
        self._drawn_for: object = None
        self._timer: Timer | None = None
        self._time_shown = ""

    @property
    def state(self) -> Data:
        return self.session.state if self.session else {}

    @property
    def last_number(self) -> int:
        return self.session.history.last_number if self.session else 0

    @property
    def under_way(self) -> bool:
        return games.is_under_way(self.game, self.state)

    @property
    def in_view(self) -> Done | None:
        return None if self.put_away else self.last

    @property
    def follow_ups(self) -> Sequence[Move]:
        """Those of a look-up while it is on the screen, if it has any, or else the ruling's."""
        last = self.last
        looked_up = last.result.follow_ups if last and not (last.event or last.footer) else ()
        return looked_up or self.after_ruling

    @property
    def is_hiding(self) -> bool:
        return self.hiding and not self.revealed

    def toggle_hiding(self) -> None:
        """The choice is kept beside the session, so that a restart shows nothing either."""
        self.hiding = not self.hiding
        if self.session:
            with Noticeboard(self.session).changing() as notices:
                notices["hiding"] = self.hiding

    def open(self, session: Session | None) -> None:
        """Take up a session where it was left."""
        self.session = session
        if session:
            self.hiding = Noticeboard(session).read().get("hiding", self.hiding)
        self.own = self._shown = self.last_number
        self._night = session.history if session else None
        self.after_ruling = ()
        self.show(None)
        if session and session.history.done:
            self.after_ruling = self._show_event(session, session.history.done[-1]["n"]).follow_ups

    def show(self, done: Done | None) -> None:
        self.last, self.put_away, self.revealed = done, False, False
        self.view.reset()

    def finished(self, done: Done) -> None:
        """Show what came of a request that was made here."""
        self.show(done)
        self.game = games.game_of(done.entry.get("kind", "")) or self.game
        if done.event and "n" in done.entry:  # another screen finished it, and it was read back
            self._shown = 0
        elif done.event:
            self.own = self._shown = done.event + done.more
            self.after_ruling = done.result.follow_ups

    def catch_up(self) -> bool:
        """Read the file again, and say whether somebody else has recorded something."""
        self._drawn_for, self.trouble = self._circumstances(), None
        self._timer, self._time_shown = None, ""
        if self.session is None:
            return False
        try:
            self.session.refresh()
            night, self._night = self._night, self.session.history
            if night and self.session.history.follows(night):
                self._greet_the_next_night(self.session)
                return True
            if self._shown == self.last_number:
                return False
            self._shown, self.after_ruling = self.last_number, ()
            self._show_event(self.session, self._shown)
        except EventsLost:
            raise
        except RefereeError as error:  # somebody may be mending the file
            self.trouble = self.trouble or error
            return False
        return True

    def out_of_date(self) -> bool:
        """Whether the file, the window or a timer on the screen has changed since `catch_up`."""
        ticked = notices.in_words(self._timer) != self._time_shown
        return ticked or self._circumstances() != self._drawn_for

    def time_left(self) -> str:
        """The round's timer in words, or "" if none is running."""
        self._timer = Noticeboard(self.session).read().get("timer") if self.session else None
        self._time_shown = notices.in_words(self._timer)
        return self._time_shown

    def board(self, game: str = "", state: Data | None = None) -> Result | None:
        """A game's scoreboard: that of the game in play, as it stands, unless others are given."""
        game, state = game or self.game, self.state if state is None else state
        try:
            with blaming(self.session):
                return running.board(game, state) if game in state else None
        except RefereeError as error:
            self.trouble = self.trouble or error
        except LookupError as error:
            self.trouble = self.trouble or output.unforeseen(error)
        return None

    def _greet_the_next_night(self, session: Session) -> None:
        self.own = self._shown = 0
        self.after_ruling = ()
        still_open = [each for each in actions_in(session.history.in_force()) if not each.done]
        blocks = action_grids(still_open, "Still open")
        self.show(Done(Result("The next night has begun.", blocks=blocks)))

    def _show_event(self, session: Session, n: int) -> Result:
        self.game = game_in_play(session.history.timeline()) or self.game
        self.show(None)
        with blaming(session):
            result, event = explained(self.catalog, session.history, n)
        if "by" in event:  # the last order's changes are only a part of what it did
            result = result._replace(changes=(), blocks=self._computers_orders(session.history))
        self.show(Done(result, f"Event {n} in {session.path}", event, n))
        return result

    def _computers_orders(self, history: History) -> Sequence[Block]:
        orders = [each for each in history.to_undo() if "by" in each]
        if retold := games.load(self.game).retold:
            with suppress(RefereeError):  # `verify` reports an order that today's rules refuse
                before = place(history, orders[0]["n"]).before
                return retold(before, house_rules(self.game, before, {}), orders)
        return [Paragraph(f"The computer's orders are {numbered(orders)}. The log lists them.")]

    def _circumstances(self) -> object:
        size = console().size
        try:
            return size, self.session and Noticeboard(self.session).stamp()
        except OSError:  # the folder that the program runs in has been deleted
            return size
