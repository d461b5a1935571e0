"""A real server on loopback, and the fixtures that the tests of pages share."""

from pathlib import Path

import pytest

from referee.web import guard
from referee.web.server import Server
from tests.web.visiting import Visitor


class Served:
    """A server on loopback for the usual session, with the referee and a TV at their pages."""

    def __init__(self):
        self.server = Server([Path("session.toml")], port=0)
        self.links = self.server.links()[0]
        self.visitors = []
        self.referee, self.tv = self.visitor(self.links.referee), self.visitor(self.links.screen)

    def visitor(self, url):
        self.visitors.append(Visitor(url))
        return self.visitors[-1]

    def phone(self, seat=""):
        phone = self.visitor(self.links.join)
        phone.get()
        if seat:
            phone.tap(seat)
        return phone

    def restart(self):
        old = self.server
        old.stop()
        self.server = Server([Path("session.toml")], port=0)
        for visitor in self.visitors:
            visitor.url = visitor.url.replace(f":{old.port}/", f":{self.server.port}/")


@pytest.fixture
def served(night, monkeypatch):
    monkeypatch.setattr(guard, "TAPS_A_SECOND", 1000)  # a test taps faster than a thumb
    served = Served()
    yield served
    for visitor in served.visitors:
        visitor.client.close()
    served.server.stop()


@pytest.fixture
def quiz(night):
    """Ann is to attack Bo, and every question has choices."""
    rows = [f"Question {n}?,right-{n},other-{n},third-{n}" for n in range(9)]
    Path("bank.csv").write_text("\n".join(["question,answer,wrong 1,wrong 2", *rows]))
    night("bank add bank.csv", "quiz start Ann Bo --difficulty junior --size small")
    night("quiz unit Ann backend", "quiz unit Bo security")
