"""Situations, as the engine sees the game."""

from referee.core.command import Game
from referee.games.situation import report, view
from referee.games.situation.commands import adjustments, chances, rounds, setup, teams
from referee.games.situation.roster import ROSTER
from referee.games.situation.state import SITUATION

GAME = Game(
    name="situation",
    commands=(
        *rounds.COMMANDS,
        *chances.COMMANDS,
        *teams.COMMANDS,
        *adjustments.COMMANDS,
        *setup.COMMANDS,
    ),
    sections=[SITUATION],
    board=view.board,
    stage=view.stage,
    chapter=report.chapter,
    roster=ROSTER,
)
