"""The commands for a group's own cards: `cards` and `load`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from referee.core.command import Command, Lookup
from referee.core.display import Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import (
    ENCODING,
    Inputs,
    Syntax,
    path,
    stored,
    switch,
)
from referee.core.form import Form
from referee.core.names import among, counted, folded, listed, matches
from referee.core.result import Export, Result
from referee.core.table import Table
from referee.core.values import Data
from referee.files import columns
from referee.files.columns import (
    Part,
    Reading,
    UnknownColumns,
    columns_field,
    how_to_repeat,
    pick_columns,
    pick_reading,
    refuse,
)
from referee.games.strike import cards, state, view
from referee.games.strike.cards import FacilityCard, FileKind, Kind, Stats
from referee.games.strike.commands.effects import bury
from referee.games.strike.state import STRIKE, OwnCards, own_cards

CARDS = path("cards", "The group's card file: TOML or a spreadsheet")
FILE = path("cards", CARDS.label, Syntax.ARGUMENT)
LOADED = stored("loaded", "the cards that were read", OwnCards)._replace(depends_on=[CARDS.name])
NEW = switch("new", "Make a new one, although its name is short for a known one's")
COLUMNS = columns_field("name=A,hp=def")
CARD_FILE = (CARDS, ENCODING, COLUMNS, LOADED)
SAVE = path("save", "Add the stats that you gave tonight to this card file (TOML or CSV)")
_PARTS = (
    Part("name", "the card's name"),
    Part("atk", "its ATK", optional=True),
    Part("hp", "its HP", optional=True),
)


def known_or_new(typed: str, names: Collection[str], *, is_new: bool) -> str:
    """The known name that fits what was typed, or else that as a new name."""
    fitting = [
        name for name in matches(typed, names) if not is_new or folded(name) == folded(typed)
    ]
    return among(typed, fitting) if fitting else typed


def shelve(table: Table, kind: Kind, described: Mapping[str, Stats]) -> None:
    """Add or correct cards, each under the spelling that it already has."""
    shelf, own = state.library(table.state).shelf(kind), own_cards(table)[kind]
    for name, stats in described.items():
        own.setdefault(shelf.spelling(name), {}).update(stats)


def _shelve_facilities(table: Table, described: Mapping[str, FacilityCard]) -> None:
    own = own_cards(table).setdefault("facility", {})
    spellings = {folded(name): name for name in own}
    for name, card in described.items():
        own.setdefault(spellings.get(folded(name), name), {}).update(card)


def write_texts(table: Table, kind: FileKind, texts: Mapping[str, str]) -> None:
    """Give cards their text, and shelve any that is new. An empty text takes it away."""
    if kind == "facility":
        _shelve_facilities(table, {name: {} for name in texts})
    else:
        shelve(table, kind, {name: {} for name in texts})
    own = own_cards(table)
    spellings = {folded(name): name for name in own[kind]}
    written = own.setdefault("text", {}).setdefault(kind, {})
    for name, text in texts.items():
        if text:
            written[spellings[folded(name)]] = text
        else:
            written.pop(spellings[folded(name)], None)


def _read(form: Form, file: str, columns: str | None) -> OwnCards:
    from referee.games.strike.card_file.reading import read_cards

    loaded, passed_over = read_cards(Path(file), form.value(ENCODING), columns)
    if not any(loaded.values()):
        raise BadInput(" ".join([f"{file} holds no cards with stats.", *passed_over[:2]]))
    form.reminders += [f"Passed over in {Path(file).name}: {what}" for what in passed_over[:10]]
    return loaded


def _read_or_ask(form: Form, file: str) -> OwnCards:
    """A file's cards. A terminal asks about columns that referee does not know."""
    try:
        return _read(form, file, form.value(COLUMNS))
    except UnknownColumns as unknown:
        if form.gave(COLUMNS):
            raise
        doubt = unknown
    flags = {COLUMNS.name: columns.spelled(pick_columns(form, doubt, _PARTS))}
    try:
        loaded = _read(form, file, flags[COLUMNS.name])
    except BadInput as failure:
        refuse(form, failure, doubt)
    examples = [(name, stats) for kind in cards.KINDS for name, stats in loaded[kind].items()]
    shown = [Paragraph(f"{name}: {cards.written(stats)}", indent=2) for name, stats in examples[:1]]
    pick_reading(form, [Reading(flags, "Yes, load the cards", shown)], doubt)
    form.keep(COLUMNS, flags[COLUMNS.name])
    form.reminders += how_to_repeat(flags)
    return loaded


