"""`quiz class`: a group's own classes, and the abilities that a class starts with (QR14)."""

from collections.abc import Collection

from referee.core.call import Call
from referee.core.command import Command
from referee.core.explain import Step
from referee.core.fields import Syntax, named, setting, switch
from referee.core.names import folded, listed
from referee.core.result import Change, Result, changed, in_verdict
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


def _set_abilities(call: Call, name: str, abilities: Collection[Ability]) -> list[Change]:
    before = state.starting_abilities(call.state, name)
    after = [ability for ability in ABILITIES if ability in abilities]
    call.section(CLASS_ABILITIES, {})[name] = after
    return changed(f"{name}, starts with", state.titles(before), state.titles(after))


def agree_zero_day(call: Call, *, ask: bool) -> list[Change]:
    """Setup's question, which is not put again once the group has said either yes or no."""
    if ask and not state.zero_day_is_settled(call.state):
        call.ask(ZERO_DAY, suggested=True)
    agreed = call.value(ZERO_DAY)
    if agreed is None:
        return []
    others = [each for each in state.starting_abilities(call.state, SECURITY) if each != "zero_day"]
    return _set_abilities(call, SECURITY, [*others, "zero_day"] if agreed else others)


def explained(call: Call, name: str) -> list[Step]:
    """The step that says what a unit of this class starts with, if it starts with anything."""
    abilities = state.titles(state.starting_abilities(call.state, name))
    text = f"Your group starts every {name} unit with {abilities}."
    return [call.rules.step("QR14", text)] if abilities else []


def describe(call: Call) -> Result:
    """Add a class, map one to a domain of your bank, or say what abilities its units start with.

    The abilities that you name are added to those that the class has been given before.
    """
    typed, known = call.ask(CLASS._replace(label="The class's name")), state.classes(call.state)
    name = next((each for each in known if folded(each) == folded(typed)), typed)
    usual = known.get(name, name)
    about_abilities = any(map(call.flagged, (*STARTS_WITH.values(), NO_ABILITIES)))
    domain = call.value(DOMAIN, usual) if about_abilities else call.ask(DOMAIN, usual)
    call.section(OWN_CLASSES, {})[name] = domain
    verdict = f"{name} units answer in {domain}."
    changes = in_verdict(changed(f"{name}, domain", known.get(name), domain))

    forget = call.value(NO_ABILITIES, False)
    kept = [] if forget else state.starting_abilities(call.state, name)
    others = {ability: field for ability, field in STARTS_WITH.items() if ability not in kept}
    question = f"They start with {state.titles(kept)}. What else?" if kept else "They start with"
    call.ticked(list(others.values()), question, ask=not (call.flagged(CLASS) or about_abilities))
    added = [
        ability
        for ability, field in STARTS_WITH.items()
        if call.inputs.get(field.name) or call.value(field)
    ]
    if not (added or forget):
        return Result(verdict, changes)
    changes += in_verdict(_set_abilities(call, name, [*kept, *added]))
    abilities = state.starting_abilities(call.state, name)
    verdict += f" New ones start with {state.titles(abilities) or 'no ability'}."
    return Result(verdict, changes, reminders=_already_in_play(call, name, added))


def _already_in_play(call: Call, name: str, added: Collection[Ability]) -> list[str]:
    game = QUIZ.get(call.state)
    units = game["units"] if game and not game["over"] else {}
    lacking = [
        unit
        for unit, kept in units.items()
        if kept["class"] == name and not set(added) <= set(kept["abilities"])
    ]
    reminder = f"Nothing changes for {listed(lacking)}, already in play; use `quiz adjust`."
    return [reminder] if lacking else []


CLASS_COMMAND = Command(
    "quiz.class",
    describe,
    'quiz class Frontend --domain "Science: Computers"',
    (CLASS, DOMAIN, *STARTS_WITH.values(), NO_ABILITIES),
)
