from referee.core.command import Game
from referee.games.hex import moments, report, view
from referee.games.hex.commands import adjustments, fights, maps, orders, players, setup, turns
from referee.games.hex.commands.simulation import SIMULATOR
from referee.games.hex.roster import ROSTER
from referee.games.hex.seats import SEATING
from referee.games.hex.shorthand import SHORTHAND
from referee.games.hex.state import HEX, HexState, awaits_computer
from referee.games.hex.tile_moves import tile_moves


def _likely(game: HexState) -> list[str]:
    usual = ("end-turn", "move", "attack", "special", "buy", "build", "hint", "react")
    return [f"hex.{verb}" for verb in (("auto", "adjust") if awaits_computer(game) else usual)]


GAME = Game(
    name="hex",
    commands=(
        *orders.COMMANDS,
        *maps.COMMANDS,
        *fights.COMMANDS,
        *adjustments.COMMANDS,
        *turns.COMMANDS,
        *players.COMMANDS,
        *setup.COMMANDS,
    ),
    start="hex.start",
    end="hex.end",
    sections=[HEX],
    board=view.scoreboard,
    stage=view.stage,
    stage_keys=["turn", "to_play"],
    chapter=report.chapter,
    record=report.record,
    shorthand=SHORTHAND,
    roster=ROSTER,
    seating=SEATING,
    spotlight=moments.spotlight,
    tile_moves=tile_moves,
    simulator=SIMULATOR,
    likely=_likely,
    retold=players.retold,
)
