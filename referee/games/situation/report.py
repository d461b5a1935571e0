"""A Situation in the report and in a season."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from referee.core.chapters import Figures, Record, SeasonNight, Spellings
from referee.core.display import (
    Chart,
    Grid,
    Heading,
    Paragraph,
    ReportBlock,
    Style,
    bar,
    percent,
    tenths,
)
from referee.core.names import listed
from referee.core.sections import HOUSE
from referee.core.table import About, Chapter, HandedOn, Handover, Moment, Play, RoundTold
from referee.core.values import Data
from referee.games.situation import scenes, state, view
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import Inject
from referee.games.situation.participants import STARTING_POINTS
from referee.games.situation.rolls import Term, read_roll
from referee.games.situation.rules import FACES, SIDES, STAKES, Outcome, Side
from referee.games.situation.state import (
    SITUATION,
    Rating,
    SituationState,
    choice_in,
    item_name,
    scene,
    scene_modifier,
    team,
)


def about(state: Data) -> About:
    """An exercise gives the night its title and objective. A deck alone does not."""
    game = SITUATION.get(state)
    exercise = game.get("exercise") if game else None
    if not exercise or not exercise["rounds"]:
        return About()
    found = About(title=exercise["title"])
    if "objective" in exercise:
        found["objective"] = exercise["objective"]
    return found


def hand_on(handover: Handover) -> HandedOn:
    """The teams' names, if they chose any."""
    game = SITUATION.get(handover.state)
    if game is None or all(game["names"][side] == side.title() for side in SIDES):
        return HandedOn({})
    return HandedOn({}, names=[game["names"][side] for side in SIDES])


_NO_KIND = "no kind"
BEFORE_THE_ROLL = ("choose", "inject", "plan", "seal", "reveal")
"""The verbs that begin a round which has not been rolled yet."""


class RoundRow(NamedTuple):
    """The field names are the columns of `report --table rounds`."""

    event: int
    exercise: str
    round: int
    title: str
    outcome: str
    breach: bool
    margin: int
    attackers: str
    defenders: str
    attacker_die: int
    defender_die: int
    attacker_total: int
    defender_total: int
    attacker_points: int
    defender_points: int
    high_alert: int
    attacker_items: str
    defender_items: str
    attacker_plan: str
    defender_plan: str
    debrief: str
    note: str
    choice: str
    rating: str
    finding: str


class RatedRow(NamedTuple):
    """For a season: a round's rating, under one of its kinds."""

    kind: str
    rating: Rating


class Debrief(NamedTuple):
    label: str
    words: str


def debriefs_by_round(game: SituationState, play: Play) -> dict[int, list[Debrief]]:
    """What was said, and who said it."""
    debriefs: defaultdict[int, list[Debrief]] = defaultdict(list)
    for moment in play.of("roll", "debrief"):
        if words := moment.inputs.get("debrief") or moment.inputs.get("text"):
            number = moment.result["round"]
            speaker = moment.inputs["speaker"]
            debriefs[number].append(Debrief(f"Debrief by {state.named(game, speaker)}", words))
    return debriefs


class Rated(NamedTuple):
    rating: Rating
    words: str


def findings_by_round(play: Play) -> dict[int, Rated]:
    """Each round's latest finding."""
    return {
        each.result["round"]: Rated(Rating(each.result["rating"]), each.result["text"])
        for each in play.of("finding")
    }


def items_used(roll: Moment, side: Side) -> list[Term]:
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    if earlier is None:
        return []
    return [
        (item_name(earlier, name), item["bonus"])
        for name, item in earlier["items"].items()
        if item["side"] == side and name not in after["items"]
    ]


