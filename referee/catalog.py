"""Every command by its kind. A command's module is imported only when it is named."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from referee import games
from referee.core.command import Command, Use
from referee.core.fields import Field
from referee.core.result import Result

if TYPE_CHECKING:
    from referee.desk import Job


class Tool(NamedTuple):
    """A command that works on the session itself, where a game's works on its state."""

    kind: str
    run: "Callable[[Job], Result]"
    example: str
    fields: Sequence[Field[Any]] = ()
    use: Use = Use.LOOKS
    key: str = ""
    opens: bool = True
    """Whether the session is opened for it."""
    json: bool = True


# The first word of each command that belongs to no game, and its module under tools/.
TOOLS = {
    "play": "screens",
    "watch": "screens",
    "new": "opening",
    "status": "viewing",
    "log": "viewing",
    "why": "viewing",
    "note": "notes",
    "undo": "correcting",
    "redo": "correcting",
    "amend": "correcting",
    "verify": "correcting",
    "recover": "opening",
    "report": "reporting",
    "rules": "house",
    "bank": "banking",
}
GROUPS = {**games.GAMES, "bank": "Question banks for quiz combat."}
FIRST_WORDS = (*games.GAMES, *games.LOOSE, *TOOLS)


def game_of(kind: str) -> str | None:
    word = kind.partition(".")[0]
    return word if word in games.GAMES else games.LOOSE.get(word)


def under(word: str) -> list[Command | Tool]:
    """The commands that begin with this word."""
    known: Sequence[Command | Tool] = ()
    if game := game_of(word):
        known = games.load(game).commands
    elif word in TOOLS:
        known = import_module(f"referee.tools.{TOOLS[word]}").COMMANDS
    return [command for command in known if command.kind.partition(".")[0] == word]


def find(kind: str) -> Command | Tool | None:
    return next((each for each in under(kind.partition(".")[0]) if each.kind == kind), None)


def everything() -> list[Command | Tool]:
    return [command for word in FIRST_WORDS for command in under(word)]


def titled(command: Command | Tool) -> str:
    """A command's words and the first line of its help, for a menu or a heading."""
    purpose = (command.run.__doc__ or "").strip().partition("\n")[0]
    return f"{command.kind.replace('.', ' ')}: {purpose}"
