"""An exercise written out for its referee: in a terminal, or as a pack to print."""

from referee.core.display import Block, Brief, Grid, Paragraph, Style, visible
from referee.core.result import HouseRules, Result
from referee.core.values import counted, listed
from referee.files.direction import Quotations
from referee.games.situation import keys, view
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import (
    VERBS,
    Condition,
    Conditional,
    Exercise,
    Scene,
)
from referee.games.situation.exercise.story import Reach, Survey
from referee.games.situation.participants import starting_points
from referee.games.situation.rules import SIDES, Outcome, outcome_of, return_share, stake, suits


def _condition(condition: Condition) -> str:
    wording = {
        "breached": "{} was a breach",
        "stopped": "{} was stopped",
        "chose": "they chose {}",
        "used": "{} was used",
    }
    parts = [
        wording[verb].format(" or ".join(f"“{name}”" for name in condition[verb]))
        for verb in VERBS
        if verb in condition
    ]
    if "breaches" in condition:
        parts.append(f"there have been {condition['breaches']} or more breaches")
    if "merit" in condition:
        parts.append(f"the choices have a merit of {condition['merit']} or more")
    return " and ".join(parts)


def _conditions(part: Conditional) -> str:
    """When a round or an ending comes, such as "if “The backups” was stopped". Empty if always."""
    said = [f"if {_condition(part['when'])}"] if "when" in part else []
    said += [f"unless {_condition(part['unless'])}"] if "unless" in part else []
    return ", ".join(said)


def _span(numbers: list[int]) -> str:
    """Such as "4", or "3 to 5"."""
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else "".join(map(str, numbers))


def _round_numbers(reach: Reach) -> str:
    """Which round of a game this one can be."""
    return _span([played + 1 for played in reach.played])


def _successors(found: Survey, place: int) -> list[int]:
    """The places in the file of the rounds that can directly follow this one."""
    return [later for later, reach in enumerate(found.rounds, 1) if place in reach.after]


def whole(exercise: Exercise, found: Survey) -> Result:
    """All that an exercise holds, and where its story can go."""
    points = [f"{side.title()} {exercise[side]}" for side in SIDES if side in exercise]
    about = {
        "For": exercise.get("audience"),
        "Objective": exercise.get("objective"),
        "Starting points": ", ".join(points),
        "Credit": exercise.get("credit"),
    }
    blocks: list[Block] = [Paragraph(f"{key}: {text}") for key, text in about.items() if text]
    for part, reach in zip(exercise["rounds"], found.rounds, strict=True):
        blocks += view.whole_scene(_round_numbers(reach) or "?", part)
    for ending in exercise.get("endings", ()):
        blocks.append(Brief(f"Ending: {ending['title']}", ending.get("text", "")))
    for later in exercise.get("consequences", ()):
        blocks.append(Brief(f"Afterwards {_conditions(later)}".strip(), later["text"]))
    for side in SIDES:
        rows = [
            (c["name"], c["cost"], f"{c['bonus']:+}", view.card_kinds(c), c.get("text", ""))
            for c in exercise["deck"]
            if c["side"] == side
        ]
        if rows:
            headers = ("Item", "Cost", "Bonus", "For", "What it is")
            blocks.append(Grid(headers, rows, f"The {side.title()}' deck"))
    if story.answers_the_players(exercise):
        blocks += _paths(exercise, found)
    length = f"{_span(found.finish.played)} rounds" if found.finish.played != [1] else "1 round"
    length = length if found.complete else f"about {length}"
    items = counted(len(exercise["deck"]), "item")
    return Result(f"{exercise['title']}: {length} and {items}.", blocks=blocks)


def _paths(exercise: Exercise, found: Survey) -> list[Block]:
    rows = []
    for place, (played, reach) in enumerate(zip(exercise["rounds"], found.rounds, strict=True), 1):
        onward = [str(later) for later in _successors(found, place)]
        onward += ["the end"] if place in found.finish.after else []
        title, when = played.get("title", ""), _conditions(played) or "always"
        rows.append((place, title, _round_numbers(reach) or "none", when, listed(onward, "or")))
    headers = ("No.", "Title", "Round", "Played", "Then")
    shown: list[Block] = [Grid(headers, rows, "The paths")] if rows else []
    if endings := exercise.get("endings"):
        fitting = [(each["title"], _conditions(each) or "always") for each in endings]
        shown.append(Grid(("Ending", "Fits"), fitting, "The first ending that fits is read"))
    if not found.complete:
        doubt = "There are too many paths to follow them all, so this outline may lack some."
        shown.append(Paragraph(doubt, Style.ASIDE))
    return shown


