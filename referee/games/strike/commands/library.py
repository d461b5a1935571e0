"""The commands for a group's own cards: `cards` and `load`."""

from collections.abc import Mapping
from pathlib import Path

from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import (
    ENCODING,
    Syntax,
    path,
    stored,
)
from referee.core.names import counted, folded, listed
from referee.core.result import Export, Result
from referee.core.values import Data
from referee.files import column_flag
from referee.files.column_prompts import (
    Part,
    Reading,
    columns_field,
    how_to_repeat,
    pick_columns,
    pick_reading,
    refuse,
)
from referee.files.outlines import UnknownColumns
from referee.games.strike import cards, state, verdicts, view
from referee.games.strike.cards import FacilityCard, FileKind, Kind, Stats
from referee.games.strike.commands.aftermath import bury
from referee.games.strike.participants import (
    own_cards,
)
from referee.games.strike.state import STRIKE, OwnCards

CARDS = path("cards", "The group's card file: TOML or a spreadsheet")
FILE = path("cards", CARDS.label, Syntax.ARGUMENT)
LOADED = stored("loaded", "the cards that were read", OwnCards)
COLUMNS = columns_field("name=A,hp=def")
CARD_FILE = (CARDS, ENCODING, COLUMNS, LOADED)
SAVE = path("save", "Add the stats that you gave tonight to this card file (TOML or CSV)")
_PARTS = (
    Part("name", "the card's name"),
    Part("atk", "its ATK", optional=True),
    Part("hp", "its HP", optional=True),
)


def shelve(call: Call, kind: Kind, described: Mapping[str, Stats]) -> None:
    """Add or correct cards, each under the spelling that it already has."""
    shelf, own = state.library(call.state).shelf(kind), own_cards(call)[kind]
    for name, stats in described.items():
        own.setdefault(shelf.spelling(name), {}).update(stats)


def _shelve_facilities(call: Call, described: Mapping[str, FacilityCard]) -> None:
    own = own_cards(call).setdefault("facility", {})
    spellings = {folded(name): name for name in own}
    for name, card in described.items():
        own.setdefault(spellings.get(folded(name), name), {}).update(card)


def write_texts(call: Call, kind: FileKind, texts: Mapping[str, str]) -> None:
    """Give cards their text, and shelve any that is new. An empty text takes it away."""
    if kind == "facility":
        _shelve_facilities(call, {name: {} for name in texts})
    else:
        shelve(call, kind, {name: {} for name in texts})
    own = own_cards(call)
    spellings = {folded(name): name for name in own[kind]}
    written = own.setdefault("text", {}).setdefault(kind, {})
    for name, text in texts.items():
        if text:
            written[spellings[folded(name)]] = text
        else:
            written.pop(spellings[folded(name)], None)


def _read(call: Call, file: str, columns: str | None) -> tuple[OwnCards, list[str]]:
    from referee.games.strike.card_files import read_cards

    loaded, passed_over = read_cards(Path(file), call.value(ENCODING), columns)
    if not any(loaded.values()):
        raise BadInput(" ".join([f"{file} holds no cards with stats.", *passed_over[:2]]))
    return loaded, [f"Passed over in {Path(file).name}: {what}" for what in passed_over[:10]]


def _read_or_ask(call: Call, file: str) -> tuple[OwnCards, list[str]]:
    """A file's cards, and reminders. A terminal asks about columns that referee does not know."""
    try:
        return _read(call, file, call.value(COLUMNS))
    except UnknownColumns as doubt:
        if not call.will_ask(COLUMNS):
            raise
        flags = {COLUMNS.name: column_flag.spelled(pick_columns(call, doubt, _PARTS))}
    try:
        loaded, reminders = _read(call, file, flags[COLUMNS.name])
    except BadInput as failure:
        refuse(call, failure)
    examples = [(name, stats) for kind in cards.KINDS for name, stats in loaded[kind].items()]
    shown = [Paragraph(f"{name}: {cards.written(stats)}", indent=2) for name, stats in examples[:1]]
    pick_reading(call, [Reading(flags, "Yes, load the cards", shown)])
    call.keep(COLUMNS, flags[COLUMNS.name])
    return loaded, reminders + how_to_repeat(flags)


def load_given(call: Call, file: str | None = None) -> list[str]:
    """Take in a card file, if one was named, and say what in it was passed over.

    The event keeps the cards, so the log stands alone.
    """
    file, reminders = file or call.value(CARDS), list[str]()
    if file is None:
        return []
    loaded = call.recorded(LOADED, CARDS, file, gone=not Path(file).exists())
    if loaded is None:
        loaded, reminders = _read_or_ask(call, file)
        call.keep(LOADED, loaded)
    for kind in cards.KINDS:
        shelve(call, kind, loaded[kind])
    if "facility" in loaded:
        _shelve_facilities(call, loaded["facility"])
    for any_kind, texts in loaded.get("text", {}).items():
        write_texts(call, any_kind, texts)
    return reminders


def settled(call: Call, result: Result) -> Result:
    """A corrected card may leave a copy in play with no HP."""
    if game := call.section(STRIKE):
        burial = bury(call, game)
        return result._replace(
            verdict=result.verdict + verdicts.deaths(game, burial.names),
            changes=[*result.changes, *burial.changes],
            steps=burial.steps,
        )
    return result


def load(call: Call) -> Result:
    """Add the cards, gear and Facilities in a group's own file."""
    reminders = load_given(call, call.ask(FILE))
    loaded = call.inputs[LOADED.name]
    counts = {kind: len(loaded.get(kind, ())) for kind in (*cards.KINDS, "facility")}
    said = [
        counted(counts["card"], "card"),
        counted(counts["gear"], "piece of gear", "pieces of gear"),
    ]
    if counts["facility"]:
        said.append(counted(counts["facility"], "Facility", "Facilities"))
    verdict = f"Loaded {listed(said)}."
    return settled(call, Result(verdict, data=counts, reminders=reminders))


def show(call: Call) -> Result:
    """List the known cards and gear, or save the stats that you gave tonight to a file."""
    reminders = load_given(call)
    library = state.library(call.state)
    if target := call.value(SAVE):
        from referee.games.strike.card_exports import merge

        own = state.OWN_CARDS.get(call.state)
        if not own:
            raise BadInput("Nothing has been learned or loaded yet, so there is nothing to save.")
        merged = merge(Path(target), own, call.value(ENCODING))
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
        reminders=reminders,
    )


COMMANDS = (
    Command(
        "strike.cards", show, "strike cards --save ours.toml", (*CARD_FILE, SAVE), Use.LOOKS, "c"
    ),
    Command(
        "strike.load",
        load,
        "strike load ours.toml",
        (FILE, ENCODING, COLUMNS, LOADED),
    ),
)
