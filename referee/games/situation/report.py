"""A Situation in the report and in a season."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from referee.core.chapters import (
    Chapter,
    Play,
    Record,
    RoundTold,
    SeasonNight,
    SeasonPart,
    Spellings,
    grid_if_any,
    out_of,
)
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
from referee.core.table import HOUSE, About, HandedOn, Handover, Moment
from referee.core.values import Data, listed
from referee.games.situation import scenes, view
from referee.games.situation.exercise import story
from referee.games.situation.exercise.exercises import Inject, Scene
from referee.games.situation.participants import ROLLS, STARTING_POINTS, Addend, read_roll
from referee.games.situation.rules import FACES, SIDES, Outcome, Side, total
from referee.games.situation.state import (
    BEFORE_THE_ROLL,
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


class _Round(NamedTuple):
    """A round that was rolled, with all that was handed out in it and said of it."""

    row: RoundRow
    roll: Moment
    scene: Scene | None
    injects: list[Inject]
    debriefs: list[tuple[str, str]]
    """Who spoke, and what was said."""

    @property
    def heading(self) -> str:
        """Such as "Round 2, The backups: Minor breach"."""
        title = f", {self.row.title}" if self.row.title else ""
        return f"Round {self.row.round}{title}: {Outcome(self.row.outcome).label}"


def _rounds(game: SituationState, play: Play) -> Iterator[_Round]:
    """Each round that was rolled. Of its findings, the latest counts."""
    injects: defaultdict[int, list[Inject]] = defaultdict(list)
    for found in (moment.result for moment in play.of("inject")):
        injects[found["round"]].append(view.addressed(found["title"], found["text"], found["to"]))
    debriefs: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for moment in play.of("roll", "debrief"):
        if words := moment.inputs.get("debrief") or moment.inputs.get("text"):
            speaker = team(game, moment.inputs["speaker"])
            debriefs[moment.result["round"]].append((f"Debrief by {speaker}", words))
    findings = {moment.result["round"]: moment.result for moment in play.of("finding")}
    for roll in play.of("roll"):
        number = roll.result["round"]
        row = _row(game, roll, debriefs[number], findings.get(number, {}))
        yield _Round(row, roll, scene(game, number), injects[number], debriefs[number])


def _items_used(roll: Moment, side: Side) -> list[Addend]:
    after = SITUATION.of(roll.after)
    earlier = SITUATION.get(roll.before) or after
    return [
        (item_name(earlier, name), item["bonus"])
        for name, item in earlier["items"].items()
        if item["side"] == side and name not in after["items"]
    ]


def _row(
    game: SituationState, roll: Moment, debriefs: list[tuple[str, str]], finding: Mapping[str, str]
) -> RoundRow:
    result, outcome = roll.result, Outcome(roll.result["outcome"])
    played, plans = scene(game, result["round"]), result.get("plans", {})
    attacker_items, defender_items = (_items_used(roll, side) for side in SIDES)
    attacker_die, defender_die = map(int, result["dice"].split())
    attack = read_roll(roll.inputs["attack"]).plus(attacker_items).roll
    attacker_total = total(attack) + scene_modifier(played, "attackers")
    return RoundRow(
        event=roll.event["n"],
        exercise=game["exercise"]["title"] if "exercise" in game else "",
        round=result["round"],
        title=played.get("title", "") if played else "",
        outcome=outcome.value,
        breach=outcome.is_breach,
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
        debrief=" ".join(words for _, words in debriefs),
        note=roll.event.get("note", ""),
        choice=choice_in(game, result["round"]),
        rating=finding.get("rating", ""),
        finding=finding.get("text", ""),
    )


def record(play: Play) -> Record:
    game = SITUATION.of(play.final)
    rows: list[NamedTuple] = []
    for each in _rounds(game, play):
        rows.append(each.row)
        if each.row.rating:
            kinds = (each.scene and each.scene.get("kinds")) or ["no kind"]
            rows += [RatedRow(kind, Rating(each.row.rating)) for kind in kinds]
    begun = [moment.inputs["round"] for moment in play.of(*BEFORE_THE_ROLL)]
    return Record(view.closing(game), rows, turns=int(max([game["round"], *begun])))


_MOST_DICE = 300  # the exact sum gets slow beyond this, and no night is that long
_FEWEST_DICE = 10  # fewer rounds say nothing about luck


def chapter(play: Play) -> Chapter:
    game = SITUATION.of(play.final)
    rounds, result = list(_rounds(game, play)), view.closing(game)
    if not rounds:
        return Chapter(result, [], [Paragraph("No round was played."), *_others(play)])
    ending = _ending(game)
    series = {team(game, side): _points(play, side) for side in SIDES}
    blocks: list[ReportBlock] = [
        Chart("Budget Points by round", "Round", range(len(rounds) + 1), series),
        Heading("Round by round"),
        *(_in_full(game, each) for each in rounds),
        *_others(play),
        *grid_if_any((), ending),
    ]
    if credit := game.get("exercise", {}).get("credit"):
        blocks.append(Paragraph(credit, Style.ASIDE))
    return Chapter(
        result,
        [],
        blocks,
        appendix=[_luck(game, rounds)] if len(rounds) >= _FEWEST_DICE else [],
        rounds=[_in_brief(each) for each in rounds],
        ending=[("Result", result), *ending],
    )


def _ending(game: SituationState) -> list[tuple[str, str]]:
    rows, (found, later) = [], scenes.ending(game)
    if found:
        rows.append(("The ending", f"“{found['title']}”. {found.get('text', '')}".strip()))
    return [*rows, ("Afterwards", " ".join(later))] if later else rows


def _in_brief(played: _Round) -> RoundTold:
    """The decision is the round's choice, or else what the Defenders said they would try."""
    row, debrief = played.row, " ".join(f"{label}: {words}" for label, words in played.debriefs)
    told = RoundTold(played.heading, row.choice or row.defender_plan, row.finding or debrief)
    if not row.rating:
        return told
    rating = Rating(row.rating)
    return told._replace(rating=rating.label, severity=list(Rating).index(rating))


