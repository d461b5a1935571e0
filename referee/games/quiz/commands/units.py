"""Bringing units into a match, and a group's own classes."""

from collections.abc import Collection
from typing import Any

from referee.core import values
from referee.core.command import command, under_way
from referee.core.errors import Advice, BadInput, Remedy
from referee.core.fields import Field, Inputs, Option, Syntax, each, named, number, setting, switch
from referee.core.form import COPY, Form, ask_copy, copy_name
from referee.core.result import Change, Result, Step, changed, in_verdict
from referee.core.table import Table
from referee.core.values import folded, listed, match, matches, suggestion
from referee.games.quiz import keys, state
from referee.games.quiz.participants import PLAYER, SURGE, ask_player, digit, player_in, read_hp
from referee.games.quiz.state import (
    ABILITIES,
    CLASS_ABILITIES,
    OWN_CLASSES,
    QUIZ,
    SECURITY,
    Ability,
    QuizState,
    TrackedUnit,
)

CLASS = named("class_name", "Which class?")
DOMAIN = named("domain", "The domain of its questions", Syntax.OPTION)
STARTS_WITH = {
    ability: switch(ability, f"Its units start with {title}")
    for ability, title in ABILITIES.items()
}
NO_ABILITIES = switch("no_abilities", "Forget the abilities that its units started with")
ZERO_DAY = setting("zero_day", f"Does every {SECURITY} unit have Zero Day, its class's passive?")


def _set_abilities(table: Table, name: str, abilities: Collection[Ability]) -> list[Change]:
    before = state.starting_abilities(table.state, name)
    after = [ability for ability in ABILITIES if ability in abilities]
    table.section(CLASS_ABILITIES, {})[name] = after
    return changed(f"{name}, starts with", state.titles(before), state.titles(after))


def agree_zero_day(table: Table, inputs: Inputs) -> list[Change]:
    if not inputs.has(ZERO_DAY):
        return []
    others = [a for a in state.starting_abilities(table.state, SECURITY) if a != "zero_day"]
    return _set_abilities(table, SECURITY, [*others, "zero_day"] if inputs[ZERO_DAY] else others)


def explained(table: Table, name: str) -> list[Step]:
    """The step that says what a unit of this class starts with, if it starts with anything."""
    abilities = state.titles(state.starting_abilities(table.state, name))
    if name in (CLASS_ABILITIES.get(table.state) or {}):
        text = f"Your group starts every {name} unit with {abilities}."
    else:
        text = f"Every {name} unit has {abilities}, its class's passive."
    return [table.rules.step("QR14", text)] if abilities else []


def _class_in(table: Table, inputs: Inputs) -> tuple[str, list[Ability]]:
    """The class as it is already spelled, and the abilities that it keeps."""
    known = (each for each in state.classes(table.state) if folded(each) == folded(inputs[CLASS]))
    name = next(known, inputs[CLASS])
    forgets = inputs[NO_ABILITIES]
    return name, [] if forgets else state.starting_abilities(table.state, name)


def ask_class(form: Form) -> None:
    form.ask(CLASS._replace(label="The class's name"))
    form.value(NO_ABILITIES)
    name, kept = _class_in(form, Inputs(form.inputs))
    if not any(map(form.gave, (*STARTS_WITH.values(), NO_ABILITIES))):
        others = [field for ability, field in STARTS_WITH.items() if ability not in kept]
        text = f"They start with {state.titles(kept)}. What else?" if kept else "They start with"
        form.ask(DOMAIN, state.classes(form.state).get(name, name))
        form.tick(others, text)
    else:
        form.gather([DOMAIN, *STARTS_WITH.values()])