def ask_card_file(form: Form) -> None:
    """Read the card file, if one was named.

    The event keeps the cards, so the log stands alone, and a correction can do without the file.
    """
    if file := form.value(CARDS):
        loaded = (None if Path(file).exists() else form.value(LOADED)) or _read_or_ask(form, file)
        form.keep(LOADED, loaded)
        shelve_loaded(form, loaded)


def shelve_loaded(table: Table, loaded: OwnCards | None) -> None:
    if loaded is None:
        return
    for kind in cards.KINDS:
        shelve(table, kind, loaded[kind])
    if "facility" in loaded:
        _shelve_facilities(table, loaded["facility"])
    for any_kind, texts in loaded.get("text", {}).items():
        write_texts(table, any_kind, texts)


def settled(table: Table, result: Result) -> Result:
    """A corrected card may leave a copy in play with no HP."""
    if game := table.section(STRIKE):
        burial = bury(table, game)
        return result._replace(
            verdict=result.verdict + view.deaths(game, burial.names),
            changes=[*result.changes, *burial.changes],
            steps=burial.steps,
        )
    return result


def ask_load(form: Form) -> None:
    form.ask(FILE)
    ask_card_file(form)


def load(table: Table, inputs: Inputs) -> Result:
    """Add the cards, gear and Facilities in a group's own file."""
    shelve_loaded(table, inputs[LOADED])
    loaded: Data = dict(inputs[LOADED])
    counts = {kind: len(loaded.get(kind, ())) for kind in (*cards.KINDS, "facility")}
    said = [
        counted(counts["card"], "card"),
        counted(counts["gear"], "piece of gear", "pieces of gear"),
    ]
    if counts["facility"]:
        said.append(counted(counts["facility"], "Facility", "Facilities"))
    verdict = f"Loaded {listed(said)}."
    return settled(table, Result(verdict, data=counts))


def show(form: Form) -> Result:
    """List the known cards and gear, or save the stats that you gave tonight to a file."""
    ask_card_file(form)
    library = state.library(form.state)
    if target := form.value(SAVE):
        from referee.games.strike.card_file.saving import merge

        own = state.OWN_CARDS.get(form.state)
        if not own:
            raise BadInput("Nothing has been learned or loaded yet, so there is nothing to save.")
        merged = merge(Path(target), own, form.value(ENCODING))
        differs = f"The file gives other stats for {listed(merged.disputed)}, and keeps them."
        return Result(
            f"{target} gains stats for {counted(merged.added, 'card')}.",
            data={"saved": merged.added},
            reminders=[differs] if merged.disputed else [],
            export=Export(target, merged.text, adds=True) if merged.added else None,
        )
    rows = [
        (name, kind, cards.written(stats), " ".join(stats.get("inferred", ())))
        for kind, shelf in (("Personnel", library.cards), ("gear", library.gear))
        for name, stats in shelf.items()
    ]
    rows += [
        (name, "Facility", view.facility_card(card), "")
        for name, card in library.facilities.items()
    ]
    shelves: dict[FileKind, Data] = {
        "card": dict(library.cards),
        "gear": dict(library.gear),
        "facility": dict(library.facilities),
    }
    said = []
    for kind, texts in library.texts.items():
        for name, text in texts.items():
            shelves[kind][name] = shelves[kind].get(name, {}) | {"text": text}
            said.append((name, text))
    text_grid = [Grid(("Card", "Its text, which referee does not rule on"), said)] if said else []
    note = Paragraph("A missing ATK, HP or RAIDER is asked for when it first matters.", Style.ASIDE)
    return Result(
        f"{counted(len(rows), 'card')} known.",
        data={"cards": shelves["card"], "gear": shelves["gear"], "facilities": shelves["facility"]},
        blocks=[Grid(("Card", "Kind", "Stats", "Our inference"), rows), *text_grid, note],
    )


COMMANDS = (
    Lookup("strike.cards", show, "strike cards --save ours.toml", (*CARD_FILE, SAVE), "c"),
    Command(
        "strike.load",
        load,
        "strike load ours.toml",
        (FILE, ENCODING, COLUMNS, LOADED),
        ask=ask_load,
    ),
)
