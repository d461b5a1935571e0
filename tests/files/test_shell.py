"""Echoed words must come back unchanged from each shell that is installed."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.files import shell
from tests.driving import WINDOWS

WORDS = [
    *("14+3", "--by", "-5", "two words", "", "#1", "=ls", "a,b", "@x", "~", "*", "Защита", "1kb"),
    *("O'Neil", "O\u2019Neil", 'say "hi there"', "$HOME", "`x`", "50% of %PATH%", "a&b|c>d", "^"),
    *("(x)", "a;b", "hi!", "C:\\my night\\", "reports\\night.html", "-a.b", "{a,b}"),
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.mark.parametrize(
    ("name", "flags"), [("bash", ["-c"]), ("zsh", ["-c"]), ("pwsh", ["-NoProfile", "-Command"])]
)
def test_a_shell_reads_the_words_back(monkeypatch, name, flags):
    if WINDOWS or not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    monkeypatch.setattr(shell, "current", lambda: name)
    words = [*WORDS, "two\nlines, it's \\n"]
    line = ("& " if name == "pwsh" else "") + shell.join([sys.executable, "-c", ECHO, *words])
    assert json.loads(subprocess.check_output([name, *flags, line])) == words


@pytest.mark.skipif(not WINDOWS, reason="cmd is Windows' own")
def test_cmd_reads_the_words_back(monkeypatch):
    monkeypatch.setattr(shell, "current", lambda: "cmd")
    Path("echo.py").write_text(ECHO)
    line = shell.join([sys.executable, "echo.py", *WORDS])
    assert json.loads(subprocess.check_output(line, shell=True)) == WORDS


@pytest.mark.parametrize(
    ("name", "word", "written"),
    [
        ("cmd", "my night.toml", '"my night.toml"'),
        ("cmd", "C:\\my night\\", '"C:\\my night\\\\"'),
        ("cmd", "%A%", '""%"A"%""'),
        ("powershell", "O'Neil", "'O''Neil'"),
        ("powershell", 'a "b"', '\'"a ""b"""\''),
        ("powershell", "reports\\night.html", "reports\\night.html"),
    ],
)
def test_windows_quoting(monkeypatch, name, word, written):
    monkeypatch.setattr(shell, "current", lambda: name)
    assert shell.quote(word) == written


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("zsh", "export REFEREE_SESSION='a b.toml'"),
        ("cmd", 'set "REFEREE_SESSION=a b.toml"'),
        ("pwsh", "$env:REFEREE_SESSION='a b.toml'"),
    ],
)
def test_new_says_how_to_choose_its_file(calculator, monkeypatch, name, advice):
    monkeypatch.setattr(shell, "current", lambda: name)
    assert advice in " ".join(calculator.text("new 'a b.toml'").split())
