"""The limits on connections and streams, and the choice of the laptop's address."""

import socket
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import ifaddr
import pytest

from referee.web import addresses, guard


def connect(stack, served, sent):
    client = stack.enter_context(socket.create_connection(("127.0.0.1", served.server.port), 20))
    client.sendall(sent.encode())
    return client


def test_half_sent_requests_do_not_lock_the_referee_out(served, monkeypatch):
    monkeypatch.setattr(guard, "MOST_CONNECTIONS", 40)
    served.restart()
    with ExitStack() as stack:
        first, *_ = [connect(stack, served, "GET / HTTP/1.1\r\nHo") for _ in range(60)]
        assert "Which game?" in served.referee.text
        assert first.recv(100).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize(
    "sent",
    [
        "",
        "GET / HTTP/1.1\r\nHo",
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nact",
    ],
)
def test_the_time_for_a_request_covers_all_of_it(served, monkeypatch, sent):
    monkeypatch.setattr(guard, "REQUEST_SECONDS", 0.2)
    with ExitStack() as stack:
        client = connect(stack, served, sent.format(path=urlsplit(served.links.referee).path))
        assert client.recv(100).startswith(b"HTTP/1.1 408")


def test_a_stream_outlasts_that_time(night, served, monkeypatch):
    monkeypatch.setattr(guard, "REQUEST_SECONDS", 1)
    with served.tv.states() as states:
        next(states)
        time.sleep(1.2)
        night("situation start")
        assert "round 1" in next(states)


def test_streams_that_open_together_keep_to_the_limit(served, monkeypatch):
    monkeypatch.setattr(guard, "MOST_STREAMS", 20)
    request = f"GET {urlsplit(served.links.screen).path}/events HTTP/1.1\r\nHost: localhost\r\n"
    with ExitStack() as stack:
        clients = [connect(stack, served, request) for _ in range(30)]
        for client in clients:
            client.sendall(b"\r\n")
        statuses = [client.recv(12)[-3:] for client in clients]
    assert sorted(statuses) == [b"200"] * 20 + [b"503"] * 10


def laptop(monkeypatch, routed, *adapters):
    found = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, prefix, name)]) for name, ip, prefix in adapters
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(addresses, "_on_the_default_route", lambda: routed)


@pytest.mark.parametrize(
    "other",
    [
        ("bridge100", "192.168.64.1", 24),
        ("lxcbr0", "10.0.3.1", 24),
        ("WireGuard Tunnel", "192.168.9.2", 24),
        ("office", "192.168.9.2", 32),
    ],
)
def test_the_wifi_comes_before_a_bridge_or_a_tunnel_that_has_the_default_route(monkeypatch, other):
    laptop(monkeypatch, other[1], other, ("wlan7", "10.1.2.3", 16))
    assert addresses.lan_addresses() == ["10.1.2.3", other[1]]


def test_of_two_real_networks_the_default_routes_comes_first(monkeypatch):
    laptop(monkeypatch, "10.1.2.3", ("en7", "192.168.5.5", 24), ("wlan7", "10.1.2.3", 16))
    assert addresses.lan_addresses()[0] == "10.1.2.3"


def test_the_referee_switches_the_address_in_the_links(served):
    served.server.addresses.hosts = ["127.0.0.1", "127.0.0.2"]
    served.referee.tap("Phones", "127.0.0.2")
    assert "//127.0.0.2:" in served.server.links()[0].join and "//127.0.0.2:" in served.tv.text
    assert "no such address" in served.referee.refused({"act": "address", "host": "x"}, 422)


def test_serve_says_what_it_needs(calculator):
    assert "needs --lan" in calculator.fails("serve --address 127.0.0.2")
    assert "not an address" in calculator.fails("serve --lan --address laptop")
    message = calculator.fails("serve one.toml two.toml")
    assert "`referee new one.toml` and `referee new two.toml`" in message
