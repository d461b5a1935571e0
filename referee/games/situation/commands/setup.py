"""The commands that begin, adjust and finish a game."""

from functools import partial
from pathlib import Path

from referee.core import values
from referee.core.command import AGAIN, Command, finish
from referee.core.display import REFEREE
from referee.core.errors import BadInput, flag
from referee.core.explain import HouseRules
from referee.core.fields import Inputs, Option, Syntax, named, number, setting, stored
from referee.core.form import Form
from referee.core.names import counted, distinct, folded
from referee.core.result import Change, Result, adjusted, changed
from referee.core.stats import Stats, count
from referee.core.table import Table
from referee.games.situation import keys, participants, scenes, view
from referee.games.situation.commands import library
from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.exercises import Exercise
from referee.games.situation.participants import POINTS, SIDE
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    Track,
    budgets,
    held,
    item_name,
    team,
)

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Syntax.OPTION) for s in SIDES}
ROUNDS = number("rounds", "Rounds to play (0: until you say)", values.stat)
EXERCISE = library.EXERCISE._replace(syntax=Syntax.OPTION, parse=str)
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
        options=lambda: [*library.menu(), none],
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
            coming=story.next_round(exercise, story.Progress()),
            choice="",
            to_the_end=not inputs.has(ROUNDS),
            uneven=len(lengths) > 1,
        )
    if table.rules.own:
        game["rules"] = dict(table.rules.own)
    length = f", over {view.at_most(game)}{counted(game['rounds'], 'round')}"
    sides = " against ".join(f"{team(game, side)} on {game[side]}" for side in SIDES)
    opening = f"{exercise['title']} begins" if exercise else "A new game"
    opening_blocks = view.briefs(game) + view.decision(game)
    return Result(
        f"{opening}: {sides}{length if game['rounds'] else ''}.",
        steps=steps,
        data=budgets(game)._asdict(),
        # The screens have the brief from the scoreboard, and should not get it twice.
        blocks=[brief._replace(audience=REFEREE) for brief in opening_blocks],
        reminders=_own_rules(table.rules),
    )


def _own_rules(rules: HouseRules) -> list[str]:
    in_force = rules.own_in_force()
    said = []
    for key, value in rules.own.items():
        if key not in in_force:
            said.append(f"This game's own {key} gives way to your house rule.")
        elif key == keys.SNOWBALLS:
            said.append(f"In this game High Alert {'snowballs' if value else 'does not snowball'}.")
        else:
            said.append(f"For this game only: {key} = {str(value).lower()}.")
    return said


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


TEAM_POINTS = count("points", "points", most=values.MAX_POINTS, rule="SR2", flags=("to", "by"))
HIGH_ALERT = Stats("{label}", [count("high_alert", "High Alert")])
AGREED_ROUNDS = count("rounds", "rounds")
NAME = named("name", "The team's name", Syntax.OPTION)
DISCARD = named("discard", "An item to discard unused", Syntax.OPTION)
_OF_A_TEAM = [*TEAM_POINTS.fields, NAME]
_OF_THE_GAME = [*HIGH_ALERT.fields, *AGREED_ROUNDS.fields]


def ask_adjust(form: Form) -> None:
    game, _ = participants.current(form)
    names = [name for side in SIDES for name in held(game, side)]
    discard = DISCARD._replace(
        parse=partial(participants.find_held, game, names),
        options=participants.among(game, names).options,
    )
    form.some([*_OF_A_TEAM, *_OF_THE_GAME, discard])
    if form.gave(SIDE) or Inputs(form.inputs).has(*_OF_A_TEAM):
        participants.ask_side(form, game)


def adjust(table: Table, inputs: Inputs) -> Result:
    """Change anything tracked: points, High Alert, a name, an item or the rounds."""
    game, steps = participants.current(table)
    changes: list[Change] = []
    if inputs.has(*_OF_A_TEAM):
        changes += _adjust_team(game, participants.side_in(inputs), inputs)
    changes += HIGH_ALERT.adjust("", game, inputs)
    if inputs.has(*AGREED_ROUNDS.fields):
        changes += _adjust_rounds(game, inputs)
    if inputs.has(DISCARD):
        name = inputs.among(DISCARD, game["items"], "held item")
        changes.append(Change(item_name(game, name), "held", "discarded"))
        del game["items"][name]
    ending = view.ending_blocks(game) if inputs.has(*AGREED_ROUNDS.fields) else []
    return adjusted(changes, steps, budgets(game)._asdict())._replace(blocks=ending)


def _adjust_team(game: SituationState, side: Side, inputs: Inputs) -> list[Change]:
    points = TEAM_POINTS.adjusted(game[side], inputs, f"The {side.title()}' budget")
    name = inputs.get(NAME, game["names"][side])
    changes = changed(team(game, side), game[side], points)
    changes += changed(f"{side.title()}' name", game["names"][side], name)
    game[side], game["names"][side] = points, name
    distinct([game["names"][each] for each in SIDES], "teams")
    return changes


def _adjust_rounds(game: SituationState, inputs: Inputs) -> list[Change]:
    """More rounds reopen a game that ran out of them, but not one that the referee ended."""
    rounds = AGREED_ROUNDS.adjusted(game["rounds"], inputs, "The number of rounds")
    if AGREED_ROUNDS.by and inputs.has(AGREED_ROUNDS.by) and not (game["rounds"] and rounds):
        raise BadInput(
            "0 rounds means no agreed end, so it cannot be added to.", flag("set it", "--rounds N")
        )
    ended_early = game["over"] and not 0 < game["rounds"] <= game["round"]
    over = ended_early or 0 < rounds <= game["round"]
    changes = changed("Rounds", game["rounds"], rounds) + changed("Game over", game["over"], over)
    game["rounds"], game["over"] = rounds, over
    if "story" in game:
        game["story"]["to_the_end"] = False
    return changes


COMMANDS = (
    Command(
        "situation.start",
        start,
        "situation start --attacker-name Red --defenders 40 --rounds 5",
        (EXERCISE, *POINTS.values(), ROUNDS, *NAMES.values(), SNOWBALL, AGAIN, CONTENT, LENGTHS),
        key="S",
        ask=ask_start,
    ),
    Command("situation.end", end, "situation end", key="E"),
    Command(
        "situation.adjust",
        adjust,
        "situation adjust attackers --by -5",
        (SIDE, *_OF_A_TEAM, *_OF_THE_GAME, DISCARD),
        key="j",
        ask=ask_adjust,
    ),
)
