"""An exercise: finding its file, what that may hold, and what a session keeps of it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict, get_args

from referee.core import values
from referee.core.errors import BadInput, reading
from referee.core.result import HouseRules
from referee.core.shapes import (
    Count,
    Name,
    Points,
    Rules,
    Tables,
    Words,
    called,
    number,
    read_model,
    words,
)
from referee.core.values import Data, distinct, folded, match, quoted, suggestion
from referee.files.disk import decode, read_bytes
from referee.files.toml import data_path, parse_toml
from referee.games.situation.rules import SIDES, Side

MOST_ROUNDS = 100
MOST_ENDINGS = 100
MOST_ITEMS = 500
MOST_LISTED = 20
"""Of a round's questions, choices or injects, of kinds, or of the names in a condition's list."""
MOST_MINUTES = 180


def verbatim(raw: object) -> str:
    """Text that keeps the indent of its first line too, as a log or an email needs."""
    text = words(raw)
    return re.split(r"[\r\n]", str(raw).partition(text)[0])[-1][:80] + text if text else ""


def _side(raw: object) -> str:
    word = folded(words(raw)).removesuffix(".")
    if word in ("attackers", "attacker", "attack"):
        return "attackers"
    if word in ("defenders", "defender", "defence", "defense"):
        return "defenders"
    raise BadInput(f'{quoted(raw)} is neither "attackers" nor "defenders".')


def _audience(raw: object) -> str | None:
    everybody = ("everybody", "everyone", "all", "both")
    return None if folded(words(raw)) in everybody else _side(raw)


def _texts(raw: object) -> list[str]:
    texts = list(filter(None, map(words, raw if isinstance(raw, list) else [raw])))
    if len(texts) > MOST_LISTED:
        raise BadInput(f"it lists {len(texts):,}, and the limit is {MOST_LISTED}.")
    return texts


def _names(raw: object) -> list[str]:
    return [values.name(text) for text in _texts(raw)]


def _kinds(raw: object) -> list[str]:
    kinds = [folded(kind) for text in _texts(raw) for kind in re.split("[,;]", text)]
    return _names(list(dict.fromkeys(kinds)))


Verb = Literal["breached", "stopped", "chose", "used"]
VERBS: Sequence[Verb] = get_args(Verb)

_Modifier = Annotated[int, number(values.modifier)]
_Names = Annotated[list[str], _names]
_Kinds = Annotated[list[str], _kinds]


class Card(TypedDict):
    """An item that is for sale."""

    name: Name
    side: Annotated[Side, _side]
    cost: Points
    bonus: _Modifier
    text: NotRequired[Words]
    kinds: NotRequired[_Kinds]


class Condition(TypedDict, total=False):
    """Every key must hold, and a list holds if any of its names does."""

    breached: _Names
    stopped: _Names
    chose: _Names
    used: _Names
    breaches: Count
    merit: _Modifier


class Conditional(TypedDict):
    """A part of a story. It is passed over unless `when` holds and `unless` does not."""

    when: NotRequired[Condition]
    unless: NotRequired[Condition]


class Choice(TypedDict):
    name: Name
    text: NotRequired[Words]
    merit: NotRequired[_Modifier]
    """How sound it is. Only the referee ever sees this."""


class Inject(TypedDict):
    """Something to hand out during a round: to one team, or else to everybody."""

    title: NotRequired[Name]
    """Only one that the referee makes up at the table may lack this."""
    to: NotRequired[Annotated[Side, _audience]]
    text: Annotated[str, verbatim]


class Ending(Conditional):
    title: Name
    text: NotRequired[Words]


class Consequence(Conditional):
    """Every one that fits is read after the ending."""

    text: Words


class Scene(Conditional):
    """One round of an exercise."""

    title: NotRequired[Name]
    brief: Words
    attackers_brief: NotRequired[Words]
    defenders_brief: NotRequired[Words]
    notes: NotRequired[Words]
    kinds: NotRequired[_Kinds]
    attacker_mod: NotRequired[_Modifier]
    defender_mod: NotRequired[_Modifier]
    questions: NotRequired[Annotated[list[str], _texts]]
    minutes: NotRequired[Annotated[int, number(values.whole(0, MOST_MINUTES))]]
    if_breached: NotRequired[Words]
    if_stopped: NotRequired[Words]
    if_drawn: NotRequired[Words]
    choices: NotRequired[Annotated[list[Choice], Tables("round.choice", MOST_LISTED)]]
    injects: NotRequired[Annotated[list[Inject], Tables("round.inject", MOST_LISTED)]]


class Exercise(TypedDict):
    """A file calls its title `name`, and its deck [[item]]."""

    title: Name
    audience: NotRequired[Words]
    objective: NotRequired[Words]
    credit: NotRequired[Words]
    attackers: NotRequired[Points]
    defenders: NotRequired[Points]
    rounds: Annotated[list[Scene], Tables("round", MOST_ROUNDS)]
    deck: Annotated[list[Card], Tables("item", MOST_ITEMS)]
    endings: NotRequired[Annotated[list[Ending], Tables("ending", MOST_ENDINGS)]]
    consequences: NotRequired[Annotated[list[Consequence], Tables("consequence", MOST_ENDINGS)]]
    rules: NotRequired[Rules]


_Spellings = defaultdict[Verb, defaultdict[str, list[str]]]
"""For each key of a condition, the names that it may use, by their folded form."""


def _learn(known: _Spellings, played: Scene) -> None:
    """Add the names that a round gives to later conditions."""
    if "title" in played:
        known["breached"][folded(played["title"])].append(played["title"])
        known["stopped"][folded(played["title"])].append(played["title"])
    for choice in played.get("choices", ()):
        known["chose"][folded(choice["name"])].append(choice["name"])


def _link(exercise: Exercise) -> None:
    """Spell each name in a condition as the thing itself does, which must come before it."""
    earlier: _Spellings = defaultdict(lambda: defaultdict(list))
    anywhere: _Spellings = defaultdict(lambda: defaultdict(list))
    for played in exercise["rounds"]:
        _learn(anywhere, played)
    for card in exercise["deck"]:
        earlier["used"][folded(card["name"])].append(card["name"])
    for place, played in enumerate(exercise["rounds"], 1):
        _link_part(played, called("Round", place, played), earlier, anywhere)
        _learn(earlier, played)
    for place, ending in enumerate(exercise.get("endings", ()), 1):
        _link_part(ending, called("Ending", place, ending), earlier, anywhere)
    for place, later in enumerate(exercise.get("consequences", ()), 1):
        _link_part(later, f"Consequence {place}", earlier, anywhere)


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


def _require_own_names(exercise: Exercise) -> None:
    """Refuse what could not be called up by name at the table."""
    for side in SIDES:
        names = (card["name"] for card in exercise["deck"] if card["side"] == side)
        distinct(names, f"of the {side.title()}' items")
    for place, played in enumerate(exercise["rounds"], 1):
        where = called("Round", place, played)
        titles = [each.get("title", "") for each in played.get("injects", ())]
        if "" in titles:
            raise BadInput(f"{where}, inject {titles.index('') + 1} needs `title`.")
        distinct(titles, f"injects of {where}")
        distinct((each["name"] for each in played.get("choices", ())), f"choices of {where}")


def exercise_in(document: Data, file_name: str) -> Exercise:
    """Check and read an exercise. One of items alone needs no name, and goes by the file's."""
    blank = Exercise(title="", rounds=[], deck=[])
    exercise: Exercise = blank | read_model(document, Exercise, "The exercise", optional=blank)
    if not exercise["rounds"] and not exercise["deck"]:
        raise BadInput("The exercise needs a [[round]] with its `brief`, or an [[item]].")
    if exercise["rounds"] and not exercise["title"]:
        raise BadInput("The exercise needs `name`, at the top of the file.")
    exercise["title"] = exercise["title"] or file_name
    _require_own_names(exercise)
    _link(exercise)
    return exercise


MOST_BYTES = 1_000_000


def built_in() -> dict[str, Path]:
    return {file.stem: file for file in sorted(data_path("exercises").glob("*.toml"))}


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
    with reading(name):
        return exercise_in(document, Path(name).stem)


def with_its_rules(name: str, exercise: Exercise, rules: HouseRules) -> HouseRules:
    """The house rules of a game of this exercise. A fault in its [rules] is refused."""
    with reading(f"{name}: [rules]"):
        return rules.with_own(exercise.get("rules", {}))


def _unpasted(text: str) -> str:
    """Without what pasting from a page or a chat brings along: code fences and no-break spaces."""
    lines = re.split(r"\r\n?|\n", text.replace("\xa0", " "))
    return "\n".join("" if line.strip() in ("```", "```toml") else line for line in lines)
