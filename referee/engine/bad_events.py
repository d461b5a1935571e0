"""Naming the hand edit that made a reading of the log fail."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from referee.core.errors import BadInput
from referee.engine.requests import SessionCall
from referee.session.verification import disagreements

_NAMED = 3


@contextmanager
def naming_bad_events(call: SessionCall) -> Iterator[None]:
    """For code that trusts stored inputs and results, as the report does.

    If it fails and some event disagrees with the rules, that event is named. If every event
    agrees, the fault is ours and is not blamed on the file.
    """
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        found = islice(disagreements(call.history, call.rerun, call.added_keys), _NAMED)
        faults = [f"In event {each.event['n']}: {each.faults[0]}" for each in found]
        if not faults:
            raise
        raise BadInput(
            f"{call.session.path} cannot be read as it stands. {' '.join(faults)} "
            "Mend it, or see `referee verify`."
        ) from None
