"""The guided table when its file, another screen or the keyboard does something unexpected."""

import shutil
import time
from contextlib import chdir
from pathlib import Path

import pytest

from tests.screen import CTRL_C, ENTER, ESC, MENU, TAB, guided_table


@pytest.fixture
def older(night):
    """A session of two events, and its bytes from when it had one."""
    night("situation start")
    content = night.content()
    night("situation roll 14 9")
    return content


def test_an_older_copy_stops_the_table_which_saves_what_it_holds_and_goes_on_there(night, older):
    whole = night.content()
    with guided_table() as screen:
        screen.press("r").see("Attackers' die")
        night.file.write_bytes(older)
        screen.see("has lost 1 event").answer("Save the 2 events", CTRL_C, "What now?", "s")
        screen.answer("session-saved.toml", ENTER).see(MENU)
        assert Path("session-saved.toml").read_bytes() == whole
        assert screen.answer("", ":note Later\r", "Event 3", "q").status() == 0
        assert "Everything is saved in session-saved.toml" in screen.text
    assert night.content() == older


def test_quitting_after_the_file_has_gone_never_says_that_it_is_saved(night, older):
    with guided_table() as screen:
        night.file.unlink()
        screen.answer("", "q", "has been moved or deleted", "", "What now?", "")
        screen.child.send("q")  # neither a second q nor a slip of the hand gives the events up
        time.sleep(0.3)
        assert screen.child.isalive()
        assert screen.press("Q").status() == 2
        assert "was not saved" in " ".join(screen.text.split())
        assert "Everything is saved" not in screen.text


def test_a_file_that_is_put_back_or_edited_by_hand_is_taken(night, older):
    with guided_table() as screen:
        night.file.rename("away.toml")
        screen.see("What now?")
        Path("away.toml").rename(night.file)
        screen.press("l").see(MENU)
        night.file.write_bytes(night.content() + b"\n# checked by hand\n")
        assert screen.answer("", ":note Later\r", "Event 3", "q").status() == 0
    assert b"checked by hand" in night.content()


def test_another_screens_event_shows_with_no_key_and_undo_asks_first(night, older):
    with guided_table() as screen:
        screen.press("")
        night("situation roll 2 19")
        screen.answer("Event 3", "u", "Undo event 3", "n", "Cancelled", "u")
        assert "Event 3: Round 2" in screen.see("Undo event 3").text
        assert len(night.events()) == 3
        screen.answer("", "y", "Took back event 3", "u", "Took back event 2", "")
        night("redo")
        screen.answer("Event 6", "U", "Redo event 3", "y").see("Event 7")


@pytest.mark.parametrize("word_left", ["\x1b[1;3D", "\x1bb", "\x1b\x1b[D"])
def test_alt_arrow_moves_by_a_word_and_no_alt_key_drops_the_text(night, older, word_left):
    with guided_table() as screen:
        screen.answer("", ":", "referee", f'note "call back{word_left}them \x1bz\x05"\r')
        screen.see("Event 3")
    assert night.events()[-1]["inputs"]["text"] == "call them back"


def test_ctrl_c_during_a_long_forecast_returns_to_the_table(night):
    slow = "situation.attackers_gain_only_what_is_lost=true"
    with guided_table(ready="Which game?") as screen:
        screen.answer("", "1", "Which exercise?", ESC, MENU, ":")
        screen.answer("referee", f"situation forecast --rounds 6 --rule {slow}\r")
        screen.answer("Attackers' points", ENTER, "Defenders' points", ENTER, "High Alert", ENTER)
        screen.answer("Attackers' modifiers", ENTER, "Defenders' modifiers", ENTER + CTRL_C)
        assert "After 6 rounds" not in screen.see("Cancelled").see(MENU).text
        assert screen.press("q").status() == 0


def test_paths_keep_backslashes_and_read_the_home_folder_and_tab(night, older, monkeypatch):
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    Path("home").mkdir()
    Path("home/my bank.csv").write_text("question,answer\nFirst?,Yes\n")
    with guided_table() as screen:
        screen.answer("", ":", "referee", "report -o reports\\night.html\r", "Wrote", ":")
        screen.answer("referee", "report -o ~/night.html\r", "Wrote", ".")
        screen.answer("What else?", "bank add\r", "Tab", "~/my" + TAB, "bank.csv", ENTER)
        screen.see("Event 3")
    assert Path("reports\\night.html").exists()
    assert Path("home/night.html").exists()
    assert "my bank.csv" in night.events()[-1]["summary"]


def test_a_deleted_folder_is_saved_in_the_home_folder(night, older, tmp_path, monkeypatch):
    whole, folder = night.content(), tmp_path / "night"
    folder.mkdir()
    night.file.rename(folder / night.file)
    monkeypatch.setenv("HOME", str(tmp_path))
    with chdir(folder), guided_table(ready="›") as screen:
        shutil.rmtree(folder)
        screen.answer("What now?", "s", "Save as", ENTER).see(MENU)
    assert (tmp_path / "session-saved.toml").read_bytes() == whole


def test_a_complaint_about_the_file_goes_once_it_is_mended(night, older):
    whole = night.content()
    with guided_table() as screen:
        night.file.write_bytes(whole + b"oops\n")
        screen.see("Error")
        night.file.write_bytes(whole)
        assert screen.see_no("Error").press("q").status() == 0
