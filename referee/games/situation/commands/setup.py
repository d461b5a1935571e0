"""The commands that begin and finish a game."""

from functools import partial
from pathlib import Path

from referee.core import values
from referee.core.command import AGAIN, command, finish
from referee.core.display import REFEREE
from referee.core.fields import Inputs, Option, Syntax, named, number, setting, stored
from referee.core.form import Form
from referee.core.result import Result
from referee.core.table import Table
from referee.core.values import counted, distinct, folded
from referee.games.situation import keys, participants, scenes, view
from referee.games.situation.commands import lookups
from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.exercises import Exercise
from referee.games.situation.participants import POINTS
from referee.games.situation.rules import SIDES
from referee.games.situation.state import SITUATION, Track, budgets, team

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Syntax.OPTION) for s in SIDES}
ROUNDS = number("rounds", "Rounds to play (0: until you say)", values.stat)
EXERCISE = lookups.EXERCISE._replace(syntax=Syntax.OPTION, parse=str, metavar="NAME|FILE")
CONTENT = stored("content", "the exercise as it was read", Exercise)._replace(
    depends_on=["exercise"]
)
LENGTHS = stored("lengths", "the numbers of rounds that its paths have", list[int])
SNOWBALL = setting("snowball", "Whether High Alert counts toward the next High Alert")._replace(
    carried=True
)


def ask_start(form: Form) -> None:
    exercise = _ask_exercise(form)
    first, second = form.session.names if len(form.session.names) == len(SIDES) else (None, None)
    attackers = form.ask(NAMES["attackers"], "Attackers", suggested=first)
    swapped = second is not None and folded(attackers) == folded(second)
    defenders = form.ask(NAMES["defenders"], "Defenders", suggested=first if swapped else second)
    distinct((attackers, defenders), "teams")
    participants.ask_points(form, exercise)
    if exercise and exercise["rounds"]:
        if story.answers_the_players(exercise):
            form.keep(LENGTHS, story.survey(exercise).finish.played)
        participants.ask_preset(form, ROUNDS, story.longest(exercise))
    else:
        form.ask(ROUNDS, 0)
    form.value(SNOWBALL)


def _ask_exercise(form: Form) -> Exercise | None:
    """Read the exercise, if there is one. From here on the form goes by its [rules]."""
    none = Option("", "No exercise: we make up our own situations", "0")
    name = form.ask(
        EXERCISE.reading(exercises.locate),
        "",
        text="Which exercise?",
        options=lambda: [*lookups.menu(), none],
        other="An exercise file: type its path",
    )
    if not name:
        return None
    gone = name not in exercises.built_in() and not Path(name).exists()
    exercise = (form.value(CONTENT) if gone else None) or exercises.read(name)
    form.rules = exercises.with_its_rules(name, exercise, form.rules)
    if "rules" in exercise:
        exercise["rules"] = dict(form.rules.own)
    form.keep(CONTENT, exercise)
    return exercise


@command(
    "situation.start",
    "--attacker-name Red --defenders 40 --rounds 5",
    (EXERCISE, *POINTS.values(), ROUNDS, *NAMES.values(), SNOWBALL, AGAIN, CONTENT, LENGTHS),
    key="S",
    ask=ask_start,
)
def start(table: Table, inputs: Inputs) -> Result:
    """Begin a game, with an exercise or without one.

    An exercise is copied into the session, and sets the points and rounds unless you give them.
    """
    if exercise := inputs.get(CONTENT):
        table.rules = exercises.with_its_rules(inputs.get(EXERCISE, ""), exercise, table.rules)
    if inputs.has(SNOWBALL):
        table.rules = table.rules.with_own({keys.SNOWBALLS: inputs[SNOWBALL]})
    game, steps = participants.fresh(table, inputs, exercise)
    for side in SIDES:
        game["names"][side] = inputs.get(NAMES[side], side.title())
    distinct([game["names"][side] for side in SIDES], "teams")
    lengths = inputs.get(LENGTHS, [len(exercise["rounds"]) if exercise else 0])
    game["rounds"] = inputs.get(ROUNDS, max(lengths, default=0))
    if exercise and inputs.has(LENGTHS):
        game["story"] = Track(
            played={},
            coming=story.next_round(exercise, story.SoFar()),
            choice="",
            to_the_end=not inputs.has(ROUNDS),
            uneven=len(lengths) > 1,
        )
    if table.rules.own:
        game["rules"] = dict(table.rules.own)
    length = f", over {view.at_most(game)}{counted(game['rounds'], 'round')}"
    sides = " against ".join(f"{team(game, side)} on {game[side]}" for side in SIDES)
    opening = f"{exercise['title']} begins" if exercise else "A new game"
    reminders = table.rules.own_in_words(but=keys.SNOWBALLS)
    if keys.SNOWBALLS in table.rules.own_in_force():
        does = "snowballs" if table.rules.own[keys.SNOWBALLS] else "does not snowball"
        reminders.append(f"In this game High Alert {does}.")
    opening_blocks = view.briefs(game) + view.decision(game)
    return Result(
        f"{opening}: {sides}{length if game['rounds'] else ''}.",
        steps=steps,
        data=budgets(game)._asdict(),
        # The screens have the brief from the scoreboard, and should not get it twice.
        blocks=[brief._replace(audience=REFEREE) for brief in opening_blocks],
        reminders=reminders,
    )


@command("situation.end", "", key="E")
def end(table: Table, inputs: Inputs) -> Result:
    """Finish the game and sum it up."""
    game = finish(table, SITUATION)
    why = "No winner is declared: the return compounds, so points favour the Defenders."
    return Result(
        f"Game over. {view.closing(game)}",
        steps=[table.rules.step("SR3", why)],
        data=view.facts(game) | scenes.ending_facts(game),
        blocks=[*view.ending_blocks(game), view.tally(game)],
        if_amended=partial(scenes.another_way, game),
    )
