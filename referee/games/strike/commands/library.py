"""The commands for a group's own cards: `cards` and `load`."""

from collections.abc import Mapping
from pathlib import Path

from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import (
    ENCODING,
    Form,
    path,
    stored,
)
from referee.core.names import counted, folded, listed
from referee.core.result import Export, Result
from referee.games.strike import cards, state, verdicts, view
from referee.games.strike.cards import FacilityCard, Kind, Stats
from referee.games.strike.commands.aftermath import bury
from referee.games.strike.participants import (
    own_cards,
)
from referee.games.strike.state import STRIKE, OwnCards

CARDS = path("cards", "The group's card file: TOML or a spreadsheet")
FILE = path("cards", CARDS.label, Form.ARGUMENT)
LOADED = stored("loaded", "the cards that were read", OwnCards)
CARD_FILE = (CARDS, ENCODING, LOADED)
SAVE = path("save", "Add the stats that you gave tonight to this card file (TOML or CSV)")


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


def load_given(call: Call, file: str | None = None) -> list[str]:
    """Take in a card file, if one was named, and say what in it was passed over.

    The event keeps the cards, so the log stands alone.
    """
    file, passed_over = file or call.value(CARDS), list[str]()
    if file is None:
        return []
    loaded = call.recorded(LOADED, CARDS, file, gone=not Path(file).exists())
    if loaded is None:
        from referee.games.strike.card_files import read_cards

        loaded, passed_over = read_cards(Path(file), call.value(ENCODING))
        if not any(loaded.values()):
            raise BadInput(" ".join([f"{file} holds no cards with stats.", *passed_over[:2]]))
        call.keep(LOADED, loaded)
    for kind in cards.KINDS:
        shelve(call, kind, loaded[kind])
    if "facility" in loaded:
        _shelve_facilities(call, loaded["facility"])
    return [f"Passed over in {Path(file).name}: {what}" for what in passed_over[:10]]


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
    note = Paragraph("A missing ATK, HP or RAIDER is asked for when it first matters.", Style.ASIDE)
    return Result(
        f"{counted(len(rows), 'card')} known.",
        data={name: dict(shelf) for name, shelf in library._asdict().items()},
        blocks=[Grid(("Card", "Kind", "Stats", "Our inference"), rows), note],
        reminders=reminders,
    )


COMMANDS = (
    Command(
        "strike.cards", show, "strike cards --save ours.toml", (*CARD_FILE, SAVE), Use.LOOKS, "c"
    ),
    Command(
        "strike.load", load, "strike load ours.toml", (FILE, ENCODING, LOADED), added=["facility"]
    ),
)