def _others(play: Play) -> list[ReportBlock]:
    """Purchases and adjustments, and whatever else has a note."""
    rows = []
    for moment in play.moments:
        noted = "note" in moment.event and moment.verb != "roll"
        if noted or moment.verb in ("buy", "adjust"):
            rows.append((moment.summary + (f"\nNote: {moment.event['note']}" if noted else ""),))
    return grid_if_any((), rows, "Between rounds")


def _points(play: Play, side: Side) -> Sequence[float]:
    """A team's points at the start and after each roll. A roll or a purchase may begin a game."""
    first, later = play.moments[0], [roll.result[side] for roll in play.of("roll")]
    if first.verb == "start":
        return [SITUATION.of(first.after)[side], *later]
    key = STARTING_POINTS[side].name
    house = HOUSE.of(first.after) | first.event.get("rule", {})
    usual = house.get(f"situation.{key}", first.after["data"]["situation"]["defaults"][key])
    return [int(first.inputs.get(side, usual)), *later]


def _in_full(game: SituationState, played: _Round) -> Grid:
    row, roll = played.row, played.roll
    rows: list[tuple[str, object]] = [("Brief", played.scene["brief"])] if played.scene else []
    rows += [("Inject", view.handout(inject)) for inject in played.injects]
    if row.choice:
        rows.append(("Choice", row.choice))
    for side, plan in zip(SIDES, (row.attacker_plan, row.defender_plan), strict=True):
        rolled = f"Rolled {_with_extras(roll, side)}; ended on {roll.result[side]}."
        rows.append((game["names"][side], f"Plan: {plan}\n{rolled}" if plan else rolled))
    if aftermath := story.aftermath(played.scene, Outcome(row.outcome)):
        rows.append(("What followed", aftermath))
    rows += played.debriefs
    if row.rating:
        rows.append(("Finding", f"{Rating(row.rating).label}: {row.finding}".removesuffix(": ")))
    if "note" in roll.event:
        rows.append(("Note", row.note))
    return Grid((), rows, played.heading + (f" by {abs(row.margin)}" if row.margin else ""))


