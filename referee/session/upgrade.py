"""Turning what an earlier release stored into today's shape, in memory, as a file is read.

No other module knows that there was an earlier release. The file itself is never rewritten.
An event does not say which release wrote it, so each step looks for what today's would have stored.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import cast

from referee.core.errors import NONSENSE, RefereeError
from referee.core.table import applied, unlike
from referee.core.values import Data, folded
from referee.session.format import Entry, Event, Header


def header(stored: Header, events: Sequence[Event]) -> Header:
    """Give a header from 1.0.0 the id that it lacks, worked out from its content."""
    if "id" in stored:
        return stored
    from hashlib import sha256

    opening = json.dumps([stored, events[:1]], sort_keys=True, default=str)
    id = sha256(opening.encode()).hexdigest()[:16]
    return {**stored, "id": id, "night": f"made {stored.get('created')}"}


def event(stored: Event, ruled_on: Callable[[Event], Data]) -> Event:
    """Upgrade an event in place. `ruled_on` gives the state that it was ruled on.

    An event that a hand edit has spoilt is left as it is, for `verify` to name.
    """
    with suppress(RefereeError, *NONSENSE):
        outcomes = (stored, *stored.get("revised", ()), stored.get("replacement"))
        for outcome in filter(None, outcomes):
            if copies := outcome.get("set", {}).get("data"):
                _fill_defaults(copies)
            _number_injects(cast(Data, outcome))
        _fill_inputs(stored, ruled_on)
    return stored


def _fill_inputs(stored: Event, ruled_on: Callable[[Event], Data]) -> None:
    """Fill in the inputs that an event's kind did not use to store."""
    entry = stored.get("replacement", stored)
    inputs = entry["inputs"]
    match entry["kind"]:
        case "note" if inputs.get("action"):  # an action from 1.0.0 goes by its event's number
            replaces = entry is not stored and stored["inputs"]["mode"] == "replace"
            inputs.setdefault("id", stored["inputs"]["event"] if replaces else stored["n"])
        case "hex.start":
            inputs.setdefault("phones", "one-by-one")
        case "situation.start":
            _situation_start(entry, ruled_on(stored))
        case "strike.card" if "name" not in inputs:
            _strike_card(entry, ruled_on(stored))
        case "strike.deploy" | "strike.resolve":
            _strike_units(entry, ruled_on(stored))


def _card_names(*shelves: Data) -> list[str]:
    kinds = ("card", "gear", "facility")
    return [name for shelf in shelves for kind in kinds for name in shelf.get(kind, ())]


def _strike_card(entry: Entry, before: Data) -> None:
    """Add the name of the card that a `strike card` wrote. It stored only the words as typed."""
    inputs = entry["inputs"]
    inputs.pop("any_case", None)
    inputs["card"] = re.sub(" ?= ?", "=", " ".join(inputs["card"].split()))
    written = entry.get("set", {}).get("strike_cards", {})
    touched = _card_names(written, written.get("text", {}))
    known = _card_names(before.get("strike_cards", {}))
    words = f"{folded(inputs['card'])} "
    for names in (touched, known):
        if fitting := [name for name in names if words.startswith(f"{folded(name)} ")]:
            inputs["name"] = max(fitting, key=len)
            return


_STRIKE_TRAITS = (
    "raider|guard|armor|amr|pack|slippery|shields|defense|exhausted|orientation|stationed"
)
_LIKE_A_TRAIT = re.compile(rf"\b({_STRIKE_TRAITS})$")


def _strike_units(entry: Entry, before: Data) -> None:
    """Capitalize the last word of a card or gear such as "night guard", to tell it from a trait."""
    inputs = entry["inputs"]
    units = inputs.keys() & {"unit", "striker", "target", "blocker"}
    if inputs.get("target") in before.get("strike", {}).get("facilities", ()):
        units.remove("target")
    shelves = entry.get("set", {}).get("strike_cards", {}), before.get("strike_cards", {})
    for kind, opening in (("card", "^"), ("gear", r"(?<=\+ )")):
        own = (name for shelf in shelves for name in shelf.get(kind, ()))
        for name in sorted(filter(_LIKE_A_TRAIT.search, own), key=len, reverse=True):
            marked = _LIKE_A_TRAIT.sub(lambda word: word[0].title(), name)
            alone = rf"{opening}{re.escape(name)}(?=( ({_STRIKE_TRAITS}|damage)(=\w+)?)*$)"
            for key in units:
                inputs[key] = re.sub(alone, marked.replace("\\", r"\\"), inputs[key])


def _situation_start(entry: Entry, before: Data) -> None:
    """Make inputs of an exercise's starting points, which used to outrank the group's."""
    house = before["house"] | entry.get("rule", {})
    for side in ("attackers", "defenders"):
        points = entry["result"][side]
        if house.get(f"situation.start_{side}", points) != points:
            entry["inputs"].setdefault(side, points)


