from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from referee.files import shell
from tests.driving import Referee
from tests.screen import Screen

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

QUICK = ("banks", "commands", "core", "engine", "files", "games", "session")


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="only the games and the floors under them"
    )


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.parent == Path(__file__).parent:
        return collection_path.name not in QUICK
    return None


@pytest.fixture(autouse=True)
def _without_terminals_if_quick(pytestconfig, monkeypatch):
    if pytestconfig.getoption("quick"):
        monkeypatch.setattr(Screen, "__init__", lambda *_, **__: pytest.skip("a quick run"))


@pytest.fixture(autouse=True)
def _apart(tmp_path, monkeypatch):
    """Every test has a folder of its own and none of the caller's settings."""
    monkeypatch.chdir(tmp_path)
    for name in ("REFEREE_SESSION", "COLUMNS", "FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("REFEREE_DEBUG", "1")
    monkeypatch.setattr(shell, "current", lambda: "sh")  # tests split echoed commands with shlex


@pytest.fixture
def calculator():
    return Referee()


@pytest.fixture
def night():
    referee = Referee()
    referee("new")
    return referee
