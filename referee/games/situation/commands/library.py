"""The commands that show or try an exercise: `exercises`, `brief` and `simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING

from referee.core import values
from referee.core.command import Lookup, Simulator, begun
from referee.core.display import REFEREE, Block, Brief, Grid, Paragraph, Style
from referee.core.errors import Advice, BadInput, Remedy, flag
from referee.core.fields import FORCE, Field, Option, Syntax, Takes, each, number, path
from referee.core.form import Form
from referee.core.names import counted, one_of
from referee.core.result import Export, Result
from referee.core.values import Data
from referee.games.situation import scenes, view
from referee.games.situation.exercise import exercises, paths, story
from referee.games.situation.exercise.exercises import MOST_ROUNDS, Exercise, Scene
from referee.games.situation.rules import SIDES, Outcome
from referee.games.situation.state import SITUATION, coming_scene

if TYPE_CHECKING:
    from referee.core.playtest import Study


EXERCISE = Field(
    "exercise",
    "A built-in exercise's name, or an exercise file",
    exercises.locate,
    Syntax.ARGUMENT,
    "NAME|FILE",
    takes=Takes.FILE,
)
OUTPUT = path("output", "Write a copy to edit (.toml) or a pack to print (.html)", short="-o")
ROUND = number("round", "The round, if not the coming one", values.whole(1, MOST_ROUNDS))


def menu() -> list[Option]:
    """The built-in exercises."""
    options = []
    for key, name in enumerate(exercises.built_in(), 1):
        exercise = exercises.read(name)
        label = f"{exercise['title']}: {exercise['audience']}, {paths.longest(exercise)} rounds"
        options.append(Option(name, label, str(key)))
    return options


def list_exercises(form: Form) -> Result:
    """List the built-in exercises, or check one and show it.

    With -o FILE.toml you get a copy to edit. With -o FILE.html you get a pack to print: the
    facilitator's guide, the teams' own briefs and the item cards.
    """
    if target := form.value(OUTPUT):
        needs = "Say which exercise to write, as in `situation exercises invoice -o ours.toml`."
        form.ask(EXERCISE, options=menu, other="A file", needs=needs)
    name = form.value(EXERCISE)
    if name is None:
        return _listing()
    exercise = exercises.read(name)
    form.rules = exercises.with_its_rules(name, exercise, form.rules.without_own())
    found = paths.survey(exercise)
    warnings, lengths = paths.warnings(exercise, found), found.finish.played
    data = {"exercises": [_facts(name, exercise, lengths[-1])], "warnings": warnings}
    if target:
        export, what = _export(form, name, exercise, target)
        wrote = f"Wrote {what} of {exercise['title']} to {target}."
        return Result(wrote, data=data, reminders=warnings, export=export)
    length = f"{paths.span(lengths)} rounds" if lengths != [1] else "1 round"
    length = length if found.complete else f"about {length}"
    verdict = f"{exercise['title']}: {length} and {counted(len(exercise['deck']), 'item')}."
    blocks = _whole(exercise, found)
    if story.answers_the_players(exercise):
        blocks += paths.blocks(exercise, found)
    return Result(verdict, data=data, blocks=blocks, reminders=warnings)


def _facts(name: str, exercise: Exercise, rounds: int) -> Data:
    sizes = {"rounds": rounds, "items": len(exercise["deck"])}
    return {"name": name, "title": exercise["title"], **sizes}


def _listing() -> Result:
    rows, facts = [], []
    for name in exercises.built_in():
        each = exercises.read(name)
        rounds = paths.longest(each)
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


def _export(form: Form, name: str, exercise: Exercise, target: str) -> tuple[Export, str]:
    suffix = Path(target).suffix.lower()
    if suffix in (".html", ".htm"):
        from referee.games.situation.pack import page

        return Export(target, page(exercise, form.rules)), "the pack"
    if suffix not in (".toml", ".txt", ""):
        raise BadInput(
            f"Cannot write {target}: name a .toml file for a copy to edit, or an .html file for "
            "the pack. For a PDF, print that page from a browser."
        )
    return Export(target, exercises.source(name)), "a copy"


def _whole(exercise: Exercise, found: paths.Survey) -> list[Block]:
    points = [f"{side.title()} {exercise[side]}" for side in SIDES if side in exercise]
    about = {
        "For": exercise.get("audience"),
        "Objective": exercise.get("objective"),
        "Starting points": ", ".join(points),
        "Credit": exercise.get("credit"),
    }
    blocks: list[Block] = [Paragraph(f"{key}: {text}") for key, text in about.items() if text]
    for part, reach in zip(exercise["rounds"], found.rounds, strict=True):
        blocks += _for_the_referee(paths.round_numbers(reach) or "?", part)
    for ending in exercise.get("endings", ()):
        blocks.append(Brief(f"Ending: {ending['title']}", ending.get("text", "")))
    for later in exercise.get("consequences", ()):
        blocks.append(Brief(f"Afterwards {paths.conditions(later)}".strip(), later["text"]))
    for side in SIDES:
        rows = [
            (c["name"], c["cost"], f"{c['bonus']:+}", view.card_kinds(c), c.get("text", ""))
            for c in exercise["deck"]
            if c["side"] == side
        ]
        if rows:
            headers = ("Item", "Cost", "Bonus", "For", "What it is")
            blocks.append(Grid(headers, rows, f"The {side.title()}' deck"))
    return blocks


def _for_the_referee(played: int | str, found: Scene) -> list[Block]:
    blocks = view.scene_blocks(played, found) + view.notes(found)
    for choice in found.get("choices", ()):
        merit = f" (merit {choice['merit']})" if "merit" in choice else ""
        blocks.append(Brief(f"If they choose: {choice['name']}{merit}", choice.get("text", "")))
    for inject in found.get("injects", ()):
        title = f"To hand to {view.readers(inject)}: {inject['title']}"
        blocks.append(Brief(title, inject["text"], verbatim=True))
    results = {"a breach": Outcome.MINOR, "a stop": Outcome.STOPPED, "a draw": Outcome.DRAW}
    for result, outcome in results.items():
        if words := story.aftermath(found, outcome):
            blocks.append(Paragraph(f"After {result}: {words}"))
    return [block._replace(audience=REFEREE) for block in blocks] + _questions(found)


def _questions(found: Scene) -> list[Block]:
    return [Paragraph(f"Ask: {question}") for question in found.get("questions", ())]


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
    title, length = game["exercise"]["title"], paths.longest(game["exercise"])
    played = form.value(ROUND, game["round"] if game["over"] else game["round"] + 1)
    found = scenes.as_things_stand(game, played)
    if found is None and played <= length:
        raise BadInput(f"As things stand, the story of {title} ends before round {played}.")
    if found is None:
        raise BadInput(f"{title} has {counted(length, 'round')}, and no brief for round {played}.")
    coming = played == game["round"] + 1
    if coming_scene(game) and not form.gave(ROUND):
        blocks = view.coming_round(game) + _questions(found) + sealed
    else:
        blocks = _for_the_referee(played, found)
    doubt = ", as things stand" if "story" in game and played > game["round"] + 1 else ""
    return Result(
        f"{title}, round {played} of {max(length, played)}{doubt}.",
        data={"round": played, **found},
        blocks=blocks,
        opens_stage=coming,
    )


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
    from referee.games.situation.simulation import ExerciseStudy

    name = form.ask(EXERCISE, text="Which exercise?", options=menu, other="A file")
    return ExerciseStudy(name, exercises.read(name), form.value(NO_BUYING) or ())


SIMULATOR = Simulator(simulate, "situation simulate invoice --games 200", (EXERCISE, NO_BUYING))


COMMANDS = (
    Lookup("situation.brief", brief, "situation brief --round 2", (ROUND,), "i"),
    Lookup(
        "situation.exercises",
        list_exercises,
        "situation exercises invoice -o pack.html",
        (EXERCISE, OUTPUT, FORCE),
    ),
)
