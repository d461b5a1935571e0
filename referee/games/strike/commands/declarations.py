"""Asking who strikes, at what, and who blocks, for `resolve` and `options`."""

from collections.abc import Callable, Iterable, Sequence

from referee.core import values
from referee.core.audience import EVERYONE
from referee.core.call import Call, tracked
from referee.core.display import Block, Heading, Paragraph
from referee.core.errors import Illegal, objection
from referee.core.fields import (
    Field,
    Option,
    Syntax,
    Takes,
    number,
    switch,
)
from referee.core.names import folded
from referee.games.strike import cards, menus, state, texts, verdicts, view
from referee.games.strike.cards import Stats
from referee.games.strike.participants import (
    REACTOR,
    TAUGHT,
    Part,
    Participants,
    Role,
    teach,
)
from referee.games.strike.rules import (
    Facility,
    Fact,
    Personnel,
    Reactor,
    Strike,
    Striking,
    Target,
)
from referee.games.strike.verdicts import Named

STRIKER = Field("striker", "Who strikes?", str, Syntax.ARGUMENT, takes=Takes.NAME)
TARGET = Field("target", "At what?", str, Syntax.ARGUMENT, takes=Takes.NAME)
BLOCKER = Field("blocker", "Who blocks?", str, Syntax.REPEATED, "UNIT", takes=Takes.NAME)
"""It is taken as a list only so that a second blocker can be refused."""
LOCKDOWN = switch("lockdown", "The defender is under LOCKDOWN")
SQUAD_LEADER = switch("squad_leader", "The defender has a TRT Squad Leader stationed")

NOBODY: Part | str = "none"
_TYPE = 'Type a card and gear, "ranger + hacking", or stats, "atk=2 hp=3"'


class _Unknown(Exception):
    """One block's result needs a stat that nobody has given; the others can still be shown."""


