"""Commands and games as data: the command line, `play`, `amend` and the docs all read these."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from referee.core import values
from referee.core.chapters import Chapter, Play, Record, SeasonNight, SeasonPart
from referee.core.display import Block
from referee.core.errors import Advice, BadInput, Illegal, Remedy
from referee.core.fields import Field, Inputs, switch
from referee.core.form import Form
from referee.core.result import Event, GameSoFar, HouseRules, Move, Result, Spotlight
from referee.core.stats import Roster
from referee.core.table import About, GameState, HandedOn, Handover, Section, Table, Timeline
from referee.core.values import Data

if TYPE_CHECKING:
    from referee.core.playtest import Study


MOST_JOBS = 60
"""Windows cannot wait on many more processes than this."""
read_games = values.whole(1, 1_000_000)
read_jobs = values.whole(1, MOST_JOBS)


class Simulator(NamedTuple):
    study: "Callable[[Form], Study]"
    """Asks what is to be played, and by whom. Its docstring opens the command's help."""
    example: str
    fields: Sequence[Field[Any]]


class Secret(NamedTuple):
    """A team's words, and who could read them at one moment of the night."""

    what: str
    """Such as "sealed plan"."""
    event: int
    """The event in which the words were given."""
    words: str
    public: bool
    game: int
    """The event that began the game."""
    seat: str
    team: str
    """The name of whoever has that seat."""
    rivals: Sequence[str]
    """The names of those in the other seats."""
    opener: str
    """The kind of the command that shows it to everybody."""


S = TypeVar("S", bound=GameState)


class Use(Enum):
    RULES = auto()
    """Recorded in a session; a calculator without one."""
    TRACKS = auto()
    """Recorded, and pointless without a session."""
    LOOKS = auto()
    """Never recorded."""
    SHOWS_OR_TRACKS = auto()
    """Recorded if it is given anything; otherwise it shows what has been."""


class Command(NamedTuple):
    """A command that records an event. It has two halves: `ask`, and then `run`."""

    run: Callable[[Table, Inputs], Result]
    """Rules on whole inputs, and never asks, rolls or reads. Its docstring is the help."""
    kind: str
    """Its words, dotted: "situation.roll"."""
    example: str
    """What might be typed after those words."""
    fields: Sequence[Field[Any]] = ()
    use: Use = Use.TRACKS
    key: str = ""
    """Its key in the guided table."""
    label: str = ""
    """What that key is called, where the command's own word would puzzle a newcomer."""
    ask: Callable[[Form], object] | None = None
    """Gathers the inputs. Without it, the form asks for the arguments and takes the flags."""
    sealed: Sequence[Field[Any]] = ()
    """The inputs that no echo or export shows until `Game.secrets` says that they are public."""
    private: bool = False
    """Whether the TV and phones stay as they are when it is recorded or taken back."""


class Lookup(NamedTuple):
    """A command that records nothing, and so may ask and answer in one function."""

    run: Callable[[Form], Result]
    kind: str
    example: str
    fields: Sequence[Field[Any]] = ()
    key: str = ""
    label: str = ""
    use: Use = Use.LOOKS


Function = TypeVar("Function")
Declared = TypeVar("Declared")
Rest = ParamSpec("Rest")


def decorator_for(
    declare: Callable[Concatenate[Function, Rest], Declared],
) -> Callable[Rest, Callable[[Function], Declared]]:
    """A decorator that turns a function into a command. It takes the command's other fields."""
    return lambda *details, **named: lambda run: declare(run, *details, **named)


command = decorator_for(Command)
lookup = decorator_for(Lookup)
simulator = decorator_for(Simulator)


def commands_in(*modules: ModuleType) -> list[Command | Lookup]:
    """The commands that these modules declare, in order."""
    found = (each for module in modules for each in vars(module).values())
    return [each for each in found if isinstance(each, Command | Lookup)]


class Shorthand(NamedTuple):
    """A prompt that stays open in the guided table and takes a game's own short notation."""

    key: str
    label: str
    hint: str
    expand: Callable[[Data, HouseRules, list[str]], list[str]]
    """From the state and the words typed to a command's words."""
    complete: Callable[[Data, HouseRules, list[str]], Sequence[str]]
    """From the state and the words so far to the words that could come next."""


class Ordering(NamedTuple):
    """For a game in which the seat to play gives orders, each from where the last one left off."""

    at_once: Callable[[Any], bool]
    """From the game's section, whether the referee has agreed to take orders as they come."""
    whose: Callable[[Any, Event], str | None]
    """From that section and the event that `undo` would take back, the seat whose order it was."""


