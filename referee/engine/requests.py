"""What a front end asks for, and what a command is handed when it is run for that request."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from referee import games
from referee.core import values
from referee.core.command import Command, Lookup, Use
from referee.core.errors import NONSENSE, BadInput, Remedy, flag
from referee.core.fields import AT, Field
from referee.core.form import Form, Given, SessionInfo, no_progress
from referee.core.nights import Handover
from referee.core.result import Result
from referee.core.story import Timeline
from referee.core.table import Table
from referee.core.values import Data
from referee.engine import rulebook, running
from referee.engine.settings import NO_RULES

if TYPE_CHECKING:
    from referee.session.format import Entry, Event
    from referee.session.history import History
    from referee.session.store import Session


class SessionCommand(NamedTuple):
    """A command that works on the session itself, where a game's command works on its state."""

    kind: str
    run: "Callable[[SessionCall], Result]"
    example: str
    fields: Sequence[Field[Any]] = ()
    use: Use = Use.LOOKS
    key: str = ""
    opens: bool = True
    """Whether the session is opened for it."""
    json: bool = True
    asks_first: bool = False
    """Whether a page asks before giving it, because `undo` cannot take it back."""
    on_pages: bool = True
    """Whether the referee's page may give it. One that runs for minutes would hold the server."""
    like_a_ruling: bool = False
    """Whether its verdict is what matters most, so that a terminal keeps it in view."""


AnyCommand = Command | Lookup | SessionCommand


class Catalog:
    """Every command by its kind. A command's module is imported only when it is named."""

    def __init__(self, words: Sequence[str], load: Callable[[str], Sequence[AnyCommand]]) -> None:
        self.words = words
        """The first word of every command, in the order that help lists them."""
        self._load = load

    def under(self, word: str) -> list[AnyCommand]:
        """The commands that begin with this word."""
        known = self._load(word) if word in self.words else ()
        return [command for command in known if command.kind.partition(".")[0] == word]

    def find(self, kind: str) -> AnyCommand | None:
        related = self.under(kind.partition(".")[0])
        return next((command for command in related if command.kind == kind), None)

    def __getitem__(self, kind: str) -> AnyCommand:
        command = self.find(kind)
        if command is None:
            raise KeyError(kind)
        return command

    def everything(self) -> list[AnyCommand]:
        return [command for word in self.words for command in self.under(word)]

    def recorder_of(self, entry: "Entry") -> Command:
        """The command that records events of this entry's kind."""
        command = self.find(entry["kind"])
        if not isinstance(command, Command) or command.use is Use.LOOKS:
            raise BadInput(f"This referee knows no event of kind {entry['kind']!r}.")
        return command


class Options(NamedTuple):
    """The options that every command takes."""

    session: str | None = None
    no_session: bool = False
    dry_run: bool = False
    json: bool = False
    no_ask: bool = False
    note: str | None = None
    rule: tuple[str, ...] = ()


class Request(NamedTuple):
    command: AnyCommand
    given: Mapping[str, Any]
    options: Options = Options()
    inner: "Request | None" = None
    """The corrected command of an `amend`."""
    seen: int | None = None
    """The last event that its sender saw. The request is refused if there is a later one."""


class FrontEnd(NamedTuple):
    """What the engine needs to know about whoever is driving it."""

    catalog: Catalog
    interactive: bool = True
    """Whether somebody is there to answer a prompt."""
    progress: Callable[[int, int], None] = no_progress
    committing: Callable[[], None] = lambda: None
    """Called when it becomes too late to cancel."""
    recording: "Callable[[Event], None]" = lambda event: None
    """Given an event just before it is written."""
    names: Sequence[str] = ()
    """The people who are known to be here, to suggest at setup."""


class SessionCall:
    """One run of a request, with the answers given so far, on the session as it stands now."""

    def __init__(
        self,
        front_end: FrontEnd,
        session: "Session | None",
        request: Request,
        answers: Data,
        drawn: Data,
    ) -> None:
        if session is None and request.command.use is Use.SHOWS_OR_TRACKS:
            raise no_session(request.command)
        options = request.options
        self.front_end = front_end
        self.catalog = front_end.catalog
        self.request = request
        self.options = options
        self.answers = answers
        self.drawn = drawn
        self.rule = rulebook.typed_settings(options.rule)
        self.note = values.note(options.note or "")
        self._session = session
        self._history = session.history if session else None
        self.can_prompt = front_end.interactive and not (options.json or options.no_ask)
        self.given = Given(request.given, answers, drawn, self.can_prompt)
        self.info = SessionInfo(
            records=records(request, session),
            folder=session.folder if session else PurePath(),
            names=front_end.names or self._earlier_names(),
            past=self._past,
            spent=self._spent,
            progress=front_end.progress,
        )
        self.form = Form(Table({}, NO_RULES, self.timeline), self.given, self.info)
        """A session command's own flags and prompts."""
        self.entry: Entry | None = None
        """What to record. A session command that records sets it."""

    @property
    def session(self) -> "Session":
        if self._session is None:
            raise no_session(self.request.command)
        return self._session

    @property
    def history(self) -> "History":
        if self._history is None:
            raise no_session(self.request.command)
        return self._history

    @property
    def state(self) -> Data:
        return self._history.state if self._history else {}

    @property
    def last_number(self) -> int:
        return self._history.last_number if self._history else 0

    def _past(self, with_undone: bool) -> Iterator[tuple[str, Data]]:
        return self._history.past(with_undone) if self._history else iter(())

    def _spent(self) -> Sequence[str]:
        return self._session.spent() if self._session else ()

    def _earlier_names(self) -> Sequence[str]:
        """For the start of a game: who played the last one, tonight or on another night."""
        kind = self.request.command.kind
        if not (self._history and (game := games.game_of(kind)) and games.starts(kind)):
            return ()
        carried = self._history.header.get("carried", {}).get("names", {}).get(game, ())
        with suppress(*NONSENSE):  # a state that a hand has bent can still be started over
            handover = Handover(self.state, lambda _: (), PurePath(), PurePath(), ())
            return games.load(game).hand_on(handover).names or carried
        return carried

    def timeline(self) -> Timeline:
        return self._history.in_force() if self._history else Timeline({}, ())

    def run(self, command: Command | Lookup) -> running.Ruling:
        """Run a command that works on the state, as it is now or as --at has it."""
        state = self.state
        if AT in command.fields and (at := self.form.value(AT)) is not None:
            state = self.history.state_after(self.history.timeline_up_to(at))
        run = running.Run(command, state, self.timeline, self.rule)
        return run.ask_and_rule(self.given, self.info)

    def replay(self, entry: "Entry", state: Data, earlier: Timeline) -> running.Ruling:
        command = self.catalog.recorder_of(entry)
        return running.replay(command, entry, state, earlier, self.history)


def records(request: Request, session: "Session | None") -> bool:
    """Whether carrying out a request would add an event."""
    if session is None or request.options.dry_run:
        return False
    if request.command.use is Use.SHOWS_OR_TRACKS:
        return bool(request.given)
    return request.command.use is not Use.LOOKS


def no_session(command: AnyCommand) -> BadInput:
    words = command.kind.replace(".", " ")
    return BadInput(
        f"`{words}` needs a session.",
        Remedy("start one", "new"),
        flag("use another", "--session FILE"),
    )
