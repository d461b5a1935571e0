"""A strike game in the report, in a season, and on the next night."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.core.chapters import (
    Chapter,
    Play,
    Record,
    SeasonNight,
    SeasonPart,
    Spellings,
    event_grids,
    grid_if_any,
    out_of,
)
from referee.core.display import Chart, ReportBlock
from referee.core.table import HandedOn, Handover, Moment
from referee.core.values import counted, in_order, listed
from referee.games.strike import state, view
from referee.games.strike.cards import name_in
from referee.games.strike.participants import FACILITY, REACTOR, ROLES
from referee.games.strike.rules import Gauge, Role
from referee.games.strike.state import OWN_CARDS, STRIKE, StrikeState


class StrikeRow(NamedTuple):
    """The field names are the columns of `report --table strikes`.

    The striker's foe is the blocker if there is one, and otherwise the target.
    """

    event: int
    shift: int | None
    player: str
    """By the name that they had at the end of the game. It is empty for an untracked striker."""
    striker: str
    striker_card: str
    target: str
    target_card: str
    blocker: str
    blocker_card: str
    heat: int
    hack: int
    damage_dealt: int
    damage_taken: int
    striker_destroyed: bool
    foe_destroyed: bool
    note: str


class CardRow(NamedTuple):
    """For a season: one more for a card's count of "deployed", "destroyed", "won" or "lost"."""

    card: str
    figure: str


class _Part(NamedTuple):
    name: str = ""
    card: str = ""
    """Empty for the reactor, a Facility, and a unit that was given as plain stats."""
    tracked: bool = False


def _rows(play: Play) -> list[NamedTuple]:
    final = state.any_game(play.final)
    found = [row for strike in play.of("resolve") for row in _strike(strike, final)]
    fielded = set()
    for deployment in play.of("deploy"):
        name = deployment.result["unit"]
        card = STRIKE.of(deployment.after)["units"][name]["card"]
        fielded.add((card, state.owner_of(final, name)))
        found.append(CardRow(card, "deployed"))
        if name in final["fallen"]:
            found.append(CardRow(card, "destroyed"))
    if winner := final.get("winner"):
        found += [CardRow(card, "won" if player == winner else "lost") for card, player in fielded]
    return found


def _strike(strike: Moment, final: StrikeState) -> list[NamedTuple]:
    """The strike's row, and a loss for each untracked card that it destroyed."""
    game, result = state.open_game(strike.before), strike.result
    striker, target, blocker = (_part(strike, game, role) for role in ROLES)
    foe = blocker if "blocker" in result else target
    to_striker, to_foe = result["striker"], result.get("blocker") or result.get("target", {})
    row = StrikeRow(
        event=strike.event["n"],
        shift=game["shift"] if game["order"] else None,
        player=(striker.tracked and state.owner_of(final, striker.name)) or "",
        striker=striker.name,
        striker_card=striker.card,
        target=target.name,
        target_card=target.card,
        blocker=blocker.name,
        blocker_card=blocker.card,
        heat=int(result["heat"]),
        hack=int(result["hack"]),
        damage_dealt=int(to_foe.get("damage_taken", 0)),
        damage_taken=int(to_striker["damage_taken"]),
        striker_destroyed=bool(to_striker["destroyed"]),
        foe_destroyed=bool(to_foe.get("destroyed")),
        note=strike.event.get("note", ""),
    )
    fates = ((striker, row.striker_destroyed), (foe, row.foe_destroyed))
    losses = [CardRow(part.card, "destroyed") for part, lost in fates if lost and not part.tracked]
    return [row, *losses]


def _part(strike: Moment, game: StrikeState, role: Role) -> _Part:
    if role == "blocker" and role not in strike.result:
        return _Part()
    stored = strike.inputs[role]
    if stored in game["facilities"]:
        return _Part(stored, tracked=True)
    name = name_in(stored)
    if name in game["units"]:
        return _Part(name, game["units"][name]["card"], tracked=True)
    if role == "target" and (stored == REACTOR or FACILITY.fullmatch(stored)):
        return _Part(name)
    card = state.library(strike.after).spelling(name)
    return _Part(card or stored, card)


def chapter(play: Play) -> Chapter:
    strikes, game = play.of("resolve"), STRIKE.get(play.final)
    losses = _losses(strikes, game["fallen"] if game else {})
    if game:
        blocks = [*_charts(play, game["order"]), *losses, *_shifts(play)]
        return Chapter(view.outcome(game), _turning_points(strikes), blocks)
    result = f"{counted(len(strikes), 'strike')} ruled, with no table tracked."
    every = event_grids("Every strike", strikes, numbered=True)
    return Chapter(result, _turning_points(strikes), losses + every)


def record(play: Play) -> Record:
    game = STRIKE.get(play.final)
    if game is None:
        return Record(f"{counted(len(play.of('resolve')), 'strike')} ruled.", _rows(play))
    return Record(
        f"Strikes: {view.outcome(game)}",
        _rows(play),
        winner=game.get("winner"),
        first=game["order"][0],
        turns=int(game["shift"]),
    )


