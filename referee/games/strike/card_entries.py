"""One card, piece of gear or Facility, from the fields that a card file gives it."""

import re
from collections.abc import Sequence
from typing import Any

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import listed, suggestion
from referee.core.values import quoted
from referee.games.strike import cards
from referee.games.strike.cards import FacilityCard, Kind, Readers, Stats

Fields = Sequence[tuple[str, Any]]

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


class EntryReader:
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

    def stats(self, kind: Kind, name: str, fields: Fields) -> Stats:
        readers = cards.readers_for(kind)
        pairs: list[tuple[str, object]] = []
        for field, value in fields:
            if is_blank(value):
                continue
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

    def facility(self, name: str, fields: Fields) -> FacilityCard:
        card = FacilityCard()
        given = {field: value for field, value in fields if not is_blank(value)}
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

    def text(self, name: str, value: object) -> str:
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
    """Such as "Raider" or "guard HACK 1". It is all read or none is: Armor Piercing is no ARMOR."""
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
    """Such as "HP +1, guard". Any other wording may hold a condition, so none of it is read."""
    grants: Stats = {}
    for phrase in _phrases(value):
        stats = _read_phrase(phrase, cards.ADDED)
        if not stats:
            return {}
        grants |= {stat: amount for stat, amount in stats.items() if amount}
    return grants
