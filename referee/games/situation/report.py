"""A Situation game in the report."""

import re
from collections import defaultdict
from fractions import Fraction
from math import comb

from referee.core.display import (
    Chart,
    Grid,
    Heading,
    Paragraph,
    ReportBlock,
    Style,
    percent,
    tenths,
)
from referee.core.names import listed
from referee.core.sections import HOUSE
from referee.core.story import Chapter, Moment, Play, RoundTold
from referee.games.situation import nights, scenes, story, view
from referee.games.situation.exercise_format import Inject
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.ratings import Rating
from referee.games.situation.records import (
    Debrief,
    Rated,
    debriefs_by_round,
    findings_by_round,
    items_used,
)
from referee.games.situation.rules import FACES, SIDES, Outcome, Side
from referee.games.situation.state import (
    SITUATION,
    SituationState,
    choice_in,
    scene,
    scene_modifier,
    team,
)

_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long
_FEWEST_DICE = 10  # fewer rounds say nothing about luck


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.moments[-1].after)
    rolls = play.of("roll")
    about = nights.about(play.moments[-1].after)
    name, objective = about.get("title", ""), about.get("objective", "")
    if not rolls:
        none: list[ReportBlock] = [Paragraph("No round was played."), *_others(play)]
        return Chapter(view.closing(game), [], none, name=name, objective=objective)
    debriefs, findings = debriefs_by_round(game, play), findings_by_round(play)
    handed: defaultdict[int, list[Inject]] = defaultdict(list)
    for found in (moment.result for moment in play.of("inject")):
        handed[found["round"]].append(view.addressed(found["title"], found["text"], found["to"]))
    series = {
        team(game, side): [
            _starting_points(play.moments[0], side),
            *(roll.result[side] for roll in rolls),
        ]
        for side in SIDES
    }
    blocks: list[ReportBlock] = [
        Chart("Budget Points by round", "Round", range(len(rolls) + 1), dict(series)),
        Heading("Round by round"),
        *(_round(game, roll, handed[roll.result["round"]], debriefs, findings) for roll in rolls),
        *_others(play),
    ]
    ending = _ending(game)
    blocks += [Grid((), ending)] if ending else []
    if credit := game.get("exercise", {}).get("credit"):
        blocks.append(Paragraph(credit, Style.ASIDE))
    return Chapter(
        view.closing(game),
        [],
        blocks,
        appendix=[_luck(game, rolls)] if len(rolls) >= _FEWEST_DICE else [],
        name=name,
        objective=objective,
        rounds=[_told(game, roll, debriefs, findings) for roll in rolls],
        ending=[("Result", view.closing(game)), *ending],
    )


def _ending(game: SituationState) -> list[tuple[str, str]]:
    rows = []
    if ending := scenes.ending(game):
        rows.append(("The ending", f"“{ending['title']}”. {ending.get('text', '')}".strip()))
    if later := scenes.consequences(game):
        rows.append(("Afterwards", " ".join(later)))
    return rows


def _told(
    game: SituationState,
    roll: Moment,
    debriefs: dict[int, list[Debrief]],
    findings: dict[int, Rated],
) -> RoundTold:
    """The decision is the round's choice, or else what the Defenders said they would try."""
    number = roll.result["round"]
    named = ", ".join(filter(None, [f"Round {number}", _title(game, number)]))
    heading = f"{named}: {Outcome(roll.result['outcome']).label}"
    decision = choice_in(game, number) or roll.result.get("plans", {}).get("defenders", "")
    debrief = " ".join(f"{label}: {words}" for label, words in debriefs[number])
    if (rated := findings.get(number)) is None:
        return RoundTold(heading, decision, debrief)
    severity = list(Rating).index(rated.rating)
    return RoundTold(heading, decision, rated.words or debrief, rated.rating.label, severity)


def _title(game: SituationState, number: int) -> str:
    played = scene(game, number)
    return played.get("title", "") if played else ""


