"""Reading a group's card file, as TOML or a spreadsheet."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from referee.core import values
from referee.core.display import Paragraph
from referee.core.errors import BadInput
from referee.core.fields import ENCODING, Field
from referee.core.form import Form
from referee.core.values import Data, folded, listed, quoted, suggestion
from referee.files import columns
from referee.games.strike import cards
from referee.games.strike.card_file.entries import STATS, Fields, entries_in
from referee.games.strike.cards import FacilityCard, FileKind, Kind, Readers, Stats
from referee.games.strike.state import OwnCards, own_shelf

MOST_CARDS = 2000
_ASKED = (
    columns.Wanted("name", "the card's name"),
    columns.Wanted("atk", "its ATK", optional=True),
    columns.Wanted("hp", "its HP", optional=True),
)
_BLANK = ("", "-", "–", "—", "?", "n/a", "none")
_TICKS = ("x", "✓", "✔")
FORMULA_SIGNS = "=+-@＝＋－＠"
"""A spreadsheet works out a cell that begins with one of these, unless a ' comes first."""
_TERM = re.compile(
    r"(?P<lead>[+-][0-9]+) *(?P<led>atk|hp|hack)\b"
    r"|(?P<word>[^\s=:+]+)(?:[ =:]*(?P<number>[+-]?[0-9]+)|[ =:]+(?P<answer>yes|no)\b)?"
)


def is_blank(value: object) -> bool:
    return str(value).strip().casefold() in _BLANK


class _Card(NamedTuple):
    where: str
    kind: FileKind
    name: str
    stats: Any
    text: str


class _EntryReader:
    """Reads entries, and keeps a list of what it could not read, which never rejects a file."""

    def __init__(self) -> None:
        self._traits: dict[str, None] = {}
        self._values: dict[str, None] = {}

    def passed_over(self) -> list[str]:
        said = []
        if self._traits:
            traits = listed([quoted(trait) for trait in self._traits])
            hint = suggestion(next(iter(self._traits)), cards.TRAITS, "")
            hint = hint if len(self._traits) == 1 else ""
            said.append(f"Traits that no rule here knows: {traits}. {hint}".strip())
        if self._values:
            said.append(f"No stat can be read from {listed(list(self._values), 'or')}.")
        return said

    def card(self, where: str, kind: FileKind, fields: Fields) -> _Card:
        name = cards.card_name(dict(fields).get("name", ""))
        text = self._text(name, dict(fields).get("text", ""))
        stats = [(key, value) for key, value in fields if key in STATS and not is_blank(value)]
        if kind != "facility":
            return _Card(where, kind, name, self._stats(kind, name, stats), text)
        facility = self._facility(name, dict(stats))
        if not facility and not text:
            raise BadInput(f"The Facility {name} has no Integrity or GRANTS.")
        return _Card(where, kind, name, facility, text)

    def _stats(self, kind: Kind, name: str, fields: Fields) -> Stats:
        readers = cards.readers_for(kind)
        pairs: list[tuple[str, object]] = []
        for field, value in fields:
            if field == "traits":
                for phrase in _phrases(value):
                    if traits := _read_phrase(phrase, readers):
                        pairs += traits.items()
                    else:
                        self._traits[phrase] = None
                continue
            try:
                pairs += cards.read_stats([(field, _plain(field, value))], readers).items()
            except BadInput:
                self._pass_over(name, field, value)
        return cards.read_stats(pairs, readers)

    def _facility(self, name: str, given: Data) -> FacilityCard:
        card = FacilityCard()
        if "integrity" not in given and "hp" in given:  # a sheet may have one column for both
            given["integrity"] = given.pop("hp")
        for field, value in given.items():
            if field == "grants" and (grants := _read_grants(value)):
                card["grants"] = grants
            elif field == "integrity":
                try:
                    card["integrity"] = values.positive_stat(_plain(field, value))
                except BadInput:
                    self._pass_over(name, field, value)
            elif str(value).casefold() not in ("0", "no", "false"):
                self._pass_over(name, field, value)
        return card

    def _text(self, name: str, value: object) -> str:
        words = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        if is_blank(words):
            return ""
        try:
            return cards.card_text(re.sub(f"^'(?=[{re.escape(FORMULA_SIGNS)}])", "", words))
        except BadInput:
            self._values[f"{name}'s text (it holds at most {cards.MAX_TEXT:,} characters)"] = None
            return ""

    def _pass_over(self, name: str, field: str, value: object) -> None:
        is_large = re.fullmatch("[1-9][0-9]{3,}", str(value))
        limit = f" (a stat is at most {values.MAX_STAT:,})" if is_large else ""
        self._values[f"{name}'s {field.upper()} {quoted(value)}{limit}"] = None


