"""What an exercise's simulated games show."""

from collections.abc import Collection

from referee.core.display import Chart, Grid, ReportBlock
from referee.core.errors import BadInput
from referee.core.explain import HouseRules
from referee.core.intervals import Estimate, with_interval
from referee.core.playtest import Findings, Run
from referee.games.situation import exercises, story
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.rules import SIDES, Budgets, Side
from referee.games.situation.simulation import ExerciseTrial, round_title
from referee.games.situation.state import Exercise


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

    def trial(self, rules: HouseRules, varied: str) -> ExerciseTrial:
        exercise = self._exercise
        rules = exercises.with_its_rules(self._name, exercise, rules)

        def points(side: Side) -> int:
            key = STARTING_POINTS[side]
            stated = side in exercise and varied != f"{self.game}.{key.name}"
            return exercise[side] if stated else rules[key]

        start = Budgets(points("attackers"), points("defenders"))
        return ExerciseTrial(exercise, rules, start, self._buyers)

    def findings(self, trial: ExerciseTrial, run: Run) -> Findings:
        exercise = self._exercise
        rate, hopeless = run.rate(), run.share("hopeless")
        rounds = [round_title(exercise, n) for n in range(1, len(exercise["rounds"]) + 1)]
        endings = [ending["title"] for ending in exercise.get("endings", ())]
        reached = {title: run.share("reached", title) for title in (*rounds, *endings)}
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
            "points": points,
            "bought": {side: _values(bought[side]) for side in SIDES},
            "intervals": {
                "breach_rate": list(rate[1:]),
                "hopeless": list(hopeless[1:]),
                "reached": _ends(reached),
                "bought": {side: _ends(bought[side]) for side in SIDES},
            },
        }
        details = _by_round(run, points)
        for what, titles in (("Round", rounds), ("Ending", endings)):
            if rows := [(each, with_interval(reached[each])) for each in dict.fromkeys(titles)]:
                details.append(Grid((what, "Games that reach it"), rows, f"{what}s"))
        details += [_purchases(run, side, bought[side]) for side in self._buyers if bought[side]]
        summary = {"Hopeless games": with_interval(hopeless)}
        return Findings(_verdict(rate, hopeless), facts, {"Breaches": rate}, summary, details)


def _buying(buyers: Collection[Side]) -> str:
    if len(buyers) == len(SIDES):
        return "Both teams buy the best items that a fair share of their points allows."
    idle = [side.title() for side in SIDES if side not in buyers]
    return f"The {' and the '.join(idle)} buy nothing."


def _values(shares: dict[str, Estimate]) -> dict[str, float]:
    return {name: share.value for name, share in shares.items()}


def _ends(shares: dict[str, Estimate]) -> dict[str, list[float]]:
    return {name: [share.low, share.high] for name, share in shares.items()}


def _verdict(rate: Estimate, hopeless: Estimate) -> str:
    balance = "Its difference from a half is no larger than chance"
    if rate.excludes(0.5):
        way = "more" if rate.value > 0.5 else "less"
        balance = f"That is {way} than half, and the difference is larger than chance"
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
