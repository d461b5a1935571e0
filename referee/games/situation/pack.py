"""An exercise as one page to print: the facilitator's guide, the teams' slips and item cards."""

from jinja2 import Environment, PackageLoader

from referee.core.display import visible
from referee.core.explain import HouseRules
from referee.games.situation import keys, view
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.rules import NATURAL_20_POINTS, SIDES, Outcome, outcome_of, stake
from referee.games.situation.state import Exercise


def _shown(value: object) -> str:
    return "\n".join(visible(line) for line in str(value).splitlines())


def _breaches() -> list[tuple[int, str, int]]:
    """Each breach with the least margin that makes it and the points that it moves."""
    least: dict[Outcome, int] = {}
    for margin in range(1, 20):
        least.setdefault(outcome_of(margin), margin)
    return [(margin, outcome.label.lower(), stake(outcome)) for outcome, margin in least.items()]


def page(exercise: Exercise, rules: HouseRules) -> str:
    environment = Environment(
        loader=PackageLoader("referee.games.situation", ""),
        autoescape=True,
        finalize=_shown,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("pack.html.jinja").render(
        exercise=exercise,
        sides=SIDES,
        points={side: exercise.get(side, rules[STARTING_POINTS[side]]) for side in SIDES},
        most_items=rules[keys.ITEMS_PER_ROUND],
        natural_20=NATURAL_20_POINTS,
        breaches=_breaches(),
        terms=view.scene_terms,
        team_brief=view.team_brief,
        card_kinds=view.card_kinds,
    )
