"""The table of games. Each is a folder here, loaded only when it is named."""

from functools import cache
from pathlib import Path

from referee.core.command import Command, Game, Lookup
from referee.core.values import Data

GAMES = {
    "situation": "d20 Situations: rolls, items, odds and budgets.",
    "strike": "Reactor card game: strikes, blocks, HEAT and HACK.",
    "quiz": "Quiz combat: questions decide whether a hit lands.",
    "hex": "Hex wargame of territory and supply.",
}

LOOSE = {"budget": "situation"}
"""Commands that are typed without their game's name."""

TABLES = {"rounds": "situation", "questions": "quiz", "strikes": "strike", "exchanges": "quiz"}
"""The game of each table that `report --table` offers, so that listing them loads no game."""

DATA_FOLDERS: dict[str, Path] = {}
"""For each game that came through `add`, the folder that stands in for data/."""
_added: dict[str, Game] = {}


def add(game: Game, about: str, data_folder: Path) -> None:
    """Add a game from outside this package. Call it before the command line is imported."""
    GAMES[game.name] = about
    DATA_FOLDERS[game.name] = data_folder
    _added[game.name] = game


def game_of(kind: str) -> str | None:
    """The game that a kind of command or event belongs to."""
    word = kind.partition(".")[0]
    return word if word in GAMES else LOOSE.get(word)


def starts(kind: str) -> bool:
    """Whether this kind of command or event begins a game."""
    return kind.endswith(".start") and game_of(kind) is not None


def ends(kind: str) -> bool:
    return kind.endswith(".end") and game_of(kind) is not None


def is_under_way(name: str, state: Data) -> bool:
    game = state.get(name)
    return isinstance(game, dict) and not game.get("over")


def asks_first(kind: str, state: Data) -> bool:
    """Whether this kind of command would end a game that is under way, so that a screen asks."""
    return ends(kind) and is_under_way(game_of(kind) or "", state)


def load(name: str) -> Game:
    match name:
        case "situation":
            from referee.games.situation.game import GAME
        case "strike":
            from referee.games.strike.game import GAME
        case "quiz":
            from referee.games.quiz.game import GAME
        case "hex":
            from referee.games.hex.game import GAME
        case _:
            return _added[name]
    return GAME


def command_of(kind: str) -> Command | Lookup | None:
    """The game's command of this kind, if it is a game's."""
    name = game_of(kind)
    return next((each for each in load(name).commands if each.kind == kind), None) if name else None


@cache  # a live screen asks this of every event
def is_private(kind: str) -> bool:
    return isinstance(command := command_of(kind), Command) and command.private


def seals(kind: str) -> bool:
    return isinstance(command := command_of(kind), Command) and bool(command.sealed)