@command(
    "quiz.class",
    'Frontend --domain "Science: Computers"',
    (CLASS, DOMAIN, *STARTS_WITH.values(), NO_ABILITIES),
    ask=ask_class,
)
def describe(table: Table, inputs: Inputs) -> Result:
    """Add a class, map one to a domain of your bank, or say what abilities its units start with.

    The abilities that you name are added to those that the class has already.
    """
    known, (name, kept) = state.classes(table.state), _class_in(table, inputs)
    domain = inputs.get(DOMAIN, known.get(name, name))
    table.section(OWN_CLASSES, {})[name] = domain
    verdict = f"{name} units answer in {domain}."
    changes = in_verdict(changed(f"{name}, domain", known.get(name), domain))
    added = [ability for ability, field in STARTS_WITH.items() if inputs[field]]
    if not added and not inputs[NO_ABILITIES]:
        return Result(verdict, changes)
    changes += in_verdict(_set_abilities(table, name, [*kept, *added]))
    abilities = state.starting_abilities(table.state, name)
    verdict += f" New ones start with {state.titles(abilities) or 'no ability'}."
    return Result(verdict, changes, reminders=_already_in_play(table, name, added))


def _already_in_play(table: Table, name: str, added: Collection[Ability]) -> list[str]:
    game = QUIZ.get(table.state)
    units = game["units"] if game and not game["over"] else {}
    lacking = [
        unit
        for unit, kept in units.items()
        if kept["class"] == name and not set(added) <= set(kept["abilities"])
    ]
    reminder = f"Nothing changes for {listed(lacking)}, already in play."
    return [Advice(reminder, Remedy("change one", "quiz.adjust"))] if lacking else []


def _read_pair(raw: Any) -> list[str]:
    """Typed, it is Ann=Backend. Stored, it is a list of the two."""
    pair = raw if isinstance(raw, list) else str(raw).rsplit("=", 1)
    if len(pair) != 2:
        raise BadInput(f"{values.quoted(raw)} needs a player and a class, as in Ann=Backend.")
    return [values.name(word) for word in pair]


NAME = named("name", "A name for the unit", Syntax.OPTION)
HP = number("hp", "Its HP", read_hp, metavar="X")
CAP = number("cap", "Its HP cap", read_hp, metavar="X")
AP = number("ap", "Its AP", values.stat)
HAS = {ability: switch(ability, f"It has {title}") for ability, title in ABILITIES.items()}
FIRST_UNITS = Field(
    "unit",
    "A unit that a player starts with",
    each(_read_pair),
    Syntax.REPEATED,
    "PLAYER=CLASS",
    spell=lambda pairs: ["=".join(pair) for pair in pairs],
)


def _new_unit(table: Table, owner: str, class_name: str, inputs: Inputs) -> TrackedUnit:
    """A unit with the stats that the inputs give it, and otherwise those of the house rules."""
    full, ap = table.rules[keys.UNIT_HP], inputs.get(AP, table.rules[keys.UNIT_AP])
    cap = inputs.get(CAP, max(full, inputs.get(HP, full)))
    if (hp := inputs.get(HP, cap)) > cap:
        raise BadInput("Its HP is over its cap; raise the cap or lower the HP.")
    starting = state.starting_abilities(table.state, class_name)
    return {
        "owner": owner,
        "class": class_name,
        "turn_ap": ap,
        "hp": values.plain(hp),
        "cap": values.plain(cap),
        "ap": ap,
        "surge": inputs.get(SURGE, 0),
        "abilities": [each for each in ABILITIES if each in starting or inputs[HAS[each]]],
    }


def ask_first_units(form: Form, players: list[str]) -> None:
    known = list(state.classes(form.state))
    typed = form.value(FIRST_UNITS) or []
    if form.gave(FIRST_UNITS):
        pairs = [_matched(pair, players, known) for pair in typed]
    else:
        pairs = [
            [player, class_name]
            for place, player in enumerate(players)
            for class_name in _ask_classes(form, player, known, typed, known[place % len(known)])
        ]
    form.keep(FIRST_UNITS, pairs or None)


