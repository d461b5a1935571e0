"""The tier and domain of the defender's hex, which are remembered from the last attack on it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from referee.core import values
from referee.core.display import Block
from referee.core.explain import Step
from referee.core.fields import Field, Option, stored
from referee.core.form import Form
from referee.games.quiz import keys
from referee.games.quiz.fields import DEFENDER, HEX_DOMAIN, HEX_TIER
from referee.games.quiz.participants import Lineup
from referee.games.quiz.state import STARTED_BY

UNMOVED = stored("unmoved", "whether the defender's hex was remembered", bool)
_AS_BEFORE = "as before"
"""The usual answer about the tier: the remembered hex, or with none, Breach's tier."""


class _Hex(NamedTuple):
    tier: int
    domain: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"tier {self.tier}", self.domain]))


def _highest(lineup: Lineup) -> int:
    return max(3, lineup.rules[keys.MAX_TIER])


def _last_hex(lineup: Lineup) -> _Hex | None:
    """Where the defender was last said to stand in this match."""
    for event in reversed(lineup.table.timeline().events) if lineup.scored_game else ():
        if event["kind"] == STARTED_BY:
            break
        inputs = event["inputs"]
        if event["kind"] != "quiz.attack" or inputs.get(DEFENDER.name) != lineup.defender.name:
            continue
        if (tier := inputs.get(HEX_TIER.name)) in range(1, _highest(lineup) + 1):
            return _Hex(tier, str(inputs.get(HEX_DOMAIN.name, "")))
    return None


def _tier_field(lineup: Lineup) -> Field[Any]:
    return HEX_TIER.reading(values.whole(1, _highest(lineup)))


def read(form: Form, lineup: Lineup) -> None:
    """Store the hex as it has been given so far, or else as it is remembered."""
    last = _last_hex(lineup)
    if form.value(_tier_field(lineup)) is None and last:
        form.keep(HEX_TIER, last.tier)
        form.keep(HEX_DOMAIN, last.domain or None)
        form.keep(UNMOVED, True)
    if form.gave(HEX_DOMAIN) or not lineup.inputs.has(UNMOVED):
        form.value(HEX_DOMAIN)


def ask(
    form: Form, lineup: Lineup, domains: Sequence[str], intro: Callable[[], list[Block]]
) -> None:
    """Ask where the defender stands, as Payload is about to be put. `domains` are the banks'."""
    last = _last_hex(lineup)
    usual = f"It has not moved: {last}" if last else "Not known: take Breach's tier"
    tiers = range(1, min(lineup.rules[keys.MAX_TIER], 9) + 1)
    options = [Option(_AS_BEFORE, usual, "0"), *(Option(each, f"Tier {each}") for each in tiers)]
    if not form.gave(HEX_TIER):
        form.ask(_tier_field(lineup), _AS_BEFORE, options=options, intro=intro)
    if domains and not lineup.inputs.has(UNMOVED):
        form.ask(
            HEX_DOMAIN,
            "",
            options=[*map(Option, domains[:30]), Option("", "Any", "0")],
            other="Type another",
            intro=intro,
            suggested=last.domain if last and last.domain in domains[:30] else None,
        )


def explained(lineup: Lineup) -> list[Step]:
    """The step that says that the hex was remembered, if it was."""
    inputs = lineup.inputs
    if not inputs.has(UNMOVED):
        return []
    where = _Hex(inputs[HEX_TIER], inputs.get(HEX_DOMAIN, ""))
    return [lineup.rules.step("Q7", f"The defender's hex is as it was last given: {where}.")]
