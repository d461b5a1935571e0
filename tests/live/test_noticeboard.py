"""The hidden files when they make no sense or come from 1.1.0, and readers beside a writer."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path

from referee.commands.catalog import CATALOG
from referee.files import disk
from referee.live.snapshot import take_snapshot
from referee.web import player_page, referee_page
from referee.web.addresses import Addresses
from referee.web.served import ServedSession
from tests.driving import ROOT
from tests.live.elsewhere import session
from tests.web.serving import Served
from tests.web.test_phones import seal

HIDDEN = Path(".session.toml.open")


def test_what_cannot_be_understood_is_dropped_and_said_once(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    served.referee.tap("Roll")
    content = json.loads(HIDDEN.read_text())
    content["notices"]["walks"][0]["request"]["kind"] = None
    HIDDEN.write_text(json.dumps(content))
    served.restart()
    assert "could not be read" in served.referee.text and "data-seat" in phone.text
    served.referee.tap("Got it")
    served.restart()
    assert "could not be read" not in served.referee.text


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def test_no_value_anywhere_in_the_file_stops_a_page(night, served):
    night("situation start")
    attackers, defenders = served.phone("Attackers"), served.phone("Defenders")
    seal(defenders, "Wait")
    defenders.tap("Seal a plan")
    served.referee.tap("1 min", "Roll")
    attackers.tap("Send", die="7")
    served.server.stop()
    whole, table = (
        json.loads(HIDDEN.read_text()),
        ServedSession(night.file, Addresses(["localhost"], 80)),
    )
    for number, (*parents, last) in enumerate(list(places(whole))[1:]):
        for nonsense in (None, "x", -1, [[]], {"a": 1}, float("nan"))[number % 2 :: 2]:
            content = inner = deepcopy(whole)
            for key in parents:
                inner = inner[key]
            inner[last] = nonsense
            HIDDEN.write_text(json.dumps(content))
            table.catch_up_again()
            assert table.edition.trouble is None
            assert "round 1 is next" in referee_page.page(table.edition)
            for token in whole["notices"]["phones"]:
                assert "<h1" in player_page.page(table.edition, token)


def test_links_that_1_1_0_issued_still_work(night):
    formats = ROOT / "tests" / "formats"
    shutil.copy(formats / "session-1-full-night.toml", night.file)
    shutil.copy(formats / "access-1.json", ".session.toml.access")
    shutil.copy(formats / "open-1.json", HIDDEN)
    issued, served = json.loads((formats / "access-1.json").read_text()), Served()
    try:
        assert served.links.referee.endswith(f"/r/{issued['secret']}")
        assert served.links.join.endswith(f"/j/{issued['code']}")
        for page in (served.referee, served.tv, served.phone()):
            assert "turn 2, red to play" in page.text
    finally:
        served.server.stop()


def test_every_page_loads_while_taps_wait_for_the_lock(night, served):
    night("situation start")
    phone, note = served.phone("Attackers"), served.referee.form("Note")
    tappers = [served.visitor(served.links.referee) for _ in range(3)]
    with ThreadPoolExecutor(len(tappers)) as pool, disk.locked(night.file):
        taps = [pool.submit(each.post, note) for each in tappers]
        time.sleep(0.3)
        for page in (served.tv, phone, served.referee):
            assert "round 1 is next" in page.text
        assert not any(tap.done() for tap in taps)
    assert sorted(tap.result().status_code for tap in taps) == [200, 409, 409]


def test_a_snapshot_stays_as_it_was(night):
    night("situation start")
    open_session = session()
    now = take_snapshot(CATALOG, open_session)
    night("situation roll 10 9")
    assert open_session.refresh() and not now.session.refresh()
    assert now.history.last_number == 1
