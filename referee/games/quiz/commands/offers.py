"""The rare facts of an attack, each a key at its questions and never a prompt to dismiss."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from referee.core import values
from referee.core.explain import HouseRules
from referee.core.fields import Field, Option, Syntax, number
from referee.core.form import Form
from referee.games.quiz.fields import ATTACKER_SAVED, NODE, SAVED, SHIFT
from referee.games.quiz.odds import if_it_hits, if_it_misses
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


@contextmanager
def offering(form: Form, toggles: Sequence[Toggle]) -> Iterator[None]:
    """Offer these at the prompts inside, and not at a later one where letters are typed."""
    for field, key, turn_on, turn_off in toggles:
        form.offer(field, key, turn_off if form.value(field) else turn_on)
    yield
    for toggle in toggles:
        form.withdraw(toggle.field)


def that_could_matter(attack: Attack, rules: HouseRules) -> list[Toggle]:
    """The toggles that could change how an attack between tracked units ends."""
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


def read_shifts(form: Form, flag: Field[dict[str, int]]) -> None:
    """Store the tier shifts from the flag, and those given at the questions."""
    found = form.value(flag, dict[str, int]())
    for phase, field in _SHIFT_OF.items():
        if form.gave(field):
            found = found | {phase: form.value(field, 0)}
            form.keep(flag, {name: by for name, by in found.items() if by} or None)


@contextmanager
def offering_a_shift(form: Form, question: Question) -> Iterator[None]:
    """Only the open question can be shifted, so one that was judged is never put again."""
    field = _SHIFT_OF[question.phase]
    if question.slot == question.phase and not form.gave(SHIFT):
        text, other = f"Shift {question.title}'s tier by", "Type a larger shift"
        form.offer(field, "s", "shift the tier", text=text, options=_SHIFTS, other=other)
    yield
    form.withdraw(field)