class Seating(NamedTuple):
    """The seats that a game has for players' phones."""

    key: str
    """The key of the game's section that holds the players' names, or "" if they never change."""
    named: Callable[[Any], Mapping[str, str]]
    """From that key's value to the name of whoever plays each seat, in a fixed order.

    A seat is spelled as prompts and audiences spell it. New seats may only be added at the end.
    """
    moves: Callable[[Data, HouseRules, str], Sequence[Move]] = lambda state, rules, seat: ()
    """What a seat may begin by itself now, with no prompt open, such as buying an item."""
    closed: Callable[[Any], Collection[str]] = lambda game: ()
    """From the game's section, the seats that no phone can have now, such as the computer's."""
    ordering: Ordering | None = None


class Game(NamedTuple):
    name: str
    commands: Sequence[Command | Lookup]
    """Among them are NAME.start and NAME.end."""
    sections: Sequence[Section[Any]]
    """The parts of the state that it owns."""
    board: Callable[[Data, HouseRules], Result]
    """The scoreboard, from a state that has the section named after the game."""
    stage: Callable[[Any], str]
    """From that section, where the game stands, such as "Round 3"."""
    stage_keys: Sequence[str]
    """The keys of that section that change when one round or turn gives way to the next."""
    chapter: Callable[[Play], Chapter]
    """Its part of the report."""
    roster: Roster
    """Its players and pieces, for `log NAME` and for corrections."""
    record: Callable[[Play], Record]
    """Its result and rows, for a season and for the report's tables."""
    tables: Mapping[str, type[NamedTuple]] = MappingProxyType({})
    """For `report --table`, the class of each table's rows. Its field names are the columns."""
    season: Callable[[Sequence[SeasonNight]], SeasonPart] = lambda nights: ({}, {})
    """Its part of a season. It is asked even if the game was never played."""
    data: Mapping[str, Any] = MappingProxyType({})
    """The files under data/ to copy into a session, each with the type that it must fit."""
    shorthand: Shorthand | None = None
    about: Callable[[Data], About] = lambda state: About()
    """Any title and objective that the game itself gives the night."""
    hand_on: Callable[[Handover], HandedOn] = lambda handover: HandedOn({})
    """What it carries over to the next night."""
    seating: Seating | None = None
    has_answers: bool = False
    """Whether its prompts show the referee answers that the players must not glimpse."""
    tile_moves: Callable[[Data, HouseRules, str], Sequence[Move]] | None = None
    """For a game with a map: what can be ordered from a tile, and why the rest cannot."""
    spotlight: Callable[[GameSoFar], Spotlight] | None = None
    """What the TV should show now. Without this, it shows the last ruling."""
    minutes: Callable[[Any], int] = lambda game: 0
    """From its section, how long the coming round is meant to take, for the timer."""
    secrets: Callable[[Timeline], Iterable[Secret]] | None = None
    """Each secret as it stood after each event. `amend` refuses to give one a new reader."""
    simulator: Simulator | None = None
    """For a game that the computer can play by itself. It gives the game a `simulate` command."""
    likely: Callable[[Any], Sequence[str]] | None = None
    """From its section, the kinds of the commands that fit the moment, the likeliest first.

    The guided table shows their keys. Without this, it goes by the order of `commands`.
    """
    afterwards: Sequence[str] = ()
    """The kinds of the commands that are still offered once a game is over."""
    key_rows: int = 1
    """How many rows its keys may take at the guided table."""
    retold: Callable[[Data, HouseRules, Sequence[Event]], Sequence[Block]] | None = None
    """From the computer's recorded orders and the state before them, those orders in brief."""


AGAIN = switch("again", "Start over a game that is under way")


def begun(table: Table, section: Section[S]) -> S:
    """The game's state, whether or not it is over."""
    game = table.section(section)
    if game is None:
        name = section.name
        raise BadInput(
            f"No {name} game has begun in a session.", Remedy("begin one", f"{name}.start")
        )
    return game


def finish(table: Table, section: Section[S]) -> S:
    """End a game. One that its own rules have ended may still be summed up."""
    game = begun(table, section)
    game["over"] = True
    return game


def under_way(table: Table, section: Section[S], rule: str = "") -> S:
    """The game's state, refused if it is over. `rule` is the one that ends it, if any."""
    game = begun(table, section)
    if game["over"]:
        another = Remedy("begin another", f"{section.name}.start")
        reason = Advice("This game is over.", another, Remedy("reopen it", "undo"))
        raise Illegal(rule, reason) if rule else BadInput(reason)
    return game
