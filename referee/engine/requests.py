"""What a front end asks for: a command with its inputs, the words that give it, and its result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from referee import games
from referee.core import values
from referee.core.command import Command, Lookup, Use, decorator_for
from referee.core.errors import NONSENSE, BadInput, Remedy, flag
from referee.core.fields import Field, Syntax
from referee.core.form import Form, Given, SessionInfo, no_progress
from referee.core.result import ComputerPlay, Result
from referee.core.table import Handover, Table, Timeline, applied
from referee.core.values import Data
from referee.engine import rulebook
from referee.engine.rulebook import NO_RULES, house_rules
from referee.engine.running import Ruling, Runner, copy_used, run_at
from referee.files import shell

if TYPE_CHECKING:  # a calculator call never pays for these imports
    from referee.session.format import Entry, Event
    from referee.session.history import History, Place
    from referee.session.store import Session


class SessionCommand(NamedTuple):
    """A command that works on the session itself, where a game's command works on its state."""

    run: "Callable[[SessionCall], Result]"
    kind: str
    example: str
    fields: Sequence[Field[Any]] = ()
    use: Use = Use.LOOKS
    key: str = ""
    opens: bool = True
    """Whether the session is opened for it."""
    json: bool = True
    asks_first: bool = False
    """Whether a page asks before giving it, because `undo` cannot take it back."""
    simulates: bool = False
    """If so, no page may hold the server with it, and a terminal keeps its verdict in view."""


session_command = decorator_for(SessionCommand)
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
        if session is None and request.command.use in (Use.TRACKS, Use.SHOWS_OR_TRACKS):
            raise _no_session(request.command)
        self.front_end = front_end
        self.catalog = front_end.catalog
        self.request = request
        self.options = options = request.options
        self.rule = rulebook.typed_settings(options.rule)
        self.note = values.note(options.note or "")
        self._session = session
        self._history = history = session.history if session else None
        self.state = history.state if history else {}
        self.last_number = history.last_number if history else 0
        self.can_prompt = front_end.interactive and not (options.json or options.no_ask)
        self.given = Given(request.given, answers, drawn, self.can_prompt)
        names = front_end.names or self._earlier_names()
        self.info = SessionInfo(records(request, session), names=names, progress=front_end.progress)
        if session:
            past = self.history.past
            self.info = self.info._replace(folder=session.folder, past=past, spent=session.spent)
        self.form = Form(Table({}, NO_RULES, self.timeline), self.given, self.info)
        """A session command's own flags and prompts."""
        self.entry: Entry | None = None
        """What to record. A session command that records sets it."""

    @property
    def session(self) -> "Session":
        if self._session is None:
            raise _no_session(self.request.command)
        return self._session

    @property
    def history(self) -> "History":
        return self._history or self.session.history

    def _earlier_names(self) -> Sequence[str]:
        """For the start of a game: who played the last one, tonight or on another night."""
        kind = self.request.command.kind
        if not (self._history and (game := games.game_of(kind)) and games.starts(kind)):
            return ()
        carried = self._history.header.get("carried", {}).get("names", {}).get(game, ())
        with suppress(*NONSENSE):  # a state that a hand edit has spoilt can still be started over
            handover = Handover(self.state, lambda _: (), PurePath(), PurePath(), ())
            return games.load(game).hand_on(handover).names or carried
        return carried

    def timeline(self) -> Timeline:
        return self._history.in_force() if self._history else Timeline({}, ())


def records(request: Request, session: "Session | None") -> bool:
    """Whether carrying out a request would add an event."""
    if session is None or request.options.dry_run:
        return False
    if request.command.use is Use.SHOWS_OR_TRACKS:
        return bool(request.given)
    return request.command.use is not Use.LOOKS


def _no_session(command: AnyCommand) -> BadInput:
    words = command.kind.replace(".", " ")
    return BadInput(
        f"`{words}` needs a session.",
        Remedy("start one", "new"),
        flag("use another", "--session FILE"),
    )


