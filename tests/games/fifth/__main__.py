"""The `referee` program with the fifth game in it: `python -m tests.games.fifth`."""

from pathlib import Path

from referee import games
from referee.__main__ import main
from tests.games.fifth.game import GAME

games.add(GAME, "2d6 against a target.", Path(__file__).parent / "data")
main()
