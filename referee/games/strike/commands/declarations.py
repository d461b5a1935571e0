"""Asking who strikes, at what, and who blocks, for `resolve` and `options`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from referee.core import values
from referee.core.display import EVERYONE, Block, Heading, Paragraph
from referee.core.errors import Advice, BadInput, Illegal, Remedy, objection
from referee.core.fields import Inputs, Option, Syntax, number, switch
from referee.core.form import Form, require_trial
from referee.core.names import among, folded, listed, match, matches
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.notation import Typed, read_stored, read_unit
from referee.games.strike.participants import (
    BLOCKER,
    FACILITY,
    LOCKDOWN,
    NOBODY,
    OVERRIDE,
    REACTOR,
    ROLES,
    SQUAD_LEADER,
    STRIKER,
    TARGET,
    TAUGHT,
    Part,
    Participants,
    unknown_fact,
)
from referee.games.strike.rules import Facility, Fact, Personnel, Reactor, Strike, Striking, Target
from referee.games.strike.view import Named

_TYPE = 'Type a card and gear, "ranger + hacking", or stats, "atk=2 hp=3"'
_INTEGRITY = number("integrity", "The Facility's Integrity", values.positive_stat, Syntax.PASSING)


class _Unknown(Exception):
    """One block's result needs a stat that nobody has given; the others can still be shown."""


def whole_card(form: Form, typed: Typed, *, is_quick: bool) -> Typed:
    """A typed card under its whole names, with only the numbers that are its own (KR14).

    A name that fits no known card makes a new one. In a quick ruling, an ATK that counts the pack
    bonus also says that the card is in a pack.
    """
    library = state.library(form.state)
    gear = library.whole_gear(typed.gear)
    if not (typed.name and matches(typed.name, library.cards)):
        return Typed(typed.name and cards.card_name(typed.name), gear, typed.stats)
    name = match(typed.name, library.cards, "card")
    totals = cards.totals_among(typed.stats, library.cards[name], [library.gear[g] for g in gear])
    stats: Stats = {key: value for key, value in typed.stats.items() if key not in totals}
    if totals.pop("pack", False) and is_quick:
        stats["pack"] = True
    if totals:
        said = listed([f"{key.upper()} {value}" for key, value in totals.items()])
        form.reminders.append(f"{name}'s {said} is taken as a total (our ruling, KR14).")
    return Typed(name, gear, stats)


