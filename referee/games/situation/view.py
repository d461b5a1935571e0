"""A Situation in words: verdicts and the scoreboard."""

from fractions import Fraction

from referee.core import values
from referee.core.display import Block, Grid, Paragraph, percent, shortened
from referee.core.explain import HouseRules
from referee.core.names import counted
from referee.core.result import Change, Result, changed
from referee.games.situation.odds import round_chances
from referee.games.situation.rules import STAKES, Budgets, Outcome, Round
from referee.games.situation.state import SIDES, Table, budgets, held, team


def verdict(table: Table, ruled: Round) -> str:
    if ruled.outcome is Outcome.DRAW:
        return "A draw: the totals are level."
    winners = team(table, "attackers" if ruled.margin > 0 else "defenders")
    return f"{ruled.outcome.label}: {winners} win by {abs(ruled.margin)}."


def debrief_duty(table: Table, ruled: Round) -> str:
    return {
        "attackers": f"{team(table, 'attackers')} debrief: why were they contained or exposed?",
        "defenders": f"{team(table, 'defenders')} debrief: what failed or was missed?",
        "both": "Both teams debrief: what was the partial outcome?",
    }[ruled.debrief_by]


def moved(table: Table, before: Budgets, after: Budgets) -> list[Change]:
    labels = (*(team(table, side) for side in SIDES), "High Alert")
    return [line for each in zip(labels, before, after, strict=True) for line in changed(*each)]


def item_label(table: Table, name: str) -> str:
    item = table["items"][name]
    return f"{name} ({item['bonus']:+}, {table['names'][item['side']]})"


def breach(chances: dict[Outcome, Fraction]) -> Fraction:
    return sum((chances[outcome] for outcome in STAKES), Fraction(0))


def odds_line(bonuses: tuple[int, int], high_alert: int) -> Paragraph:
    chances = round_chances(bonuses, high_alert)
    counted_in = "items and High Alert" if any(bonuses) else f"High Alert {high_alert}"
    return Paragraph(
        f"Odds with {counted_in} alone: breach {percent(breach(chances))}, "
        f"draw {percent(chances[Outcome.DRAW])}, stopped {percent(chances[Outcome.STOPPED])}",
        "dim",
    )


def closing(table: Table) -> str:
    breaches = sum(table["tally"][outcome] for outcome in STAKES)
    points = " and ".join(f"{team(table, side)} {table[side]}" for side in SIDES)
    played = f"{counted(breaches, 'breach', 'breaches')} in {counted(table['round'], 'round')}"
    return f"{played}; points: {points}."


def tally(table: Table) -> Grid:
    return Grid([each.label for each in Outcome], [[table["tally"][each] for each in Outcome]])


def facts(table: Table) -> values.Table:
    return {"round": table["round"], **budgets(table)._asdict()}


def stage(table: Table) -> str:
    return "" if table["over"] else f"Round {table['round'] + 1}"


def board(state: values.Table, rules: HouseRules) -> Result:
    table: Table = state["situation"]
    rows = [
        (
            team(table, side),
            table[side],
            f"+{table['high_alert']}" if side == "defenders" and table["high_alert"] else "",
            ", ".join(f"{name} {table['items'][name]['bonus']:+}" for name in held(table, side)),
        )
        for side in SIDES
    ]
    blocks: list[Block] = [Grid(("Team", "Points", "High Alert", "Items"), rows)]
    blocks += [
        Paragraph(f"{team(table, side)} will try: {shortened(table['plans'][side], 120)}")
        for side in SIDES
        if side in table["plans"]
    ]
    of = f" of {table['rounds']}" if table["rounds"] else ""
    heading = (
        f"over. {closing(table)}" if table["over"] else f"round {table['round'] + 1}{of} is next"
    )
    more = {key: state["situation"][key] for key in ("rounds", "names", "items", "over")}
    return Result(f"Situation: {heading}", data=facts(table) | more, blocks=blocks)
