"""A strike game's strikes and deployments as rows."""

from typing import NamedTuple

from referee.core.story import Moment, Play
from referee.games.strike import state
from referee.games.strike.notation import name_in
from referee.games.strike.state import STRIKE, StrikeState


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


class CopyRow(NamedTuple):
    """For a season: one copy of a card that was deployed."""

    card: str
    player: str


class LossRow(NamedTuple):
    """For a season: one copy of a card that was destroyed, by a strike or otherwise."""

    card: str


class _Part(NamedTuple):
    name: str = ""
    card: str = ""
    """Empty for the reactor, a Facility, and a unit that was given as plain stats."""
    tracked: bool = False


def rows(play: Play) -> list[NamedTuple]:
    final = STRIKE.get(play.moments[-1].after)
    found: list[NamedTuple] = []
    for strike in play.of("resolve"):
        found += _strike(strike, final)
    for deployment in play.of("deploy"):
        assert final
        name = deployment.result["unit"]
        card = STRIKE.of(deployment.after)["units"][name]["card"]
        found.append(CopyRow(card, state.owner_of(final, name) or ""))
        if name in final["fallen"]:
            found.append(LossRow(card))
    return found


def _strike(strike: Moment, final: StrikeState | None) -> list[NamedTuple]:
    """The strike's row, and a loss for each untracked card that it destroyed."""
    game, result = STRIKE.get(strike.before), strike.result
    if game and game["over"]:
        game = None
    striker, target, blocker = (
        _part(strike, game, role) for role in ("striker", "target", "blocker")
    )
    foe = blocker if "blocker" in result else target
    to_striker, to_foe = result["striker"], result.get("blocker") or result.get("target", {})
    row = StrikeRow(
        event=strike.event["n"],
        shift=game["shift"] if game else None,
        player=(final and striker.tracked and state.owner_of(final, striker.name)) or "",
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
    return [row, *(LossRow(part.card) for part, lost in fates if lost and not part.tracked)]


def _part(strike: Moment, game: StrikeState | None, role: str) -> _Part:
    if role == "blocker" and role not in strike.result:
        return _Part()
    stored = strike.inputs[role]
    if role == "target" and stored == "reactor":
        return _Part(stored)
    if game and stored in game["facilities"]:
        return _Part(stored, tracked=True)
    name = name_in(stored)
    if game and name in game["units"]:
        return _Part(name, game["units"][name]["card"], tracked=True)
    if role == "target" and stored.startswith("facility integrity="):
        return _Part(name)
    card = state.library(strike.after).cards.spelling(name)
    return _Part(card or stored, card)