class Declaration:
    """One strike as it is declared, a question at a time."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.cast = Participants(form, Inputs(form.inputs))
        self.game, self.units = self.cast.game, self.cast.units
        self.learn = self.cast.learning(self._ask_fact)
        # Menus ask the rules who is out, giving an unknown fact the benefit of the doubt.
        self.hopeful = Striking(form.rules, lambda unit, fact: 1)

    def striker_and_target(self) -> tuple[Personnel, Target]:
        striker = self._striker()
        self._target(striker)
        target = self.cast.parts["target"].card
        for field, adjust in ((LOCKDOWN, "strike lockdown"), (SQUAD_LEADER, "strike station")):
            if self.form.value(field) and self.cast.defender:
                require_trial(self.form, field.label, adjust)
        Striking(self.form.rules, self.learn).check_target(striker, target, *self.cast.defences())
        return striker, target

    def _striker(self) -> Personnel:
        names = self._units(state.shift_first(self.game) if self.game else ())
        field = STRIKER.reading(lambda raw: self._whole_unit(raw, names))
        seat = state.on_shift(self.game) if self.game else None
        if names:
            words = menus.ask_piece(
                self.form,
                field,
                lambda player: self._menu(self._units([player]), self.hopeful.check_striker),
                other=_TYPE,
                seat=seat,
            )
        else:
            words = self.form.ask(field, options=self._card_menu, other=_TYPE, seat=seat)
        self.cast.enter("striker", words)
        striker = self.cast.personnel("striker")
        assert striker
        self.hopeful.check_striker(striker)
        return striker

    def _target(self, striker: Personnel) -> None:
        defender, sides = self.cast.defender, self._defenders()
        names = self._units(sides)
        sites = [n for side in sides if self.game for n in state.facilities_of(self.game, side)]

        def check(target: Target) -> None:
            self.hopeful.check_target(striker, target, *self.cast.defences())

        def menu() -> list[Option]:
            reactor = f"{defender}'s reactor" if defender else "The reactor"
            options = [Option(REACTOR, reactor, "0", objection(check, Reactor()))]
            for name in sites:
                assert self.game
                site = Facility(name, self.game["facilities"][name]["integrity"])
                options.append(menus.facility_option(self.game, name, objection(check, site)))
            if not defender:
                return [*options, Option("facility", "A Facility"), *self._card_menu()]
            return menus.keyed(self.form, [*options, *self._menu(names, check)])

        if defender and not self.form.gave(TARGET) and all(option.out for option in menu()):
            check(Reactor())
        field = TARGET.reading(lambda raw: self._whole_target(raw, names, sites))
        seat = self.cast.parts["striker"].owner
        words = self.form.ask(field, options=menu, other=_TYPE, seat=seat)
        if words == "facility" and words not in self.cast.sites:
            needs = 'Give the Facility its Integrity, as in "facility integrity=4".'
            words = f"facility integrity={self.form.ask(_INTEGRITY, needs=needs)}"
            self.form.keep(TARGET, words)
        self.cast.enter("target", words)

    def blockers(self, striker: Personnel) -> list[Option]:
        names = self._units([self.cast.defender] if self.cast.defender else ())
        return self._menu(names, lambda unit: self.hopeful.check_blocker(striker, unit))

    def blocker(self, striker: Personnel) -> Personnel | None:
        options, defender = self.blockers(striker), self.cast.defender
        if defender and all(option.out for option in options) and not self.form.gave(BLOCKER):
            return None

        def read(raw: object) -> str:
            given = {folded(str(each)): each for each in (raw if isinstance(raw, list) else [raw])}
            if len(given) > 1:
                raise Illegal("K5", f"Only one Personnel may block a strike, not {len(given)}.")
            if given.keys() <= {NOBODY, "nobody", "no"}:
                return NOBODY
            return self._whole_unit(given.popitem()[1], self._units(self._defenders()))

        def menu() -> list[Option]:
            lines = menus.keyed(self.form, options) or self._card_menu()
            return [
                self._forecast(line, striker) for line in (Option(NOBODY, "Nobody", "0"), *lines)
            ]

        field = BLOCKER.reading(read)._replace(syntax=Syntax.OPTION)
        words = self.form.ask(
            field, NOBODY, options=menu, other=_TYPE, intro=self._declared, seat=defender
        )
        self.cast.enter("blocker", words)
        return self.cast.personnel("blocker")

    def _declared(self) -> list[Block]:
        """The strike that a blocker is wanted for, so that the defender sees it on the TV."""
        text = f"{self.cast.named('striker')} strikes {self.cast.named('target')}"
        heading = [Heading(text, EVERYONE)] if self.cast.defender else []
        return [*heading, *map(Paragraph, self.cast.card_texts())]

    def _whole_target(self, raw: object, units: Sequence[str], sites: Sequence[str]) -> str:
        text = " ".join(str(raw).split())
        if folded(text) in (REACTOR, "the reactor"):
            return REACTOR
        if text not in self.cast.sites and (found := FACILITY.fullmatch(text)):
            return (
                f"facility integrity={values.positive_stat(found[1])}" if found[1] else "facility"
            )
        fitting = _fitting(text, [*units, *sites], [*self.units, *self.cast.sites])
        if any(name in self.cast.sites for name in fitting):
            return among(text, fitting)
        return self._whole_unit(raw, units)

    def _whole_unit(self, raw: object, likely: Sequence[str]) -> str:
        """The words to store for a unit in play, or for a card in a quick ruling."""
        library = self.cast.library
        typed = read_unit(raw, [*self.units, *library.cards], library.gear)
        is_card = bool(typed.name and matches(typed.name, library.cards))
        fitting = _fitting(typed.name, likely, list(self.units)) if typed.name else []
        if typed.gear or typed.stats:
            # With gear or stats it is a tracked unit only if it describes exactly one.
            agreeing = [name for name in fitting if not self._contradiction(typed, name)]
            if len(agreeing) == 1 or is_card:
                fitting = agreeing if len(agreeing) == 1 else []
        if fitting:
            return self._tracked(typed._replace(name=among(typed.name, fitting)))
        has_fallen = self.game and matches(typed.name, self.game["fallen"])
        if typed.name and not typed.has_both_stats:
            is_whole = library.cards.spelling(typed.name) in library.cards
            if not is_card or (has_fallen and not is_whole):
                raise self.cast.unknown(typed.name)
        elif typed.name and not is_card:
            new = f"{typed.name} is no known card, so it has only the stats and traits given."
            self.form.reminders.append(new)
        return str(whole_card(self.form, typed, is_quick=True))

    def _unlike(self, typed: Typed, name: str) -> Stats:
        """The typed stats that are neither this tracked unit's own nor its totals."""
        unit = self.units[name]
        totals = view.numbers(unit)
        return {
            key: value
            for key, value in typed.stats.items()
            if value not in (getattr(unit, key), totals.get(key))
        }

    def _contradiction(self, typed: Typed, name: str) -> str:
        """The first thing typed that is not so of this tracked unit."""
        assert self.game
        if not all(matches(piece, self.game["units"][name]["gear"]) for piece in typed.gear):
            return "gear"
        unit = self.units[name]
        return next(
            (key for key in self._unlike(typed, name) if getattr(unit, key) is not None), ""
        )

    def _tracked(self, typed: Typed) -> str:
        if (wrong := self._contradiction(typed, typed.name)) == "gear":
            raise BadInput(f"{typed.name}'s gear is tracked.", Remedy("change it", "strike.equip"))
        if wrong:
            require_trial(self.form, f"{typed.name}'s {wrong}", "strike adjust")
            self.form.keep(OVERRIDE, True)
        return str(Typed(typed.name, (), self._unlike(typed, typed.name)))

    def _ask_fact(self, part: Part, fact: Fact) -> int:
        assert isinstance(part.card, Personnel)
        card = part.card.card or part.card.name
        name, needs = f"{fact} of {card}", str(unknown_fact(part, fact))
        if fact == "raider":
            return self.form.ask(switch(name, f"Is {card} a RAIDER?", Syntax.PASSING), needs=needs)
        if fact == "hp" and part.card.atk is None:
            with suppress(BadInput):  # a card prints its ATK first, but a script may not need it
                self.learn(part.card, "atk")
        label = f"{card}'s {fact.upper()}, without gear"
        return self.form.ask(number(name, label, cards.PRINTED[fact], Syntax.PASSING), needs=needs)

    def keep_answers(self) -> None:
        """Store each part with the facts that it was asked for, and say which its card keeps."""
        cast = self.cast
        for field, role in zip((STRIKER, TARGET, BLOCKER), ROLES, strict=True):
            if role in cast.learned:
                typed = cast.parts[role].typed
                self.form.keep(field, typed._replace(stats=typed.stats | cast.learned[role]))
        taught = cast.remember()
        quick = {role: list(facts) for role, facts in taught.items() if not cast.parts[role].owner}
        self.form.keep(TAUGHT, quick or None)
        for role, facts in taught.items() if self.form.session.records else ():
            unit = cast.personnel(role)
            kept = f"{unit and unit.card} {cards.written(facts)}"
            self.form.reminders.append(
                Advice(f"Kept from now on: {kept}.", Remedy("correct it", "strike.card"))
            )

    def foresee(self, blocker: Personnel | None, hack: bool) -> Strike | str:
        """What the strike would come to with this block, or why that cannot be said."""

        def learn(unit: Personnel, fact: Fact) -> int:
            if fact == "raider":
                return self.learn(unit, fact)
            raise _Unknown(f"Needs {unit.name}'s {fact.upper()}.")

        try:
            return self.cast.resolve(blocker, hack, learn)
        except (_Unknown, Illegal) as unknown:
            return str(unknown)

    def tracked_blocker(self, name: str) -> Personnel:
        """A target that blocks for itself keeps the stats that it was typed with (KR6)."""
        target = self.cast.personnel("target")
        return target if target and target.name == name else self.units[name]

    def _forecast(self, option: Option, striker: Personnel) -> Option:
        """A blocker's line, with what its block would come to."""
        if option.out:
            return option
        target, name = self.cast.parts["target"].card, option.value
        title, blocker = option.label or name, None
        if name in self.units:
            blocker = self.tracked_blocker(name)
            title = str(Named(blocker, self.cast.owner(name)))
        elif name != NOBODY:
            known, typed = self.cast.library.cards, read_stored(name)
            card, own = known.spelling(typed.name), {"stationed": True, "pack": False} | typed.stats
            blocker = cards.assemble(card, known[card], values.plain(own), ())
        foreseen = [self.foresee(blocker, False)]
        if not blocker and isinstance(target, Reactor) and striker.hack:
            foreseen.append(self.foresee(None, True))
        said = [one if isinstance(one, str) else view.forecast(one, target) for one in foreseen]
        return option._replace(label=f"{title}: {', or '.join(said)}")

    def _defenders(self) -> Sequence[str]:
        if self.cast.defender:
            return [self.cast.defender]
        return self.game["order"] if self.game else ()

    def _units(self, players: Iterable[str]) -> list[str]:
        return [n for player in players if self.game for n in state.units_of(self.game, player)]

    def _menu(self, names: Iterable[str], check: Callable[[Personnel], object]) -> list[Option]:
        options = []
        for name in names:
            unit, owner = self.units[name], self.cast.owner(name)
            out = objection(check, unit._replace(name=str(Named(unit, owner))))
            options.append(Option(name, view.label(unit, owner), out=out))
        return options

    def _card_menu(self) -> list[Option]:
        options = []
        for name, card in self.cast.library.cards.items():
            options.append(Option(str(Typed(name, (), {})), name))
            if card.get("pack"):
                packed = Typed(name, (), {"pack": True})
                options.append(Option(str(packed), f"{name}, in a pack of three"))
        return options


def _fitting(text: str, likely: Sequence[str], every: Sequence[str]) -> list[str]:
    """The tracked names that fit, those on the expected side first."""
    return [text] if text in every else matches(text, likely) or matches(text, every)
