"""Who gets in, and what is refused at the door."""

import shutil
import stat
from pathlib import Path
from types import SimpleNamespace

import pytest

from referee.web import addresses, guard
from referee.web.server import Server
from tests.driving import not_on_windows
from tests.web.visiting import Visitor


def root(served):
    return served.visitor(served.links.screen.split("/s/")[0])


def test_a_code_opens_only_the_public_pages(night, served):
    night("hex start skirmish")
    code, undo = served.links.screen[-6:], served.referee.form("Undo")
    assert root(served).get(f"/r/{code}").status_code == 404
    for page in (served.tv, served.phone()):
        assert page.get("/downloads/report.html").status_code == 403
        assert page.get("/tiles/A4").status_code == 403
        assert page.post(undo).status_code in (403, 422)
    assert len(night.events()) == 1


def test_a_code_can_be_typed_in_any_case_at_the_front_door(served):
    code = served.links.screen[-6:].lower()
    assert str(root(served).get(f"/?code={code[:3]}+{code[3:]}").url) == served.links.join
    assert 'data-page="screen"' in root(served).get(f"/?code={code}&screen=").text
    assert str(root(served).get(f"/J/{code}").url) == served.links.join


def test_wrong_codes_are_slowed_down_but_not_the_referee_or_a_seated_phone(night, served):
    night("situation start")
    phone, door = served.phone("Attackers"), root(served)
    wrong = [door.get(f"/j/WRONG{n}") for n in range(guard.WRONG_CODES_A_MINUTE + 1)]
    assert "That code or link is wrong" in wrong[0].text
    assert [response.status_code for response in wrong[-2:]] == [404, 429]
    assert [page.get().status_code for page in (served.tv, phone, served.referee)] == [
        429,
        200,
        200,
    ]


def test_new_links_shut_out_the_old_and_free_the_seats(night, served):
    night("situation start")
    phone = served.phone("Attackers")
    served.referee.tap("Phones")
    with served.tv.states() as states:
        next(states)
        location = served.referee.post(served.referee.form("Replace all links")).json()["location"]
        assert list(states) == []
    assert [page.get().status_code for page in (served.referee, served.tv, phone)] == [404] * 3
    assert served.server.links()[0].referee.endswith(location)
    assert "Taken" not in served.visitor(served.server.links()[0].join).text


@not_on_windows("permission bits")
def test_secrets_are_in_a_file_for_the_owner_and_not_in_the_session(night, served):
    night("situation start")
    served.referee.tap("14")
    secret = served.links.referee.rpartition("/")[2]
    assert len(secret) * 6 >= 128
    holders = [path.name for path in Path().iterdir() if secret in path.read_text()]
    assert holders == [".session.toml.access"]
    for name in (".session.toml.access", ".session.toml.open"):
        assert stat.S_IMODE(Path(name).stat().st_mode) == 0o600


def test_another_host_or_origin_is_refused(night, served):
    night("situation start")
    client, url, undo = served.referee.client, served.links.referee, served.referee.form("Undo")
    assert client.get(url, headers={"host": "rebound.example"}).status_code == 400
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert client.post(url, data=undo, headers={"origin": origin}).status_code == 403
    assert client.get(url, params=undo).status_code == 200
    assert len(night.events()) == 1
    assert client.post(url, data=undo, headers={"origin": url.split("/r/")[0]}).status_code == 200


def test_every_response_forbids_other_sources_and_referrers(served):
    for response in (served.tv.get(), served.referee.get(), root(served).get("/nothing")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.headers["referrer-policy"] == "no-referrer"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 422),
        (b"\xff\xfe", 422),
        (b"act=%ff", 422),
        (b'{"act": "begin"}', 422),
        (b"act=answer", 409),
        (b"act=take&proposal=x", 409),
        (b"act=admit&phone=x", 409),
        (b"act=panel&panel=nothing", 422),
        (b"a=1&" * 1000, 422),
        (b"a" * (guard.MOST_BYTES + 1), 413),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_malformed_request_gets_a_plain_message(night, served, body, status):
    before = night.content()
    response = served.referee.client.post(served.links.referee, content=body)
    assert response.status_code == status and response.json()["message"]
    assert night.content() == before and served.referee.get().status_code == 200


def test_streams_past_the_limit_are_refused_but_not_the_referees(served, monkeypatch):
    monkeypatch.setattr(guard, "MOST_STREAMS", 1)
    with served.tv.states() as states:
        next(states)
        assert served.phone().get("/events").status_code == 503
        with served.referee.states() as own:
            assert "Which game?" in next(own)


def test_several_tables_have_their_own_links_and_a_screen_for_all(night, served):
    night("strike start Ann Bo")
    Path("copy").mkdir()
    for name in ("session.toml", ".session.toml.access"):
        shutil.copy(name, "copy")
    night("quiz start Cy Di --difficulty junior --size small --session copy/session.toml")
    server = Server([Path("session.toml"), Path("copy/session.toml")], port=0)
    try:
        first, second = server.links()
        assert first.join != second.join and server.screen() not in (first.screen, second.screen)
        both = served.visitor(server.screen()).text
        assert "Strike: shift 1" in both and 'data-side="Cy"' in both
    finally:
        server.stop()


def test_the_likeliest_address_comes_first(monkeypatch):
    adapters = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "en5": "169.254.3.3",
        "eth0": "10.0.0.4",
        "wlan0": "192.168.1.20",
        "v6": ("fe80::1", 0, 0),
    }
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, network_prefix=24)])
        for name, ip in adapters.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "_on_the_default_route", lambda: "")
    assert addresses.lan_addresses() == ["192.168.1.20", "10.0.0.4", "172.17.0.1"]


@pytest.mark.parametrize(("lan", "status"), [(False, 400), (True, 200)])
def test_only_lan_answers_to_a_network_address(night, monkeypatch, lan, status):
    listen = addresses.listen
    monkeypatch.setattr(addresses, "listen", lambda _, port: listen(False, port))
    monkeypatch.setattr(addresses, "lan_addresses", lambda: ["192.168.1.20"])
    server = Server([Path("session.toml")], lan, 0)
    try:
        with Visitor("").client as client:
            url, host = f"http://127.0.0.1:{server.port}/", f"192.168.1.20:{server.port}"
            assert client.get(url, headers={"host": host}).status_code == status
            assert client.get(url, headers={"host": "rebound.example"}).status_code == 400
        assert (host in server.links()[0].join) == lan
    finally:
        server.stop()
