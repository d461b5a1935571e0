"""The commands for a group's own cards: `cards`, `load` and `card`."""

import re
from itertools import chain

from referee.core import values
from referee.core.command import command, lookup
from referee.core.display import Grid, Paragraph, Style, shortened
from referee.core.errors import Advice, BadInput, RefereeError, Remedy
from referee.core.fields import ENCODING, Field, Inputs, Syntax, path, stored, switch
from referee.core.form import Form
from referee.core.result import Change, Pasteable, Result, changed
from referee.core.table import Moment, Table, applied
from referee.core.values import Data, counted, listed
from referee.files import shell
from referee.games.strike import cards, menus, state, view
from referee.games.strike.cards import FileKind, Kind, Typed, name_in, read_unit, stats_in
from referee.games.strike.commands import strikes
from referee.games.strike.commands.pieces import with_deaths
from referee.games.strike.menus import CARD_FILE, CARDS, COLUMNS, LOADED, NEW
from referee.games.strike.participants import ROLES
from referee.games.strike.state import OWN_CARDS

FILE = path("cards", CARDS.label, Syntax.ARGUMENT)
SAVE = path("save", "Add the stats that you gave tonight to this card file (TOML or CSV)")
CARD = Field(
    "card", 'Its name and stats, as "Senior Guard atk=2 hp=4"', values.remark, Syntax.ARGUMENT
)
GEAR = switch("gear", "Is it gear?")
FACILITY = switch("facility", "Is it a Facility, to which you are giving text?")
TEXT = Field(
    "text", "What the card says, to be shown when it takes part", cards.card_text, metavar="TEXT"
)
NAME = stored("name", "the card's whole name", str)


def ask_load(form: Form) -> None:
    form.ask(FILE)
    menus.ask_card_file(form)


@command("strike.load", "ours.toml", (FILE, ENCODING, COLUMNS, LOADED), ask=ask_load)
def load(table: Table, inputs: Inputs) -> Result:
    """Add the cards, gear and Facilities in a group's own file."""
    state.shelve_loaded(table, inputs[LOADED])
    counts: Data = {kind: len(shelf) for kind, shelf in state.by_kind(inputs[LOADED]).items()}
    gear = counted(counts["gear"], "piece of gear", "pieces of gear")
    said = [counted(counts["card"], "card"), gear]
    if counts["facility"]:
        said.append(counted(counts["facility"], "Facility", "Facilities"))
    return with_deaths(table, {}, Result(f"Loaded {listed(said)}.", data=counts))


@lookup("strike.cards", "--save ours.toml", (*CARD_FILE, SAVE), "c")
def show(form: Form) -> Result:
    """List the known cards and gear, or save the stats that you gave tonight to a file."""
    menus.ask_card_file(form)
    library, own = state.library(form.state), OWN_CARDS.get(form.state)
    if target := form.value(SAVE):
        from referee.games.strike.card_file.saving import saved

        if not own:
            raise BadInput("Nothing has been learned or loaded yet, so there is nothing to save.")
        return saved(target, own, form.value(ENCODING))
    rows = [
        (name, kind, cards.written(stats), " ".join(stats.get("inferred", ())))
        for kind, shelf in (("Personnel", library.cards), ("gear", library.gear))
        for name, stats in shelf.items()
    ]
    for name, site in library.facilities.items():
        rows.append((name, "Facility", view.facility_card(site), ""))
    said = [pair for texts in library.texts.values() for pair in texts.items()]
    text_grid = [Grid(("Card", "Its text, which referee does not rule on"), said)] if said else []
    note = Paragraph("A missing ATK, HP or RAIDER is asked for when it first matters.", Style.ASIDE)
    shelves = cards.with_texts(library.shelves(), library.texts)
    for kind in ("card", "gear"):
        for name in own[kind] if own else ():
            shelves[kind][name].setdefault("inferred", [])
    return Result(
        f"{counted(len(rows), 'card')} known.",
        data={"cards": shelves["card"], "gear": shelves["gear"], "facilities": shelves["facility"]},
        blocks=[Grid(("Card", "Kind", "Stats", "Our inference"), rows), *text_grid, note],
    )


def ask_card(form: Form) -> None:
    is_gear = form.offer(GEAR, "+", "it is Personnel" if form.value(GEAR) else "it is gear")
    text = form.offer(TEXT, "#", "give it text")
    form.value(NEW)
    label = 'The gear and what it adds, as "Vest hp=+1 armor"' if is_gear else ""
    words = form.ask(CARD, text=label if text is None else "Its name, and any stats")
    kind: Kind = "gear" if is_gear else "card"
    shelf = state.library(form.state).shelves()[kind]
    typed = read_unit(words, shelf, (), cards.readers_for(kind), is_described=True)
    form.value(FACILITY)
    # With text, "Night Guard" is a whole name, and not a new card with the trait `guard`.
    if text is not None and "=" not in words and not (typed.stats and typed.name in shelf):
        known = set(chain.from_iterable(_shelves(form, Inputs(form.inputs)).values()))
        typed = Typed(menus.known_or_new(form, words, sorted(known)), (), {})
    elif form.value(FACILITY):
        raise BadInput("A Facility takes only text here.", Remedy("build one", "strike.facility"))
    elif not typed.name or not typed.stats or typed.gear:
        raise BadInput('Give one name and its stats, as in "Senior Guard atk=2 hp=4".')
    else:
        typed = typed._replace(name=menus.known_or_new(form, typed.name, shelf))
        if typed.name in shelf:
            form.reminders += _hindsight(form, kind, typed)
            form.reminders += _unreached_copies(form, typed) if kind == "card" else []
    form.keep(CARD, f"{typed.name} {cards.written(typed.stats)}".strip())
    form.keep(NAME, typed.name)