def _outcome(roll: Moment) -> str:
    margin = roll.result["margin"]
    return Outcome(roll.result["outcome"]).label + (f" by {abs(margin)}" if margin else "")


def _others(play: Play) -> list[ReportBlock]:
    """Purchases and adjustments, and whatever else has a note."""
    rows = []
    for moment in play.moments:
        noted = "note" in moment.event and moment.verb != "roll"
        if noted or moment.verb in ("buy", "adjust"):
            said = re.sub("^Round", "Before round", moment.summary)
            rows.append((f"{said}\nNote: {moment.event['note']}" if noted else said,))
    return [Grid((), rows, "Between rounds")] if rows else []


def _starting_points(first: Moment, side: Side) -> int:
    """A side's points as the game began, which it may have done with a roll or a purchase."""
    if first.verb == "start":
        return SITUATION.of(first.after)[side]
    key = STARTING_POINTS[side].name
    house = HOUSE.of(first.after) | first.event.get("rule", {})
    usual = house.get(f"situation.{key}", first.after["data"]["situation"]["defaults"][key])
    return int(first.inputs.get(side, usual))


def _round(
    game: SituationState,
    roll: Moment,
    handed: list[Inject],
    debriefs: dict[int, list[Debrief]],
    findings: dict[int, Rated],
) -> Grid:
    result, number = roll.result, roll.result["round"]
    played = scene(game, number)
    rows: list[tuple[str, object]] = [("Brief", played["brief"])] if played else []
    for inject in handed:
        rows.append(("Inject", view.handout(inject)))
    if choice := choice_in(game, number):
        rows.append(("Choice", choice))
    for side, field in zip(SIDES, ("attack", "defence"), strict=True):
        extras = _extras(roll, side)
        plan = result.get("plans", {}).get(side)
        helped = f" with {listed(extras)}" if extras else ""
        rolled = f"Rolled {roll.inputs[field]}{helped}; ended on {result[side]}."
        rows.append((game["names"][side], f"Plan: {plan}\n{rolled}" if plan else rolled))
    if aftermath := story.aftermath(played, Outcome(result["outcome"])):
        rows.append(("What followed", aftermath))
    rows += debriefs[number]
    if rated := findings.get(number):
        rows.append(("Finding", f"{rated.rating.label}: {rated.words}".removesuffix(": ")))
    if "note" in roll.event:
        rows.append(("Note", roll.event["note"]))
    heading = ", ".join(filter(None, [f"Round {number}", _title(game, number)]))
    return Grid((), rows, f"{heading}: {_outcome(roll)}")


def _extras(roll: Moment, side: Side) -> list[str]:
    """The items, the round's modifier and the High Alert that were added to a side's roll."""
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    extras = [f"{name} ({bonus:+})" for name, bonus in items_used(roll, side)]
    if modifier := scene_modifier(scene(after, after["round"]), side):
        extras.append(f"the round's modifier ({modifier:+})")
    alert = roll.inputs.get("high_alert", earlier["high_alert"] if earlier else 0)
    if side == "defenders" and alert:
        extras.append(f"High Alert (+{alert})")
    return extras


def below(count: int, total: int) -> Fraction:
    """The chance that `count` fair d20s add up to less than `total`, by inclusion and exclusion."""
    sides, spare = len(FACES), total - 1 - count
    ways = sum(
        (-1) ** over * comb(count, over) * comb(spare - over * sides + count, count)
        for over in range(spare // sides + 1)
    )
    return Fraction(ways, sides**count)


def _luck(game: SituationState, rolls: list[Moment]) -> Grid:
    rows = []
    for index, side in enumerate(SIDES):
        dice = [int(roll.result["dice"].split()[index]) for roll in rolls]
        luckier = (
            percent(below(len(dice), sum(dice))) if len(dice) <= _MOST_DICE else "not worked out"
        )
        rows.append(
            (game["names"][side], tenths(Fraction(sum(dice), len(dice))), dice.count(20), luckier)
        )
    return Grid(("Team", "Mean die (fair: 10.5)", "Natural 20s", "Fair dice beaten"), rows)
