"""From a name that was typed or picked to the player, unit or target that a rule takes."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple, get_args

from referee.core import values
from referee.core.call import Call, require_trial
from referee.core.errors import BadInput
from referee.core.fields import stored
from referee.core.names import folded, matches, suggestion
from referee.games.strike import cards, state
from referee.games.strike.cards import Stats
from referee.games.strike.notation import Typed, read_unit, stored_name, typed_name
from referee.games.strike.rules import Facility, Personnel, Reactor, Target, is_down
from referee.games.strike.state import OWN_CARDS, STRIKE, OwnCards

Role = Literal["striker", "target", "blocker"]
ROLES: tuple[Role, ...] = get_args(Role)

TAUGHT = stored("taught", "the facts that each part taught its card", dict[str, list[str]])
REACTOR = "reactor"
_FACILITY = re.compile(r"facility(?: +integrity *= *(\S*))?", re.IGNORECASE)


def own_cards(call: Call) -> OwnCards:
    return call.section(OWN_CARDS, OwnCards(card={}, gear={}))


def read_card(call: Call, raw: object, names: Collection[str], gear: Collection[str]) -> Typed:
    return read_unit(raw, names, gear, name_length=stored_name if call.exact_names else typed_name)


def teach(call: Call, card: str, stats: Stats) -> Stats:
    """Keep the stats that fill in a card's unknown facts, and return the others."""
    known = state.library(call.state).cards.get(card)
    if known is None:
        return stats
    facts: Stats = {
        key: value for key, value in stats.items() if key in cards.FACTS and key not in known
    }
    if facts:
        own_cards(call)["card"].setdefault(card, {}).update(facts)
    return {key: value for key, value in stats.items() if key not in facts}


def names_a_new_card(call: Call, typed: Typed, known: cards.Shelf) -> bool:
    """With both stats, a name is its own, unless it is a known card's or is plainly short for one.

    "ranger atk=2 hp=3" is the Federal Ranger: it has whole words of that name, and its stats.
    """
    if not typed.has_both_stats:
        return False
    found, words = matches(typed.name, known), set(folded(typed.name).split())
    if any(folded(name) == folded(typed.name) for name in found):
        return False
    if call.exact_names or len(found) != 1:
        return True
    card = known[found[0]]
    agrees = all(card.get(stat) in (None, typed.stats[stat]) for stat in ("atk", "hp"))
    return not (agrees and words <= set(folded(found[0]).split()))


def restat(call: Call, unit: state.Unit, stats: Stats) -> None:
    """Give one copy new stats. Those that its card lacks go to the card."""
    unit["own"].update(teach(call, unit["card"], stats))


class Part(NamedTuple):
    """One of a strike's cards, with the words that name it again."""

    card: Target
    typed: Typed
    owner: str | None = None
    """Its player, if the session tracks it."""

    def __str__(self) -> str:
        return str(self.typed)


def _bare(name: str) -> Typed:
    return Typed(name, (), {})


