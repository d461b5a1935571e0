"""What a report or a map may be written over."""

import shutil
from pathlib import Path

import pytest

from referee.commands.catalog import CATALOG
from referee.engine.requests import FrontEnd, Request
from referee.engine.walkthrough import Walkthrough
from referee.session.store import Session
from tests.driving import ROOT, not_on_windows

BANK = "question,answer\nWhat is a port?,A number\n"


@pytest.fixture
def bank(night):
    Path("b.csv").write_text(BANK)
    night("bank add b.csv")
    return Path("b.csv")


def test_a_bank_is_spared_by_any_path_and_from_any_folder(night, bank, monkeypatch):
    Path("hard.csv").hardlink_to(bank)
    for name in ("b.csv", "./b.csv", "hard.csv", str(bank.absolute())):
        assert "never overwritten" in night.fails(["report", "-o", name])
    night("undo")
    Path("away").mkdir()
    monkeypatch.chdir("away")
    assert "never overwritten" in night.fails("report -o ../b.csv --session ../session.toml")
    Path("b.html").write_text("An earlier report")
    night.text("report -o b.html --force --session ../session.toml")
    assert Path("../b.csv").read_text() == BANK


@not_on_windows("symbolic links for ordinary users")
def test_a_link_to_a_bank_is_spared(night, bank):
    Path("map.svg").symlink_to(bank)
    night("hex start skirmish")
    assert "never overwritten" in night.fails("hex show -o map.svg")


def test_a_scenario_loaded_from_a_third_folder_is_spared(night, monkeypatch, tmp_path):
    Path("maps").mkdir()
    shutil.copy(ROOT / "data/scenarios/skirmish.toml", "maps/ours.txt")
    monkeypatch.chdir("maps")
    night("hex start ours.txt --session ../session.toml")
    monkeypatch.chdir(tmp_path)
    assert "never overwritten" in night.fails("report -o maps/ours.txt")


def test_house_rules_are_spared(calculator):
    Path("ours.txt").write_text("[hex]\ncover = 2\n")
    calculator("new --rules ours.txt")
    assert "house rules" in calculator.fails("report -o ours.txt")


def test_a_card_file_is_spared_but_can_be_added_to(night):
    Path("cards.csv").write_text("name,atk,hp\nClerk,0,1\n")
    night("strike load cards.csv", "strike card 'Porter atk=1 hp=2'")
    assert "never overwritten" in night.fails("report -o cards.csv")
    night("strike cards --save cards.csv")
    assert "Porter" in Path("cards.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["report -o y.html", "hex show -o y.svg", "new y.toml", "recover"])
def test_a_dry_run_says_would(night, line):
    night("hex start skirmish")
    before = set(Path().iterdir())
    assert night.text(f"{line} --dry-run").startswith("Would write")
    assert set(Path().iterdir()) == before


@pytest.mark.parametrize("name", ["x.pdf", "x.DOCX", "x.xlsx", "x.odt"])
def test_a_report_does_not_pass_for_another_programs_file(night, name):
    message = night.fails(f"report -o {name}")
    assert ("html, md or csv" in message, "print the page" in message) == (True, True)
    night.text(f"report -o {name} --format html")
    assert Path(name).exists()


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ('outcome = "major"', 'outcome = "Major"', "outcome"),
        ('dice = "19 2"', 'dice = "2 "', "dice"),
    ],
)
def test_a_report_names_a_bad_hand_edit(night, old, new, key):
    night("situation roll 19 2", *["situation roll 10 10"] * 9)  # luck is told from ten rounds up
    night.edit(old, new)
    message = night.fails("report")
    assert ("event 1" in message, key in message.lower()) == (True, True), message


def test_a_card_file_is_still_spared_on_later_nights(night):
    Path("c.csv").write_text("Name,ATK,HP\nGate Hound,2,3\n")
    night("strike load c.csv", "next", "next")
    assert "never overwritten" in night.fails("report -o c.csv")


EXPORTS = [
    "report -o x.md",
    "report -o x.html",
    "season -o x.html",
    "situation simulate invoice --games 2 --jobs 1 -o x.html",
    "situation exercises invoice -o x.html",
    "situation exercises invoice -o x.toml",
    "hex show -o x.svg",
    "hex show -o x.toml",
]


@pytest.mark.parametrize("line", EXPORTS)
def test_an_export_replaces_only_what_referee_wrote_and_nobody_changed(night, line):
    night("hex start skirmish")
    file = Path(line.split()[-1])
    night.text(line)
    night("hex end-turn")
    night.text(line)
    for theirs in (
        b"<!doctype html>My notes",
        b"Dear all,\n" + file.read_bytes(),
        file.read_bytes() + b"PS\n",
    ):
        file.write_bytes(theirs)
        assert "--force" in night.fails(line)
        assert file.read_bytes() == theirs
    night.text(f"{line} --force")
    assert b"PS" not in file.read_bytes()[-9:]


def test_a_csv_is_replaced_unasked_only_if_it_would_not_change(night):
    Path("questions.csv").write_text(BANK)
    assert "--force" in night.fails("report --table questions -o questions.csv")
    night.text("report -o log.csv")
    night.text("report -o log.csv")
    night("note Later")
    assert "--force" in night.fails("report -o log.csv")


def test_force_spares_a_session_a_loaded_file_and_house_rules(night, bank):
    Path("ours.txt").write_text("[hex]\ncover = 2\n")
    shutil.copy(night.file, "old.txt")
    for name in ("b.csv", "ours.txt", "old.txt"):
        assert "never overwritten" in night.fails(f"report -o {name} --force")


def test_a_terminal_asks_and_enter_keeps_the_file(night):
    Path("notes.md").write_text("Mine")
    request = Request(CATALOG["report"], {"output": "notes.md"})
    walk = Walkthrough(FrontEnd(CATALOG), Session(night.file), request)
    assert walk.step().default is False
    assert Path("notes.md").read_text() == "Mine"
    walk.answer(True)
    assert Path("notes.md").read_text(encoding="utf-8").startswith("# ")


def test_the_default_name_of_a_report_has_the_nights_date(calculator):
    shutil.copy(ROOT / "tests/formats/session-1-strike-spellings.toml", calculator.file)
    Walkthrough(FrontEnd(CATALOG), Session(calculator.file), Request(CATALOG["report"], {})).step()
    assert Path("session-2027-01-02-report.html").exists()


@not_on_windows("file modes")
def test_a_session_is_private_and_a_copy_is_as_its_source(night):
    assert night.file.stat().st_mode & 0o777 == 0o600
    night.file.chmod(0o640)
    night("note Hello", "recover -o copy.toml", "next")
    assert {file.stat().st_mode & 0o777 for file in Path().glob("*.toml")} == {0o640}
