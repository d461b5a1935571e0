"""The tier and domain of the defender's hex, which a prompt remembers from the last attack."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.display import Block
from referee.core.fields import Field, Option, Syntax
from referee.core.names import matches
from referee.games.quiz import keys
from referee.games.quiz.fields import DEFENDER, HEX_DOMAIN, HEX_TIER
from referee.games.quiz.participants import Lineup
from referee.games.quiz.state import STARTED_BY

_NOT_MOVED = "not moved"
"""The answer to the tier's prompt that settles the domain too."""


class _Hex(NamedTuple):
    tier: int
    domain: str


def _highest(lineup: Lineup) -> int:
    return max(3, lineup.call.rules[keys.MAX_TIER])


def _last_hex(lineup: Lineup) -> _Hex | None:
    """Where the defender was last said to stand in this match. A script is never told."""
    call = lineup.call
    if not (lineup.walking and lineup.scored_game):
        return None
    for event in reversed(call.mode.timeline().events):
        if event["kind"] == STARTED_BY:
            break
        inputs = event["inputs"]
        if event["kind"] != "quiz.attack" or inputs.get(DEFENDER.name) != lineup.defender.name:
            continue
        if (tier := inputs.get(HEX_TIER.name)) in range(1, _highest(lineup) + 1):
            return _Hex(tier, str(inputs.get(HEX_DOMAIN.name, "")))
    return None


def _unmoved(lineup: Lineup) -> _Hex | None:
    """The defender's last hex, if the referee has said that it is still there."""
    as_given = Field(HEX_TIER.name, HEX_TIER.label, str, Syntax.PASSING)
    if lineup.call.flagged(HEX_TIER) or lineup.call.value(as_given) != _NOT_MOVED:
        return None
    return _last_hex(lineup)


def tier(lineup: Lineup) -> int | None:
    """The hex's tier, if it has been given yet."""
    if last := _unmoved(lineup):
        lineup.call.keep(HEX_TIER, last.tier)
        return last.tier
    return lineup.call.value(HEX_TIER._replace(parse=values.whole(1, _highest(lineup))))


def domain(
    lineup: Lineup, usual_tier: int, domains: Sequence[str], intro: Callable[[], list[Block]]
) -> str | None:
    """The hex's domain. A walk-through asks here for its tier too. `domains` are the banks'."""
    call = lineup.call
    if (last := _unmoved(lineup)) and not call.flagged(HEX_DOMAIN):
        if last.domain:
            call.keep(HEX_DOMAIN, last.domain)
        return last.domain or None
    if lineup.walking:
        _ask(lineup, usual_tier, domains, intro)
    typed = call.value(HEX_DOMAIN, "")
    if typed and len(found := matches(typed, domains)) == 1:
        call.keep(HEX_DOMAIN, found[0])
        return found[0]
    return typed or None


def _ask(
    lineup: Lineup, usual_tier: int, domains: Sequence[str], intro: Callable[[], list[Block]]
) -> None:
    call, last = lineup.call, _last_hex(lineup)
    if call.will_ask(HEX_TIER):
        tiers = range(1, min(call.rules[keys.MAX_TIER], 9) + 1)
        options = [Option(each, f"Tier {each}") for each in tiers]
        if last:
            where = ", ".join(filter(None, [f"tier {last.tier}", last.domain]))
            options.insert(0, Option(_NOT_MOVED, f"It has not moved: {where}", "0"))
        suggested = _NOT_MOVED if last else usual_tier
        call.ask(HEX_TIER, options=options, intro=intro, suggested=suggested)
    if domains:
        call.ask(
            HEX_DOMAIN,
            "",
            options=[*map(Option, domains[:30]), Option("", "Any", "0")],
            other="Type another",
            intro=intro,
            suggested=last.domain if last and last.domain in domains[:30] else None,
        )
