"""The commands that record nothing: `odds`, `forecast`, `brief`, `exercises` and `simulate`."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from referee.core import values
from referee.core.command import begun, lookup, simulator
from referee.core.display import (
    EVERYONE,
    REFEREE,
    Block,
    Grid,
    Paragraph,
    Style,
    bar,
    chances_grid,
    percent,
    tenths,
)
from referee.core.errors import Advice, BadInput, Remedy, flag
from referee.core.fields import FORCE, Inputs, Option, Syntax, choice, number, path, several
from referee.core.form import Form
from referee.core.result import Export, Result, Step
from referee.core.values import Data, counted
from referee.games.situation import keys, participants, scenes, view
from referee.games.situation import odds as exact
from referee.games.situation.exercise import exercises, story
from referee.games.situation.exercise.exercises import MOST_ROUNDS, Exercise
from referee.games.situation.participants import HIGH_ALERT, POINTS
from referee.games.situation.rules import SIDES, STAKES, Budgets, Side, return_share
from referee.games.situation.state import SITUATION, coming_scene, scene_modifier

ATTACKER_MOD = number("attacker_mod", "The Attackers' modifiers", values.modifier)
DEFENDER_MOD = number("defender_mod", "The Defenders' modifiers", values.modifier)
ROUNDS = number("rounds", "How many rounds ahead", values.whole(1, 10))
_SETTING = (ATTACKER_MOD, DEFENDER_MOD, HIGH_ALERT, *POINTS.values())
MOST_ROUNDS_TIED = 6
_BANDS = 8


def _setting(form: Form, *, ask_points: bool) -> tuple[Budgets, tuple[int, int], list[Step]]:
    """The budgets and modifiers, with a step for each printed number that a house rule changes."""
    participants.ask_budgets(form, prompt=ask_points)
    _, start, steps = participants.opening(form, Inputs(form.inputs))
    rules = form.rules
    printed = [rules.step("S2", f"A natural 20 gains {rules[keys.NATURAL_20]}.", keys.NATURAL_20)]
    for outcome, key in STAKES.items():
        printed.append(rules.step("S3", f"A {outcome.label.lower()} moves {rules[key]}.", key))
    share = f"The return is {return_share(rules)} of the points."
    printed.append(rules.step("S7", share, keys.RETURN_DIVISOR))
    steps += [step for step in printed if step.keys]
    return start, (form.ask(ATTACKER_MOD, 0), form.ask(DEFENDER_MOD, 0)), steps


def _no_debt(form: Form) -> Step:
    key = keys.GAIN_ONLY_WHAT_IS_LOST
    gain = "only what the Defenders had" if form.rules[key] else "the full amount"
    return form.rules.step("SR2", f"The Defenders stop at 0; the Attackers gain {gain}.", key)


def _expected(form: Form, start: Budgets, attack: int, defence: int) -> dict[str, Fraction]:
    """A round's chance of a breach, and the points that each side gains on average."""
    ahead = exact.forecast(start, (attack, defence), 1, form.rules)
    chances = exact.round_chances((attack, defence), start.high_alert)
    return {
        "breach": sum((chances[outcome] for outcome in STAKES), Fraction(0)),
        "attackers": ahead["attackers"][0].mean - start.attackers,
        "defenders": ahead["defenders"][0].mean - start.defenders,
    }


@lookup("situation.odds", "--attacker-mod 3", _SETTING, "o")
def odds(form: Form) -> Result:
    """Show each outcome's exact chance for the next round."""
    start, (attack, defence), steps = _setting(form, ask_points=False)
    played = coming_scene(SITUATION.of(form.state))
    own = {side: scene_modifier(played, side) for side in SIDES}
    steps += [view.scene_step(form.rules, side, own[side]) for side in SIDES if own[side]]
    attack, defence = attack + own["attackers"], defence + own["defenders"]
    if start.defenders < max(form.rules[key] for key in STAKES.values()):
        steps.append(_no_debt(form))
    chances = exact.round_chances((attack, defence), start.high_alert)
    base, plus_one = _expected(form, start, attack, defence), {}
    rows = [("As it stands", percent(base["breach"]), *(tenths(base[s], "+") for s in SIDES))]
    for side, raised in zip(SIDES, [(attack + 1, defence), (attack, defence + 1)], strict=True):
        then = _expected(form, start, *raised)
        gain = plus_one[side] = {figure: then[figure] - base[figure] for figure in base}
        points = [tenths(gain[each], "+") for each in SIDES]
        rows.append((f"{side.title()} +1 adds", f"{tenths(gain['breach'] * 100, '+')}%", *points))
    title = f"Expected points from {start.attackers} and {start.defenders}, with the return"
    outcomes = chances_grid({outcome.label: chance for outcome, chance in chances.items()})
    return Result(
        f"The Attackers breach {percent(base['breach'])} of the time "
        f"({attack:+} against {defence:+}, High Alert {start.high_alert}).",
        steps=steps,
        data={"chances": chances, "expected": base, "plus_one": plus_one},
        blocks=[
            outcomes._replace(audience=EVERYONE),
            Grid(("", "Breach", "Attackers", "Defenders"), rows, title, EVERYONE),
        ],
    )


