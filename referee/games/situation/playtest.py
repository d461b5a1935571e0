"""What an exercise's simulated games show."""

from collections import Counter
from collections.abc import Collection

from referee.core.display import Chart, Grid, ReportBlock
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.intervals import Estimate, beyond_chance, with_interval, within_chance
from referee.core.playtest import Findings, Run
from referee.games.situation import exercises, story
from referee.games.situation.exercise_format import Exercise
from referee.games.situation.participants import starting_points
from referee.games.situation.rules import SIDES, Budgets, Side
from referee.games.situation.simulation import ExerciseTrial, round_title


class ExerciseStudy:
    game = "situation"
    measure = "the breach rate"
    usual_games = 10_000
    batch = 250
    rolls_dice = True

    def __init__(self, name: str, exercise: Exercise, no_buying: Collection[Side] = ()) -> None:
        if not story.next_round(exercise, story.Progress()):
            raise BadInput(f"{name} has no round to begin with, so there is nothing to simulate.")
        self._name, self._exercise = name, exercise
        self._buyers = [side for side in SIDES if side not in no_buying]
        self.title = exercise["title"]
        self.players = (
            f"{_buying(self._buyers)} Choices are made at random, and no plan earns a bonus."
        )

    def trial(self, rules: HouseRules) -> ExerciseTrial:
        exercise = self._exercise
        rules = exercises.with_its_rules(self._name, exercise, rules)
        attackers, defenders = (starting_points(rules, exercise, side) for side in SIDES)
        return ExerciseTrial(exercise, rules, Budgets(attackers, defenders), self._buyers)

    def findings(self, trial: ExerciseTrial, run: Run) -> Findings:
        exercise = self._exercise
        rate, hopeless = run.rate(), run.share("hopeless")
        titles = [round_title(exercise, n) for n in range(1, len(exercise["rounds"]) + 1)]
        rounds = {title: run.share("reached", title) for title in titles}
        endings = {e["title"]: run.share("ended", e["title"]) for e in exercise.get("endings", ())}
        reached = rounds | {title: endings[title] for title in endings if title not in rounds}
        points = {
            side: _points(run, side, start) for side, start in zip(SIDES, trial.start, strict=False)
        }
        bought = {
            side: {
                card["name"]: run.share("buyers", side, card["name"])
                for card in exercise["deck"]
                if card["side"] == side
            }
            for side in SIDES
        }
        facts = {
            "breach_rate": rate.value,
            "hopeless": hopeless.value,
            "reached": _values(reached),
            "endings": _values(endings),
            "points": points,
            "bought": {side: _values(bought[side]) for side in SIDES},
            "intervals": {
                "breach_rate": list(rate[1:]),
                "hopeless": list(hopeless[1:]),
                "reached": _ends(reached),
                "endings": _ends(endings),
                "bought": {side: _ends(bought[side]) for side in SIDES},
            },
        }
        details = _by_round(run, points)
        for what, shares in (("Round", rounds), ("Ending", endings)):
            if rows := [(title, with_interval(share)) for title, share in shares.items()]:
                details.append(Grid((what, "Games that reach it"), rows, f"{what}s"))
        details += [_purchases(run, side, bought[side]) for side in self._buyers if bought[side]]
        summary = {"Hopeless games": with_interval(hopeless)}
        return Findings(_verdict(run, hopeless), facts, {"Breaches": rate}, summary, details)


def _buying(buyers: Collection[Side]) -> str:
    if len(buyers) == len(SIDES):
        return "Both teams buy the best items that a fair share of their points allows."
    idle = [side.title() for side in SIDES if side not in buyers]
    return f"The {' and the '.join(idle)} buy nothing."


def _values(shares: dict[str, Estimate]) -> dict[str, float]:
    return {name: share.value for name, share in shares.items()}


def _ends(shares: dict[str, Estimate]) -> dict[str, list[float]]:
    return {name: [share.low, share.high] for name, share in shares.items()}


def _verdict(run: Run, hopeless: Estimate) -> str:
    rate, leads = run.rate(), Counter[float]()
    for (breaches, rounds), count in run.scores().items():
        leads[breaches - rounds / 2] += count
    if beyond_chance(leads):
        way = "more" if rate.value > 0.5 else "less"
        balance = f"That is {way} than half, and the difference is larger than chance"
    else:
        balance = f"Its difference from a half is {within_chance(run.games)}"
    games = f"{with_interval(hopeless)} of games have" if hopeless.value else "No game has"
    return (
        f"The breach rate is {with_interval(rate)} of rounds. {balance}. "
        f"{games} a hopeless round, which the Attackers cannot win."
    )


def _points(run: Run, side: Side, start: int) -> list[float]:
    """A team's points at the start, and their mean after each round in the games that had it."""
    return [start, *(run.count(side, n) / games for n, games in run.spread("played").items())]


def _by_round(run: Run, points: dict[Side, list[float]]) -> list[ReportBlock]:
    numbers = range(len(points["attackers"]))
    series = {side.title(): points[side] for side in SIDES}
    blocks: list[ReportBlock] = [Chart("Mean points by round", "Round", numbers, dict(series))]
    if len(lengths := run.spread("length")) > 1:
        games = [lengths.get(n, 0) for n in numbers[1:]]
        blocks.append(
            Chart("How long games last", "Rounds", numbers[1:], {"Games": games}, bars=True)
        )
    rows = [(n or "Start", *(f"{points[side][n]:,.0f}" for side in SIDES)) for n in numbers]
    return [*blocks, Grid(("After round", *series), rows, "Mean points")]


def _purchases(run: Run, side: Side, shares: dict[str, Estimate]) -> Grid:
    rows = [
        (name, with_interval(shares[name]), f"{run.mean('bought', side, name):.2f}")
        for name in sorted(shares, key=lambda name: -shares[name].value)
    ]
    return Grid(
        ("Item", "Games it is bought in", "Times a game"), rows, f"The {side.title()}' items"
    )
