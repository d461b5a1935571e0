"""What the quiz carries over to the next night: classes, banks, names and the questions asked."""

from referee.banks.locations import STARTER, located, stored_name
from referee.core.names import counted
from referee.core.nights import Handover, Keepsakes
from referee.core.sections import BANKS
from referee.core.values import Data
from referee.games.quiz.commands.drawing import questions_in
from referee.games.quiz.state import ASKED_BEFORE, CLASS_ABILITIES, OWN_CLASSES, QUIZ


def hand_on(handover: Handover) -> Keepsakes:
    sections: dict[str, Data] = {}
    said = []
    if banks := BANKS.get(handover.state):
        sections[BANKS.name] = {_moved(name, handover): how for name, how in banks.items()}
        said.append(counted(len(banks), "bank"))
    if classes := OWN_CLASSES.get(handover.state):
        sections[OWN_CLASSES.name] = classes
        said.append(counted(len(classes), "class", "classes"))
    if abilities := CLASS_ABILITIES.get(handover.state):
        sections[CLASS_ABILITIES.name] = abilities
        if any(abilities.values()):
            said.append("the abilities that classes start with")
    if asked := _asked(handover):
        sections[ASKED_BEFORE.name] = {"questions": asked}
        said.append(f"{counted(len(asked), 'question')} already asked")
    game = QUIZ.get(handover.state)
    return Keepsakes(sections, said, (game and game["order"]) or handover.attendees)


def _moved(bank: str, handover: Handover) -> str:
    """A bank's path as seen from the new night's folder."""
    if bank == STARTER:
        return bank
    return stored_name(located(bank, handover.folder), handover.new_folder)


def _asked(handover: Handover) -> list[str]:
    """Every question asked on any night, in the order in which each was last asked."""
    newest_first = [
        text for _, inputs in handover.past(True) for text in reversed(questions_in(inputs))
    ]
    newest_first += sorted(handover.spent)
    if earlier := ASKED_BEFORE.get(handover.state):
        newest_first += reversed(earlier["questions"])
    return list(reversed(dict.fromkeys(newest_first)))
