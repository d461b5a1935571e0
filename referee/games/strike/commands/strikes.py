"""Asking who strikes, at what and who blocks, and ruling on it: `resolve` and `options`."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Self

from referee.core import values
from referee.core.command import Use, command, lookup, under_way
from referee.core.display import EVERYONE, Block, Grid, Heading, Paragraph, Style
from referee.core.errors import Advice, BadInput, Illegal, Lacking, Remedy, objection
from referee.core.fields import Inputs, Option, Syntax, each, number, switch
from referee.core.form import Form, require_trial
from referee.core.result import Change, Result, changed
from referee.core.table import Table
from referee.core.values import Data, among, counted, folded, listed, matches
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import Stats, Typed, read_unit
from referee.games.strike.commands.pieces import with_deaths
from referee.games.strike.menus import CARD_FILE, LOADED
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
from referee.games.strike.rules import (
    Facility,
    Hit,
    Personnel,
    Reactor,
    Strike,
    Striking,
    Target,
    Unknown,
)
from referee.games.strike.state import STRIKE, StrikeState
from referee.games.strike.view import Actor

HACK = switch("hack", "Give the reactor HACK counters instead of HEAT")
_TYPE = 'Type a card and gear, "ranger + hacking", or stats, "atk=2 hp=3"'
_INTEGRITY = number("integrity", "The Facility's Integrity", values.positive_stat, Syntax.PASSING)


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
        def check(target: Target) -> None:
            self.hopeful.check_target(self.striker, target, *self.defences())

        def menu() -> list[Option]:
            title = f"{self.defender}'s reactor" if self.defender else "The reactor"
            out = partial(objection, check)
            lines = [Option(REACTOR, title, "0", out(Reactor()))]
            lines += menus.lines(self.game, state.facilities_of(self.game, *self._defenders), out)
            if not self.defender:
                return [*lines, Option("facility", "A Facility"), *self._card_menu()]
            return menus.keyed(self.form, [*lines, *menus.lines(self.game, self.defending, out)])

        if self.defender and not self.form.gave(TARGET) and all(line.out for line in menu()):
            check(Reactor())
        field = TARGET.reading(self._whole_target)
        words = self.form.ask(field, options=menu, other=_TYPE, seat=self.parts["striker"].owner)
        if words == "facility" and words not in self.sites:
            needs = 'Give the Facility its Integrity, as in "facility integrity=4".'
            words = f"facility integrity={self.form.ask(_INTEGRITY, needs=needs)}"
            self.form.keep(TARGET, words)
        return words

    def blockers(self) -> list[Option]:
        """A line for each of the defender's units, if the defender is known."""
        out = partial(objection, self.hopeful.check_blocker, self.striker)
        return menus.lines(self.game, self.defending, out)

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

    def _whole_target(self, raw: object) -> str:
        text = " ".join(str(raw).split())
        if folded(text) in (REACTOR, "the reactor"):
            return REACTOR
        if text not in self.sites and (found := FACILITY.fullmatch(text)):
            integrity = found[1] and values.positive_stat(found[1])
            return f"facility integrity={integrity}" if integrity else "facility"
        units = state.units_of(self.game, *self._defenders)
        sites = [site.name for site in state.facilities_of(self.game, *self._defenders)]
        fitting = _fitting(text, units + sites, [*self.units, *self.sites])
        if any(name in self.sites for name in fitting):
            return among(text, fitting)
        return self._whole_unit(raw, units)

    def _whole_unit(self, raw: object, likely: Sequence[str]) -> str:
        """The words to store for a unit in play, or for a card in a quick ruling."""
        typed = read_unit(raw, [*self.units, *self.library.cards], self.library.gear)
        is_card = bool(typed.name and matches(typed.name, self.library.cards))
        fitting = _fitting(typed.name, likely, list(self.units)) if typed.name else []
        if typed.gear or typed.stats:
            # With gear or stats it is a tracked unit only if it describes exactly one.
            agreeing = [name for name in fitting if not self._contradiction(typed, name)]
            if len(agreeing) == 1:
                fitting = agreeing
            elif is_card:
                fitting = []
        if fitting:
            return self._tracked(typed._replace(name=among(typed.name, fitting)))
        if typed.name and not typed.has_both_stats:
            is_whole = self.library.spelling(typed.name) in self.library.cards
            if not is_card or (matches(typed.name, self.game["fallen"]) and not is_whole):
                raise self.unknown(typed.name)
        elif typed.name and not is_card:
            new = f"{typed.name} is no known card, so it has only the stats and traits given."
            self.form.reminders.append(new)
        return str(menus.whole_card(self.form, typed, is_quick=True))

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

    def ask_fact(self, unit: Personnel, typed: Typed, fact: Unknown) -> int:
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
            if role in self.personnel():
                self.form.keep(field, self.parts[role].typed)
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
        """What the strike would come to, or why that cannot be said, keyed by whether it hacks."""

        def learn(unit: Personnel, fact: Unknown) -> int:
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
        said = [view.forecast(strike, self.target) for strike in foreseen]
        return line._replace(label=f"{title}: {', or '.join(said)}")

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


