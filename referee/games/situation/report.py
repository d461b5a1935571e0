"""A Situation game in the report."""

import re
from collections import defaultdict
from fractions import Fraction
from math import comb

from referee.core.display import Chart, Grid, Heading, Paragraph, ReportBlock, percent, tenths
from referee.core.names import listed
from referee.core.story import Chapter, Moment, Play
from referee.games.situation import view
from referee.games.situation.rules import FACES, STAKES, Outcome, stake
from referee.games.situation.state import SIDES, Side, Table, team

_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long


def chapter(play: Play) -> Chapter:
    table: Table = play.moments[-1].after["situation"]
    rolls = play.of("roll")
    if not rolls:
        return Chapter(view.closing(table), [], [Paragraph("No round was played.")])
    debriefs: defaultdict[int, list[str]] = defaultdict(list)
    for moment in play.of("roll", "debrief"):
        if words := moment.inputs.get("debrief") or moment.inputs.get("text"):
            debriefs[moment.result["round"]].append(words)
    series = {
        team(table, side): [_opening(rolls[0], side), *(roll.result[side] for roll in rolls)]
        for side in SIDES
    }
    blocks: list[ReportBlock] = [
        Chart("Budget Points by round", "Round", range(len(rolls) + 1), dict(series)),
        Heading("Round by round"),
        *(_round(table, roll, debriefs[roll.result["round"]]) for roll in rolls),
    ]
    if between := [
        (re.sub("^Round", "Before round", m.summary),) for m in play.of("buy", "adjust")
    ]:
        blocks.append(Grid((), between, "Between rounds"))
    blocks += [
        Heading("The dice"),
        _luck(table, rolls),
        Heading("After-action review"),
        *_review(
            "What held", [r for r in rolls if r.result["outcome"] == Outcome.STOPPED], debriefs
        ),
        *_review("What failed", [r for r in rolls if r.result["outcome"] in STAKES], debriefs),
    ]
    return Chapter(view.closing(table), _turning_points(table, rolls), blocks, takes_actions=True)


def _opening(roll: Moment, side: Side) -> int:
    """A side's points before a roll, which may be the roll that began the game."""
    if "situation" in roll.before:
        return int(roll.before["situation"][side])
    key = f"start_{side}"
    house = roll.after["house"] | roll.event.get("rule", {})
    usual = house.get(f"situation.{key}", roll.after["data"]["situation"]["defaults"][key])
    return int(roll.inputs.get(side, usual))


def _round(table: Table, roll: Moment, debriefs: list[str]) -> Grid:
    result, earlier = roll.result, roll.before.get("situation", {})
    rows = []
    for side, field in zip(SIDES, ("attack", "defence"), strict=True):
        items = earlier.get("items", {})
        used = [
            f"{n} ({items[n]['bonus']:+})"
            for n in roll.inputs.get("use", ())
            if items[n]["side"] == side
        ]
        alert = roll.inputs.get("high_alert", earlier.get("high_alert", 0)) * (side == "defenders")
        extras = used + [f"High Alert (+{alert})"] * bool(alert)
        plan = result.get("plans", {}).get(side)
        helped = f" with {listed(extras)}" if extras else ""
        rolled = f"Rolled {roll.inputs[field]}{helped}; ended on {result[side]}."
        rows.append((table["names"][side], f"Plan: {plan}\n{rolled}" if plan else rolled))
    rows += [("Debrief", words) for words in debriefs]
    margin = f" by {abs(result['margin'])}" if result["margin"] else ""
    return Grid((), rows, f"Round {result['round']}: {Outcome(result['outcome']).label}{margin}")


def below(count: int, total: int) -> Fraction:
    """The chance that `count` fair d20s add up to less than `total`, by inclusion and exclusion."""
    sides, spare = len(FACES), total - 1 - count
    ways = sum(
        (-1) ** over * comb(count, over) * comb(spare - over * sides + count, count)
        for over in range(spare // sides + 1)
    )
    return Fraction(ways, sides**count)


def _luck(table: Table, rolls: list[Moment]) -> Grid:
    rows = []
    for index, side in enumerate(SIDES):
        dice = [int(roll.result["dice"].split()[index]) for roll in rolls]
        luckier = (
            percent(below(len(dice), sum(dice))) if len(dice) <= _MOST_DICE else "not worked out"
        )
        rows.append(
            (table["names"][side], tenths(Fraction(sum(dice), len(dice))), dice.count(20), luckier)
        )
    return Grid(("Team", "Mean die (fair: 10.5)", "Natural 20s", "Fair dice beaten"), rows)


def _review(title: str, rolls: list[Moment], debriefs: dict[int, list[str]]) -> list[ReportBlock]:
    rows = []
    for roll in rolls:
        plans = roll.result.get("plans", {})
        said = [
            f"{label}: {plans[side]}"
            for label, side in zip(("Attack", "Defence"), SIDES, strict=True)
            if side in plans
        ]
        said += [f"Debrief: {words}" for words in debriefs[roll.result["round"]]]
        rows.append(
            (f"Round {roll.result['round']}", "\n".join(said) or "Nothing was written down.")
        )
    return [Grid((), rows or [("Nothing.",)], title)]


def _turning_points(table: Table, rolls: list[Moment]) -> list[str]:
    points: dict[int, str] = {}
    biggest = max(rolls, key=lambda roll: roll.result["margin"]).result
    if stake(Outcome(biggest["outcome"])):
        points[biggest["round"]] = (
            f"{table['names']['attackers']} had their widest win, by {biggest['margin']}."
        )
    firmest = min(rolls, key=lambda roll: roll.result["margin"]).result
    if firmest["margin"] < 0:
        points[firmest["round"]] = (
            f"{table['names']['defenders']} made their firmest stop, by {-firmest['margin']}."
        )
    if broke := next((roll.result for roll in rolls if roll.result["defenders"] == 0), None):
        points[broke["round"]] = f"{table['names']['defenders']} ran out of points."
    return [f"Round {number}: {points[number]}" for number in sorted(points)]
