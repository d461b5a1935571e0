"""`referee serve` itself: what it prints, what it refuses, and how it ends."""

import json
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from referee.terminal import serve
from referee.web import addresses
from tests.driving import not_on_windows
from tests.web.visiting import Visitor


@not_on_windows("signal for Ctrl-C")
def test_it_starts_a_session_prints_one_line_and_ends_at_ctrl_c_with_a_page_open():
    command = [sys.executable, "-m", "referee", "serve", "--port", "0", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            links = json.loads(server.stdout.readline())
            (table,) = links["tables"]
            assert list(table) == ["session", "referee", "screen", "join"]
            assert links["screen"] == table["screen"] and Path(table["session"]).is_file()
            tv = Visitor(table["screen"])
            with tv.client, tv.states() as states:
                next(states)
                server.send_signal(signal.SIGINT)
                assert server.communicate(timeout=20) == ("", "")
            assert server.returncode == 0
        finally:
            server.kill()


def test_a_port_in_use_gets_a_plain_message(night):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "it is in use" in night.fails(f"serve --port {taken.getsockname()[1]}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("serve --port 70000", "65,535"),
        ("serve --port 0 missing.toml", "missing.toml"),
        ("serve --port 0 session.toml ./session.toml", "named twice"),
        ("serve --port 0 --dry-run", "--dry-run"),
    ],
)
def test_bad_arguments_are_refused(night, words, message):
    assert message in night.fails(words)


def interrupted(seconds):
    raise KeyboardInterrupt


def test_lan_prints_codes_a_warning_and_what_to_try(night, monkeypatch):
    listen, opened = addresses.listen, []
    monkeypatch.setattr(addresses, "listen", lambda _, port: listen(False, port))
    monkeypatch.setattr(addresses, "lan_addresses", lambda: ["192.168.1.20", "10.0.0.4"])
    monkeypatch.setattr(serve, "sleep", interrupted)
    monkeypatch.setattr(serve.webbrowser, "open", opened.append)
    printed = night.text("serve --lan --port 0 --open")
    for words in ("plain HTTP", "guest network", "firewall", "VPN", "10.0.0.4", "▀", opened[0]):
        assert words in printed
    assert opened[0].startswith("http://192.168.1.20:") and "/r/" in opened[0]


def test_no_other_command_imports_the_servers_libraries(night):
    program = (
        "import sys; from referee.terminal.cli import run; run(['status']); run(['--help']);"
        "sys.exit(any(name in sys.modules for name in ('starlette', 'uvicorn', 'segno', 'ifaddr')))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0
