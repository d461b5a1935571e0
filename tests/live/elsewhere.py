"""The usual session and what is under way in it, as another program finds them."""

from pathlib import Path

from referee.commands.catalog import CATALOG
from referee.core.result import Move
from referee.engine.requests import FrontEnd, Request
from referee.live import proposals
from referee.live.shared_walk import SharedWalk
from referee.live.snapshot import take_snapshot
from referee.session.store import Session

FRONT_END = FrontEnd(CATALOG)


def session():
    return Session(Path("session.toml"))


def snapshot():
    return take_snapshot(CATALOG, session())


def begin(kind, **given):
    walk = SharedWalk(FRONT_END, session(), Request(CATALOG[kind], given))
    walk.step()
    return walk


def open_walks():
    return [SharedWalk.resumed(FRONT_END, session(), each) for each in snapshot().prompts]


def reply(seat, said):
    proposals.propose_answer(session(), snapshot().playing, seat, said)


def propose(seat, words, kind, given):
    sender = next(each for each in snapshot().seats.each if each.key == seat)
    proposals.propose(session(), sender, Move(words, kind), given, words)