@command(
    "strike.card",
    '"Senior Guard atk=2 hp=4"',
    (CARD, GEAR, TEXT, FACILITY, NEW, NAME),
    ask=ask_card,
)
def card(table: Table, inputs: Inputs) -> Result:
    """Describe a new card or piece of gear, or correct what is known of one.

    A name that is short for a known card's means that card, unless you add --new.
    """
    kind: Kind = "gear" if inputs[GEAR] else "card"
    words = inputs[CARD].split()[len(inputs[NAME].split()) :]
    stats = stats_in(words, cards.readers_for(kind))
    if not stats:
        return _text_alone(table, inputs)
    shelf = state.library(table.state).shelves()[kind]  # as it is before the change
    (name,) = state.shelve(table, kind, {inputs[NAME]: stats})
    old, new = cards.written(shelf.get(name, {})), cards.written(shelf.get(name, {}) | stats)
    changes = changed(name, old, new)
    if inputs.has(TEXT):
        changes += _rewritten(table, kind, name, inputs[TEXT])
    said = "corrected to" if name in shelf else "added as a new card, with"
    return with_deaths(table, {}, Result(f"{name} is {said} {new}.", changes))


def _shelves(table: Table, inputs: Inputs) -> dict[FileKind, list[str]]:
    """The names that may be given text, by kind."""
    library = state.library(table.state)
    facilities = [*library.facilities, *state.any_game(table.state)["facilities"]]
    if inputs[GEAR]:
        return {"gear": list(library.gear)}
    if inputs[FACILITY]:
        return {"facility": facilities}
    return {"card": list(library.cards), "gear": list(library.gear), "facility": facilities}


def _text_alone(table: Table, inputs: Inputs) -> Result:
    """Give text to the card, gear or Facility of this name, or else to a new one."""
    name, text, shelves = inputs[NAME], inputs[TEXT], _shelves(table, inputs)
    holding = [kind for kind, names in shelves.items() if name in names]
    changes = _rewritten(table, next(iter(holding or shelves)), name, text)
    if not holding:
        return Result(f"{name} is added, with its text and no stats yet.", changes)
    return Result(f"{name} has {'its' if text else 'no'} text.", changes)


def _rewritten(table: Table, kind: FileKind, name: str, text: str) -> list[Change]:
    old = state.library(table.state).texts.get(kind, {}).get(name, "")
    state.write_texts(table, kind, {name: text})
    return changed(f"{name}'s text", shortened(old), shortened(text))


def _unreached_copies(table: Table, correction: Typed) -> list[str]:
    """Name the copies that were given stats of their own, and so do not follow their card."""
    game = state.any_game(table.state)
    copies = [
        state.with_owner(game, name)
        for name, unit in game["units"].items()
        if unit["card"] == correction.name
        and any(unit["own"].get(stat, value) != value for stat, value in correction.stats.items())
    ]
    staying = f"Stats given to {listed(copies)} alone stay as they are."
    return [Advice(staying, Remedy("change them", "strike.adjust"))] if copies else []


def _hindsight(table: Table, kind: Kind, correction: Typed) -> list[str]:
    """Name this game's strikes that would have gone otherwise, and how to rule on them again."""
    differing: list[str] = []
    amend_before: list[str] = []
    covered = False
    """Whether the last of those amends still reaches this far."""
    for moment in table.timeline().moments():
        n = str(moment.event["n"])
        if moment.event["kind"] == "strike.start":
            differing, amend_before, covered = [], [], False
        elif moment.event["kind"] in ("strike.card", "strike.load"):
            written = moment.event.get("set", {}).get(OWN_CARDS.name, {}).get(kind, {})
            if written.get(correction.name, {}).keys() & correction.stats.keys():
                covered = False
        elif moment.event["kind"] == "strike.resolve" and _differs(table, moment, kind, correction):
            differing.append(n)
            if not covered:
                amend_before.append(n)
            covered = True
    if not differing:
        return []
    which = "The strike in event" if len(differing) == 1 else "The strikes in events"
    words = str(correction)
    # Double quotes suit every shell, unless the words hold what a shell reads inside them.
    words = shell.quote(words) if re.search(r'["$`\\!%]', words) else f'"{words}"'
    command = f"strike card {words}{' --gear' if kind == 'gear' else ''}"
    return [
        f"{which} {listed(differing)} would have gone otherwise. "
        "To rule again, and strike out whatever then becomes illegal:",
        *(Pasteable(f"referee amend {n} --void-illegal --before {command}") for n in amend_before),
    ]


def _differs(table: Table, strike: Moment, kind: Kind, correction: Typed) -> bool:
    if not _involves(strike, correction.name):
        return False
    before = strike.before | {"data": table.state["data"]}
    shelves: Data = {"card": {}, "gear": {}, kind: {correction.name: correction.stats}}
    corrected = applied(before, {"set": {OWN_CARDS.name: shelves}})
    return _outcome(table, strike, before) != _outcome(table, strike, corrected)


def _involves(strike: Moment, name: str) -> bool:
    for role in ROLES:
        words = strike.inputs.get(role, "")
        unit = state.any_game(strike.before)["units"].get(name_in(words))
        if name in words or (unit and name in (unit["card"], *unit["gear"])):
            return True
    return False


def _outcome(table: Table, strike: Moment, before: Data) -> Data | None:
    """What a recorded strike comes to from this state; None if it cannot be made."""
    then = Table(before, table.rules, table.timeline)
    try:
        return dict(strikes.resolve.run(then, Inputs(strike.inputs)).data)
    except RefereeError:
        return None