class Declaration:
    """One strike as it is declared, a question at a time."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.participants = Participants(call)
        self.game = self.participants.game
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
        return state.opponent(self.game, owner) if self.game and owner else None

    def defences(self) -> tuple[bool, bool]:
        """Whether the defender is under LOCKDOWN, and has a Squad Leader stationed."""
        call = self.call
        if not (self.game and self.defender):
            return call.value(LOCKDOWN, False), call.value(SQUAD_LEADER, False)
        theirs = [self.units[name] for name in state.units_of(self.game, self.defender)]
        locked = self.game["players"][self.defender]["lockdown"]
        led = any(unit.shields and unit.stationed for unit in theirs)
        return (
            tracked(call, LOCKDOWN, locked, "strike lockdown"),
            tracked(call, SQUAD_LEADER, led, "strike station` or `strike adjust"),
        )

    def striker(self) -> Personnel:
        names = self._units(state.shift_first(self.game) if self.game else ())
        options = menus.keyed(self.call, self._menu(names, self.hopeful.check_striker))
        options = options or self._card_menu(STRIKER)
        seat = state.on_shift(self.game) if self.game else None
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
        sites = [n for side in sides if self.game for n in state.facilities_of(self.game, side)]

        def check(target: Target) -> None:
            self.hopeful.check_target(striker, target, *self.defences())

        reactor = f"{self.defender}'s reactor" if self.defender else "The reactor"
        options = [Option(REACTOR, reactor, "0", objection(check, Reactor()))]
        for name in sites:
            assert self.game
            site = Facility(name, self.game["facilities"][name]["integrity"])
            options.append(menus.facility_option(self.game, name, objection(check, site)))
        if self.defender:
            options = menus.keyed(self.call, [*options, *self._menu(names, check)])
            if all(option.out for option in options) and not self.call.gave(TARGET):
                check(Reactor())
        else:
            options += [Option("facility", "A Facility"), *self._card_menu(TARGET)]
        seat = self.parts["striker"].owner
        part = self._ask(
            TARGET, options, lambda raw: self.participants.target(raw, names, sites), seat
        )
        if isinstance(part.card, Facility) and not part.card.integrity:
            field = number(
                "integrity", "The Facility's Integrity", values.positive_stat, Syntax.PASSING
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
            given = {folded(str(each)): each for each in (raw if isinstance(raw, list) else [raw])}
            if len(given) > 1:
                raise Illegal("K5", f"Only one Personnel may block a strike, not {len(given)}.")
            if given.keys() <= {NOBODY, "nobody", "no"}:
                return NOBODY
            return self.participants.unit(given.popitem()[1], "Blocker", names, stationed=True)

        nobody = Option(NOBODY, "Nobody", "0")
        options = [nobody, *(menus.keyed(self.call, options) or self._card_menu(BLOCKER))]
        if self.call.will_ask(BLOCKER):
            options = [self._with_forecast(option, striker) for option in options]
        field = Field(BLOCKER.name, BLOCKER.label, read, takes=BLOCKER.takes)
        menus.settle_ambiguity(self.call, field, options)
        part = self.call.ask(
            field, NOBODY, options=options, other=_TYPE, intro=self._declared, seat=self.defender
        )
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

    def _declared(self) -> list[Block]:
        """The strike that a blocker is wanted for, so that the defender sees it on the TV."""
        text = f"{self.named('striker')} strikes {self.named('target')}"
        heading = [Heading(text, EVERYONE)] if self.defender else []
        return [*heading, *map(Paragraph, self.card_texts())]

    def card_texts(self, *others: str) -> list[str]:
        """What the cards named so far say, and then these other units in play."""
        found = []
        for part in self.parts.values():
            if part.owner:
                found += texts.of_piece(self.call.state, part.card.name)
            elif isinstance(part.card, Personnel):
                found += texts.of_card(self.participants.library, part.typed.name, part.typed.gear)
        for name in others:
            found += texts.of_piece(self.call.state, name)
        return list(dict.fromkeys(found))

    def foresee(self, striker: Personnel, blocker: Personnel | None, hack: bool) -> Strike | str:
        """What the strike would come to with this block, or why that cannot be said."""

        def learn(unit: Personnel, fact: Fact) -> int:
            if fact == "raider":
                return self.learn(unit, fact)
            raise _Unknown(f"Needs {unit.name}'s {fact.upper()}.")

        target = self.parts["target"].card
        lockdown, squad_leader = self.defences()
        try:
            return Striking(self.call.rules, learn).resolve(
                striker, target, blocker, hack=hack, lockdown=lockdown, squad_leader=squad_leader
            )
        except (_Unknown, Illegal) as unknown:
            return str(unknown)

    def tracked_blocker(self, name: str) -> Personnel:
        """A target that blocks for itself keeps the stats that it was typed with (KR6)."""
        target = self.parts["target"].card
        return target if isinstance(target, Personnel) and target.name == name else self.units[name]

    def _with_forecast(self, option: Option, striker: Personnel) -> Option:
        if option.out:
            return option
        target, name = self.parts["target"].card, option.value
        title, blocker = option.label or name, None
        if name in self.units:
            blocker = self.tracked_blocker(name)
            title = str(Named(blocker, self.participants.owner(name)))
        elif name != NOBODY:
            blocker = self.participants.listed_blocker(name)
        foreseen = [self.foresee(striker, blocker, False)]
        if not blocker and isinstance(target, Reactor) and striker.hack:
            foreseen.append(self.foresee(striker, None, True))
        said = [one if isinstance(one, str) else verdicts.forecast(one, target) for one in foreseen]
        return option._replace(label=f"{title}: {', or '.join(said)}")

    def named(self, role: Role) -> Named:
        part = self.parts[role]
        card, learned = part.card, self.learned.get(role, {})
        if isinstance(card, Personnel) and "hp" in learned:
            card = card._replace(hp=learned["hp"])
        return Named(card, self.defender if isinstance(card, Reactor) else part.owner)

    def learn(self, unit: Personnel, fact: Fact) -> int:
        role, part = next((role, part) for role, part in self.parts.items() if part.card == unit)
        card = self.participants.card_of(part) or unit.name
        name = f"{fact} of {card}"
        example = "raider=yes" if fact == "raider" else f"{fact}=3"
        needs = f'{unit.name}\'s {fact.upper()} is not known; add it: "{part} {example}".'
        value: int
        if fact == "raider":
            value = self.call.ask(switch(name, f"Is {card} a RAIDER?", Syntax.PASSING), needs=needs)
        else:
            label = f"{card}'s {fact.upper()}, without gear"
            value = self.call.ask(
                number(name, label, cards.PRINTED[fact], Syntax.PASSING), needs=needs
            )
        self.learned.setdefault(role, {})[fact] = value
        return value

    def remember(self) -> list[str]:
        """Store each part in full, keep what is new about its card, and say what was kept."""
        news: dict[str, Stats] = {}
        taught = {}
        for role, part in self.parts.items():
            stats = part.typed.stats | self.learned.get(role, {})
            self.call.inputs[role] = str(part.typed._replace(stats=stats))
            if not isinstance(part.card, Personnel):
                continue
            card = self.participants.card_of(part)
            own = teach(self.call, card, stats)
            if self.game and part.owner:
                self.game["units"][part.card.name]["own"].update(own)
            if facts := {key: value for key, value in stats.items() if key not in own}:
                news.setdefault(card, {}).update(facts)
                if not part.owner:
                    taught[role] = list(facts)
        if taught:
            self.call.keep(TAUGHT, taught)
        return [
            f"Kept from now on: {card} {cards.written(facts)}. `strike card` corrects it."
            for card, facts in news.items()
        ]

    def _defenders(self) -> Sequence[str]:
        if self.defender:
            return [self.defender]
        return self.game["order"] if self.game else ()

    def _units(self, players: Iterable[str]) -> list[str]:
        return [n for player in players if self.game for n in state.units_of(self.game, player)]

    def _menu(self, names: Iterable[str], check: Callable[[Personnel], object]) -> list[Option]:
        options = []
        for name in names:
            unit, owner = self.units[name], self.participants.owner(name)
            out = objection(check, unit).replace(name, str(Named(unit, owner)), 1)
            options.append(Option(name, view.label(unit, owner), out=out))
        return options

    def _card_menu(self, field: Field[str]) -> list[Option]:
        options: list[Option] = []
        if not self.call.will_ask(field):
            return options
        for name, card in self.participants.library.cards.items():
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
        asked = Field(field.name, field.label, read, field.syntax, takes=field.takes)
        menus.settle_ambiguity(self.call, asked, options)
        return self.call.ask(asked, options=options, other=_TYPE, seat=seat)

    def _require_opposing(self, part: Part, rule: str, lead: str) -> None:
        allowed = self.defender or part.owner
        if part.owner and (part.owner == self.parts["striker"].owner or part.owner != allowed):
            raise Illegal(rule, f"{lead}, and {part.card.name} is {part.owner}'s.")
