"""`quiz class`: a group's own classes, and the abilities that a class starts with (QR14)."""

from collections.abc import Collection

from referee.core.command import Command
from referee.core.errors import Advice, Remedy
from referee.core.explain import Step
from referee.core.fields import Inputs, Syntax, named, setting, switch
from referee.core.form import Form
from referee.core.names import folded, listed
from referee.core.result import Change, Result, changed, in_verdict
from referee.core.table import Table
from referee.games.quiz import state
from referee.games.quiz.state import (
    ABILITIES,
    CLASS_ABILITIES,
    OWN_CLASSES,
    QUIZ,
    SECURITY,
    Ability,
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


CLASS_COMMAND = Command(
    "quiz.class",
    describe,
    'quiz class Frontend --domain "Science: Computers"',
    (CLASS, DOMAIN, *STARTS_WITH.values(), NO_ABILITIES),
    ask=ask_class,
)