def ask_resolve(form: Form) -> None:
    menus.ask_card_file(form)
    cast = Declaration(form)
    cast.enter("blocker", cast.ask_blocker())
    if cast.may_hack:
        counters = counted(cast.striker.hack, "HACK counter")
        options = [Option(False, "HEAT", "e"), Option(True, counters, "h")]
        seat = cast.parts["striker"].owner
        hack = form.ask(HACK, text="HEAT or HACK?", options=options, seat=seat)
    else:
        hack = form.gave(HACK) and form.value(HACK, False)
    cast.resolve(hack, cast.learn)
    cast.keep_answers()


def _outcome(strike: Strike) -> Data:
    hits: Data = {role: hit and hit._asdict() for role, hit in strike.hits().items()}
    return {"heat": strike.heat, "hack": strike.hack, **hits}


@command(
    "strike.resolve",
    '"WNAF Conscript pack" reactor --blocker "Watchman + Weston SMG"',
    (STRIKER, TARGET, BLOCKER, HACK, LOCKDOWN, SQUAD_LEADER, *CARD_FILE, TAUGHT, OVERRIDE),
    Use.RULES,
    "s",
    label="strike",
    ask=ask_resolve,
)
def resolve(table: Table, inputs: Inputs) -> Result:
    """Rule on a strike, blocked or not.

    A unit is a tracked unit's name, a card with its gear ("Junior Watchman + Weston SMG"), plain
    stats ("atk=2 hp=3 damage=1 raider hack=2") or a card with stats ("Federal Ranger hp=3").
    With both ATK and HP, any name will do as a label ("Rat atk=2 hp=2 raider").
    Words: raider defense guard armor amr pack (or chainbreaker) slippery shields exhausted
    orientation stationed unstationed.
    A target may also be `reactor`, a tracked Facility, or "facility integrity=4".
    """
    state.shelve_loaded(table, inputs.get(LOADED))
    cast = Participants(table, inputs)
    cast.enter("striker", inputs[STRIKER])
    cast.enter("target", inputs[TARGET])
    cast.enter("blocker", inputs.get(BLOCKER, NOBODY))
    strike = cast.resolve(inputs[HACK], cast.learn, cast.familiar())
    reminders = cast.card_texts()
    cast.remember()

    changes, destroyed = _reactor_changes(cast, strike), []
    foe = cast.personnel().get("blocker", cast.target)
    for role, hit in strike.hits().items():
        if hit is None:
            continue
        exhausts = role == "striker" or (role == "blocker" and strike.blocker_exhausted)
        changes += _card_changes(cast.game, cast.parts[role], hit, exhausts)
        if hit.destroyed:
            by = foe if role == "striker" else cast.striker
            destroyed.append({"name": cast.parts[role].card.name, "by": by.name})
    units = state.personnel(table.state, table.rules) if cast.defender else {}
    for name, unit in units.items():  # a GRANT may have been lost, or a pack broken
        changes += view.unit_changes(cast.units[name], unit, view.stat_facts)
    dying = [name for name, unit in units.items() if unit.is_down()]
    destroyed += [{"name": name, "by": cast.striker.name} for name in dying]
    result = Result(
        view.verdict(strike, cast.named()),
        changes,
        strike.steps,
        _outcome(strike) | ({"destroyed": destroyed} if destroyed else {}),
        reminders=reminders + _reminders(cast),
        summary=view.summary(strike, cast.named(), cast.game),
    )
    return with_deaths(table, {}, result) if dying else result