def timeline(events: list[Event]) -> list[Event]:
    """The events in force, with the inputs that depend on where corrections have left them.

    A Situation's events did not say which round or roll they belong to, or who spoke a debrief.
    """
    rolls: dict[int, Event] = {}
    for place, each in enumerate(events):
        if each["kind"] == "situation.start":
            rolls = {}
        elif each["kind"].startswith("situation."):
            with suppress(*NONSENSE):
                if each["kind"] == "situation.roll":
                    rolls[each["result"]["round"]] = each
                if lacking := _belonging(each, rolls):
                    events[place] = {**each, "inputs": lacking | each["inputs"]}
    return events


def _belonging(each: Event, rolls: Mapping[int, Event]) -> Data:
    verb, result = each["kind"].partition(".")[2], each.get("result", {})
    if verb in ("choose", "inject", "plan", "seal", "reveal"):
        audience = {"to": result["to"]} if verb == "inject" else {}
        return {"round": result.get("round", len(rolls) + 1), **audience}
    if verb == "debrief" or (verb == "roll" and each["inputs"].get("debrief")):
        roll = rolls[result["round"]]
        losers = roll["result"].get("first_debrief_by", roll["result"]["debrief_by"])
        followed = {"roll": roll["n"]} if verb == "debrief" else {}
        return {"speaker": result.get("speaker", losers), **followed}
    return {}


def _number_injects(outcome: Data) -> None:
    """Turn a round's old list `injects` into the table `handed`."""
    game, removed = outcome.get("set", {}).get("situation", {}), outcome.get("remove", [])
    if ["situation", "injects"] in removed:
        removed[removed.index(["situation", "injects"])] = ["situation", "handed"]
    if "injects" in game:
        game["handed"] = {str(n): inject for n, inject in enumerate(game.pop("injects"), 1)}
        outcome["remove"] = [*removed, ["situation", "handed"]]


def _fill_defaults(copies: Data) -> None:
    """Add two keys to the defaults that 1.0.0 copied into a session, with the values it used."""
    for game, any_key, newer_key in (
        ("strike", "blocking_exhausts", "lockdown_outlasts_own_shift"),
        ("hex", "new_units_act", "surround_on_either_turn"),
    ):
        defaults = copies.get(game, {}).get("defaults", {})
        if any_key in defaults:  # it is the whole copy, and not a later change to it
            defaults.setdefault(newer_key, False)


_NEWER_RESULT_KEYS: Mapping[str, Sequence[str]] = {
    "note": ["id"],
    "situation.debrief": ["speaker"],
    "situation.plan": ["round"],
    "situation.seal": ["round"],
    "situation.reveal": ["round"],
    "situation.roll": ["story", "speaker", "consequences"],
    "situation.end": ["consequences"],
    "strike.load": ["facility"],
    "quiz.end": ["ranking"],
}
_NEWER_STATE_KEYS = ["hex.phones", "situation.items.*.of", "situation.to_debrief"]
_DROPPED_KEYS = [("result", "first_debrief_by"), ("set", "situation_habits")]


def follows_an_old_rule(stored: Entry, before: Data) -> bool:
    """Whether a correction by 1.2.0 left an event as SR9 no longer would. Its record stands.

    It could give an exercise's round twice, or move a seal into a round whose plans were open.
    """
    with suppress(*NONSENSE):
        game, is_secret = before["situation"], stored["inputs"].get("secret")
        were_open = len(game["plans"]) == 2 or game.get("revealed")
        if stored["kind"] == "situation.seal" and is_secret and were_open:
            return True
        if stored["kind"].startswith("situation."):
            story = applied(before, stored)["situation"]["story"]
            places = [each["place"] for each in story["played"].values()] + [story["coming"]]
            return any(place and places.count(place) > 1 for place in places)
    return False


def excuses(kind: str, path: tuple[str, ...], recorded: object, ruled: object) -> bool:
    """Whether an old event's record may differ here from today's ruling: a key has come or gone.

    The path begins with "result", or with "set" for the state. A listed * is any key or item.
    """
    if isinstance(recorded, list) and isinstance(ruled, list) and len(recorded) == len(ruled):
        within = unlike(dict(enumerate(recorded)), dict(enumerate(ruled)), path)
        return all(excuses(kind, *each) for each in within)
    part, *keys = path
    newer = _NEWER_RESULT_KEYS.get(kind, ()) if part == "result" else _NEWER_STATE_KEYS
    is_newer = recorded is None and any(_fits(keys, each.split(".")) for each in newer)
    return is_newer or (part, keys[0]) in _DROPPED_KEYS


def _fits(keys: Sequence[str], pattern: Sequence[str]) -> bool:
    return len(keys) == len(pattern) and all(
        wanted in ("*", key) for key, wanted in zip(keys, pattern, strict=True)
    )
