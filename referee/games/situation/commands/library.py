"""The commands that show or try an exercise: `exercises`, `brief` and `simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.core import values
from referee.core.command import begun, lookup, simulator
from referee.core.display import REFEREE, Grid, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy, flag
from referee.core.fields import FORCE, Option, Syntax, choice, number, path, several
from referee.core.form import Form
from referee.core.result import Export, Result
from referee.core.values import Data, counted
from referee.games.situation import scenes, view
from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.exercises import MOST_ROUNDS, Exercise
from referee.games.situation.rules import SIDES
from referee.games.situation.state import SITUATION, coming_scene

if TYPE_CHECKING:
    from referee.core.playtest import Study


EXERCISE = path(
    "exercise", "A built-in exercise's name, or an exercise file", Syntax.ARGUMENT
).reading(exercises.locate)
OUTPUT = path("output", "Write a copy to edit (.toml) or a pack to print (.html)", short="-o")
ROUND = number("round", "The round, if not the coming one", values.whole(1, MOST_ROUNDS))


def menu() -> list[Option]:
    """The built-in exercises."""
    options = []
    for key, name in enumerate(exercises.built_in(), 1):
        exercise = exercises.read(name)
        label = f"{exercise['title']}: {exercise['audience']}, {story.longest(exercise)} rounds"
        options.append(Option(name, label, str(key)))
    return options


def _facts(name: str, exercise: Exercise, rounds: int) -> Data:
    sizes = {"rounds": rounds, "items": len(exercise["deck"])}
    return {"name": name, "title": exercise["title"], **sizes}


def _listing() -> Result:
    rows, facts = [], []
    for name in exercises.built_in():
        each = exercises.read(name)
        rounds = story.longest(each)
        rows.append((name, each["title"], each["audience"], rounds, len(each["deck"])))
        facts.append(_facts(name, each, rounds))
    how = Advice(
        "",
        Remedy("play one", "situation.start", "--exercise NAME"),
        Remedy("read one", "situation.exercises", "NAME"),
        flag("print or edit it", "-o pack.html or -o ours.toml"),
    )
    return Result(
        f"{counted(len(rows), 'exercise')} come with referee. They are ours and model-written.",
        data={"exercises": facts},
        blocks=[
            Grid(("Name", "Title", "For", "Rounds", "Items"), rows),
            Paragraph(how, Style.ASIDE),
        ],
    )


@lookup("situation.brief", "--round 2", (ROUND,), "i")
def brief(form: Form) -> Result:
    """Show the round that the story has reached: every brief, your notes and any sealed plan.

    With --round you also get the words of its choices, injects and results. A later round is
    the one that would come as things stand.
    """
    game = begun(form, SITUATION)
    sealed = [block._replace(audience=REFEREE) for block in view.plans(game)]
    if "exercise" not in game and sealed:
        return Result(f"The plans for round {game['round'] + 1}.", blocks=sealed)
    if "exercise" not in game:
        raise BadInput("This game has no exercise.", Remedy("list some", "situation.exercises"))
    title, length = game["exercise"]["title"], story.longest(game["exercise"])
    played = form.value(ROUND, game["round"] if game["over"] else game["round"] + 1)
    found = scenes.as_things_stand(game, played)
    if found is None and played <= length:
        raise BadInput(f"As things stand, the story of {title} ends before round {played}.")
    if found is None:
        raise BadInput(f"{title} has {counted(length, 'round')}, and no brief for round {played}.")
    coming = played == game["round"] + 1
    if coming_scene(game) and not form.gave(ROUND):
        blocks = view.coming_round(game) + view.to_ask(found) + sealed
    else:
        blocks = view.whole_scene(played, found)
    doubt = ", as things stand" if "story" in game and played > game["round"] + 1 else ""
    return Result(
        f"{title}, round {played} of {max(length, played)}{doubt}.",
        data={"round": played, **found},
        blocks=blocks,
        opens_stage=coming,
    )


@lookup("situation.exercises", "invoice -o pack.html", (EXERCISE, OUTPUT, FORCE))
def list_exercises(form: Form) -> Result:
    """List the built-in exercises, or check one and show it.

    With -o FILE.toml you get a copy to edit. With -o FILE.html you get a pack to print: the
    facilitator's guide, the teams' own briefs and the item cards.
    """
    from referee.games.situation import outline

    if target := form.value(OUTPUT):
        needs = "Say which exercise to write, as in `situation exercises invoice -o ours.toml`."
        form.ask(EXERCISE, options=menu, other="A file", needs=needs)
    name = form.value(EXERCISE)
    if name is None:
        return _listing()
    exercise = exercises.read(name)
    form.rules = exercises.with_its_rules(name, exercise, form.rules.without_own())
    found = story.survey(exercise)
    suffix = Path(target or "").suffix.lower()
    if not target:
        shown = outline.whole(exercise, found)
    elif suffix in (".html", ".htm"):
        export = Export(target, outline.pack(exercise, found, form.rules))
        shown = Result(f"Wrote the pack of {exercise['title']} to {target}.", export=export)
    elif suffix in (".toml", ".txt", ""):
        export = Export(target, exercises.source(name))
        shown = Result(f"Wrote a copy of {exercise['title']} to {target}.", export=export)
    else:
        raise BadInput(
            f"Cannot write {target}: name a .toml file for a copy to edit, or an .html file for "
            "the pack. For a PDF, print that page from a browser."
        )
    warnings = outline.warnings(exercise, found)
    data = {"exercises": [_facts(name, exercise, found.finish.played[-1])], "warnings": warnings}
    return shown._replace(data=data, reminders=warnings)


NO_BUYING = several(choice("team", "A team that buys nothing", SIDES)._replace(name="no_buying"))


@simulator("invoice --games 200", (EXERCISE, NO_BUYING))
def simulate(form: Form) -> "Study":
    """Have the computer play an exercise many times, to see how it is balanced.

    It plays 10,000 games unless you give --games. The teams buy sensibly, and choose at random.
    """
    from referee.games.situation.simulation import ExerciseStudy

    name = form.ask(EXERCISE, text="Which exercise?", options=menu, other="A file")
    return ExerciseStudy(name, exercises.read(name), form.value(NO_BUYING) or ())
