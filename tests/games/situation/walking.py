"""Running Situation commands as a front end does, on the session of a test."""

from referee.commands.catalog import CATALOG
from referee.core.display import seen_by
from referee.engine.requests import FrontEnd, Request
from referee.engine.running import board
from referee.engine.walkthrough import Walkthrough, carry_out
from referee.session.store import Session


def walk(night, verb, **given):
    request = Request(CATALOG[f"situation.{verb}"], given)
    return Walkthrough(FrontEnd(CATALOG), Session(night.file), request)


def ruling(night, verb, **given):
    request = Request(CATALOG[f"situation.{verb}"], given)
    return carry_out(FrontEnd(CATALOG), Session(night.file), request).result


def sent_to(night, seat, result=None):
    """Everything that a seat, or with None the TV, may be sent of the board and a result."""
    sent = seen_by(board("situation", Session(night.file).state).blocks, seat)
    if result:
        sent += seen_by(result.blocks, seat)
        if result.audience.admits(seat):
            sent += [result.verdict, result.changes, result.summary]
    return repr(sent)


def flowing(text):
    return " ".join(text.split())
