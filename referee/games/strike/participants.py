"""The cards that take part in a strike, from the whole names that its event stores."""

import re
from collections.abc import Container
from typing import get_args

from referee.core import values
from referee.core.errors import BadInput, Illegal, Remedy
from referee.core.fields import Field, Inputs, Syntax, Takes, stored, switch
from referee.core.table import Table
from referee.core.values import matches, suggestion
from referee.games.strike import state, view
from referee.games.strike.cards import Stats, Typed, name_in, read_stored
from referee.games.strike.rules import (
    Facility,
    Learn,
    Lockdown,
    Personnel,
    Reactor,
    Role,
    Strike,
    Striking,
    Target,
    Unknown,
)
from referee.games.strike.state import STRIKE
from referee.games.strike.view import Actor

ROLES: tuple[Role, ...] = get_args(Role)

STRIKER = Field("striker", "Who strikes?", str, Syntax.ARGUMENT, takes=Takes.NAME)
TARGET = Field("target", "At what?", str, Syntax.ARGUMENT, takes=Takes.NAME)
BLOCKER = Field("blocker", "Who blocks?", str, Syntax.REPEATED, "UNIT", takes=Takes.NAME)
"""It is taken as a list only so that a second blocker can be refused."""
LOCKDOWN = switch("lockdown", "The defender is under LOCKDOWN")
SQUAD_LEADER = switch("squad_leader", "The defender has a TRT Squad Leader stationed")
TAUGHT = stored("taught", "the facts that each part taught its card", dict[str, list[str]])
OVERRIDE = stored("override", "whether typed stats outrank the tracked ones", bool)
REACTOR = "reactor"
NOBODY = "none"
FACILITY = re.compile(r"facility(?: +integrity *= *(\S*))?", re.IGNORECASE)


