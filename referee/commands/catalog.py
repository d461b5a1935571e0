"""The catalog of every command that any front end can run."""

from collections.abc import Sequence
from functools import cache
from types import ModuleType

from referee import games
from referee.engine.requests import AnyCommand, Catalog

SHARED_WORDS = (
    "new",
    "next",
    "about",
    "status",
    "log",
    "why",
    "note",
    "actions",
    "undo",
    "redo",
    "amend",
    "verify",
    "recover",
    "report",
    "season",
    "rules",
    "bank",
)
"""The first word of each command that belongs to no game."""
GROUPS = {**games.GAMES, "bank": "Question banks for quiz combat."}


@cache
def _commands_of(name: str) -> Sequence[AnyCommand]:
    game = games.load(name)
    if game.simulator is None:
        return game.commands
    from referee.commands import simulate

    return (*game.commands, simulate.command(name, game.simulator))


def load(word: str) -> Sequence[AnyCommand]:
    """The commands of the module that holds this word. Start-up imports no other."""
    if game := games.game_of(word):
        return _commands_of(game)
    module: ModuleType
    match word:
        case "new" | "next" | "recover":
            from referee.commands import nights as module
        case "about" | "note" | "actions":
            from referee.commands import notes as module
        case "status" | "log":
            from referee.commands import log as module
        case "why":
            from referee.commands import why as module
        case "undo" | "redo" | "amend" | "verify":
            from referee.commands import corrections as module
        case "report" | "season":
            from referee.commands import reports as module
        case "rules":
            from referee.commands import house_rules as module
        case "bank":
            from referee.commands import banks as module
        case _:
            raise KeyError(word)
    return [each for each in vars(module).values() if isinstance(each, AnyCommand)]


CATALOG = Catalog((*games.GAMES, *games.LOOSE, *SHARED_WORDS), load)