def flags(command: AnyCommand) -> list[Field[Any]]:
    """The fields that can be given as arguments or flags."""
    return [
        field for field in command.fields if field.syntax not in (Syntax.STORED, Syntax.PASSING)
    ]


def purpose(command: AnyCommand) -> str:
    """The first line of a command's help."""
    return (command.run.__doc__ or "").strip().partition("\n")[0]


def example(command: AnyCommand) -> str:
    """A whole command line that gives it."""
    return " ".join(["referee", *command.kind.split("."), command.example]).rstrip()


def spelled(catalog: Catalog, entry: Mapping[str, Any]) -> str:
    """A recorded command, ready to paste after `referee` in the user's shell."""
    return shell.join(words_of(catalog, entry))


def words_of(catalog: Catalog, entry: Mapping[str, Any]) -> list[str]:
    """The words that give a recorded command again."""
    if entry["kind"] == "amend":
        inputs = entry["inputs"]
        words = ["amend", str(inputs["event"])]
        if inputs.get("mode") in ("void", "before"):
            words.append(f"--{inputs['mode']}")
        if inputs.get("void_illegal"):
            words.append("--void-illegal")
        if "replacement" in entry:
            words += words_of(catalog, entry["replacement"])
        return words
    command = catalog.find(entry["kind"])
    arguments: list[str] = []
    options: list[str] = []
    for field in flags(command) if command else ():
        value = entry["inputs"].get(field.name)
        if value == field.default and field.syntax in (Syntax.OPTION, Syntax.SWITCH):
            continue
        if (value := field.as_typed(value)) is None:
            continue
        items = [rulebook.spelled(item) for item in (value if isinstance(value, list) else [value])]
        if field.syntax in (Syntax.ARGUMENT, Syntax.ARGUMENTS):
            arguments += items
        elif field.syntax is Syntax.SWITCH:
            options.append(field.flag)
        else:
            options += [word for item in items for word in (field.flag, item)]
    for key, value in entry.get("rule", {}).items():
        options += ["--rule", f"{key}={rulebook.spelled(value)}"]
    dashed = any(word.startswith("-") for word in arguments)
    rest = [*options, "--", *arguments] if dashed else [*arguments, *options]
    return [*entry["kind"].split("."), *rest]


def last_played(events: "Sequence[Event]") -> "Event | None":
    """The last of these events that belongs to a game. Its game is the one in play."""
    return next((event for event in reversed(events) if games.game_of(event["kind"])), None)


def game_in_play(events: "Sequence[Event]") -> str:
    """The name of the game that these events played last, or "" if they played none."""
    event = last_played(events)
    return (event and games.game_of(event["kind"])) or ""


def ruled_again(catalog: Catalog, history: "History", at: "Place") -> Ruling:
    """Replay an event. The log keeps only its outcome, and this gives its steps and blocks too."""
    command = catalog.find(at.event["kind"])
    if not isinstance(command, Command):
        raise BadInput(f"This referee knows no event of kind {at.event['kind']!r}.")
    rule = rulebook.typed_settings(at.event.get("rule", {}))
    copy = copy_used(at.event, at.before, history)
    run = run_at(command, history, at, rule, copy, told=at.event.get("set", {}))
    try:
        return run.replay(at.event["inputs"])
    except LookupError as error:
        # Shapes are checked, but a hand edit can still name something that is not there.
        raise BadInput(f"Its inputs or the state before it make no sense ({error!r}).") from error


def played(call: SessionCall, result: Result, play: ComputerPlay) -> "tuple[Result, list[Entry]]":
    """The result to show, and an entry for each order. Each is ruled as anybody's would be."""
    state = call.state if play.alone or not call.entry else applied(call.state, call.entry)
    rules = house_rules(games.game_of(call.request.command.kind) or "", state, call.rule)
    results, entries = [], []
    for move in play.orders(state, rules):
        command = call.catalog[move.kind]
        assert isinstance(command, Command)
        ruled, entry = Runner(command, state, call.timeline, call.rule).rule_on(move.given)
        entry["by"] = "computer"
        state = applied(state, entry)
        results.append(ruled)
        entries.append(entry)
    return play.told(result, results), entries