def field_first_units(table: Table, inputs: Inputs, game: QuizState) -> list[str]:
    """Field the units that a match starts with, and give their names."""
    taken = {folded(name) for name in game["order"]}
    for owner, class_name in inputs.get(FIRST_UNITS) or []:
        match(owner, game["order"], "player", exactly=True)
        match(class_name, state.classes(table.state), "class", exactly=True)
        number = 1
        while folded(name := f"{class_name} {number}") in taken:
            number += 1
        taken.add(folded(name))
        game["units"][name] = _new_unit(table, owner, class_name, Inputs({}))
    return list(game["units"])


def _matched(pair: list[str], players: list[str], known: list[str]) -> list[str]:
    """Either name may hold an equals sign, so the split moves left until it follows a player."""
    owner, class_name = pair
    while "=" in owner and not matches(owner, players):
        owner, _, more = owner.rpartition("=")
        class_name = f"{more}={class_name}"
    return [match(owner, players, "player"), match(class_name, known, "class")]


def _ask_classes(
    form: Form, player: str, known: list[str], old: list[list[str]], usual: str
) -> list[str]:
    """The classes of one player's first units. The usual choices take one key."""

    def read(raw: object) -> list[str]:
        typed = raw if isinstance(raw, list) else str(raw).split(",")
        return [match(word, known, "class") for word in typed if word.strip()]

    options = [Option([name], name, digit(place)) for place, name in enumerate(known, 1)]
    options += [Option(known, "One of each class", "e"), Option([], "None yet", "0")]
    before = [class_name for owner, class_name in old if owner == player]
    return form.value(
        Field(f"first units of {player}", f"{player} starts with", read, Syntax.PASSING),
        list[str](),
        options=options,
        other="Type several, with commas between",
        suggested=before if old else [usual],
        also_ask=True,
    )


def ask_unit(form: Form) -> None:
    game = under_way(form, QUIZ)
    owner = ask_player(form, game, state.standing(game))
    known = state.classes(form.state)
    if (typed := form.value(CLASS)) and not matches(typed, known):
        refusal = f"No class matches {values.quoted(typed)}. {suggestion(typed, known)}"
        raise BadInput(refusal, Remedy("add one", "quiz.class", "NAME"))
    class_name = form.pick(CLASS, [Option(name) for name in known], "class", seat=owner)
    form.gather([NAME, HP, CAP, AP, SURGE, *HAS.values()])
    starting = state.starting_abilities(form.state, class_name)
    usual = state.printed_classes(form.state).get(class_name, {}).get("abilities", [])
    form.tick([HAS[each] for each in usual if each not in starting], "Which abilities are active?")
    given = form.value(NAME)
    ask_copy(form, QUIZ, given or class_name, _taken(game), bare=bool(given))


def _taken(game: QuizState) -> list[str]:
    return [*game["units"], *game["fallen"], *game["order"]]


@command(
    "quiz.unit",
    "Ann Backend --firewall",
    (PLAYER, CLASS, NAME, HP, CAP, AP, SURGE, *HAS.values(), COPY),
    key="f",
    label="field a unit",
    ask=ask_unit,
)
def unit(table: Table, inputs: Inputs) -> Result:
    """Give a player a unit. Its abilities apply in every attack until you turn them off."""
    game, rules = under_way(table, QUIZ), table.rules
    owner = player_in(game, inputs)
    class_name = inputs.among(CLASS, state.classes(table.state), "class")
    new = _new_unit(table, owner, class_name, inputs)
    name = copy_name(inputs, _taken(game), bare=inputs.has(NAME))
    game["units"][name] = new
    steps = explained(table, class_name)
    if not inputs.has(CAP):
        steps.append(rules.step("setup", f"Its HP cap is {new['cap']}.", keys.UNIT_HP))
    if not inputs.has(AP):
        steps.append(rules.step("setup", f"Its AP is {new['ap']}.", keys.UNIT_AP))
    stats = f"{new['hp']} HP, {new['ap']} AP"
    abilities = f", with {state.titles(new['abilities'])}" if new["abilities"] else ""
    return Result(
        f"{owner} fields {name}.",
        [Change(name, "not in play", stats)],
        steps,
        {"unit": name},
        summary=f"{owner} fields {name} ({stats}{abilities}).",
    )
