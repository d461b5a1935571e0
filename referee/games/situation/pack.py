"""An exercise as one page to print: the facilitator's guide, slips, handouts and item cards."""

from jinja2 import Environment, PackageLoader

from referee.core.display import visible
from referee.core.explain import HouseRules
from referee.files.direction import written
from referee.games.situation import keys, view
from referee.games.situation.exercise import paths, story
from referee.games.situation.exercise.exercises import Exercise, Scene
from referee.games.situation.participants import starting_points
from referee.games.situation.rules import SIDES, Outcome, outcome_of, return_share, stake


def _breaches(rules: HouseRules) -> list[tuple[int, str, int]]:
    """Each breach with the least margin that makes it and the points that it moves."""
    least: dict[Outcome, int] = {}
    for margin in range(1, 20):
        least.setdefault(outcome_of(margin), margin)
    return [(margin, each.label.lower(), stake(each, rules)) for each, margin in least.items()]


def _turn_to(exercise: Exercise, found: paths.Survey, place: int) -> list[str]:
    """Where the story can go from a round, in the order in which to try them."""
    rounds = exercise["rounds"]
    if not found.complete or not found.rounds[place - 1].played:
        return ["The first section below whose condition holds."]
    ways: list[tuple[str, Scene]] = []
    for later in paths.successors(found, place):
        title = rounds[later - 1].get("title")
        ways.append((f"Section {later}" + (f", “{title}”" if title else ""), rounds[later - 1]))
    lines = [f"{name}, {paths.conditions(part)}." for name, part in ways]
    if place in found.finish.after:
        last = "the endings." if "endings" in exercise else "the game is over."
    else:
        last = f"{ways[-1][0]}."
        lines.pop()
    return [*lines, f"Otherwise, {last}" if lines else last[0].upper() + last[1:]]


def page(exercise: Exercise, rules: HouseRules) -> str:
    environment = Environment(
        loader=PackageLoader("referee.games.situation", ""),
        autoescape=True,
        finalize=written,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    found = paths.survey(exercise)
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
        numbers=[paths.round_numbers(reach) or "?" for reach in found.rounds],
        turn_to=lambda place: _turn_to(exercise, found, place),
        conditions=paths.conditions,
        readers=view.readers,
        terms=view.scene_terms,
        team_brief=view.team_brief,
        card_kinds=view.card_kinds,
    )
