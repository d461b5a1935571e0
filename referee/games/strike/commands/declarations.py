"""Asking who strikes, at what, and who blocks, for `resolve` and `options`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Self

from referee.core import values
from referee.core.display import EVERYONE, Block, Heading, Paragraph
from referee.core.errors import Advice, BadInput, Illegal, Lacking, Remedy, objection
from referee.core.fields import Inputs, Option, Syntax, each, number, switch
from referee.core.form import Form, require_trial
from referee.core.names import among, folded, listed, match, matches
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats
from referee.games.strike.notation import Typed, read_unit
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
    Participants,
)
from referee.games.strike.rules import Facility, Fact, Personnel, Reactor, Strike, Striking, Target

_TYPE = 'Type a card and gear, "ranger + hacking", or stats, "atk=2 hp=3"'
_INTEGRITY = number("integrity", "The Facility's Integrity", values.positive_stat, Syntax.PASSING)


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


class Declaration(Participants):
    """One strike as it is declared, a question at a time. It begins with the striker and target."""

    def __init__(self, form: Form) -> None:
        super().__init__(form, Inputs(form.inputs))
        self.form = form
        # Menus ask the rules who is out, giving an unknown fact the benefit of the doubt.
        self.hopeful = Striking(form.rules, lambda unit, fact: 1)
        self.enter("striker", self._ask_striker())
        self.hopeful.check_striker(self.striker)
        self.enter("target", self._ask_target())
        for field, adjust in ((LOCKDOWN, "strike lockdown"), (SQUAD_LEADER, "strike station")):
            if form.value(field) and self.defender:
                require_trial(form, field.label, adjust)
        Striking(form.rules, self.learn).check_target(self.striker, self.target, *self.defences())

    @property
    def may_hack(self) -> bool:
        is_open = isinstance(self.target, Reactor) and "blocker" not in self.parts
        return is_open and self.striker.hack > 0

    @property
    def _defenders(self) -> list[str]:
        """The players whose pieces may be struck."""
        return [self.defender] if self.defender else self.game["order"]

    def _ask_striker(self) -> str:
        players = state.shift_first(self.game) if self.game["order"] else []
        names, seat = state.units_of(self.game, *players), next(iter(players), None)
        field = STRIKER.reading(lambda raw: self._whole_unit(raw, names))
        if not names:
            return self.form.ask(field, options=self._card_menu, other=_TYPE, seat=seat)
        check = partial(objection, self.hopeful.check_striker)
        menu = menus.lines(self.game, self.units.values(), check)
        return menus.ask_piece(self.form, field, menu, other=_TYPE, seat=seat)

    def _ask_target(self) -> str:
        names = state.units_of(self.game, *self._defenders)
        sites = state.facilities_of(self.game, *self._defenders)

        def check(target: Target) -> None:
            self.hopeful.check_target(self.striker, target, *self.defences())

        def menu() -> list[Option]:
            title = f"{self.defender}'s reactor" if self.defender else "The reactor"
            out = partial(objection, check)
            lines = [
                Option(REACTOR, title, "0", out(Reactor())),
                *menus.lines(self.game, sites, out),
            ]
            if not self.defender:
                return [*lines, Option("facility", "A Facility"), *self._card_menu()]
            return menus.keyed(self.form, [*lines, *self._defending_units(out)])

        if self.defender and not self.form.gave(TARGET) and all(line.out for line in menu()):
            check(Reactor())
        field = TARGET.reading(lambda raw: self._whole_target(raw, names, sites))
        words = self.form.ask(field, options=menu, other=_TYPE, seat=self.parts["striker"].owner)
        if words == "facility" and words not in self.sites:
            needs = 'Give the Facility its Integrity, as in "facility integrity=4".'
            words = f"facility integrity={self.form.ask(_INTEGRITY, needs=needs)}"
            self.form.keep(TARGET, words)
        return words

    def blockers(self) -> list[Option]:
        """A line for each of the defender's units, if the defender is known."""
        out = partial(objection, self.hopeful.check_blocker, self.striker)
        return self._defending_units(out) if self.defender else []

    def ask_blocker(self) -> str:
        blockers, seat = self.blockers(), self.defender
        if seat and all(line.out for line in blockers) and not self.form.gave(BLOCKER):
            return NOBODY

        def menu() -> list[Option]:
            lines = menus.keyed(self.form, blockers) or self._card_menu()
            return [self._forecast(line) for line in (Option(NOBODY, "Nobody", "0"), *lines)]

        field = BLOCKER.reading(self._whole_blocker)._replace(syntax=Syntax.OPTION)
        return self.form.ask(field, NOBODY, options=menu, other=_TYPE, intro=self._intro, seat=seat)

    def _intro(self) -> list[Block]:
        """The strike that a blocker is wanted for, so that the defender sees it on the TV."""
        striker, target = self.named().values()
        heading = [Heading(f"{striker} strikes {target}", EVERYONE)] if self.defender else []
        return [*heading, *map(Paragraph, self.card_texts())]

    def _whole_blocker(self, raw: object) -> str:
        given = {folded(words): words for words in each(str)(raw)}
        if len(given) > 1:
            raise Illegal("K5", f"Only one Personnel may block a strike, not {len(given)}.")
        if given.keys() <= {NOBODY, "nobody", "no"}:
            return NOBODY
        return self._whole_unit(given.popitem()[1], state.units_of(self.game, *self._defenders))

    def _whole_target(self, raw: object, units: list[str], sites: list[Facility]) -> str:
        text = " ".join(str(raw).split())
        if folded(text) in (REACTOR, "the reactor"):
            return REACTOR
        if text not in self.sites and (found := FACILITY.fullmatch(text)):
            integrity = found[1] and values.positive_stat(found[1])
            return f"facility integrity={integrity}" if integrity else "facility"
        likely = [*units, *(site.name for site in sites)]
        fitting = _fitting(text, likely, [*self.units, *self.sites])
        if any(name in self.sites for name in fitting):
            return among(text, fitting)
        return self._whole_unit(raw, units)

    def _whole_unit(self, raw: object, likely: Sequence[str]) -> str:
        """The words to store for a unit in play, or for a card in a quick ruling."""
        library = self.library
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
        if typed.name and not typed.has_both_stats:
            is_whole = library.spelling(typed.name) in library.cards
            if not is_card or (matches(typed.name, self.game["fallen"]) and not is_whole):
                raise self.unknown(typed.name)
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
        if not all(matches(piece, self.game["units"][name]["gear"]) for piece in typed.gear):
            return "gear"
        unit, unlike = self.units[name], self._unlike(typed, name)
        return next((key for key in unlike if getattr(unit, key) is not None), "")

    def _tracked(self, typed: Typed) -> str:
        if (wrong := self._contradiction(typed, typed.name)) == "gear":
            raise BadInput(f"{typed.name}'s gear is tracked.", Remedy("change it", "strike.equip"))
        if wrong:
            require_trial(self.form, f"{typed.name}'s {wrong}", "strike adjust")
            self.form.keep(OVERRIDE, True)
        return str(Typed(typed.name, (), self._unlike(typed, typed.name)))

    def ask_fact(self, unit: Personnel, typed: Typed, fact: Fact) -> int:
        """Prompt for a card's fact, or tell a script how to give it."""
        card = unit.card or unit.name
        name, example = f"{fact} of {card}", "raider=yes" if fact == "raider" else f"{fact}=3"
        needs = f'{unit.name}\'s {fact.upper()} is not known; add it: "{typed} {example}".'
        if fact == "raider":
            return self.form.ask(switch(name, f"Is {card} a RAIDER?", Syntax.PASSING), needs=needs)
        if fact == "hp" and unit.atk is None:
            with suppress(BadInput):  # a card prints its ATK first, but a script may not need it
                self.learn(unit, "atk")
        label = f"{card}'s {fact.upper()}, without gear"
        return self.form.ask(number(name, label, cards.PRINTED[fact], Syntax.PASSING), needs=needs)

    def keep_answers(self) -> None:
        """Store each part with the facts that it was asked for, and say which its card keeps."""
        for field, role in zip((STRIKER, TARGET, BLOCKER), ROLES, strict=True):
            if role in self.learned:
                typed = self.parts[role].typed
                self.form.keep(field, typed._replace(stats=typed.stats | self.learned[role]))
        taught = self.remember()
        quick = {role: list(facts) for role, facts in taught.items() if not self.parts[role].owner}
        self.form.keep(TAUGHT, quick or None)
        for role, facts in taught.items() if self.form.session.records else ():
            kept = f"Kept from now on: {self.personnel()[role].card} {cards.written(facts)}."
            self.form.reminders.append(Advice(kept, Remedy("correct it", "strike.card")))

    def blocked_by(self, words: str) -> Self:
        """A copy of this strike, to try out a blocker or NOBODY."""
        trial = copy(self)
        trial.parts = dict(self.parts)
        trial.enter("blocker", words)
        return trial

    def foresee(self) -> dict[bool, Strike | str]:
        """By whether it hacks, what the strike would come to, or why that cannot be said."""

        def learn(unit: Personnel, fact: Fact) -> int:
            if fact == "raider":
                return self.learn(unit, fact)
            raise Lacking(f"Needs {unit.name}'s {fact.upper()}.")

        found: dict[bool, Strike | str] = {}
        for hack in (False, True) if self.may_hack else (False,):
            try:
                found[hack] = self.resolve(hack, learn)
            except (Lacking, Illegal) as unknown:
                found[hack] = str(unknown)
        return found

    def _forecast(self, line: Option) -> Option:
        """A blocker's line, with what its block would come to."""
        if line.out:
            return line
        title = state.with_owner(self.game, line.value) if line.value in self.units else line.label
        foreseen = self.blocked_by(line.value).foresee().values()
        said = [
            one if isinstance(one, str) else view.forecast(one, self.target) for one in foreseen
        ]
        return line._replace(label=f"{title}: {', or '.join(said)}")

    def _defending_units(self, out: Callable[[Personnel], str]) -> list[Option]:
        names = state.units_of(self.game, *self._defenders)
        return menus.lines(self.game, [self.units[name] for name in names], out)

    def _card_menu(self) -> list[Option]:
        options = []
        for name, card in self.library.cards.items():
            options.append(Option(str(Typed(name, (), {})), name))
            if card.get("pack"):
                packed = Typed(name, (), {"pack": True})
                options.append(Option(str(packed), f"{name}, in a pack of three"))
        return options


def _fitting(text: str, likely: Sequence[str], every: Sequence[str]) -> list[str]:
    """The tracked names that fit, those on the expected side first."""
    return [text] if text in every else matches(text, likely) or matches(text, every)
