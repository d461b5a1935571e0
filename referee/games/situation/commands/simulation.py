"""What `situation simulate` asks for."""

from typing import TYPE_CHECKING

from referee.core.fields import Field, Syntax, Takes, each
from referee.core.form import Form
from referee.core.names import one_of
from referee.core.simulator import Simulator
from referee.games.situation import exercises
from referee.games.situation.commands.library import EXERCISE, menu
from referee.games.situation.rules import SIDES

if TYPE_CHECKING:
    from referee.core.playtest import Study

NO_BUYING = Field(
    "no_buying",
    "A team that buys nothing: attackers or defenders",
    each(one_of(SIDES, "team")),
    Syntax.REPEATED,
    "TEAM",
    takes=Takes.NAME,
)


def simulate(form: Form) -> "Study":
    """Have the computer play an exercise many times, to see how it is balanced.

    It plays 10,000 games unless you give --games. The teams buy sensibly, and choose at random.
    """
    from referee.games.situation.playtest import ExerciseStudy

    name = form.ask(EXERCISE, text="Which exercise?", options=menu, other="A file")
    return ExerciseStudy(name, exercises.read(name), form.value(NO_BUYING) or ())


SIMULATOR = Simulator(simulate, "situation simulate invoice --games 200", (EXERCISE, NO_BUYING))
