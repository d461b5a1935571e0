"""The commands for a group's own cards: `cards`, `card` and `load`."""

from pathlib import Path

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, Use
from referee.core.display import Grid, Paragraph, Style
from referee.core.errors import BadInput
from referee.core.fields import (
    ENCODING,
    Field,
    Form,
    path,
    stored,
    switch,
)
from referee.core.names import counted, folded, listed
from referee.core.result import Export, Result, changed
from referee.games.strike import cards, state
from referee.games.strike.cards import Kind, Stats
from referee.games.strike.commands.aftermath import bury
from referee.games.strike.notation import read_unit
from referee.games.strike.participants import (
    own_cards,
)
from referee.games.strike.state import STRIKE, OwnCards

CARDS = path("cards", "The group's card file: TOML or a spreadsheet")
FILE = path("cards", CARDS.label, Form.ARGUMENT)
LOADED = stored("loaded", "the cards that were read", OwnCards)
CARD_FILE = (CARDS, ENCODING, LOADED)
SAVE = path("save", "Add what play has taught to this card file (TOML or CSV)")
CARD = Field(
    "card", 'Its name and stats, as "Senior Guard atk=2 hp=4"', values.remark, Form.ARGUMENT
)
GEAR = switch("gear", "Is it gear?")


def _shelve(call: Call, kind: Kind, name: str, stats: Stats) -> str:
    """Add or correct a card, under the spelling it already has."""
    shelf = state.library(call.state).shelf(kind)
    name = next((known for known in shelf if folded(known) == folded(name)), name)
    own_cards(call)[kind].setdefault(name, {}).update(stats)
    return name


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
        for name, stats in loaded[kind].items():
            _shelve(call, kind, name, stats)
    return [f"Passed over in {Path(file).name}: {what}" for what in passed_over[:10]]


def _settled(call: Call, result: Result) -> Result:
    """A corrected card may leave a copy in play with no HP."""
    if table := call.section(STRIKE):
        burial = bury(call, table)
        return result._replace(changes=[*result.changes, *burial.changes], steps=burial.steps)
    return result


def load(call: Call) -> Result:
    """Add the cards and gear in a group's own file."""
    reminders = load_given(call, call.ask(FILE))
    counts: dict[str, int] = {kind: len(call.inputs[LOADED.name][kind]) for kind in cards.KINDS}
    gear = counted(counts["gear"], "piece of gear", "pieces of gear")
    verdict = f"Loaded {counted(counts['card'], 'card')} and {gear}."
    return _settled(call, Result(verdict, data=counts, reminders=reminders))


def card(call: Call) -> Result:
    """Describe a new card or piece of gear, or correct what is known of one."""
    text = call.ask(CARD)
    kind: Kind = "gear" if call.ask(GEAR, False) else "card"
    shelf = state.library(call.state).shelf(kind)
    typed = read_unit(text, shelf, (), cards.readers_for(kind))
    if not typed.name or not typed.stats or typed.gear:
        raise BadInput('Give one name and its stats, as in "Senior Guard atk=2 hp=4".')
    name = _shelve(call, kind, cards.card_name(typed.name), typed.stats)
    old = shelf.get(name, {})
    changes = changed(name, cards.written(old), cards.written(old | typed.stats))
    return _settled(
        call, Result(f"{name} is {'corrected' if name in shelf else 'added'}.", changes)
    )


def show(call: Call) -> Result:
    """List the known cards and gear, or save what play has taught to a card file."""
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
            export=Export(target, merged.text) if merged.added else None,
        )
    rows = [
        (name, kind, cards.written(stats), " ".join(stats.get("inferred", ())))
        for kind, shelf in (("Personnel", library.cards), ("gear", library.gear))
        for name, stats in shelf.items()
    ]
    note = Paragraph("A missing ATK, HP or RAIDER is asked for when it first matters.", Style.ASIDE)
    return Result(
        f"{counted(len(rows), 'card')} known.",
        data=library._asdict(),
        blocks=[Grid(("Card", "Kind", "Stats", "Our inference"), rows), note],
        reminders=reminders,
    )


COMMANDS = (
    Command(
        "strike.cards", show, "strike cards --save ours.toml", (*CARD_FILE, SAVE), Use.LOOKS, "c"
    ),
    Command("strike.card", card, 'strike card "Senior Guard atk=2 hp=4"', (CARD, GEAR)),
    Command("strike.load", load, "strike load ours.toml", (FILE, ENCODING, LOADED)),
)
