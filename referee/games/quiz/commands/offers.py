"""The rare facts of an attack, each a key at its questions and never a prompt to dismiss."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from referee.core import values
from referee.core.call import Call
from referee.core.fields import Field, Option, Syntax, number
from referee.games.quiz.fields import ATTACKER_SAVED, NODE, SAVED, SHIFT
from referee.games.quiz.odds import if_it_hits, if_it_misses
from referee.games.quiz.participants import Lineup
from referee.games.quiz.rules import PHASES, Attack, Phase, Question


class Toggle(NamedTuple):
    """A switch that its key turns on, or off when the event being corrected had it on."""

    field: Field[bool]
    key: str
    turn_on: str
    turn_off: str


NEAR_NODE = Toggle(NODE, "f", "Firewall Node near", "no Firewall Node")
SAVES_DEFENDER = Toggle(SAVED, "v", "an ability saves the defender", "defender is not saved")
SAVES_ATTACKER = Toggle(
    ATTACKER_SAVED, "x", "an ability saves the attacker", "attacker is not saved"
)

_SHIFT_OF: dict[Phase, Field[int]] = {
    phase: number(f"{phase} shift", "Shift its tier by", values.modifier, Syntax.PASSING)
    for phase in (*PHASES, "base")
}
_SHIFTS = (Option(1, "+1, harder", "h"), Option(-1, "-1, easier", "e"), Option(0, "No shift", "n"))


def is_on(call: Call, toggle: Toggle) -> bool:
    on = call.value(toggle.field, False)
    pressed = call.offer(toggle.field, toggle.key, toggle.turn_on)
    call.withdraw(toggle.field)
    if pressed:
        on = not on
        call.keep(toggle.field, on)
    return on


@contextmanager
def offering(call: Call, toggles: Sequence[Toggle]) -> Iterator[None]:
    """Offer these at the prompts inside, and not at a later one where letters are typed."""
    for toggle in toggles:
        on = call.inputs.get(toggle.field.name)
        call.offer(toggle.field, toggle.key, toggle.turn_off if on else toggle.turn_on)
    yield
    for toggle in toggles:
        call.withdraw(toggle.field)


def that_could_matter(lineup: Lineup, attack: Attack) -> list[Toggle]:
    """The toggles that could change how an attack between tracked units ends."""
    if not (lineup.walking and lineup.scored_game):
        return []
    rules = lineup.call.rules
    unsaved = attack._replace(
        attacker=attack.attacker._replace(saved=False),
        defender=attack.defender._replace(saved=False),
    )
    near, far = (if_it_hits(unsaved._replace(firewall_node=on), rules) for on in (True, False))
    toggles = []
    if near.defender != far.defender:
        toggles.append(NEAR_NODE)
    if if_it_hits(unsaved, rules).killed:
        toggles.append(SAVES_DEFENDER)
    if if_it_misses(unsaved, rules).attacker.hp == 0:
        toggles.append(SAVES_ATTACKER)
    return toggles


def shifts(call: Call, flag: Field[dict[str, int]]) -> dict[str, int]:
    """The tier shifts from the flag, and those given at the questions."""
    found = call.value(flag, dict[str, int]())
    for phase, field in _SHIFT_OF.items():
        if (by := call.value(field)) is not None:
            found = {name: each for name, each in (found | {phase: by}).items() if each}
            call.keep(flag, found)
    return found


@contextmanager
def offering_a_shift(lineup: Lineup, question: Question) -> Iterator[None]:
    """Only the open question can be shifted, so one that was judged is never put again."""
    call, field = lineup.call, _SHIFT_OF[question.phase]
    first_of_its_phase = question.slot == question.phase
    may_shift = lineup.walking and first_of_its_phase and not call.flagged(SHIFT)
    if may_shift and call.offer(field, "s", "shift the tier"):
        text = f"Shift {question.title}'s tier by"
        call.ask(field, text=text, options=_SHIFTS, other="Type a larger shift")
    yield
    call.withdraw(field)
