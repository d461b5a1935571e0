"""The strike game, tied together."""

from referee.core.command import Game, commands_in
from referee.games.strike import report, roster, view
from referee.games.strike.cards import ShippedCards
from referee.games.strike.commands import library, pieces, setup, shifts, strikes
from referee.games.strike.state import OWN_CARDS, STRIKE

_COMMANDS = commands_in(strikes, shifts, pieces, setup, roster, library)
_USUAL = (
    "resolve",
    "shift",
    "deploy",
    "station",
    "equip",
    "facility",
    "lockdown",
    "raid",
    "grant",
    "base-load",
    "adjust",
    "end",
)

GAME = Game(
    name=STRIKE.name,
    commands=[setup.enforced(command) for command in _COMMANDS],
    sections=[STRIKE, OWN_CARDS],
    board=view.board,
    stage=view.stage,
    stage_keys=["shift"],
    chapter=report.chapter,
    record=report.record,
    tables={"strikes": report.StrikeRow},
    season=report.season,
    data={"cards": ShippedCards},
    roster=roster.ROSTER,
    spotlight=view.spotlight,
    hand_on=report.hand_on,
    key_rows=2,
    likely=lambda game: [f"strike.{verb}" for verb in _USUAL],
)
