"""What `hex simulate` asks for."""

from typing import TYPE_CHECKING

from referee.core.fields import choice
from referee.core.form import Form
from referee.core.simulator import Simulator
from referee.games.hex import scenario
from referee.games.hex.commands.setup import SCENARIO
from referee.games.hex.state import LEVELS, SIDES, USUAL_LEVEL

if TYPE_CHECKING:
    from referee.core.playtest import Study

MAP = SCENARIO._replace(name="map")
PLAYERS = {side: choice(side, f"How well {side} plays, if not normal", LEVELS) for side in SIDES}


def simulate(form: Form) -> "Study":
    """Have the computer play a map against itself many times, to see how it is balanced.

    It plays 100 games unless you give --games.
    """
    from referee.games.hex.playtest import MapStudy

    name = form.ask(MAP, text="Which scenario?", options=scenario.menu, other="Type a file's path")
    levels = {side: form.value(PLAYERS[side], USUAL_LEVEL) for side in SIDES}
    return MapStudy(name, scenario.read(name), levels)


SIMULATOR = Simulator(
    simulate, "hex simulate skirmish --games 2 --blue easy", (MAP, *PLAYERS.values())
)
