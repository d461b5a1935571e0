"""Asking who strikes, at what, and who blocks, for `resolve` and `options`."""

from collections.abc import Callable, Iterable, Sequence

from referee.core import values
from referee.core.call import Call, tracked
from referee.core.errors import Illegal, objection
from referee.core.fields import (
    Field,
    Form,
    Option,
    Takes,
    number,
    switch,
)
from referee.core.names import folded
from referee.games.strike import cards, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.participants import (
    REACTOR,
    Part,
    Participants,
    Role,
    restat,
    teach,
)
from referee.games.strike.rules import (
    Facility,
    Fact,
    Personnel,
    Reactor,
    Striking,
    Target,
)

STRIKER = Field("striker", "Who strikes?", str, Form.ARGUMENT, takes=Takes.NAME)
TARGET = Field("target", "At what?", str, Form.ARGUMENT, takes=Takes.NAME)
BLOCKER = Field("blocker", "Who blocks?", str, metavar="UNIT", takes=Takes.NAME)
LOCKDOWN = switch("lockdown", "The defender is under LOCKDOWN")
SQUAD_LEADER = switch("squad_leader", "The defender has a TRT Squad Leader stationed")

NOBODY: Part | str = "none"
_TYPE = "Type a card with its gear, or stats: atk=2 hp=3 raider"


class Declaration:
    """One strike as it is declared, a question at a time."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.participants = Participants(call)
        self.table = self.participants.table
        self.units = self.participants.units
        self.parts = self.participants.parts
        self.learned: dict[Role, Stats] = {}
        # Menus ask the rules who is out, giving an unknown fact the benefit of the doubt.
        self.hopeful = Striking(call.rules, lambda unit, fact: 1)

    @property
    def defender(self) -> str | None:
        for part in (self.parts.get("target"), self.parts.get("blocker")):
            if part and part.owner:
                return part.owner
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
            tracked(call, LOCKDOWN, locked, "strike lockdown"),
            tracked(call, SQUAD_LEADER, led, "strike station` or `strike adjust"),
        )

    def striker(self) -> Personnel:
        names = self._units(state.shift_first(self.table) if self.table else ())
        options = self._menu(names, self.hopeful.check_striker) or self._card_menu()
        seat = state.on_shift(self.table) if self.table else None
        part = self._ask(
            STRIKER, options, lambda raw: self.participants.unit(raw, "Striker", names), seat
        )
        self.parts["striker"] = part
        assert isinstance(part.card, Personnel)
        self.hopeful.check_striker(part.card)
        return part.card

    def target(self, striker: Personnel) -> Target:
        sides = self._defenders()
        names = self._units(sides)
        sites = [n for side in sides if self.table for n in state.facilities_of(self.table, side)]

        def check(target: Target) -> None:
            self.hopeful.check_target(striker, target, *self.defences())

        options = [Option(REACTOR, "The reactor", "r", objection(check, Reactor()))]
        for name in sites:
            site = Facility(name, self.participants.sites[name]["integrity"])
            label = f"{name}  Integrity {site.integrity}"
            options.append(Option(name, label, out=objection(check, site)))
        if self.defender:
            options += self._menu(names, check)
            if all(option.out for option in options) and not self.call.gave(TARGET):
                check(Reactor())
        else:
            options += [Option("facility", "A Facility", "f"), *self._card_menu()]
        seat = self.parts["striker"].owner
        part = self._ask(
            TARGET, options, lambda raw: self.participants.target(raw, names, sites), seat
        )
        if isinstance(part.card, Facility) and not part.card.integrity:
            field = number(
                "integrity", "The Facility's Integrity", values.positive_stat, Form.PASSING
            )
            needs = 'Give the Facility its Integrity, as in "facility integrity=4".'
            integrity = self.call.ask(field, needs=needs)
            part = self.participants.target(f"facility integrity={integrity}", (), ())
        self.parts["target"] = part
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
            return self.participants.unit(raw, "Blocker", names, stationed=True)

        options = [Option(NOBODY, "Nobody", "n"), *(options or self._card_menu())]
        field = Field(BLOCKER.name, BLOCKER.label, read, takes=BLOCKER.takes)
        part = self.call.ask(field, NOBODY, options=options, other=_TYPE, seat=self.defender)
        if isinstance(part, str):
            return None
        self._require_opposing(part, "K5", "Only the defender blocks")
        target = self.parts["target"]
        if part.owner and part.card.name == target.card.name:
            # One unit in two roles (KR6) has one set of stats, however each was typed.
            part = part._replace(card=target.card)
        self.parts["blocker"] = part
        assert isinstance(part.card, Personnel)
        return part.card

    def learn(self, unit: Personnel, fact: Fact) -> int:
        role, part = next((role, part) for role, part in self.parts.items() if part.card == unit)
        card = self.participants.card_of(part) or unit.name
        name = f"{fact} of {card}"
        example = "raider=yes" if fact == "raider" else f"{fact}=3"
        needs = f'{unit.name}\'s {fact.upper()} is not known; add it: "{part} {example}".'
        value: int
        if fact == "raider":
            value = self.call.ask(switch(name, f"Is {card} a RAIDER?", Form.PASSING), needs=needs)
        else:
            label = f"{card}'s {fact.upper()}, without gear"
            value = self.call.ask(
                number(name, label, cards.PRINTED[fact], Form.PASSING), needs=needs
            )
        self.learned.setdefault(role, {})[fact] = value
        return value

    def remember(self) -> list[str]:
        """Store each part in full, keep what is new about its card, and say what was kept."""
        for role, part in self.parts.items():
            stats = part.typed.stats | self.learned.get(role, {})
            self.call.inputs[role] = str(part.typed._replace(stats=stats))
            if self.table and part.owner and part.card.name in self.table["units"]:
                restat(self.call, self.table["units"][part.card.name], stats)
            else:
                teach(self.call, part.typed.name, stats)
        kept = []
        for name, card in state.library(self.call.state).cards.items():
            news = {
                key: card[key] for key in card.keys() - self.participants.library.cards[name].keys()
            }
            if words := cards.written(news):
                kept.append(f"Kept from now on: {name} {words}. `strike card` corrects it.")
        return kept

    def _defenders(self) -> Sequence[str]:
        if self.defender:
            return [self.defender]
        return self.table["order"] if self.table else ()

    def _units(self, players: Iterable[str]) -> list[str]:
        return [n for player in players if self.table for n in state.units_of(self.table, player)]

    def _menu(self, names: Iterable[str], check: Callable[[Personnel], object]) -> list[Option]:
        options = []
        for name in names:
            label = view.label(self.units[name], self.participants.owner(name))
            options.append(Option(name, label, out=objection(check, self.units[name])))
        return options

    def _card_menu(self) -> list[Option]:
        options = []
        for name, card in list(self.participants.library.cards.items())[:20]:
            options.append(Option(name))
            if card.get("pack"):
                options.append(Option(f"{name} pack", f"{name}, in a pack of three"))
        return options

    def _ask(
        self,
        field: Field[str],
        options: list[Option],
        read: Callable[[object], Part],
        seat: str | None,
    ) -> Part:
        asked = Field(field.name, field.label, read, field.form, takes=field.takes)
        return self.call.ask(asked, options=options, other=_TYPE, seat=seat)

    def _require_opposing(self, part: Part, rule: str, lead: str) -> None:
        allowed = self.defender or part.owner
        if part.owner and (part.owner == self.parts["striker"].owner or part.owner != allowed):
            raise Illegal(rule, f"{lead}, and {part.card.name} is {part.owner}'s.")