@lookup("situation.forecast", "--rounds 5 --defenders 40", (ROUNDS, *_SETTING), "f")
def forecast(form: Form) -> Result:
    """Show how many points each team is likely to have after the coming rounds."""
    rounds = form.ask(ROUNDS)
    if form.rules[keys.GAIN_ONLY_WHAT_IS_LOST] and rounds > MOST_ROUNDS_TIED:
        key = keys.GAIN_ONLY_WHAT_IS_LOST.name
        raise BadInput(f"With situation.{key}, a forecast has at most {MOST_ROUNDS_TIED} rounds.")
    start, modifiers, steps = _setting(form, ask_points=True)
    ahead = exact.forecast(start, modifiers, rounds, form.rules, form.session.progress)
    attackers, defenders = ahead["attackers"][-1], ahead["defenders"][-1]
    counts = "counts" if form.rules[keys.ALERT_COUNTS_TOWARD_NEXT] else "does not count"
    snowball = f"High Alert {counts} toward the next one."
    steps += [form.rules.step("SR1", snowball, keys.ALERT_COUNTS_TOWARD_NEXT), _no_debt(form)]
    blocks: list[Block] = [_by_round(ahead)]
    blocks += [_histogram(side, ahead[side][-1]) for side in SIDES]
    assumed = "The modifiers stay the same every round, and nobody buys."
    blocks.append(Paragraph(assumed, Style.ASIDE, audience=EVERYONE))
    return Result(
        f"After {counted(rounds, 'round')} the Attackers average {tenths(attackers.mean)} and the "
        f"Defenders {tenths(defenders.mean)}, "
        f"who are at 0 in {percent(defenders.chance(0))} of games.",
        steps=steps,
        data={
            "attackers_mean": attackers.mean,
            "defenders_mean": defenders.mean,
            "defenders_broke": defenders.chance(0),
            "attackers_spread": {p: attackers.chance(p) for p in sorted(attackers.ways)},
            "defenders_spread": {p: defenders.chance(p) for p in sorted(defenders.ways)},
        },
        blocks=blocks,
    )


def _by_round(ahead: dict[Side, list[exact.Spread]]) -> Grid:
    top = max(spread.mean for side in SIDES for spread in ahead[side]) or Fraction(1)

    def cells(spread: exact.Spread) -> tuple[str, str]:
        middle = f"{spread.quantile(Fraction(1, 10))}–{spread.quantile(Fraction(9, 10))}"
        return f"{bar(spread.mean / top, 12):<12} {tenths(spread.mean)}", middle

    rows = [
        (played, *cells(attackers), *cells(defenders))
        for played, (attackers, defenders) in enumerate(zip(*ahead.values(), strict=True), 1)
    ]
    headers = ("Round", "Attackers' mean", "Middle 80%", "Defenders' mean", "Middle 80%")
    return Grid(headers, rows, audience=EVERYONE)


def _histogram(side: str, spread: exact.Spread) -> Grid:
    low, high = min(spread.ways), max(spread.ways)
    # Points mostly move in fives, so bands of any other width would look jagged.
    width = 5 * ((high - low) // (5 * _BANDS) + 1)
    bands = dict.fromkeys(range(low, high + 1, width), 0)
    for points, ways in spread.ways.items():
        bands[points - (points - low) % width] += ways
    rows = []
    for first, ways in bands.items():
        length, chance = Fraction(ways, max(bands.values())), Fraction(ways, spread.total)
        rows.append((f"{first}–{min(first + width - 1, high)}", bar(length, 36), percent(chance)))
    return Grid(("", "", ""), rows, f"The {side.title()}' points at the end", EVERYONE)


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
