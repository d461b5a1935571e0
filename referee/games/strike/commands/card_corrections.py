"""`strike card`: describing or correcting a card, and the earlier strikes that this bears on."""

import re
from collections.abc import Iterable
from itertools import chain

from referee.core import values
from referee.core.call import Call, RunMode
from referee.core.changes import applied
from referee.core.command import Command
from referee.core.display import shortened
from referee.core.errors import BadInput, RefereeError
from referee.core.fields import Field, Syntax, stored, switch
from referee.core.names import among, folded, listed, matches
from referee.core.result import Change, Result, changed
from referee.core.story import Moment
from referee.core.values import Data
from referee.files import shell
from referee.games.strike import cards, state
from referee.games.strike.cards import FileKind, Kind
from referee.games.strike.commands.library import settled, shelve, write_texts
from referee.games.strike.commands.strikes import resolve
from referee.games.strike.menus import offered_switch
from referee.games.strike.notation import (
    Typed,
    described_name,
    first_release_name,
    name_in,
    read_unit,
)
from referee.games.strike.participants import ROLES
from referee.games.strike.state import OWN_CARDS, STRIKE

CARD = Field(
    "card", 'Its name and stats, as "Senior Guard atk=2 hp=4"', values.remark, Syntax.ARGUMENT
)
GEAR = switch("gear", "Is it gear?")
FACILITY = switch("facility", "Is it a Facility, to which you are giving text?")
TEXT = Field(
    "text", "What the card says, to be shown when it takes part", cards.card_text, metavar="TEXT"
)
ANY_CASE = stored("any_case", "whether letter case was ignored", bool)


def card(call: Call) -> Result:
    """Describe a new card or piece of gear, or correct what is known of one."""
    is_gear = offered_switch(call, GEAR, "+", "it is gear", "it is Personnel")
    kind: Kind = "gear" if is_gear else "card"
    wants_text = call.offer(TEXT, "#", "give it text")
    label = 'The gear and what it adds, as "Vest hp=+1 armor"' if is_gear else ""
    words = call.ask(CARD, text="Its name, and any stats" if wants_text else label)
    text = call.ask(TEXT) if wants_text else call.value(TEXT)
    name_length = described_name
    if call.mode.replaying and not call.value(ANY_CASE):
        name_length = first_release_name
    else:
        call.keep(ANY_CASE, True)
    shelf = state.library(call.state).shelf(kind)
    typed = read_unit(words, shelf, (), cards.readers_for(kind), name_length)
    # With text, "Night Guard" is a whole name, and not a new card with the trait `guard`.
    if text is not None and "=" not in words and not (typed.stats and typed.name in shelf):
        return _text_alone(call, cards.card_name(words), text, is_gear)
    if call.value(FACILITY):
        raise BadInput("--facility goes with a name and --text; `strike facility` builds one.")
    if not typed.name or not typed.stats or typed.gear:
        raise BadInput('Give one name and its stats, as in "Senior Guard atk=2 hp=4".')
    name = shelf.spelling(cards.card_name(typed.name))
    known, old = name in shelf, shelf.get(name, {})
    shelve(call, kind, {name: typed.stats})
    changes = changed(name, cards.written(old), cards.written(old | typed.stats))
    if text is not None:
        changes += _rewritten(call, kind, name, text)
    result = Result(f"{name} is {'corrected' if known else 'added'}.", changes)
    if known and not call.mode.replaying:
        correction = typed._replace(name=name)
        reminders = _hindsight(call, kind, correction)
        if kind == "card":
            reminders += _unreached_copies(call, correction)
        result = result._replace(reminders=reminders)
    return settled(call, result)


def _text_alone(call: Call, typed: str, text: str, is_gear: bool) -> Result:
    """Give text to the card, gear or Facility of this name, or else to a new one."""
    library, game = state.library(call.state), STRIKE.get(call.state)
    shelves: dict[FileKind, list[str]] = {
        "card": list(library.cards),
        "gear": list(library.gear),
        "facility": [*library.facilities, *(game["facilities"] if game else ())],
    }
    if is_gear or call.value(FACILITY):
        told: FileKind = "gear" if is_gear else "facility"
        shelves = {told: shelves[told]}
    name = typed if call.exact_names else _meant(typed, chain.from_iterable(shelves.values()))
    holding = [kind for kind, names in shelves.items() if name in names]
    call.keep(CARD, name)
    changes = _rewritten(call, next(iter(holding or shelves)), name, text)
    if not holding:
        return Result(f"{name} is added, with its text and no stats yet.", changes)
    return Result(f"{name} has {'its' if text else 'no'} text.", changes)