class Participants:
    """Everything that could take part in a strike, and the parts that have been named so far."""

    def __init__(self, table: Table, inputs: Inputs) -> None:
        self.table, self._inputs = table, inputs
        table.section(STRIKE)  # a private copy, since a strike changes it
        self.game, self.library = state.open_game(table.state), state.library(table.state)
        self.units = state.personnel(table.state, table.rules) if self.game["units"] else {}
        for name, unit in self.units.items():
            if unit.exhausted and unit.stationed and _has_blocked(table, name):
                self.units[name] = unit._replace(blocked=True)
        self.sites = self.game["facilities"]
        self.parts: dict[Role, Actor] = {}

    def personnel(self) -> dict[Role, Personnel]:
        """The parts that are played by Personnel."""
        return {r: part.card for r, part in self.parts.items() if isinstance(part.card, Personnel)}

    @property
    def striker(self) -> Personnel:
        return self.personnel()["striker"]

    @property
    def target(self) -> Target:
        return self.parts["target"].card

    @property
    def defender(self) -> str | None:
        for part in (self.parts.get("target"), self.parts.get("blocker")):
            if part and part.owner:
                return part.owner
        owner = self.parts["striker"].owner
        return owner and state.opponent(self.game, owner)

    @property
    def defending(self) -> list[Personnel]:
        """The defender's units in play, if the defender is known."""
        names = state.units_of(self.game, self.defender) if self.defender else []
        return [self.units[name] for name in names]

    def named(self) -> dict[Role, Actor]:
        """The parts as they are told: the reactor has its player, and a learned HP is filled in."""
        named = dict(self.parts)
        for role, part in self.parts.items():
            if isinstance(part.card, Reactor):
                named[role] = part._replace(owner=self.defender)
            elif isinstance(part.card, Personnel) and part.card.hp is None:
                named[role] = part._replace(card=part.card._replace(hp=part.typed.stats.get("hp")))
        return named

    def enter(self, role: Role, words: str) -> None:
        """Give a role to the card that these stored words name."""
        if role == "blocker" and words == NOBODY:
            return
        part = (self._site(words) if role == "target" else None) or self._unit(role, words)
        if role != "striker" and part.owner and self.defender not in (None, part.owner):
            whose = f"{part.card.name} is {part.owner}'s"
            if role == "target":
                raise Illegal("K1", f"A strike needs an opposing target, and {whose}.")
            raise Illegal("K5", f"Only the defender blocks, and {whose}.")
        if role == "blocker" and part.owner and part.card.name == self.target.name:
            # One unit in two roles (KR6) has one set of stats, however each was typed.
            part = part._replace(card=self.target)
        self.parts[role] = part

    def _site(self, words: str) -> Actor | None:
        """The reactor or a Facility."""
        typed = Typed(words, (), {})
        if words == REACTOR:
            return Actor(Reactor(), typed)
        if site := self.sites.get(words):
            return Actor(Facility(words, site["integrity"]), typed, site["owner"])
        if found := FACILITY.fullmatch(words):
            return Actor(Facility("the Facility", values.positive_stat(found[1])), typed)
        return None

    def _unit(self, role: Role, words: str) -> Actor:
        """A unit in play, or a card in a quick ruling.

        A stat that the strike had to be told is dropped if the card has been given it since.
        """
        typed = read_stored(words)
        if unit := self.units.get(typed.name):
            news: Stats = {
                key: value
                for key, value in typed.stats.items()
                if getattr(unit, key) is None or self._inputs.get(OVERRIDE)
            }
            unit = unit._replace(**values.plain(news))
            return Actor(unit, typed._replace(stats=news), self.game["units"][unit.name]["owner"])
        name = self.library.spelling(typed.name)
        if name and name not in self.library.cards and not typed.has_both_stats:
            raise self.unknown(name)
        card = self.library.cards.get(name, {"raider": False})
        taught = (self._inputs.get(TAUGHT) or {}).get(role, ())
        own: Stats = {k: v for k, v in typed.stats.items() if k not in taught or k not in card}
        gear = self.library.whole_gear(typed.gear)
        twin = any(part.card.name == name for part in self.parts.values())
        shown = f"{name} ({role})" if twin else name or role.title()
        unit = self.library.assemble(shown, name, gear, {"stationed": role == "blocker", **own})
        # Whether an untracked card is in a pack is for the referee to say, with the word.
        unit = unit._replace(pack=bool(own.get("pack")))
        if unit.is_down():
            raise BadInput(f"{shown} has no HP left after {unit.damage} damage; check its stats.")
        return Actor(unit, Typed(name, gear, own))

    def unknown(self, name: str) -> BadInput:
        """The refusal of a name that is no card, and no unit in play."""
        if fallen := matches(name, self.game["fallen"]):
            status = Remedy("see what is in play", "status")
            return BadInput(f"{fallen[0]} has been destroyed.", status)
        hint = suggestion(name, [*self.units, *self.library.cards])
        return BadInput(f"No card or unit matches {values.quoted(name)}. {hint}")

    def defences(self) -> tuple[Lockdown, bool]:
        """Whether the defender is under LOCKDOWN, and has a Squad Leader stationed."""
        locked: Lockdown = self._inputs[LOCKDOWN]
        if self.defender and self.game["players"][self.defender]["lockdown"]:
            locked = "KR9" if _has_outlasted_a_shift(self.table, self.defender) else True
        led = any(unit.shields and unit.stationed for unit in self.defending)
        return locked, led or self._inputs[SQUAD_LEADER]

    def resolve(self, hack: bool, learn: Learn, familiar: Container[str] = ()) -> Strike:
        (lockdown, led), blocker = self.defences(), self.personnel().get("blocker")
        return Striking(self.table.rules, learn, familiar).resolve(
            self.striker, self.target, blocker, hack=hack, lockdown=lockdown, squad_leader=led
        )

    def familiar(self) -> list[str]:
        """The cards here with inferred stats that have been in an earlier strike of this game."""
        inferred = {unit.card for unit in self.personnel().values() if unit.card and unit.inferred}
        return [card for card in inferred if _has_struck(self.table, card)]

    def learn(self, unit: Personnel, fact: Unknown) -> int:
        """Supply the rules with an unknown fact, and add it to the stats that were typed.

        A correction may need one that referee was told later in the night. Any other is asked for.
        """
        typed = next(part.typed for part in self.parts.values() if part.card == unit)
        told = state.library(self.table.latest()).cards.get(unit.card, {}).get(fact)
        typed.stats[fact] = self.ask_fact(unit, typed, fact) if told is None else told
        return typed.stats[fact]

    def ask_fact(self, unit: Personnel, typed: Typed, fact: Unknown) -> int:
        """Refuse, since a strike that has been declared can ask nothing more."""
        raise BadInput(f"It needs {unit.name}'s {fact.upper()}, which nobody has given.")

    def remember(self) -> dict[Role, Stats]:
        """Keep each part's new stats. Gives those that filled in a fact about its card."""
        taught = {}
        for role, unit in self.personnel().items():
            stats = self.parts[role].typed.stats
            own = state.teach(self.table, unit.card, stats)
            if self.parts[role].owner:
                self.game["units"][unit.name]["own"].update(own)
            if facts := {key: value for key, value in stats.items() if key not in own}:
                taught[role] = facts
        return taught

    def card_texts(self) -> list[str]:
        """What the cards named so far say."""
        found, says = [], self.library.says
        for card, typed, owner in self.parts.values():
            if owner:
                found += view.card_texts(self.table.state, card.name)
            elif isinstance(card, Personnel):
                found += says("card", typed.name) + says("gear", *typed.gear)
        return list(dict.fromkeys(found))


def _has_struck(table: Table, card: str) -> bool:
    """Whether a copy of this card has taken part in an earlier strike of this game."""
    strikes = (e["inputs"] for e in table.this_game(STRIKE) if e["kind"] == "strike.resolve")
    return any(inputs.get(role, "").startswith(card) for inputs in strikes for role in ROLES)


def _has_blocked(table: Table, unit: str) -> bool:
    """Whether the event that exhausted a unit was its block."""
    for event in reversed(table.timeline().events):
        changed = event.get("set", {}).get(STRIKE.name, {}).get("units", {}).get(unit, {})
        if changed.get("own", {}).get("exhausted"):
            return bool(name_in(event["inputs"].get(BLOCKER.name, "")) == unit)
    return False


def _has_outlasted_a_shift(table: Table, player: str) -> bool:
    """Whether a player's LOCKDOWN has lived through their own Shift End (KR9)."""
    outlasting = [STRIKE.name, "players", player, "lockdown_outlasts_shift"]
    for event in reversed(table.timeline().events):
        changed = event.get("set", {}).get(STRIKE.name, {}).get("players", {}).get(player, {})
        is_declared = event["kind"] == "strike.lockdown" and event["inputs"]["player"] == player
        if is_declared or "lockdown" in changed:
            return False
        if outlasting in event.get("remove", ()):
            return True
    return False
