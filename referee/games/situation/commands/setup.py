"""The commands that begin and finish a game."""

from pathlib import Path

from referee.core import values
from referee.core.audience import REFEREE
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import Form, Option, named, number, stored
from referee.core.names import counted, distinct
from referee.core.result import Result
from referee.games.situation import exercises, participants, view
from referee.games.situation.commands import library
from referee.games.situation.participants import POINTS
from referee.games.situation.rules import SIDES
from referee.games.situation.state import (
    SITUATION,
    STARTED_BY,
    Exercise,
    budgets,
    team,
)

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Form.OPTION) for s in SIDES}
ROUNDS = number("rounds", "Rounds to play (0: until you say)", values.stat)
EXERCISE = library.EXERCISE._replace(form=Form.OPTION)
CONTENT = stored("content", "the exercise as it was read", Exercise)


def start(call: Call) -> Result:
    """Begin a game, with an exercise or without one.

    An exercise is copied into the session, and sets the points and rounds unless you give them.
    """
    make_way(call, SITUATION)
    exercise = _exercise(call)
    known = call.mode.names
    suggested = dict(zip(SIDES, known, strict=True)) if len(known) == len(SIDES) else {}
    names = {s: call.ask(NAMES[s], s.title(), suggested=suggested.get(s)) for s in SIDES}
    distinct(names.values(), "teams")
    game, steps = participants.fresh(call, ask=True, exercise=exercise)
    for side in SIDES:
        game["names"][side] = names[side]
    if exercise and exercise["rounds"]:
        game["rounds"] = call.value(ROUNDS, len(exercise["rounds"]))
    else:
        game["rounds"] = call.ask(ROUNDS, 0)
    length = f", over {counted(game['rounds'], 'round')}" if game["rounds"] else ""
    sides = " against ".join(f"{team(game, side)} on {game[side]}" for side in SIDES)
    opening = f"{exercise['title']} begins" if exercise else "A new game"
    return Result(
        f"{opening}: {sides}{length}.",
        steps=steps,
        data=budgets(game)._asdict(),
        # The screens have the brief from the scoreboard, and should not get it twice.
        blocks=[brief._replace(audience=REFEREE) for brief in view.briefs(game)],
    )


def _exercise(call: Call) -> Exercise | None:
    if call.mode.replaying:
        call.value(EXERCISE._replace(parse=str))
        return call.value(CONTENT)
    options = []
    if call.will_ask(EXERCISE):
        options = [*library.menu(), Option("", "No exercise: we make up our own situations", "0")]
    other = "An exercise file: type its path"
    name = call.ask(EXERCISE, "", text="Which exercise?", options=options, other=other)
    if not name:
        return None
    gone = name not in exercises.built_in() and not Path(name).exists()
    exercise = call.recorded(CONTENT, EXERCISE, name, gone=gone) or exercises.read(name)
    call.keep(CONTENT, exercise)
    return exercise


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    game = finish(call, SITUATION)
    why = "No winner is declared: the return compounds, so points favour the Defenders."
    return Result(
        f"Game over. {view.closing(game)}",
        steps=[call.rules.step("SR3", why)],
        data=view.facts(game),
        blocks=[view.tally(game)],
    )


COMMANDS = (
    Command(
        STARTED_BY,
        start,
        "situation start --attacker-name Red --defenders 40 --rounds 5",
        (EXERCISE, *POINTS.values(), ROUNDS, *NAMES.values(), AGAIN, CONTENT),
        key="S",
    ),
    Command("situation.end", end, "situation end", key="E"),
)