def _called(what: str, place: int, title: str | None) -> str:
    return f"{what} {place} (“{title}”)" if title else f"{what} {place}"


def warnings(exercise: Exercise, found: Survey) -> list[str]:
    """What is allowed in a file, but is probably a slip."""
    endings = exercise.get("endings", [])
    parts: list[Conditional] = [*exercise["rounds"], *endings, *exercise.get("consequences", ())]
    titles = [each.get("title") for each in exercise["rounds"]]
    named = [
        *(_called("round", n, title) for n, title in enumerate(titles, 1)),
        *(_called("ending", n, each["title"]) for n, each in enumerate(endings, 1)),
    ]
    reaches = found.rounds + found.endings
    unreached = [name for name, reach in zip(named, reaches, strict=True) if not reach.played]
    said = [f"No path reaches {each}." for each in unreached]
    if unreached and not found.complete:
        said = [f"No path was found to {listed(unreached, 'or')}, but not every path was tried."]
    if endings and found.no_ending:
        said.append("On some paths no ending fits. Add a last one with no `when` or `unless`.")
    for place in story.idle_rounds(exercise["rounds"], parts):
        said.append(f"The choice in {named[place - 1]} changes nothing that comes later.")
    asked = {
        title
        for part in parts
        for condition in (part.get("when", {}), part.get("unless", {}))
        for title in (*condition.get("breached", ()), *condition.get("stopped", ()))
    }
    said += [
        f"Several rounds have the title “{title}”, so a condition that names it fits any of them."
        for title in sorted(asked)
        if titles.count(title) > 1
    ]
    kinds = [kind for played in exercise["rounds"] for kind in played.get("kinds", ())]
    said += [
        f"The item “{card['name']}” is for {listed(card['kinds'], 'or')} rounds, and there is none."
        for card in exercise["deck"]
        if not suits(card.get("kinds", []), kinds)
    ]
    return said


def _breaches(rules: HouseRules) -> list[tuple[int, str, int]]:
    """Each breach with the least margin that makes it and the points that it moves."""
    least: dict[Outcome, int] = {}
    for margin in range(1, 20):
        least.setdefault(outcome_of(margin), margin)
    return [(margin, each.label.lower(), stake(each, rules)) for each, margin in least.items()]


def _turn_to(exercise: Exercise, found: Survey, place: int) -> list[str]:
    """Where the story can go from a round, in the order in which to try them."""
    rounds = exercise["rounds"]
    if not found.complete or not found.rounds[place - 1].played:
        return ["The first section below whose condition holds."]
    ways: list[tuple[str, Scene]] = []
    for later in _successors(found, place):
        title = rounds[later - 1].get("title")
        ways.append((f"Section {later}" + (f", “{title}”" if title else ""), rounds[later - 1]))
    lines = [f"{name}, {_conditions(part)}." for name, part in ways]
    if place in found.finish.after:
        last = "the endings." if "endings" in exercise else "the game is over."
    else:
        last = f"{ways[-1][0]}."
        lines.pop()
    return [*lines, f"Otherwise, {last}" if lines else last[0].upper() + last[1:]]


def pack(exercise: Exercise, found: Survey, rules: HouseRules) -> str:
    """One page with the facilitator's guide, the slips, the handouts and the item cards."""
    from jinja2 import Environment, PackageLoader

    environment = Environment(
        loader=PackageLoader("referee.games.situation", ""),
        autoescape=True,
        finalize=Quotations(lambda: exercise).in_lines,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("pack.html.jinja").render(
        exercise=exercise,
        title=visible(exercise["title"]),
        sides=SIDES,
        points={side: starting_points(rules, exercise, side)[0] for side in SIDES},
        most_items=rules[keys.ITEMS_PER_ROUND],
        natural_20=rules[keys.NATURAL_20],
        breaches=_breaches(rules),
        share=return_share(rules),
        snowball=rules[keys.ALERT_COUNTS_TOWARD_NEXT],
        own_rules=rules.own_in_force(),
        branching=story.answers_the_players(exercise),
        numbers=[_round_numbers(reach) or "?" for reach in found.rounds],
        turn_to=lambda place: _turn_to(exercise, found, place),
        conditions=_conditions,
        readers=view.readers,
        terms=view.scene_terms,
        team_brief=view.team_brief,
        card_kinds=view.card_kinds,
    )
