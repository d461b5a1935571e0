"""Exercise files: finding one, and reading it however its keys and values were typed."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import folded, match, suggestion
from referee.core.values import Data, quoted
from referee.files.builtin import data_path
from referee.files.text import decode, read_bytes
from referee.files.toml import parse_toml
from referee.games.situation.state import Card, Exercise, Scene

MOST_ROUNDS = 100
MOST_ITEMS = 500
MOST_LISTED = 20
"""Of a round's questions, or of a round's or an item's kinds."""
MOST_BYTES = 1_000_000

Reader = Callable[[Any], object]


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(data_path("exercises").glob("*.toml"))}


def locate(raw: object) -> str:
    """A built-in exercise's full name, or the path of a file."""
    text = values.file_name(raw)
    if text in built_in() or re.search(r"[./\\]", text) or Path(text).is_file():
        return text
    words = {f"{name}: {read(name)['title']}": name for name in built_in()}
    return words[match(text, words, "exercise file or built-in exercise")]


def source(name: str) -> str:
    """The text of a built-in exercise or of a file. A built-in name never means a file."""
    raw = read_bytes(built_in().get(name, Path(name)))
    if len(raw) > MOST_BYTES:
        raise BadInput(f"{name} is over an exercise's limit of 1 MB; split it in two.")
    return decode(raw, name)


def read(name: str) -> Exercise:
    advice = 'Put text in straight quotes, "like this", and text of several lines in """.'
    document = parse_toml(_unpasted(source(name)), name, advice)
    try:
        return _exercise(document, Path(name).stem)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from None


def _unpasted(text: str) -> str:
    """Without what pasting from a page or a chat brings along: code fences and no-break spaces."""
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    return "\n".join("" if line.strip() in ("```", "```toml") else line for line in lines)


def _words(raw: object) -> str:
    if isinstance(raw, list | dict | bool):
        raise BadInput('it must be text in quotes, "like this".')
    return values.note(str(raw))


def _name(raw: object) -> str:
    return values.name(_words(raw))


def _number(read_whole: Callable[[object], int]) -> Reader:
    return lambda raw: read_whole(int(raw) if isinstance(raw, float) and raw.is_integer() else raw)


def _side(raw: object) -> str:
    word = folded(_words(raw)).removesuffix(".")
    if word in ("attackers", "attacker", "attack"):
        return "attackers"
    if word in ("defenders", "defender", "defence", "defense"):
        return "defenders"
    raise BadInput(f'{quoted(raw)} is neither "attackers" nor "defenders".')


def _texts(raw: object) -> list[str]:
    return _few([_words(each) for each in (raw if isinstance(raw, list) else [raw])])


def _kinds(raw: object) -> list[str]:
    kinds = [folded(kind) for text in _texts(raw) for kind in re.split("[,;]", text)]
    return [values.name(kind) for kind in _few(list(dict.fromkeys(kinds)))]


def _few(texts: Sequence[str]) -> list[str]:
    kept = [text for text in texts if text]
    if len(kept) > MOST_LISTED:
        raise BadInput(f"it lists {len(kept):,}, and the limit is {MOST_LISTED}.")
    return kept


def _tables(what: str, most: int) -> Reader:
    def read_tables(raw: object) -> list[Data]:
        tables: list[Any] = raw if isinstance(raw, list) else [raw]
        if not all(isinstance(table, dict) for table in tables):
            raise BadInput(f"begin each {what} with a line that says [[{what}]].")
        if len(tables) > most:
            raise BadInput(f"there are {len(tables):,} {what}s, and the limit is {most}.")
        return [table for table in tables if table]

    return read_tables