def _reactor_changes(cast: Participants, strike: Strike) -> list[Change]:
    if name := cast.defender:
        player = cast.game["players"][name]
        heat = state.PLAYER_STATS.add(name, player, "heat", strike.heat)
        return heat + state.PLAYER_STATS.add(name, player, "hack", strike.hack)
    moved = (("HEAT", strike.heat, " K"), ("HACK counters", strike.hack, ""))
    return [Change(label, "as it was", f"+{by}{unit}") for label, by, unit in moved if by]


def _card_changes(game: StrikeState, part: Actor, hit: Hit, exhausts: bool) -> list[Change]:
    """What a hit changes on a card. If the card is tracked, that is changed in the game too."""
    card, name = part.card, part.card.name
    if hit.destroyed:
        return [state.destroy(game, name) if part.owner else Change(name, "in play", "destroyed")]
    if isinstance(card, Facility):
        left = card.integrity - hit.damage_taken
        if part.owner:
            game["facilities"][name]["integrity"] = left
        return changed(f"{name}, Integrity", card.integrity, left)
    assert isinstance(card, Personnel)
    damage, exhausted = card.damage + hit.damage_taken, card.exhausted or exhausts
    changes = changed(f"{name}, damage", card.damage, damage)
    if not part.owner:
        return changes + ([Change(name, "ready", "exhausted")] if exhausts else [])
    game["units"][name]["own"].update({"damage": damage, "exhausted": exhausted})
    after = card._replace(exhausted=exhausted)
    return changes + changed(name, view.condition(card), view.condition(after))


def _reminders(cast: Participants) -> list[str]:
    reminders = []
    loose = [p for p in cast.parts.values() if not p.owner and not isinstance(p.card, Reactor)]
    if cast.game["order"] and not cast.defender:
        reminders.append("This is a quick ruling on untracked units: the scoreboard is unchanged.")
    elif cast.defender and loose:
        reminders.append(f"Not on the scoreboard: {listed([part.card.name for part in loose])}.")
    for card, typed, _ in loose:
        if cast.library.cards.get(typed.name, {}).get("pack") and "pack" not in typed.stats:
            alone = f"{card.name} was taken to be alone. If it is in a pack, add that word."
            reminders.append(alone)
    owner = cast.parts["striker"].owner
    if owner and owner != state.on_shift(cast.game):
        whose = f"The log has {state.on_shift(cast.game)} on shift."
        reminders.append(Advice(whose, Remedy("pass it", "strike.shift")))
    return reminders


@lookup(
    "strike.options",
    "ranger reactor",
    (STRIKER, TARGET, LOCKDOWN, SQUAD_LEADER),
    "o",
    label="block options",
)
def options(form: Form) -> Result:
    """Show what a strike would do with each possible blocker, and with none."""
    under_way(form, STRIKE)
    cast = Declaration(form)
    if not cast.defender:
        raise BadInput("Name a striker or a target that is in play.", Remedy("see them", "status"))
    menu = cast.blockers()
    legal = [line.value for line in menu if not line.out]
    found, rows, texts = [], [], []
    for blocker in (None, *legal):
        trial = cast.blocked_by(blocker or NOBODY)
        texts += trial.card_texts()
        for hack, strike in trial.foresee().items():
            entry: Data = {"block": blocker, "hacking": hack}
            if isinstance(strike, str):
                entry["verdict"] = strike
            else:
                entry |= _outcome(strike) | {"verdict": view.verdict(strike, trial.named())}
            found.append(entry)
            unblocked = "Nobody, HACK" if hack else "Nobody"
            rows.append((str(trial.named().get("blocker", unblocked)), entry["verdict"]))
    out = [{"blocker": line.value, "why": line.out} for line in menu if line.out]
    reasons = [Paragraph(f"✗ {one['why']}", Style.ASIDE, audience=EVERYONE) for one in out]
    striker, target = cast.named().values()
    return Result(
        f"{striker} at {target}: {counted(len(legal), 'legal block')}.",
        data={"options": found, "out": out},
        blocks=[Grid(("Blocker", "Result"), rows, audience=EVERYONE), *reasons],
        reminders=list(dict.fromkeys(texts)),
    )
