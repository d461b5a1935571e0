"""The catalog of every command that any front end can run."""

from collections.abc import Sequence
from functools import cache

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
    match word:
        case "new" | "next" | "recover":
            from referee.commands.nights import COMMANDS
        case "about" | "note" | "actions":
            from referee.commands.notes import COMMANDS
        case "status" | "log":
            from referee.commands.log import COMMANDS
        case "why":
            from referee.commands.why import COMMANDS
        case "undo" | "redo" | "amend" | "verify":
            from referee.commands.corrections import COMMANDS
        case "report" | "season":
            from referee.commands.reports import COMMANDS
        case "rules":
            from referee.commands.house_rules import COMMANDS
        case "bank":
            from referee.commands.banks import COMMANDS
        case _:
            raise KeyError(word)
    return COMMANDS


CATALOG = Catalog((*games.GAMES, *games.LOOSE, *SHARED_WORDS), load)
