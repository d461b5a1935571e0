"""Who takes part in a strike: from what the referee typed or picked to the rule's own terms."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from referee.core import values
from referee.core.call import Call, objection
from referee.core.errors import BadInput, Illegal
from referee.core.fields import Field, Form, Option, switch
from referee.core.names import folded, matches, suggestion
from referee.games.strike import cards, state, view
from referee.games.strike.notation import Typed, read_unit
from referee.games.strike.rules import (
    Facility,
    Fact,
    Personnel,
    Reactor,
    Striking,
    Target,
    is_down,
)

STRIKER = Field("striker", "Who strikes?", str, Form.ARGUMENT)
TARGET = Field("target", "At what?", str, Form.ARGUMENT)
BLOCKER = Field("blocker", "Who blocks?", str, metavar="UNIT")
LOCKDOWN = switch("lockdown", "The defender is under LOCKDOWN")
SQUAD_LEADER = switch("squad_leader", "The defender has a TRT Squad Leader stationed")

NOBODY = "none"
_TYPE = "Type a card with its gear, or stats: atk=2 hp=3 raider"
_REACTOR = "reactor"
_FACILITY = re.compile(r"facility(?: +integrity *= *(\S*))?", re.IGNORECASE)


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


class Cast:
    def __init__(self, call: Call) -> None:
        table: state.Table | None = call.section("strike")
        self.call = call
        self.table = table if table and not table["over"] else None
        self.library = cards.library(call.state)
        self.units = state.personnel(call.state, call.rules) if self.table else {}
        self.sites = self.table["facilities"] if self.table else {}
        self.parts: dict[str, Part] = {}
        self.learned: dict[str, values.Table] = {}
        # Menus ask the rules who is out, giving an unknown fact the benefit of the doubt.
        self.hopeful = Striking(call.rules, lambda unit, fact: 1)

    @property
    def defender(self) -> str | None:
        for role in ("target", "blocker"):
            if role in self.parts and self.parts[role].owner:
                return self.parts[role].owner
        owner = self.parts["striker"].owner
        return state.opponent(self.table, owner) if self.table and owner else None

    def defences(self) -> tuple[bool, bool]:
        """Whether the defender is under LOCKDOWN, and has a Squad Leader stationed."""
        call = self.call
        if not (self.table and self.defender):
            return call.value(LOCKDOWN, False), call.value(SQUAD_LEADER, False)
        theirs = [self.units[name] for name in state.units_of(self.table, self.defender)]
        locked = self.table["players"][self.defender]["lockdown"]
        led = any(unit.shields and unit.stationed for unit in theirs)
        return (
            call.tracked(LOCKDOWN, locked, "strike lockdown"),
            call.tracked(SQUAD_LEADER, led, "strike station` or `strike adjust"),
        )

    def striker(self) -> Personnel:
        names = self._units(state.shift_first(self.table) if self.table else ())
        options = self._menu(names, self.hopeful.check_striker) or self._card_menu()
        part = self._cast(STRIKER, options, lambda raw: self._unit(raw, "Striker", names))
        assert isinstance(part.card, Personnel)
        self.hopeful.check_striker(part.card)
        return part.card

    def target(self, striker: Personnel) -> Target:
        sides = self._defenders()
        names = self._units(sides)
        sites = [n for side in sides if self.table for n in state.facilities_of(self.table, side)]

        def check(target: Target) -> None:
            self.hopeful.check_target(striker, target, *self.defences())

        options = [Option(_REACTOR, "The reactor", "r", objection(check, Reactor()))]
        for name in sites:
            site = Facility(name, self.sites[name]["integrity"])
            label = f"{name}  Integrity {site.integrity}"
            options.append(Option(name, label, out=objection(check, site)))
        if self.defender:
            options += self._menu(names, check)
            if all(option.out for option in options) and not self.call.gave(TARGET):
                check(Reactor())
        else:
            options += [Option("facility", "A Facility", "f"), *self._card_menu()]
        part = self._cast(TARGET, options, lambda raw: self._target(raw, names, sites))
        if isinstance(part.card, Facility) and not part.card.integrity:
            field = Field(
                "integrity", "The Facility's Integrity", values.positive_stat, Form.PASSING
            )
            needs = 'Give the Facility its Integrity, as in "facility integrity=4".'
            integrity = self.call.ask(field, needs=needs)
            part = self.parts["target"] = self._target(f"facility integrity={integrity}", (), ())
        self._require_opposing(part, "K1", "A strike needs an opposing target")
        return part.card

    def blockers(self, striker: Personnel) -> list[Option]:
        names = self._units([self.defender] if self.defender else ())
        return self._menu(names, lambda unit: self.hopeful.check_blocker(striker, unit))

    def blocker(self, striker: Personnel) -> Personnel | None:
        options = self.blockers(striker)
        if self.defender and all(o.out for o in options) and not self.call.gave(BLOCKER):
            return None
        names = self._units(self._defenders())

        def read(raw: object) -> Part | str:
            if folded(str(raw)) in (NOBODY, "nobody", "no"):
                return NOBODY
            return self._unit(raw, "Blocker", names, stationed=True)

        options = [Option(NOBODY, "Nobody", "n"), *(options or self._card_menu())]
        field = Field(BLOCKER.name, BLOCKER.label, read)
        part = self.call.ask(field, NOBODY, options=options, other=_TYPE)
        if isinstance(part, str):
            return None
        self._require_opposing(part, "K5", "Only the defender blocks")
        target = self.parts["target"]
        if part.owner and part.card.name == target.card.name:
            part = part._replace(card=target.card)  # the rule knows KR6 by their being one object
        self.parts["blocker"] = part
        assert isinstance(part.card, Personnel)
        return part.card

    def learn(self, unit: Personnel, fact: Fact) -> int:
        role, part = next((r, p) for r, p in self.parts.items() if p.card is unit)
        card = self._card_of(part) or unit.name
        if fact == "raider":
            field: Field[int] = switch(f"{fact} of {card}", f"Is {card} a RAIDER?", Form.PASSING)  # type: ignore[assignment]
        else:
            label = f"{card}'s {fact.upper()}, without gear"
            field = Field(f"{fact} of {card}", label, cards.PRINTED[fact], Form.PASSING)
        example = "raider=yes" if fact == "raider" else f"{fact}=3"
        needs = f'{unit.name}\'s {fact.upper()} is not known; add it: "{part} {example}".'
        value = self.call.ask(field, needs=needs)
        self.learned.setdefault(role, {})[fact] = value
        return value

    def remember(self) -> list[str]:
        """Store each part in full, keep what is new about its card, and say what was kept."""
        for role, part in self.parts.items():
            stats = part.typed.stats | self.learned.get(role, {})
            self.call.inputs[role] = str(part.typed._replace(stats=stats))
            if self.table and part.owner and part.card.name in self.table["units"]:
                state.restat(self.call, self.table["units"][part.card.name], stats)
            else:
                state.teach(self.call, part.typed.name, stats)
        kept = []
        for name, card in cards.library(self.call.state).cards.items():
            news = {key: card[key] for key in card.keys() - self.library.cards[name].keys()}
            if words := cards.written(news):
                kept.append(f"Kept from now on: {name} {words}. `strike card` corrects it.")
        return kept

    def _card_of(self, part: Part) -> str:
        if self.table and part.owner:
            return self.table["units"][part.card.name]["card"]
        return part.typed.name

    def _defenders(self) -> Sequence[str]:
        return [self.defender] if self.defender else self.table["order"] if self.table else ()

    def _units(self, players: Iterable[str]) -> list[str]:
        return [n for player in players if self.table for n in state.units_of(self.table, player)]

    def _menu(self, names: Iterable[str], check: Callable[[Personnel], object]) -> list[Option]:
        return [
            Option(
                n, view.label(self.units[n], self._owner(n)), out=objection(check, self.units[n])
            )
            for n in names
        ]

    def _card_menu(self) -> list[Option]:
        options = []
        for name, card in list(self.library.cards.items())[:20]:
            options.append(Option(name))
            if card.get("pack"):
                options.append(Option(f"{name} pack", f"{name}, in a pack of three"))
        return options

    def _cast(
        self, field: Field[str], options: list[Option], read: Callable[[object], Part]
    ) -> Part:
        asked = Field(field.name, field.label, read, field.form)
        self.parts[field.name] = self.call.ask(asked, options=options, other=_TYPE)
        return self.parts[field.name]

    def _owner(self, name: str) -> str:
        assert self.table
        return (self.table["units"].get(name) or self.sites[name])["owner"]

    def _require_opposing(self, part: Part, rule: str, lead: str) -> None:
        allowed = self.defender or part.owner
        if part.owner and (part.owner == self.parts["striker"].owner or part.owner != allowed):
            raise Illegal(rule, f"{lead}, and {part.card.name} is {part.owner}'s.")

    def _target(self, raw: object, units: Sequence[str], sites: Sequence[str]) -> Part:
        text = " ".join(str(raw).split())
        if folded(text) in (_REACTOR, "the reactor"):
            return Part(Reactor(), _bare(_REACTOR))
        if text not in self.sites and (found := _FACILITY.fullmatch(text)):
            integrity = 0 if found[1] is None else values.positive_stat(found[1])
            return Part(
                Facility("the Facility", integrity), _bare(f"facility integrity={integrity}")
            )
        fitting = self._fitting(text, [*units, *sites], [*self.units, *self.sites])
        if any(name in self.sites for name in fitting):
            name = self.call.match(text, fitting, "target")
            return Part(
                Facility(name, self.sites[name]["integrity"]), _bare(name), self._owner(name)
            )
        return self._unit(raw, "Target", units)

    def _fitting(self, text: str, likely: Sequence[str], every: Sequence[str]) -> list[str]:
        """The tracked names that fit, those on the expected side first."""
        if text in every or self.call.mode.replaying:
            return [name for name in every if name == text]
        return matches(text, likely) or matches(text, every)

    def _unit(
        self, raw: object, role: str, likely: Sequence[str], *, stationed: bool = False
    ) -> Part:
        typed = read_unit(raw, [*self.units, *self.library.cards], self.library.gear)
        fitting = self._fitting(typed.name, likely, list(self.units)) if typed.name else []
        if typed.gear or typed.stats:
            # With gear or stats it is a tracked unit only if it describes exactly one.
            agreeing = [name for name in fitting if not self._contradiction(typed, name)]
            if len(agreeing) == 1 or matches(typed.name, self.library.cards):
                fitting = agreeing if len(agreeing) == 1 else []
        if fitting:
            return self._tracked(typed._replace(name=self.call.match(typed.name, fitting, "unit")))
        return self._untracked(typed, role, stationed)

    def _contradiction(self, typed: Typed, name: str) -> str:
        """The first thing typed that is not so of this tracked unit."""
        assert self.table
        held, unit = self.table["units"][name]["gear"], self.units[name]
        wrong = [
            key for key, value in typed.stats.items() if getattr(unit, key) not in (None, value)
        ]
        return (
            "gear"
            if not all(matches(piece, held) for piece in typed.gear)
            else next(iter(wrong), "")
        )

    def _tracked(self, typed: Typed) -> Part:
        unit = self.units[typed.name]
        if (wrong := self._contradiction(typed, unit.name)) == "gear":
            raise BadInput(f"{unit.name}'s gear is tracked: change it with `strike equip`.")
        if wrong:
            self.call.restating(f"{unit.name}'s {wrong}", "strike adjust")
        news = {key: value for key, value in typed.stats.items() if getattr(unit, key) != value}
        return Part(unit._replace(**news), Typed(unit.name, (), news), self._owner(unit.name))

    def _untracked(self, typed: Typed, role: str, stationed: bool) -> Part:
        name = typed.name and self._card(typed.name)
        gear = tuple(
            self.call.match(piece, list(self.library.gear), "gear") for piece in typed.gear
        )
        # Whether an untracked card is in a pack is for the referee to say, with the word.
        card = self.library.cards[name] | {"pack": False} if name else {"raider": False}
        extras = [self.library.gear[piece] | {"pack": False} for piece in gear]
        twin = any(part.card.name == name for part in self.parts.values())
        shown = f"{name} ({role.lower()})" if twin else name or role
        unit = cards.assemble(shown, card | {"stationed": stationed}, typed.stats, extras)
        if is_down(unit):
            raise BadInput(f"{shown} has no HP left after {unit.damage} damage; check its stats.")
        return Part(unit, Typed(name, gear, typed.stats))

    def _card(self, text: str) -> str:
        fallen = matches(text, self.table["fallen"]) if self.table else []
        if fallen and folded(text) not in map(folded, self.library.cards):
            raise BadInput(
                f"{fallen[0]} has been destroyed; `referee status` shows what is in play."
            )
        if not matches(text, self.library.cards):
            hint = suggestion(text, [*self.units, *self.library.cards])
            raise BadInput(f"No card or unit matches {values.quoted(text)}. {hint}")
        return self.call.match(text, list(self.library.cards), "card")
