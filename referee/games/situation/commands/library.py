"""The commands that show an exercise: `situation exercises` and `situation brief`."""

from pathlib import Path

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use, begun
from referee.core.display import Block, Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import Field, Form, Option, Takes, number, path
from referee.core.names import counted
from referee.core.result import Export, Result
from referee.core.values import Data
from referee.games.situation import exercises, view
from referee.games.situation.rules import SIDES
from referee.games.situation.state import SITUATION, Exercise, Scene, scene

EXERCISE = Field(
    "exercise",
    "A built-in exercise's name, or an exercise file",
    exercises.locate,
    Form.ARGUMENT,
    "NAME|FILE",
    takes=Takes.FILE,
)
OUTPUT = path("output", "Write a copy to edit (.toml) or a pack to print (.html)", short="-o")
ROUND = number("round", "The round, if not the coming one", values.whole(1, exercises.MOST_ROUNDS))


def menu() -> list[Option]:
    """The built-in exercises."""
    options = []
    for key, name in enumerate(exercises.built_in(), 1):
        exercise = exercises.read(name)
        label = f"{exercise['title']}: {exercise['audience']}, {len(exercise['rounds'])} rounds"
        options.append(Option(name, label, str(key)))
    return options


def list_exercises(call: Call) -> Result:
    """List the built-in exercises, or check one and show it.

    With -o FILE.toml you get a copy to edit. With -o FILE.html you get a pack to print: the
    facilitator's guide, the teams' own briefs and the item cards.
    """
    target = call.value(OUTPUT)
    if target:
        needs = "Say which exercise to write, as in `situation exercises invoice -o ours.toml`."
        name: str | None = call.ask(EXERCISE, options=menu(), other="A file", needs=needs)
    else:
        name = call.value(EXERCISE)
    if name is None:
        return _listing()
    exercise = exercises.read(name)
    data = {"exercises": [_facts(name, exercise)]}
    if target:
        export, what = _export(call, name, exercise, target)
        return Result(f"Wrote {what} of {exercise['title']} to {target}.", data=data, export=export)
    size = (
        f"{counted(len(exercise['rounds']), 'round')} and {counted(len(exercise['deck']), 'item')}"
    )
    return Result(f"{exercise['title']}: {size}.", data=data, blocks=_whole(exercise))


def _facts(name: str, exercise: Exercise) -> Data:
    sizes = {"rounds": len(exercise["rounds"]), "items": len(exercise["deck"])}
    return {"name": name, "title": exercise["title"], **sizes}


def _listing() -> Result:
    known = {name: exercises.read(name) for name in exercises.built_in()}
    rows = [
        (name, each["title"], each["audience"], len(each["rounds"]), len(each["deck"]))
        for name, each in known.items()
    ]
    how = (
        "`situation start --exercise NAME` plays one. `situation exercises NAME` shows it, "
        "and with `-o pack.html` or `-o ours.toml` writes it to print or to edit."
    )
    return Result(
        f"{counted(len(known), 'exercise')} come with referee. They are ours and model-written.",
        data={"exercises": [_facts(name, each) for name, each in known.items()]},
        blocks=[
            Grid(("Name", "Title", "For", "Rounds", "Items"), rows),
            Paragraph(how, Style.ASIDE),
        ],
    )


def _export(call: Call, name: str, exercise: Exercise, target: str) -> tuple[Export, str]:
    suffix = Path(target).suffix.lower()
    if suffix in (".html", ".htm"):
        from referee.games.situation.pack import page

        return Export(target, page(exercise, call.rules)), "the pack"
    if suffix not in (".toml", ".txt", ""):
        raise BadInput(
            f"Cannot write {target}: name a .toml file for a copy to edit, or an .html file for "
            "the pack. For a PDF, print that page from a browser."
        )
    if Path(target).exists():
        raise BadInput(f"{target} already exists and may hold your edits; choose another name.")
    return Export(target, exercises.source(name)), "a copy"


def _whole(exercise: Exercise) -> list[Block]:
    points = [f"{side.title()} {exercise[side]}" for side in SIDES if side in exercise]
    about = {
        "For": exercise.get("audience"),
        "Objective": exercise.get("objective"),
        "Starting points": ", ".join(points),
        "Credit": exercise.get("credit"),
    }
    blocks: list[Block] = [Paragraph(f"{key}: {text}") for key, text in about.items() if text]
    for played, each in enumerate(exercise["rounds"], 1):
        blocks += _for_the_referee(played, each)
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


def _for_the_referee(played: int, found: Scene) -> list[Block]:
    blocks = view.scene_blocks(played, found) + view.notes(found)
    blocks += [Paragraph(f"Ask: {question}") for question in found.get("questions", ())]
    return blocks


def brief(call: Call) -> Result:
    """Show a round of the exercise in full: every brief, your notes and the questions."""
    game = begun(call, SITUATION)
    if "exercise" not in game:
        raise BadInput("This game has no exercise; `situation exercises` lists some.")
    title, length = game["exercise"]["title"], len(game["exercise"]["rounds"])
    played = call.value(ROUND, game["round"] if game["over"] else game["round"] + 1)
    found = scene(game, played)
    if found is None:
        raise BadInput(f"{title} has {counted(length, 'round')}, and no brief for round {played}.")
    return Result(
        f"{title}, round {played} of {length}.",
        data={"round": played, **found},
        blocks=_for_the_referee(played, found),
        opens_stage=played == game["round"] + 1,
    )


COMMANDS = (
    Command("situation.brief", brief, "situation brief --round 2", (ROUND,), Use.LOOKS, "i"),
    Command(
        "situation.exercises",
        list_exercises,
        "situation exercises invoice -o pack.html",
        (EXERCISE, OUTPUT),
        Use.LOOKS,
    ),
)