_EXERCISE_KEYS: Mapping[str, Reader] = {
    "name": _name,
    "audience": _words,
    "objective": _words,
    "credit": _words,
    "attackers": _number(values.points),
    "defenders": _number(values.points),
    "round": _tables("round", MOST_ROUNDS),
    "item": _tables("item", MOST_ITEMS),
}
_ROUND_KEYS: Mapping[str, Reader] = {
    "title": _name,
    "brief": _words,
    "attackers_brief": _words,
    "defenders_brief": _words,
    "notes": _words,
    "kinds": _kinds,
    "attacker_mod": _number(values.modifier),
    "defender_mod": _number(values.modifier),
    "questions": _texts,
}
_ITEM_KEYS: Mapping[str, Reader] = {
    "name": _name,
    "side": _side,
    "cost": _number(values.points),
    "bonus": _number(values.modifier),
    "text": _words,
    "kinds": _kinds,
}
_SAME_THING = ({"name", "title"}, {"cost", "price"}, {"bonus", "modifier"})


def _stem(key: str) -> str:
    """What all spellings of a key share: "Attacker Brief" and attackers_brief give the same."""
    words = re.findall(r"[^\s_'’-]+", folded(key))
    stem = "".join(word.removesuffix("s") for word in words)
    return next((min(group) for group in _SAME_THING if stem in group), stem)


def _fields(table: Data, readers: Mapping[str, Reader], needs: Sequence[str], what: str) -> Data:
    """A table's values under their proper keys. One that is left empty counts as left out."""
    proper = {_stem(key): key for key in readers}
    found: Data = {}
    for typed, raw in table.items():
        key = proper.get(_stem(typed))
        if key is None:
            raise BadInput(f"{what} cannot take the key {quoted(typed)}. {_hint(typed, readers)}")
        if key in found:
            raise BadInput(f"{what} has `{key}` under two spellings; write it one way throughout.")
        if isinstance(raw, str) and not raw.strip():
            continue
        try:
            found[key] = readers[key](raw)
        except BadInput as error:
            raise BadInput(f"{what}, `{key}`: {error}") from None
    for key in needs:
        if key not in found:
            raise BadInput(f"{what} needs `{key}`.")
    return {key: found[key] for key in readers if found.get(key, []) != []}


def _hint(typed: str, readers: Mapping[str, Reader]) -> str:
    if readers is not _EXERCISE_KEYS and folded(typed) in _EXERCISE_KEYS:
        return "It belongs at the top of the file, above the first [[round]] or [[item]]."
    return suggestion(typed, readers)


def _called(what: str, number: int, table: Data) -> str:
    """Such as "Item 3 ('Honeypot')"."""
    names = [raw for key, raw in table.items() if _stem(key) == "name" and isinstance(raw, str)]
    return f"{what} {number} ({quoted(names[0])})" if names and names[0] else f"{what} {number}"


def _deck(tables: Sequence[Data]) -> list[Card]:
    cards: dict[tuple[str, str], Card] = {}
    for number, table in enumerate(tables, 1):
        what = _called("Item", number, table)
        card = cast(Card, _fields(table, _ITEM_KEYS, ("name", "side", "cost", "bonus"), what))
        if cards.setdefault((card["side"], folded(card["name"])), card) is not card:
            raise BadInput(f"{what}, `name`: the {card['side'].title()} already have that item.")
    return list(cards.values())


def _exercise(document: Data, file_name: str) -> Exercise:
    found = _fields(document, _EXERCISE_KEYS, (), "The exercise")
    rounds = [
        cast(Scene, _fields(table, _ROUND_KEYS, ("brief",), _called("Round", number, table)))
        for number, table in enumerate(found.pop("round", ()), 1)
    ]
    deck = _deck(found.pop("item", ()))
    if not rounds and not deck:
        raise BadInput("The exercise needs a [[round]] with its `brief`, or an [[item]].")
    if rounds and "name" not in found:
        raise BadInput("The exercise needs `name`, at the top of the file.")
    title = found.pop("name", file_name)
    return cast(Exercise, {"title": title, **found, "rounds": rounds, "deck": deck})
