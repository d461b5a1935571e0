"""Situations, as the engine sees the game."""

from referee.core.command import Game, Seating, commands_in
from referee.games.situation import report, roster, screens, view
from referee.games.situation.commands import debriefs, lookups, preparations, rounds, setup
from referee.games.situation.state import SITUATION, minutes

GAME = Game(
    name="situation",
    commands=commands_in(rounds, preparations, debriefs, lookups, setup, roster),
    sections=[SITUATION],
    board=view.board,
    stage=view.stage,
    stage_keys=["round"],
    chapter=report.chapter,
    record=report.record,
    tables={"rounds": report.RoundRow},
    season=report.season,
    roster=roster.ROSTER,
    spotlight=screens.spotlight,
    about=report.about,
    hand_on=report.hand_on,
    seating=Seating("names", screens.named, screens.moves),
    minutes=minutes,
    likely=screens.likely,
    afterwards=["situation.debrief", "situation.finding"],
    secrets=screens.kept,
    simulator=lookups.simulate,
)
