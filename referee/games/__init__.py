"""The table of games. Each is a folder here, loaded only when it is named."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from referee.core.command import Game

GAMES = {
    "situation": "d20 Situations: rolls, items, odds and budgets.",
    "strike": "Reactor card game: strikes, blocks, HEAT and HACK.",
    "quiz": "Quiz combat: questions decide whether a hit lands.",
    "hex": "Hex wargame of territory and supply.",
}

LOOSE = {"budget": "situation"}
"""Commands that are typed without their game's name."""


def load(name: str) -> "Game":
    return cast("Game", import_module(f"referee.games.{name}.game").GAME)