def _meant(typed: str, names: Iterable[str]) -> str:
    """The one known name that has all of these whole words, or else the words as a new name."""
    words = set(folded(typed).split())
    found = [name for name in matches(typed, set(names)) if words <= set(folded(name).split())]
    return among(typed, sorted(found)) if found else typed


def _rewritten(call: Call, kind: FileKind, name: str, text: str) -> list[Change]:
    old = state.library(call.state).text(kind, name)
    write_texts(call, kind, {name: text})
    return changed(f"{name}'s text", shortened(old) or "none", shortened(text) or "none")


def _unreached_copies(call: Call, correction: Typed) -> list[str]:
    """A copy that was given stats of its own does not follow its card."""
    game = STRIKE.get(call.state)
    if game is None:
        return []
    copies = [
        state.with_owner(game, name)
        for name, unit in game["units"].items()
        if unit["card"] == correction.name
        and any(unit["own"].get(stat, value) != value for stat, value in correction.stats.items())
    ]
    if not copies:
        return []
    return [
        f"Stats given to {listed(copies)} alone stay as they are; `strike adjust` changes them."
    ]


def _hindsight(call: Call, kind: Kind, correction: Typed) -> list[str]:
    """Name this game's strikes that would have gone otherwise, and how to rule on them again."""
    differing: list[str] = []
    amend_before: list[str] = []
    covered = False
    """Whether the last of those amends still reaches this far."""
    for moment in call.mode.timeline().moments():
        n = str(moment.event["n"])
        if moment.event["kind"] == "strike.start":
            differing, amend_before, covered = [], [], False
        elif moment.event["kind"] in ("strike.card", "strike.load"):
            written = moment.event.get("set", {}).get(OWN_CARDS.name, {}).get(kind, {})
            if written.get(correction.name, {}).keys() & correction.stats.keys():
                covered = False
        elif moment.event["kind"] == "strike.resolve" and _differs(call, moment, kind, correction):
            differing.append(n)
            if not covered:
                amend_before.append(n)
            covered = True
    if not differing:
        return []
    which = "The strike in event" if len(differing) == 1 else "The strikes in events"
    flag = " --gear" if kind == "gear" else ""
    command = f"strike card {_one_word(str(correction))}{flag}"
    return [
        f"{which} {listed(differing)} would have gone otherwise. "
        "To rule again, and strike out whatever then becomes illegal:",
        *(f"referee amend {n} --void-illegal --before {command}" for n in amend_before),
    ]


def _differs(call: Call, strike: Moment, kind: Kind, correction: Typed) -> bool:
    if not _involves(strike, correction.name):
        return False
    before = strike.before | {"data": call.state["data"]}
    shelves: Data = {"card": {}, "gear": {}, kind: {correction.name: correction.stats}}
    corrected = applied(before, {"set": {OWN_CARDS.name: shelves}})
    return _outcome(call, strike, before) != _outcome(call, strike, corrected)


def _involves(strike: Moment, name: str) -> bool:
    game = STRIKE.get(strike.before)
    for role in ROLES:
        words = strike.inputs.get(role, "")
        unit = game["units"].get(name_in(words)) if game else None
        if name in words or (unit and name in (unit["card"], *unit["gear"])):
            return True
    return False


def _outcome(call: Call, strike: Moment, before: Data) -> Data | None:
    """What a recorded strike comes to from this state; None if it cannot be made."""
    try:
        again = Call(before, strike.inputs, call.rules, RunMode(replaying=True), {})
        return dict(resolve(again).data)
    except RefereeError:
        return None


def _one_word(text: str) -> str:
    """Double quotes suit every shell, unless the text holds what a shell reads inside them."""
    return shell.quote(text) if re.search(r'["$`\\!%]', text) else f'"{text}"'


COMMANDS = (
    Command(
        "strike.card",
        card,
        'strike card "Senior Guard atk=2 hp=4"',
        (CARD, GEAR, TEXT, FACILITY, ANY_CASE),
    ),
)
