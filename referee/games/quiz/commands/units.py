"""Bringing units into a match."""

from typing import Any

from referee.core import values
from referee.core.call import Call
from referee.core.command import Command, under_way
from referee.core.copies import COPY, new_copy
from referee.core.errors import BadInput
from referee.core.fields import Field, Option, Syntax, each, named, switch
from referee.core.names import folded, matches, suggestion
from referee.core.result import Change, Result
from referee.games.quiz import keys, state
from referee.games.quiz.commands.classes import CLASS, explained
from referee.games.quiz.fields import AP, CAP, HP, PLAYER, SURGE
from referee.games.quiz.participants import digit, pick_player
from referee.games.quiz.rules import Unit
from referee.games.quiz.state import ABILITIES, QUIZ, Ability, QuizState


def _read_pair(raw: Any) -> list[str]:
    """Typed, it is Ann=Backend. Stored, it is a list of the two."""
    pair = raw if isinstance(raw, list) else str(raw).rsplit("=", 1)
    if len(pair) != 2:
        raise BadInput(f"{values.quoted(raw)} needs a player and a class, as in Ann=Backend.")
    return [values.name(word) for word in pair]


NAME = named("name", "A name for the unit", Syntax.OPTION)
HAS = {ability: switch(ability, f"It has {title}") for ability, title in ABILITIES.items()}
FIRST_UNITS = Field(
    "unit",
    "A unit that a player starts with",
    each(_read_pair),
    Syntax.REPEATED,
    "PLAYER=CLASS",
    spell=lambda pairs: ["=".join(pair) for pair in pairs],
)


def field_first_units(call: Call, game: QuizState, *, ask: bool) -> list[str]:
    """Field the units that a match starts with, and give their names."""
    known = list(state.classes(call.state))
    if ask and not call.flagged(FIRST_UNITS):
        pairs = [[name, each] for name in game["order"] for each in _choose(call, name, known)]
    else:
        typed = call.value(FIRST_UNITS) or ()
        pairs = [_matched(call, pair, game["order"], known) for pair in typed]
    call.inputs.pop(FIRST_UNITS.name, None)
    if pairs:
        call.keep(FIRST_UNITS, pairs)
    full, ap = call.rules[keys.UNIT_HP], call.rules[keys.UNIT_AP]
    taken = {folded(name) for name in game["order"]}
    for owner, class_name in pairs:
        number = 1
        while folded(name := f"{class_name} {number}") in taken:
            number += 1
        taken.add(folded(name))
        abilities = state.starting_abilities(call.state, class_name)
        fighter = state.with_abilities(Unit(full, full, ap), abilities)
        game["units"][name] = state.tracked_unit(fighter, owner, class_name, ap)
    return list(game["units"])


def _matched(call: Call, pair: list[str], players: list[str], known: list[str]) -> list[str]:
    """Either name may hold an equals sign, so the split moves left until it follows a player."""
    owner, class_name = pair
    while "=" in owner and not matches(owner, players):
        owner, _, more = owner.rpartition("=")
        class_name = f"{more}={class_name}"
    return [call.match(owner, players, "player"), call.match(class_name, known, "class")]


def _choose(call: Call, player: str, known: list[str]) -> list[str]:
    """The classes of one player's first units. The usual choices take one key."""

    def read(raw: object) -> list[str]:
        typed = raw if isinstance(raw, list) else str(raw).split(",")
        return [call.match(word, known, "class") for word in typed if word.strip()]

    options = [Option([name], name, digit(place)) for place, name in enumerate(known, 1)]
    options += [Option(known, "One of each class", "e"), Option([], "None yet", "0")]
    before = [pair[1] for pair in call.corrected(FIRST_UNITS, ()) if pair[0] == player]
    return call.ask(
        Field(f"first units of {player}", f"{player} starts with", read, Syntax.PASSING),
        options=options,
        other="Type several, with commas between",
        suggested=before if call.mode.reopening else None,
    )


def unit(call: Call) -> Result:
    """Give a player a unit. Its abilities apply in every attack until you turn them off."""
    game = under_way(call, QUIZ)
    owner = pick_player(call, game, state.standing(game))
    class_name = _pick_class(call, owner)
    active = _active_abilities(call, class_name)
    full = call.rules[keys.UNIT_HP]
    cap = call.value(CAP, max(full, call.value(HP, full)))
    hp, ap = call.value(HP, cap), call.value(AP, call.rules[keys.UNIT_AP])
    fighter = state.with_abilities(Unit(hp, cap, ap, call.value(SURGE, 0)), active)
    if hp > cap:
        raise BadInput("--hp is over --cap; raise the cap or lower the HP.")
    taken = [*game["units"], *game["fallen"], *game["order"]]
    given = call.value(NAME)
    name = new_copy(call, state.STARTED_BY, given or class_name, taken, bare=bool(given))
    game["units"][name] = state.tracked_unit(fighter, owner, class_name, turn_ap=ap)
    steps = explained(call, class_name)
    if CAP.name not in call.inputs:
        steps.append(call.rules.step("setup", f"Its HP cap is {values.plain(cap)}.", keys.UNIT_HP))
    if AP.name not in call.inputs:
        steps.append(call.rules.step("setup", f"Its AP is {ap}.", keys.UNIT_AP))
    joins = Change(name, "not in play", f"{values.plain(hp)} HP, {ap} AP")
    return Result(f"{owner} fields {name}.", [joins], steps, {"unit": name})


def _pick_class(call: Call, owner: str) -> str:
    known = state.classes(call.state)
    if call.gave(CLASS):
        typed = call.value(CLASS._replace(parse=str), "")
        if not matches(typed, known):
            hint = f"{suggestion(typed, known)} `quiz class NAME` adds one."
            raise BadInput(f"No class matches {values.quoted(typed)}. {hint}")
    return call.pick(CLASS, [Option(name) for name in known], "class", seat=owner)


def _active_abilities(call: Call, class_name: str) -> list[Ability]:
    """Those that the class starts with, and any that a checklist of its own or a flag adds."""
    starting = state.starting_abilities(call.state, class_name)
    usual = [each for each in state.usual_abilities(call.state, class_name) if each not in starting]
    checklist = [HAS[ability] for ability in usual]
    ticked = call.ticked(checklist, "Which abilities are active?", ask=not call.flagged(CLASS))
    active = starting + [ability for ability in usual if ticked.has(HAS[ability])]
    return active + [
        ability for ability in HAS if ability not in usual and call.value(HAS[ability])
    ]


UNIT = Command(
    "quiz.unit",
    unit,
    "quiz unit Ann Backend --firewall",
    (PLAYER, CLASS, NAME, HP, CAP, AP, SURGE, *HAS.values(), COPY),
    key="f",
    label="field a unit",
)
