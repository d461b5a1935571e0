"""The keys of an exercise file, read however they and their values were typed."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from referee.core import values
from referee.core.errors import BadInput
from referee.core.names import folded, suggestion
from referee.core.values import Data, quoted
from referee.games.situation.state import Card, Conditional, Exercise, Scene
from referee.games.situation.story import VERBS, Verb

MOST_ROUNDS = 100
MOST_ENDINGS = 100
MOST_ITEMS = 500
MOST_LISTED = 20
"""Of a round's questions, choices or injects, of kinds, or of the names in a condition's list."""
MOST_MINUTES = 180

Reader = Callable[[Any], object]


def _words(raw: object) -> str:
    if isinstance(raw, list | dict | bool):
        raise BadInput('it must be text in quotes, "like this".')
    return values.note(str(raw))


def verbatim(raw: object) -> str:
    """Text that keeps the indent of its first line too, as a log or an email needs."""
    words = _words(raw)
    return re.split(r"[\r\n]", str(raw).partition(words)[0])[-1][:80] + words if words else ""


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


def _audience(raw: object) -> str | None:
    everybody = ("everybody", "everyone", "all", "both")
    return None if folded(_words(raw)) in everybody else _side(raw)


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


def _names(raw: object) -> list[str]:
    return [values.name(text) for text in _texts(raw)]


def _condition(raw: object) -> Data:
    if not isinstance(raw, dict):
        raise BadInput('write a condition in braces, like { stopped = "A round\'s title" }.')
    return _fields(raw, _CONDITION_KEYS, (), "the condition")


def _rules(raw: object) -> Data:
    if not isinstance(raw, dict):
        raise BadInput("begin the house rules with a line that says [rules].")
    return raw


def _tables(what: str, most: int, under: str = "") -> Reader:
    def read_tables(raw: object) -> list[Data]:
        tables: list[Any] = raw if isinstance(raw, list) else [raw]
        if not all(isinstance(table, dict) for table in tables):
            raise BadInput(f"begin each {what} with a line that says [[{under}{what}]].")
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
    "ending": _tables("ending", MOST_ENDINGS),
    "consequence": _tables("consequence", MOST_ENDINGS),
    "rules": _rules,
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
    "minutes": _number(values.whole(0, MOST_MINUTES)),
    "if_breached": _words,
    "if_stopped": _words,
    "if_drawn": _words,
    "when": _condition,
    "unless": _condition,
    "choice": _tables("choice", MOST_LISTED, "round."),
    "inject": _tables("inject", MOST_LISTED, "round."),
}
_CONDITION_KEYS: Mapping[str, Reader] = {
    **dict.fromkeys(VERBS, _names),
    "breaches": _number(values.stat),
    "merit": _number(values.modifier),
}
_CHOICE_KEYS: Mapping[str, Reader] = {
    "name": _name,
    "text": _words,
    "merit": _number(values.modifier),
}
_INJECT_KEYS: Mapping[str, Reader] = {"title": _name, "to": _audience, "text": verbatim}
_ENDING_KEYS: Mapping[str, Reader] = {
    "title": _name,
    "text": _words,
    "when": _condition,
    "unless": _condition,
}
_CONSEQUENCE_KEYS: Mapping[str, Reader] = {"text": _words, "when": _condition, "unless": _condition}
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
    return {key: found[key] for key in readers if found.get(key) not in (None, [], {})}


def _hint(typed: str, readers: Mapping[str, Reader]) -> str:
    if readers is not _EXERCISE_KEYS and folded(typed) in _EXERCISE_KEYS:
        return "It belongs at the top of the file, above the first [[round]] or [[item]]."
    if readers in (_CHOICE_KEYS, _INJECT_KEYS) and folded(typed) in _ROUND_KEYS:
        return "It belongs to the round, above its first [[round.choice]] or [[round.inject]]."
    if readers is _EXERCISE_KEYS and _stem(typed) in ("choice", "inject"):
        return f"Begin each one with [[round.{_stem(typed)}]], below its round."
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


def _round(table: Data, what: str) -> Scene:
    found = _fields(table, _ROUND_KEYS, ("brief",), what)
    for kind, readers, needs in (
        ("choice", _CHOICE_KEYS, ("name",)),
        ("inject", _INJECT_KEYS, ("title", "text")),
    ):
        parts: dict[str, Data] = {}
        for number, inner in enumerate(found.pop(kind, ()), 1):
            where = f"{what}, {_called(kind, number, inner)}"
            part = _fields(inner, readers, needs, where)
            if parts.setdefault(folded(part[needs[0]]), part) is not part:
                raise BadInput(f"{where}: the round already has one with that {needs[0]}.")
        if parts:
            found[f"{kind}s"] = list(parts.values())
    return cast(Scene, found)


_Spellings = defaultdict[Verb, defaultdict[str, list[str]]]
"""For each key of a condition, the names that it may use, by their folded form."""


def _learn(known: _Spellings, verb: Verb, name: str) -> None:
    if name not in known[verb][folded(name)]:
        known[verb][folded(name)].append(name)


def _learn_round(known: _Spellings, played: Scene) -> None:
    if "title" in played:
        _learn(known, "breached", played["title"])
        _learn(known, "stopped", played["title"])
    for choice in played.get("choices", ()):
        _learn(known, "chose", choice["name"])


def _link(exercise: Exercise) -> None:
    """Spell each name in a condition as the thing itself does, which must come before it."""
    earlier: _Spellings = defaultdict(lambda: defaultdict(list))
    anywhere: _Spellings = defaultdict(lambda: defaultdict(list))
    for played in exercise["rounds"]:
        _learn_round(anywhere, played)
    for card in exercise["deck"]:
        _learn(earlier, "used", card["name"])
    for number, played in enumerate(exercise["rounds"], 1):
        _link_part(played, _called("Round", number, dict(played)), earlier, anywhere)
        _learn_round(earlier, played)
    for number, ending in enumerate(exercise.get("endings", ()), 1):
        _link_part(ending, _called("Ending", number, dict(ending)), earlier, anywhere)
    for number, later in enumerate(exercise.get("consequences", ()), 1):
        _link_part(later, f"Consequence {number}", earlier, anywhere)


def _link_part(part: Conditional, what: str, earlier: _Spellings, anywhere: _Spellings) -> None:
    for key, condition in (("when", part.get("when")), ("unless", part.get("unless"))):
        for verb in VERBS:
            if not condition or verb not in condition:
                continue
            for name in condition[verb]:
                if folded(name) not in earlier[verb]:
                    fault = _unknown(verb, name, earlier, anywhere)
                    raise BadInput(f"{what}, `{key}`: `{verb}` names {quoted(name)}, {fault}")
            spelled = (each for name in condition[verb] for each in earlier[verb][folded(name)])
            condition[verb] = list(dict.fromkeys(spelled))


def _unknown(verb: Verb, name: str, earlier: _Spellings, anywhere: _Spellings) -> str:
    if folded(name) in anywhere[verb]:
        return "which does not come before this round. A condition can only look back."
    thing = {"chose": "choice's name", "used": "item's name"}.get(verb, "round's title")
    names = [spellings[0] for spellings in earlier[verb].values()]
    return f"which is no {thing}. {suggestion(name, names, '')}".strip()


def exercise_in(document: Data, file_name: str) -> Exercise:
    found = _fields(document, _EXERCISE_KEYS, (), "The exercise")
    rounds = [
        _round(table, _called("Round", number, table))
        for number, table in enumerate(found.pop("round", ()), 1)
    ]
    if tables := found.pop("ending", ()):
        found["endings"] = [
            _fields(table, _ENDING_KEYS, ("title",), _called("Ending", number, table))
            for number, table in enumerate(tables, 1)
        ]
    if tables := found.pop("consequence", ()):
        found["consequences"] = [
            _fields(table, _CONSEQUENCE_KEYS, ("text",), f"Consequence {number}")
            for number, table in enumerate(tables, 1)
        ]
    deck = _deck(found.pop("item", ()))
    if not rounds and not deck:
        raise BadInput("The exercise needs a [[round]] with its `brief`, or an [[item]].")
    if rounds and "name" not in found:
        raise BadInput("The exercise needs `name`, at the top of the file.")
    title = found.pop("name", file_name)
    exercise = cast(Exercise, {"title": title, **found, "rounds": rounds, "deck": deck})
    _link(exercise)
    return exercise
