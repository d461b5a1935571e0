"""`verify`: every event against today's rules."""

from collections.abc import Sequence

from referee.core.command import Command
from referee.core.display import Block, Heading, Paragraph, Style
from referee.core.names import counted
from referee.core.result import Result
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.engine.settings import group_rules
from referee.engine.spelling import spelled
from referee.session.format import Event
from referee.session.verification import disagreements

_SHOWN = 12


def verify(night: SessionCall) -> Result:
    """Check every recorded event against the rules, and name any that disagrees."""
    history = night.history
    group_rules(history.state_after(()))  # a bad header is no event's fault
    found, blocks = [], list[Block]()
    for event, faults, legal in disagreements(history, night.rerun, night.added_keys):
        n = event["n"]
        settle = f"referee amend {n} {_respelled(night, event) if legal else '--void'}"
        found.append({"n": n, "kind": event["kind"], "faults": faults, "amend": settle})
        advice = "Settle it with" if legal else f"Correct it with `referee amend {n}`, or"
        blocks += [
            Heading(f"Event {n}: {event['summary']}"),
            *(Paragraph(fault) for fault in faults[:_SHOWN]),
            Paragraph(f"{advice}: {settle}", Style.STRONG, pasteable=True),
        ]
    checked = len(history.timeline())
    verdict = f"Checked {counted(checked, 'event')}: " + (
        f"{counted(len(found), 'disagreement')} with the rules."
        if found
        else "all agree with the rules."
    )
    data = {"checked": checked, "disagreements": found}
    return Result(verdict, data=data, blocks=blocks, status=1 if found else 0)


def _respelled(night: SessionCall, event: Event) -> str:
    known = isinstance(night.catalog.find(event["kind"]), Command)
    return spelled(night.catalog, event) if known else "--void"


COMMANDS: Sequence[AnyCommand] = (SessionCommand("verify", verify, "verify"),)