class Participants:
    """Everything that could take part in a strike, and the parts that have been named so far."""

    def __init__(self, call: Call) -> None:
        game = call.section(STRIKE)
        self.call = call
        self.game = game if game and not game["over"] else None
        self.library = state.library(call.state)
        self.units = state.personnel(call.state, call.rules) if self.game else {}
        self.sites = self.game["facilities"] if self.game else {}
        self.parts: dict[Role, Part] = {}

    def owner(self, name: str) -> str:
        assert self.game
        return (self.game["units"].get(name) or self.sites[name])["owner"]

    def card_of(self, part: Part) -> str:
        if self.game and part.owner:
            return self.game["units"][part.card.name]["card"]
        return part.typed.name

    def target(self, raw: object, units: Sequence[str], sites: Sequence[str]) -> Part:
        text = " ".join(str(raw).split())
        if folded(text) in (REACTOR, "the reactor"):
            return Part(Reactor(), _bare(REACTOR))
        if text not in self.sites and (found := _FACILITY.fullmatch(text)):
            integrity = 0 if found[1] is None else values.positive_stat(found[1])
            return Part(
                Facility("the Facility", integrity), _bare(f"facility integrity={integrity}")
            )
        fitting = self._fitting(text, [*units, *sites], [*self.units, *self.sites])
        if any(name in self.sites for name in fitting):
            name = self.call.match(text, fitting, "target")
            return Part(
                Facility(name, self.sites[name]["integrity"]), _bare(name), self.owner(name)
            )
        return self.unit(raw, "Target", units)

    def _fitting(self, text: str, likely: Sequence[str], every: Sequence[str]) -> list[str]:
        """The tracked names that fit, those on the expected side first."""
        if text in every or self.call.exact_names:
            return [name for name in every if name == text]
        return matches(text, likely) or matches(text, every)

    def unit(
        self, raw: object, role: str, likely: Sequence[str], *, stationed: bool = False
    ) -> Part:
        typed = read_card(self.call, raw, [*self.units, *self.library.cards], self.library.gear)
        if self.call.mode.replaying:
            typed = self._without_superseded(typed, role)
        fitting = self._fitting(typed.name, likely, list(self.units)) if typed.name else []
        if typed.gear or typed.stats:
            # With gear or stats it is a tracked unit only if it describes exactly one.
            agreeing = [name for name in fitting if not self._contradiction(typed, name)]
            if len(agreeing) == 1 or matches(typed.name, self.library.cards):
                fitting = agreeing if len(agreeing) == 1 else []
        if fitting:
            return self._tracked(typed._replace(name=self.call.match(typed.name, fitting, "unit")))
        return self._untracked(typed, role, stationed)

    def listed_blocker(self, line: str) -> Personnel:
        """The blocker that a line of the card menu stands for: a name, and perhaps `pack`."""
        name = line if line in self.library.cards else line.removesuffix(" pack")
        own: Stats = {"stationed": True, "pack": name != line}
        return cards.assemble(name, self.library.cards[name], own, ())

    def _without_superseded(self, typed: Typed, role: str) -> Typed:
        """A fact that a strike once had to be told gives way to a card corrected before it."""
        if typed.name in self.units:
            unit = self.units[typed.name]
            known = {fact for fact in cards.FACTS if getattr(unit, fact) is not None}
        else:
            taught = (self.call.value(TAUGHT) or {}).get(role.lower(), [])
            card = self.library.cards.get(typed.name, {})
            known = {fact for fact in cards.FACTS if fact in taught and fact in card}
        return typed._replace(stats={k: v for k, v in typed.stats.items() if k not in known})

    def _contradiction(self, typed: Typed, name: str) -> str:
        """The first thing typed that is not so of this tracked unit."""
        assert self.game
        held, unit = self.game["units"][name]["gear"], self.units[name]
        if not all(matches(piece, held) for piece in typed.gear):
            return "gear"
        for key, value in typed.stats.items():
            if getattr(unit, key) not in (None, value):
                return key
        return ""

    def _tracked(self, typed: Typed) -> Part:
        unit = self.units[typed.name]
        if (wrong := self._contradiction(typed, unit.name)) == "gear":
            raise BadInput(f"{unit.name}'s gear is tracked: change it with `strike equip`.")
        if wrong:
            require_trial(self.call, f"{unit.name}'s {wrong}", "strike adjust")
        news: Stats = {
            key: value for key, value in typed.stats.items() if getattr(unit, key) != value
        }
        return Part(
            unit._replace(**values.plain(news)), Typed(unit.name, (), news), self.owner(unit.name)
        )

    def _untracked(self, typed: Typed, role: str, stationed: bool) -> Part:
        name = typed.name and self._card(typed)
        gear = tuple(
            self.call.match(piece, list(self.library.gear), "gear") for piece in typed.gear
        )
        # Whether an untracked card is in a pack is for the referee to say, with the word.
        card = self.library.cards.get(name, {"raider": False}) | {"pack": False}
        extras = [self.library.gear[piece] | {"pack": False} for piece in gear]
        twin = any(part.card.name == name for part in self.parts.values())
        shown = f"{name} ({role.lower()})" if twin else name or role
        unit = cards.assemble(shown, card | {"stationed": stationed}, typed.stats, extras)
        if is_down(unit):
            raise BadInput(f"{shown} has no HP left after {unit.damage} damage; check its stats.")
        return Part(unit, Typed(name, gear, typed.stats))

    def _card(self, typed: Typed) -> str:
        """The known card that is meant. With both stats, an unknown name is only a label."""
        text = typed.name
        if names_a_new_card(self.call, typed, self.library.cards):
            return cards.card_name(text)
        fallen = matches(text, self.game["fallen"]) if self.game else []
        if fallen and folded(text) not in map(folded, self.library.cards):
            raise BadInput(
                f"{fallen[0]} has been destroyed; `referee status` shows what is in play."
            )
        if not matches(text, self.library.cards):
            hint = suggestion(text, [*self.units, *self.library.cards])
            raise BadInput(f"No card or unit matches {values.quoted(text)}. {hint}")
        return self.call.match(text, list(self.library.cards), "card")
