"""The commands that begin and finish a game."""

from pathlib import Path

from referee.core import values
from referee.core.audience import REFEREE
from referee.core.call import Call
from referee.core.command import AGAIN, Command, finish, make_way
from referee.core.fields import Option, Syntax, named, number, setting, stored
from referee.core.names import counted, distinct, folded
from referee.core.result import Result
from referee.games.situation import exercises, keys, participants, paths, scenes, story, view
from referee.games.situation.commands import library
from referee.games.situation.participants import POINTS
from referee.games.situation.rules import SIDES, Side
from referee.games.situation.state import (
    HABITS,
    SITUATION,
    STARTED_BY,
    Exercise,
    Habits,
    SituationState,
    Track,
    budgets,
    team,
)

NAMES = {s: named(f"{s[:-1]}_name", f"The {s.title()}' team name", Syntax.OPTION) for s in SIDES}
ROUNDS = number("rounds", "Rounds to play (0: until you say)", values.stat)
EXERCISE = library.EXERCISE._replace(syntax=Syntax.OPTION)
CONTENT = stored("content", "the exercise as it was read", Exercise)
LENGTHS = stored("lengths", "the numbers of rounds that its paths have", list[int])
SNOWBALL = setting("snowball", "Whether High Alert counts toward the next High Alert")._replace(
    carried=True
)
_SNOWBALLS = f"{SITUATION.name}.{keys.ALERT_COUNTS_TOWARD_NEXT.name}"


def start(call: Call) -> Result:
    """Begin a game, with an exercise or without one.

    An exercise is copied into the session, and sets the points and rounds unless you give them.
    """
    make_way(call, SITUATION)
    exercise = _exercise(call)
    names = _team_names(call)
    game, steps = participants.fresh(call, ask=True, exercise=exercise)
    for side in SIDES:
        game["names"][side] = names[side]
    if exercise and exercise["rounds"] and story.answers_the_players(exercise):
        _begin_story(call, game, exercise)
    elif exercise and exercise["rounds"]:
        game["rounds"] = participants.preset(call, ROUNDS, len(exercise["rounds"]))
    else:
        game["rounds"] = call.ask(ROUNDS, 0)
    _agree_on_high_alert(call)
    if call.rules.own:
        game["rules"] = dict(call.rules.own)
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
        reminders=_own_rules(call),
    )


def _team_names(call: Call) -> dict[Side, str]:
    """If two names are known, they are suggested in turn, or the other way round after a swap."""
    first, second = call.mode.names if len(call.mode.names) == len(SIDES) else (None, None)
    attackers = call.ask(NAMES["attackers"], "Attackers", suggested=first)
    swapped = second is not None and folded(attackers) == folded(second)
    defenders = call.ask(NAMES["defenders"], "Defenders", suggested=first if swapped else second)
    distinct((attackers, defenders), "teams")
    return {"attackers": attackers, "defenders": defenders}


def _agree_on_high_alert(call: Call) -> None:
    """Ask whether High Alert snowballs (SR1), unless a rule says. The answer is this game's."""
    if call.rules.is_set(keys.ALERT_COUNTS_TOWARD_NEXT) and not call.gave(SNOWBALL):
        return
    never_asked = call.mode.recorded_result and call.corrected(SNOWBALL) is None
    if call.mode.prompting and not never_asked:
        habits = HABITS.get(call.state)
        answer: bool | None = call.ask(
            SNOWBALL,
            text="Should High Alert snowball, with each bonus feeding the next?",
            options=[
                Option(False, "No: the old bonus is taken off the new one", "n"),
                Option(True, "Yes: a run of stops can leave a round unwinnable", "y"),
            ],
            suggested=habits["snowball"] if habits else False,
        )
    else:
        answer = call.value(SNOWBALL)
    if answer is not None:
        call.rules = call.rules.with_own({_SNOWBALLS: answer})
        call.put(HABITS, Habits(snowball=answer))


def _own_rules(call: Call) -> list[str]:
    in_force = call.rules.own_in_force()
    said = []
    for key, value in call.rules.own.items():
        if key not in in_force:
            said.append(f"This game's own {key} gives way to your house rule.")
        elif key == _SNOWBALLS:
            said.append(f"In this game High Alert {'snowballs' if value else 'does not snowball'}.")
        else:
            said.append(f"For this game only: {key} = {str(value).lower()}.")
    return said


def _begin_story(call: Call, game: SituationState, exercise: Exercise) -> None:
    lengths = call.ask(LENGTHS) if call.mode.replaying else paths.survey(exercise).finish.played
    call.keep(LENGTHS, lengths)
    game["rounds"] = participants.preset(call, ROUNDS, max(lengths, default=0))
    game["story"] = Track(
        played={},
        coming=story.next_round(exercise, story.Progress()),
        choice="",
        to_the_end=ROUNDS.name not in call.inputs,
        uneven=len(lengths) > 1,
    )


def _exercise(call: Call) -> Exercise | None:
    """The exercise, if there is one. From here on the call goes by its [rules]."""
    if call.mode.replaying:
        name = call.value(EXERCISE._replace(parse=str), "")
        if recorded := call.value(CONTENT):
            call.rules = exercises.with_its_rules(name, recorded, call.rules)
        return recorded
    options = []
    if call.will_ask(EXERCISE):
        options = [*library.menu(), Option("", "No exercise: we make up our own situations", "0")]
    other = "An exercise file: type its path"
    name = call.ask(EXERCISE, "", text="Which exercise?", options=options, other=other)
    if not name:
        return None
    gone = name not in exercises.built_in() and not Path(name).exists()
    exercise = call.recorded(CONTENT, EXERCISE, name, gone=gone) or exercises.read(name)
    call.rules = exercises.with_its_rules(name, exercise, call.rules)
    if "rules" in exercise:
        exercise["rules"] = dict(call.rules.own)
    call.keep(CONTENT, exercise)
    return exercise


def end(call: Call) -> Result:
    """Finish the game and sum it up."""
    game = finish(call, SITUATION)
    why = "No winner is declared: the return compounds, so points favour the Defenders."
    return Result(
        f"Game over. {view.closing(game)}",
        steps=[call.rules.step("SR3", why)],
        data=view.facts(game) | {"ending": scenes.ending_title(game)},
        blocks=[*view.ending_blocks(game), view.tally(game)],
        amend_notes=scenes.another_way(game, call.mode.recorded_result),
    )


COMMANDS = (
    Command(
        STARTED_BY,
        start,
        "situation start --attacker-name Red --defenders 40 --rounds 5",
        (EXERCISE, *POINTS.values(), ROUNDS, *NAMES.values(), SNOWBALL, AGAIN, CONTENT, LENGTHS),
        key="S",
    ),
    Command("situation.end", end, "situation end", key="E"),
)
