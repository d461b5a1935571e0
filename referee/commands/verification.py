"""`verify`: every event against today's rules."""

from collections.abc import Sequence

from referee.core.command import Command
from referee.core.display import Block, Heading, Paragraph, Style
from referee.core.names import counted
from referee.core.result import Result
from referee.engine.bad_events import bad_events, check_header
from referee.engine.requests import AnyCommand, SessionCall, SessionCommand
from referee.engine.spelling import spelled
from referee.session.format import Event

_SHOWN = 12


def verify(night: SessionCall) -> Result:
    """Check every recorded event against the rules, and name any that disagrees."""
    history = night.history
    check_header(night.session)
    found, blocks = [], list[Block]()
    for bad, where in bad_events(night.catalog, night.session):
        event, faults, legal = bad.event, bad.faults, bad.legal
        n = event["n"]
        settle = f"referee amend {n} {_respelled(night, event) if legal else '--void'}"
        found.append(
            {"n": n, "kind": event["kind"], "faults": faults, "amend": settle, "where": where}
        )
        advice = "Settle it with" if legal else f"Correct it with `referee amend {n}`, or"
        blocks += [
            Heading(f"Event {n}: {event['summary']}"),
            Paragraph(where, Style.ASIDE),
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