def record(play: Play) -> Record:
    game = SITUATION.of(play.moments[-1].after)
    debriefs = debriefs_by_round(game, play)
    findings = findings_by_round(play)
    rows: list[NamedTuple] = []
    for roll in play.of("roll"):
        number = roll.result["round"]
        played, rated = scene(game, number), findings.get(number)
        rows.append(_row(game, roll, debriefs[number], rated))
        if rated:
            kinds = (played and played.get("kinds")) or [_NO_KIND]
            rows += [RatedRow(kind, rated.rating) for kind in kinds]
    begun = [moment.inputs["round"] for moment in play.of(*BEFORE_THE_ROLL)]
    return Record(view.closing(game), rows, turns=int(max([game["round"], *begun])))


def _row(
    game: SituationState, roll: Moment, debriefs: list[Debrief], rated: Rated | None
) -> RoundRow:
    result = roll.result
    played, plans = scene(game, result["round"]), result.get("plans", {})
    attacker_items, defender_items = (items_used(roll, side) for side in SIDES)
    attacker_die, defender_die = map(int, result["dice"].split())
    said = sum(modifier.amount for modifier in read_roll(roll.inputs["attack"]).modifiers)
    added = sum(bonus for _, bonus in attacker_items) + scene_modifier(played, "attackers")
    attacker_total = attacker_die + said + added
    outcome = Outcome(result["outcome"])
    return RoundRow(
        event=roll.event["n"],
        exercise=game["exercise"]["title"] if "exercise" in game else "",
        round=result["round"],
        title=played.get("title", "") if played else "",
        outcome=outcome.value,
        breach=outcome in STAKES,
        margin=result["margin"],
        attackers=game["names"]["attackers"],
        defenders=game["names"]["defenders"],
        attacker_die=attacker_die,
        defender_die=defender_die,
        attacker_total=attacker_total,
        defender_total=attacker_total - result["margin"],
        attacker_points=result["attackers"],
        defender_points=result["defenders"],
        high_alert=result["high_alert"],
        attacker_items="; ".join(name for name, _ in attacker_items),
        defender_items="; ".join(name for name, _ in defender_items),
        attacker_plan=plans.get("attackers", ""),
        defender_plan=plans.get("defenders", ""),
        debrief=" ".join(debrief.words for debrief in debriefs),
        note=roll.event.get("note", ""),
        choice=choice_in(game, result["round"]),
        rating=rated.rating.value if rated else "",
        finding=rated.words if rated else "",
    )


_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long
_FEWEST_DICE = 10  # fewer rounds say nothing about luck


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.moments[-1].after)
    rolls = play.of("roll")
    own = about(play.moments[-1].after)
    name, objective = own.get("title", ""), own.get("objective", "")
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
    number, heading = roll.result["round"], _heading(game, roll)
    decision = choice_in(game, number) or roll.result.get("plans", {}).get("defenders", "")
    debrief = " ".join(f"{label}: {words}" for label, words in debriefs[number])
    if (rated := findings.get(number)) is None:
        return RoundTold(heading, decision, debrief)
    severity = list(Rating).index(rated.rating)
    return RoundTold(heading, decision, rated.words or debrief, rated.rating.label, severity)


def _heading(game: SituationState, roll: Moment) -> str:
    """Such as "Round 2, The backups: Minor breach"."""
    number = roll.result["round"]
    played = scene(game, number)
    title = f", {played['title']}" if played and "title" in played else ""
    return f"Round {number}{title}: {Outcome(roll.result['outcome']).label}"


def _others(play: Play) -> list[ReportBlock]:
    """Purchases and adjustments, and whatever else has a note."""
    rows = []
    for moment in play.moments:
        noted = "note" in moment.event and moment.verb != "roll"
        if noted or moment.verb in ("buy", "adjust"):
            rows.append((moment.summary + (f"\nNote: {moment.event['note']}" if noted else ""),))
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
    by = f" by {abs(result['margin'])}" if result["margin"] else ""
    return Grid((), rows, _heading(game, roll) + by)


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


_TABLES_ABREAST = 4
_LATEST_NIGHTS = 8


