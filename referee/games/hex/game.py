from referee.core.command import Game, commands_in
from referee.games.hex import opponent, report, roster, screens, view
from referee.games.hex.commands import attacks, maps, orders, setup
from referee.games.hex.shorthand import SHORTHAND
from referee.games.hex.state import HEX, HexState, awaits_computer


def _likely(game: HexState) -> list[str]:
    usual = ("end-turn", "move", "attack", "special", "buy", "build", "hint", "react")
    return [f"hex.{verb}" for verb in (("auto", "adjust") if awaits_computer(game) else usual)]


GAME = Game(
    name="hex",
    commands=commands_in(orders, maps, attacks, roster, opponent, setup),
    sections=[HEX],
    board=view.scoreboard,
    stage=view.stage,
    stage_keys=["turn", "to_play"],
    chapter=report.chapter,
    record=report.record,
    shorthand=SHORTHAND,
    roster=roster.ROSTER,
    seating=screens.SEATING,
    spotlight=screens.spotlight,
    tile_moves=screens.tile_moves,
    simulator=setup.simulate,
    likely=_likely,
    retold=opponent.retold,
)