def _with_extras(roll: Moment, side: Side) -> str:
    """A side's roll, with the items, the round's modifier and the High Alert that were added."""
    earlier, after = SITUATION.get(roll.before), SITUATION.of(roll.after)
    extras = [f"{name} ({bonus:+})" for name, bonus in _items_used(roll, side)]
    if modifier := scene_modifier(scene(after, after["round"]), side):
        extras.append(f"the round's modifier ({modifier:+})")
    alert = roll.inputs.get("high_alert", earlier["high_alert"] if earlier else 0)
    if side == "defenders" and alert:
        extras.append(f"High Alert (+{alert})")
    return f"{roll.inputs[ROLLS[side].name]}" + (f" with {listed(extras)}" if extras else "")


def below(count: int, limit: int) -> Fraction:
    """The chance that `count` fair d20s add up to less than `limit`, by inclusion and exclusion."""
    sides, spare = len(FACES), limit - 1 - count
    ways = sum(
        (-1) ** over * comb(count, over) * comb(spare - over * sides + count, count)
        for over in range(spare // sides + 1)
    )
    return Fraction(ways, sides**count)


def _luck(game: SituationState, rounds: list[_Round]) -> Grid:
    rows, count = [], len(rounds)
    pairs = [(each.row.attacker_die, each.row.defender_die) for each in rounds]
    for side, dice in zip(SIDES, zip(*pairs, strict=True), strict=True):
        beaten = percent(below(count, sum(dice))) if count <= _MOST_DICE else "not worked out"
        mean = tenths(Fraction(sum(dice), count))
        rows.append((game["names"][side], mean, dice.count(20), beaten))
    return Grid(("Team", "Mean die (fair: 10.5)", "Natural 20s", "Fair dice beaten"), rows)


_TABLES_ABREAST = 4
_LATEST_NIGHTS = 8


def season(nights: Sequence[SeasonNight]) -> SeasonPart:
    sections = {
        "Findings by kind of round": _ratings(nights),
        "Breaches": _breaches(nights),
        "The same exercise, table by table": _exercises(nights),
    }
    rated = [
        {"night": night.number, "kind": row.kind, "rating": row.rating.value}
        for night in nights
        for row in night.of(RatedRow)
    ]
    return sections, {"ratings": rated}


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
    is_cut = any(len(by_night) > _LATEST_NIGHTS for by_night in by_kind.values())
    more = f"These are each kind's last {_LATEST_NIGHTS} nights; --json lists them all."
    return grid_if_any(headers, rows, legend=more if is_cut else "")


def _breaches(nights: Sequence[SeasonNight]) -> list[ReportBlock]:
    rates, rows = {}, []
    for night in nights:
        if rounds := night.of(RoundRow):
            breaches = sum(1 for row in rounds if row.breach)
            rate, share = Fraction(breaches, len(rounds)), out_of(breaches, len(rounds))
            rates[night.number] = round(rate * 100)
            rows.append((night.number, night.day, share, percent(rate), bar(rate, 16)))
    series: dict[str, Sequence[float]] = {"Rounds that were breaches (%)": list(rates.values())}
    chart = [Chart("The breach rate", "Night", list(rates), series)] if len(rates) > 1 else []
    return [*chart, *grid_if_any(("Night", "Date", "Breaches", "Rate", ""), rows)]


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
        parted = len(titles) > 1
        cells = [_outcome_in(row, titled=parted) if row else "not played" for row in played]
        rows.append((f"{index + 1} {'' if parted else titles.pop()}".strip(), *cells))
    return Grid(("Round", *(name for name, _ in tables)), rows, exercise)


def _outcome_in(row: RoundRow, *, titled: bool) -> str:
    """Such as "minor breach by 2". Where the tables' stories have parted, it needs its title."""
    outcome = f"{row.outcome} breach" if row.breach else row.outcome
    outcome += f" by {abs(row.margin)}" if row.margin else ""
    return f"{row.title}: {outcome}" if titled else outcome