def _sections(nights: Sequence[SeasonNight]) -> dict[str, list[ReportBlock]]:
    return {
        "Findings by kind of round": _ratings(nights),
        "Breaches": _breaches(nights),
        "The same exercise, table by table": _exercises(nights),
    }


def _facts(nights: Sequence[SeasonNight]) -> Data:
    rated = [
        {"night": night.number, "kind": row.kind, "rating": row.rating.value}
        for night in nights
        for row in night.of(RatedRow)
    ]
    return {"ratings": rated}


def _ratings(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    by_kind: defaultdict[str, dict[str, list[Rating]]] = defaultdict(dict)
    for night in nights:
        for row in night.of(RatedRow):
            by_kind[row.kind].setdefault(f"{night.number} ({night.day})", []).append(row.rating)
    rows = []
    for kind, by_night in sorted(by_kind.items()):
        latest = list(by_night.items())[-_LATEST_NIGHTS:]
        for place, (label, ratings) in enumerate(latest):
            counts = [ratings.count(rating) or "" for rating in Rating]
            rows.append(("" if place else kind, label, *counts))
    headers = ("Kind", "Night", *(rating.label for rating in Rating))
    blocks: list[ReportBlock] = [Grid(headers, rows)] if rows else []
    if any(len(by_night) > _LATEST_NIGHTS for by_night in by_kind.values()):
        more = f"These are each kind's last {_LATEST_NIGHTS} nights; --json lists them all."
        blocks.append(Paragraph(more, Style.ASIDE))
    return blocks


def _breaches(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    rates, rows = {}, []
    for night in nights:
        if rounds := night.of(RoundRow):
            breaches = sum(1 for row in rounds if row.breach)
            rates[night.number] = rate = Fraction(breaches, len(rounds))
            rows.append(
                (
                    night.number,
                    night.day,
                    f"{breaches} of {len(rounds)}",
                    percent(rate),
                    bar(rate, 16),
                )
            )
    blocks: list[ReportBlock] = []
    if len(rates) > 1:
        series = {"Rounds that were breaches (%)": [round(rate * 100) for rate in rates.values()]}
        blocks.append(Chart("The breach rate", "Night", list(rates), dict(series)))
    if rows:
        blocks.append(Grid(("Night", "Date", "Breaches", "Rate", ""), rows))
    return blocks


def _exercises(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    runs: defaultdict[str, list[tuple[str, Sequence[RoundRow]]]] = defaultdict(list)
    spelled = Spellings()
    for night in nights:
        for record in night.records:
            rounds = record.of(RoundRow)
            if rounds and (exercise := rounds[0].exercise):
                runs[spelled(exercise)].append((f"{night.number}: {night.file_stem}", rounds))
    return [
        _side_by_side(exercise, tables[first : first + _TABLES_ABREAST])
        for exercise, tables in runs.items()
        if len(tables) > 1
        for first in range(0, len(tables), _TABLES_ABREAST)
    ]


def _side_by_side(exercise: str, tables: Sequence[tuple[str, Sequence[RoundRow]]]) -> Grid:
    rows = []
    for index in range(max(len(rounds) for _, rounds in tables)):
        played = [rounds[index] if index < len(rounds) else None for _, rounds in tables]
        titles = {row.title for row in played if row}
        if len(titles) == 1:
            rows.append((f"{index + 1} {titles.pop()}".strip(), *map(_outcome_in, played)))
        else:  # their stories have parted
            cells = [
                f"{row.title}: {_outcome_in(row)}" if row else _outcome_in(row) for row in played
            ]
            rows.append((str(index + 1), *cells))
    return Grid(("Round", *(name for name, _ in tables)), rows, exercise)


def _outcome_in(row: RoundRow | None) -> str:
    if row is None:
        return "not played"
    outcome = f"{row.outcome} breach" if row.breach else row.outcome
    return f"{outcome} by {abs(row.margin)}" if row.margin else outcome


FIGURES = Figures({"rounds": RoundRow}, _sections, _facts)
