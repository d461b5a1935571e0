"""Situations, as the engine sees the game."""

from referee.core.command import Game, Seating
from referee.games.situation import moments, nights, records, report, seats, secrets, view
from referee.games.situation.commands import (
    adjustments,
    chances,
    debriefs,
    library,
    plans,
    purchases,
    rounds,
    setup,
    twists,
)
from referee.games.situation.commands.simulation import SIMULATOR
from referee.games.situation.likely import likely
from referee.games.situation.roster import ROSTER
from referee.games.situation.state import SITUATION, STARTED_BY, minutes

GAME = Game(
    name="situation",
    commands=(
        *rounds.COMMANDS,
        *chances.COMMANDS,
        *twists.COMMANDS,
        *plans.COMMANDS,
        *purchases.COMMANDS,
        *debriefs.COMMANDS,
        *library.COMMANDS,
        *adjustments.COMMANDS,
        *setup.COMMANDS,
    ),
    start=STARTED_BY,
    end="situation.end",
    sections=[SITUATION],
    board=view.board,
    stage=view.stage,
    stage_keys=["round"],
    chapter=report.chapter,
    record=records.record,
    roster=ROSTER,
    spotlight=moments.spotlight,
    about=nights.about,
    hand_on=nights.hand_on,
    seating=Seating("names", seats.named, seats.moves),
    minutes=minutes,
    likely=likely,
    afterwards=["situation.debrief", "situation.finding"],
    secrets=secrets.kept,
    simulator=SIMULATOR,
)