def _plain(field: str, value: object) -> object:
    if field in cards.TRAITS:
        return str(value).casefold() in _TICKS or value
    return re.sub(r"[.,]0{1,2}$", "", str(value))  # a spreadsheet may write 2 as 2.00


def _phrases(value: object) -> list[str]:
    if isinstance(value, dict):
        value = [cards.spelled_stat(key, each) for key, each in value.items()]
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    phrases = (phrase.strip(" \t.") for phrase in re.split(r"[,;|/&\n]|\band\b", text))
    return [phrase for phrase in phrases if not is_blank(phrase)]


def _read_phrase(phrase: str, readers: Readers) -> Stats:
    """Read all of a phrase such as "guard HACK 1", or none of it: Armor Piercing is no ARMOR."""
    pairs: list[tuple[str, object]] = []
    for term in _TERM.finditer(values.typed(phrase).casefold()):
        word = term["led"] or term["word"]
        value = term["lead"] or term["number"] or term["answer"] or True
        if word not in readers and word not in cards.SYNONYMS:
            return {}
        pairs.append((word, value))
    try:
        return cards.read_stats(pairs, readers)
    except BadInput:
        return {}


def _read_grants(value: object) -> Stats:
    """Read GRANTS such as "HP +1, guard". Other wording may hold a condition, so none is read."""
    grants: Stats = {}
    for phrase in _phrases(value):
        stats = _read_phrase(phrase, cards.ADDED)
        if not stats:
            return {}
        grants |= {stat: amount for stat, amount in stats.items() if amount}
    return grants


class CardFile(NamedTuple):
    shelves: OwnCards
    passed_over: list[str]


def read_or_ask(form: Form, file: str, flag: Field[str]) -> OwnCards:
    """A file's cards. A terminal asks about unknown columns, and keeps the answer as `flag`."""

    def read(mapping: str | None) -> OwnCards:
        loaded, passed_over = read_cards(Path(file), form.value(ENCODING), mapping)
        if not any(loaded.values()):
            raise BadInput(" ".join([f"{file} holds no cards with stats.", *passed_over[:2]]))
        form.reminders += [f"Passed over in {Path(file).name}: {what}" for what in passed_over[:10]]
        return loaded

    try:
        return read(form.value(flag))
    except columns.UnknownColumns as unknown:
        if form.gave(flag):
            raise
        doubt = unknown
    flags = {flag.name: columns.spelled(columns.pick_columns(form, doubt, _ASKED))}
    try:
        loaded = read(flags[flag.name])
    except BadInput as failure:
        columns.refuse(form, failure, doubt)
    examples = [*loaded["card"].items(), *loaded["gear"].items()]
    shown = [Paragraph(f"{name}: {cards.written(stats)}", indent=2) for name, stats in examples[:1]]
    columns.pick_reading(form, [columns.Reading(flags, "Yes, load the cards", shown)], doubt)
    return loaded


def read_cards(path: Path, encoding: str | None = None, flag: str | None = None) -> CardFile:
    """Read a file, with the columns that `flag` names as --columns does."""
    passed_over: list[str] = []
    copies: dict[tuple[FileKind, str], list[_Card]] = {}
    reader = _EntryReader()
    for where, kind, fields in entries_in(path, encoding, flag, passed_over):
        try:
            card = reader.card(where, kind, fields)
        except BadInput as error:
            if kind != "facility":  # a Facility's Integrity can be given when it is built
                raise BadInput(f"{path}, {where}: {error}") from None
            passed_over.append(f"At {where}: {error}")
            continue
        copies.setdefault((kind, folded(card.name)), []).append(card)
        if len(copies) > MOST_CARDS:
            raise BadInput(f"{path} is past the limit of {MOST_CARDS:,} cards; split it.")
    shelves, left_out = _shelved(copies.values())
    return CardFile(shelves, left_out + reader.passed_over() + passed_over)


def _shelved(copies: Iterable[list[_Card]]) -> tuple[OwnCards, list[str]]:
    """Shelve each card once, though it may have several rows. If they differ, it is only named."""
    shelves, left_out = OwnCards(card={}, gear={}), []
    for first, *others in copies:
        if rival := next((card for card in others if card.stats != first.stats), None):
            left_out.append(
                f"{first.name} is left out, since {first.where} and {rival.where} give it "
                "different stats; keep one of them, or rename one."
            )
            continue
        own_shelf(shelves, first.kind)[first.name] = first.stats
        if text := next((card.text for card in (first, *others) if card.text), ""):
            shelves.setdefault("text", {}).setdefault(first.kind, {})[first.name] = text
    return shelves, left_out
