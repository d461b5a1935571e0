"""A Situation in words: verdicts and the scoreboard."""

from fractions import Fraction

from referee.core.audience import EVERYONE, only
from referee.core.display import (
    Figure,
    Grid,
    Paragraph,
    Piece,
    Scoreboard,
    SideScore,
    Style,
    percent,
    shortened,
)
from referee.core.explain import HouseRules
from referee.core.names import counted
from referee.core.result import Change, Result, changed
from referee.core.values import Table
from referee.games.situation.odds import round_chances
from referee.games.situation.rules import SIDES, STAKES, Budgets, Outcome, Round
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    budgets,
    held,
    team,
)


def verdict(game: SituationState, ruled: Round) -> str:
    if ruled.outcome is Outcome.DRAW:
        return "A draw: the totals are level."
    winners = team(game, "attackers" if ruled.margin > 0 else "defenders")
    return f"{ruled.outcome.label}: {winners} win by {abs(ruled.margin)}."


def debrief_duty(game: SituationState, ruled: Round) -> str:
    return {
        "attackers": f"{team(game, 'attackers')} debrief: why were they contained or exposed?",
        "defenders": f"{team(game, 'defenders')} debrief: what failed or was missed?",
        "both": "Both teams debrief: what was the partial outcome?",
    }[ruled.debrief_by]


def moved(game: SituationState, before: Budgets, after: Budgets) -> list[Change]:
    labels = (*(team(game, side) for side in SIDES), "High Alert")
    return [line for each in zip(labels, before, after, strict=True) for line in changed(*each)]


def item_label(game: SituationState, name: str) -> str:
    item = game["items"][name]
    return f"{name} ({item['bonus']:+}, {game['names'][item['side']]})"


def breach(chances: dict[Outcome, Fraction]) -> Fraction:
    return sum((chances[outcome] for outcome in STAKES), Fraction(0))


def odds_line(bonuses: tuple[int, int], high_alert: int) -> Paragraph:
    chances = round_chances(bonuses, high_alert)
    counted_in = "items and High Alert" if any(bonuses) else f"High Alert {high_alert}"
    return Paragraph(
        f"Odds with {counted_in} alone: breach {percent(breach(chances))}, "
        f"draw {percent(chances[Outcome.DRAW])}, stopped {percent(chances[Outcome.STOPPED])}",
        Style.ASIDE,
        audience=EVERYONE,
    )


def closing(game: SituationState) -> str:
    breaches = sum(game["tally"][outcome.value] for outcome in STAKES)
    points = " and ".join(f"{team(game, side)} {game[side]}" for side in SIDES)
    played = f"{counted(breaches, 'breach', 'breaches')} in {counted(game['round'], 'round')}"
    return f"{played}; points: {points}."


def tally(game: SituationState) -> Grid:
    counts = [game["tally"][outcome.value] for outcome in Outcome]
    return Grid([outcome.label for outcome in Outcome], [counts], audience=EVERYONE)


def facts(game: SituationState) -> Table:
    return {"round": game["round"], **budgets(game)._asdict()}


def stage(game: SituationState) -> str:
    return "" if game["over"] else f"Round {game['round'] + 1}"


def board(state: Table, rules: HouseRules) -> Result:
    game = SITUATION.of(state)
    if game["over"]:
        heading = f"over. {closing(game)}"
    else:
        of = f" of {game['rounds']}" if game["rounds"] else ""
        heading = f"round {game['round'] + 1}{of} is next"
    data = facts(game) | {
        "rounds": game["rounds"],
        "names": game["names"],
        "items": game["items"],
        "over": game["over"],
    }
    return Result(f"Situation: {heading}", data=data, blocks=[_scoreboard(game), *_plans(game)])


def _scoreboard(game: SituationState) -> Scoreboard:
    sides, rows = [], []
    for side in SIDES:
        name = team(game, side)
        figures = [Figure("Points", game[side])]
        alert = ""
        if side == "defenders" and game["high_alert"]:
            alert = f"+{game['high_alert']}"
            figures.append(Figure("High Alert", alert))
        bonuses = {item: f"{game['items'][item]['bonus']:+}" for item in held(game, side)}
        pieces = [Piece(item, [Figure("Modifier", bonus)]) for item, bonus in bonuses.items()]
        items = ", ".join(f"{item} {bonus}" for item, bonus in bonuses.items())
        sides.append(SideScore(side, name, figures, pieces=pieces))
        rows.append((name, game[side], alert, items))
    grid = Grid(("Team", "Points", "High Alert", "Items"), rows, audience=EVERYONE)
    return Scoreboard(sides, [grid], EVERYONE)


def _plans(game: SituationState) -> list[Paragraph]:
    """A plan is its own team's secret until both are in."""
    plans = game["plans"]
    both_in = all(side in plans for side in SIDES)
    return [
        Paragraph(
            f"{team(game, side)} will try: {shortened(plans[side], 120)}",
            audience=EVERYONE if both_in else only(side),
        )
        for side in SIDES
        if side in plans
    ]