def _shifts(play: Play) -> Iterator[ReportBlock]:
    """Each shift's events, under a title that says whose it was and who was under LOCKDOWN."""
    shifts: dict[int, list[tuple[Moment, StrikeState]]] = {}
    for moment in play.moments:
        # The event that ends a shift belongs to that shift.
        if game := STRIKE.get(moment.before if moment.verb == "shift" else moment.after):
            shifts.setdefault(game["shift"], []).append((moment, game))
    for events in shifts.values():
        states = [game for _, game in events]
        title = f"{state.on_shift(states[0])}'s shift"
        locked = [
            name
            for seat, name in enumerate(states[0]["order"])
            if any(game["players"][game["order"][seat]]["lockdown"] for game in states)
        ]
        if locked:
            title += f" ({listed(locked)} under LOCKDOWN)"
        yield from event_grids(title, [moment for moment, _ in events], numbered=True)


def _charts(play: Play, players: Sequence[str]) -> Iterator[Chart]:
    moments = play.of("start", "resolve", "base-load", "adjust")
    games = list(filter(None, (STRIKE.get(moment.after) for moment in moments)))
    titles: dict[Gauge, str] = {"heat": "HEAT (K)", "hack": "HACK counters"}
    for gauge, title in titles.items():
        series: dict[str, Sequence[float]] = {
            name: [game["players"][game["order"][seat]][gauge] for game in games]
            for seat, name in enumerate(players)  # by seat, since a player may have been renamed
        }
        yield Chart(title, "Strikes, Base Loads and adjustments", range(len(games)), series)


def _losses(strikes: Sequence[Moment], owners: dict[str, str]) -> list[ReportBlock]:
    rows = []
    for strike in strikes:
        then = STRIKE.get(strike.after)
        shift = then["shift"] if then else ""
        for loss in strike.result.get("destroyed", ()):
            rows.append((shift, loss["by"], loss["name"], owners.get(loss["name"], "")))
    return grid_if_any(("Shift", "By", "Destroyed", "Whose"), rows, "Who destroyed what")


def _turning_points(strikes: Sequence[Moment]) -> list[str]:
    """The first strike to destroy something, and those that did the most HEAT and HACK."""
    deadly = [index for index, strike in enumerate(strikes) if strike.result.get("destroyed")]
    chosen = set(deadly[:1])
    for key in ("heat", "hack"):
        amounts = [strike.result[key] for strike in strikes]
        if any(amounts):
            chosen.add(amounts.index(max(amounts)))
    return [strikes[index].summary for index in sorted(chosen)]


_COLUMNS = {
    "deployed": "Deployed",
    "strikes": "Strikes",
    "blocks": "Blocks",
    "damage": "Damage",
    "heat": "HEAT",
    "destroyed": "Destroyed",
}
_KEYS = (*_COLUMNS, "hack", "kills", "won", "lost")
_LEGEND = (
    "Damage and HEAT are what the card dealt, and Destroyed counts its own copies. Won counts "
    "each player who deployed it, once for each game that had a winner. --json adds the HACK "
    "counters that it gave, and its kills."
)


def _cards(nights: Sequence[SeasonNight]) -> dict[str, dict[str, int]]:
    """Each card's figures, in the order of their names."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spelled = Spellings()
    for night in nights:
        for card, figure in night.of(CardRow):
            counts[spelled(card)][figure] += 1
        for row in night.of(StrikeRow):
            striker = counts[spelled(row.striker_card)]
            striker["strikes"] += 1
            striker["damage"] += row.damage_dealt
            striker["heat"] += row.heat
            striker["hack"] += row.hack
            striker["kills"] += row.foe_destroyed
            foe = counts[spelled(row.blocker_card if row.blocker else row.target_card)]
            foe["blocks"] += bool(row.blocker)
            foe["damage"] += row.damage_taken
            foe["kills"] += row.striker_destroyed
    return {card: {key: counts[card][key] for key in _KEYS} for card in in_order(counts) if card}


def season(nights: Sequence[SeasonNight]) -> SeasonPart:
    cards = _cards(nights)
    rows = [
        (name, *(card[key] for key in _COLUMNS), out_of(card["won"], card["won"] + card["lost"]))
        for name, card in cards.items()
    ]
    grid = grid_if_any(("Card", *_COLUMNS.values(), "Won"), rows, legend=_LEGEND)
    return {"Cards": grid}, {"cards": cards}


def hand_on(handover: Handover) -> HandedOn:
    """The group's own cards, and the players' names to suggest."""
    game, own = STRIKE.get(handover.state), OWN_CARDS.get(handover.state)
    names = game["order"] if game else handover.attendees
    if own is None:
        return HandedOn({}, names=names)
    count = sum(map(len, state.by_kind(own).values()))
    return HandedOn({OWN_CARDS.name: dict(own)}, [counted(count, "card")], names)
