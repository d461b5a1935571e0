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
    shortened,
    tenths,
)
from referee.core.names import listed
from referee.core.sections import HOUSE
from referee.core.story import Chapter, Finding, Moment, Play
from referee.games.situation import scenes, story, view
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.ratings import Rating
from referee.games.situation.records import (
    BEFORE_THE_ROLL,
    Debrief,
    Rated,
    debriefs_by_round,
    findings_by_round,
    items_used,
)
from referee.games.situation.rules import FACES, SIDES, Outcome, Side
from referee.games.situation.state import (
    SITUATION,
    Inject,
    SituationState,
    choice_in,
    scene,
    scene_modifier,
    team,
)

_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long
_FEWEST_DICE = 10  # fewer rounds say nothing about luck
_LESSON = 240  # characters of a debrief on the first page; its round has all of it
_ENDING = 700
_ROUNDS_TOLD_FIRST = 8


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.moments[-1].after)
    rolls = play.of("roll")
    if not rolls:
        return Chapter(view.closing(game), [], [Paragraph("No round was played."), *_others(play)])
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
    if ending := scenes.ending(game):
        blocks.append(Grid((), [(ending.get("text", ""),)], f"The ending: {ending['title']}"))
    if later := scenes.consequences(game):
        blocks.append(Grid((), [(text,) for text in later], "Afterwards"))
    if credit := game.get("exercise", {}).get("credit"):
        blocks.append(Paragraph(credit, Style.ASIDE))
    return Chapter(
        view.closing(game),
        _turning_points(game, rolls),
        blocks,
        appendix=[_luck(game, rolls)] if len(rolls) >= _FEWEST_DICE else [],
        findings=[_finding(game, rolls[n - 1], rated) for n, rated in sorted(findings.items())],
        story=_story(game, rolls, None if findings else debriefs),
        rounds=_rounds(play),
    )


def _rounds(play: Play) -> dict[int, int]:
    """The round that each event is about. A purchase or an adjustment leaves the subject alone."""
    about, number = {}, 0
    for moment in play.moments:
        if moment.verb in ("roll", "debrief", "finding"):
            number = moment.result["round"]
        elif moment.verb in BEFORE_THE_ROLL:
            number = moment.inputs["round"]
        elif moment.verb == "end":
            number = 0
        about[moment.event["n"]] = number
    return about


def _title(game: SituationState, number: int) -> str:
    played = scene(game, number)
    return played.get("title", "") if played else ""


def _outcome(roll: Moment) -> str:
    margin = roll.result["margin"]
    return Outcome(roll.result["outcome"]).label + (f" by {abs(margin)}" if margin else "")


def _finding(game: SituationState, roll: Moment, rated: Rated) -> Finding:
    """The decision is the round's choice, or else what the Defenders said they would try."""
    number = roll.result["round"]
    decision = choice_in(game, number) or roll.result.get("plans", {}).get("defenders", "")
    severity = list(Rating).index(rated.rating)
    return Finding(
        number, rated.rating.label, severity, _title(game, number), decision, rated.words
    )


def _story(
    game: SituationState, rolls: list[Moment], debriefs: dict[int, list[Debrief]] | None
) -> list[ReportBlock]:
    """The rounds and the ending. With no `debriefs`, they are told briefly, to leave room."""
    rows = []
    for roll in rolls[:_ROUNDS_TOLD_FIRST]:
        number, title = roll.result["round"], _title(game, roll.result["round"])
        lines = [f"“{title}”: {_outcome(roll)}." if title else f"{_outcome(roll)}."]
        if debriefs is not None:
            lines += [f"They chose: {choice}"] if (choice := choice_in(game, number)) else []
            lines += [f"{label}: {shortened(words, _LESSON)}" for label, words in debriefs[number]]
        rows.append((f"Round {number}", "\n".join(lines)))
    if debriefs is None:
        rows = [("The rounds", " ".join(f"({n}) {told}" for n, (_, told) in enumerate(rows, 1)))]
    if more := len(rolls[_ROUNDS_TOLD_FIRST:]):
        rows.append(("Then", f"{more} more, in the pages that follow."))
    if ending := scenes.ending(game):
        told = f"“{ending['title']}”: {shortened(ending.get('text', ''), _ENDING)}"
        rows.append(("The ending", told.removesuffix(": ")))
    caution = "Dice decide each round, so this is no measure of how anybody did."
    return [Paragraph(f"{view.closing(game)} {caution}"), Grid((), rows)]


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
    rows: list[tuple[str, str]] = [("Brief", played["brief"])] if played else []
    for inject in handed:
        handout = view.handout(inject)
        rows.append(("Inject", f"{handout.title}\n{handout.text}"))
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


def _turning_points(game: SituationState, rolls: list[Moment]) -> list[str]:
    points: dict[int, str] = {}
    biggest = max(rolls, key=lambda roll: roll.result["margin"]).result
    if Outcome(biggest["outcome"]).is_breach:
        points[biggest["round"]] = (
            f"{game['names']['attackers']} had their widest win, by {biggest['margin']}."
        )
    firmest = min(rolls, key=lambda roll: roll.result["margin"]).result
    if firmest["margin"] < 0:
        points[firmest["round"]] = (
            f"{game['names']['defenders']} made their firmest stop, by {-firmest['margin']}."
        )
    if broke := next((roll.result for roll in rolls if roll.result["defenders"] == 0), None):
        points[broke["round"]] = f"{game['names']['defenders']} ran out of points."
    return [f"Round {number}: {points[number]}" for number in sorted(points)]
