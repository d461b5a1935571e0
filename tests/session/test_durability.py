import errno
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from referee.core.errors import BadInput
from referee.files import disk
from referee.session.salvage import salvage
from referee.session.store import Session
from tests.driving import PROGRAM, WINDOWS, not_on_windows, run


def notes(night):
    return [event["summary"] for event in night("log")["events"]]


def test_a_file_cut_at_any_byte_never_shows_half_an_event(night):
    night(
        "situation roll 14+3 9+2 --defenders 52 --debrief Защита",
        "amend 1 situation roll 3 9",
        "undo",
    )
    whole, cut = night.content(), Path("cut.toml")
    ends = [found.end() for found in re.finditer(rb"end = {}", whole)]
    defenders = [None, 47, 125, 47]
    for size in range(len(whole)):
        cut.write_bytes(whole[:size])
        complete = sum(end <= size for end in ends)
        between = re.search(rb"(\[end\]|end = {})\s*$", whole[:size])
        if between:
            state = Session(cut).state
            assert state.get("situation", {}).get("defenders") == defenders[complete]
            continue
        with pytest.raises(BadInput, match=r"cut\.toml, line \d+"):
            Session(cut)
        if complete:
            saved = salvage(cut)
            assert (saved.kept, len(saved.dropped)) == (complete, 1)


def test_a_dozen_writers_queue_and_each_sees_the_last(night):
    line = [*PROGRAM, "situation", "adjust", "attackers", "--by", "1"]
    writers = [subprocess.Popen(line, stdout=subprocess.DEVNULL) for _ in range(12)]
    assert [writer.wait() for writer in writers] == [0] * 12
    assert [event["result"]["attackers"] for event in night.events()] == list(range(101, 113))


KILLED = """
import os, sys
from referee.terminal import cli
calls = iter(range(int(sys.argv[1])))
def die_at_the_next_file_operation(event, arguments):
    touches = event in ("open", "os.rename", "os.remove", "os.chmod", "os.chown", "fcntl.flock")
    if touches and ("session" in str(arguments[0]) and ".py" not in str(arguments[0]) or event != "open"):
        if next(calls, None) is None:
            os._exit(9)  # as a kill does, it skips all cleaning up
sys.addaudithook(die_at_the_next_file_operation)
cli.run(["note", "Second"])
"""


def test_a_writer_killed_at_each_step_leaves_a_whole_file_and_no_lock(night):
    night("note First")
    before, seen = night.content(), set()
    for step in range(60):
        night.file.write_bytes(before)
        ran = subprocess.run([sys.executable, "-c", KILLED, str(step)], capture_output=True)
        found = notes(night)
        assert found in (["First"], ["First", "Second"])
        assert found[-1] == "Second" or b"Recorded" not in ran.stdout
        seen.add((ran.returncode, len(found)))
        night("note Third")
        if ran.returncode == 0:
            break
    assert seen == {(9, 1), (9, 2), (0, 2)}


def test_a_full_disk_leaves_the_old_file(night, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(disk, "_sync", full)
    assert "No space left" in night.fails("note Lost")
    assert not list(Path().glob(".*.tmp"))


@not_on_windows("read-only folders")
def test_a_read_only_folder_leaves_the_old_file(calculator, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.chdir(folder)
        calculator("new", "note First")
        calculator.file.chmod(0o666)
        Path(folder).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write anywhere, so it gives that up for a moment
        try:
            assert "Permission denied" in calculator.fails("note Lost")
        finally:
            os.seteuid(user)


def test_a_read_only_file_is_respected(night):
    night.file.chmod(0o444)
    assert "read-only" in night.fails("note Lost")


@not_on_windows("permission bits")
def test_symlinks_and_permissions_survive(night):
    night.file.chmod(0o640)
    Path("link.toml").symlink_to(night.file)
    night("note Through --session link.toml")
    assert Path("link.toml").is_symlink()
    assert (notes(night), night.file.stat().st_mode & 0o777) == (["Through"], 0o640)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_copy_saved_by_notepad_takes_more_events_and_keeps_its_comments(night, encoding):
    night("note Café")
    text = (
        night.file.read_text(encoding="utf-8").replace("[[event]]", "# ours\n[[event]]") + "# last"
    )
    night.file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    night("note More")
    assert notes(night) == ["Café", "More"]
    assert b"# ours\r\n" in night.content()
    assert b"# last\r\n" in night.content()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("format = 1", "format = 2", "Upgrade"),
        ("format = 1", "", "line 1"),
        ("n = 2", "n = 7", "line 19"),
        ('summary = "B"', 'summary = "B', "line 22"),
        ('summary = "B"', "summary = 5", "summary"),
        ("[house]", "[house]\n" + "a." * 8 + "b = {}", "line 8: a key is nested"),
        ("[end]", "[end]\nhex.cover = 2", "under [house]"),
        ("end = {}", "end = {}\nhex.cover = 2", "line 11"),
        ("end = {}", "set = { house = 1 }\nend = {}", "not a table"),
        ('kind = "note"', 'kind = "undo"', "cannot undo"),
        ("[house]", "[house]\nx = " + "[" * 5000, "line 8"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_broken_file_is_named_and_never_overwritten(night, old, new, says):
    night("note A", "note B")
    night.edit(old, new)
    for line in ("status", "note C", "undo"):
        message = night.fails(line)
        assert "session.toml" in message
        assert says in message
    assert "never overwritten" in night.fails("new")
    night.fails("recover -o session.toml")


def test_an_empty_file(night):
    night.file.write_bytes(b"")
    assert "referee new" in night.fails("note A")
    assert "nothing to recover" in night.fails("recover")


def test_a_huge_file_is_refused_unread(night):
    with night.file.open("wb") as file:
        file.truncate(20_000_001)
    assert "20 MB" in run("status").err


def test_recover_keeps_the_whole_events_on_both_sides_of_the_damage(night):
    night("note A", "note B", "note C", "note D")
    night.edit('summary = "B"', 'summary = "B')
    night.edit("[[event]]\nn = 3", "[[event]] # mine\nn = 3")
    night.file.write_bytes(broken := night.content()[:-20])
    found = night("recover")
    assert (found["kept"], [each["what"][:7] for each in found["dropped"]]) == (
        2,
        ["event 2", "event 4"],
    )
    assert night.content() == broken
    Path(found["file"]).replace(night.file)
    night("amend 3 --before note B")
    assert (notes(night), b"# mine" in night.content()) == (["A", "B", "C"], True)


def test_an_open_session_follows_appends_and_rewrites(night):
    session = Session(night.file)
    night("situation roll 8 14")
    assert (session.refresh(), session.refresh()) == (True, False)
    night.edit("high_alert = 6, names", "high_alert = 7, names")
    session.refresh()
    assert session.state["situation"]["high_alert"] == 7


def test_recover_never_garbles_another_encoding(night):
    night("note Café", "note Tea")
    night.file.write_bytes(night.file.read_text(encoding="utf-8").encode("cp1252"))
    assert "--encoding" in night("recover --dry-run")["dropped"][0]["what"]
    Path(night("recover --encoding windows-1252")["file"]).replace(night.file)
    assert notes(night) == ["Café", "Tea"]


@pytest.mark.parametrize("operation", ["replace", "read_bytes"])
def test_a_file_in_use_is_tried_again_and_then_named(night, monkeypatch, operation):
    real, refusals = getattr(Path, operation), [2]

    def in_use(path, *more):
        if "session" in path.name and refusals[0]:
            refusals[0] -= 1
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(path, *more)

    monkeypatch.setattr(disk, "OPEN_FILES_BLOCK", True)
    monkeypatch.setattr(Path, operation, in_use)
    night("note Kept")
    monkeypatch.setattr(disk, "PATIENCE_SECONDS", 0.05)
    refusals[0] = 1000
    ran = run("note Lost")
    refusals[0] = 0
    assert (ran.status, notes(night)) == (2, ["Kept"])
    assert "session.toml: another program has it open" in ran.err


@pytest.mark.skipif(not WINDOWS, reason="elsewhere an open file can be replaced")
def test_windows_saves_once_a_reader_lets_go(night, monkeypatch):
    reader = night.file.open("rb")
    with monkeypatch.context() as brief:
        brief.setattr(disk, "PATIENCE_SECONDS", 0.05)
        assert "another program has it open" in night.fails("note Lost")
    threading.Timer(0.5, reader.close).start()
    night("note Kept")
    assert notes(night) == ["Kept"]


@not_on_windows("fcntl")
def test_the_drives_cache_is_flushed_where_the_system_can(night, monkeypatch):
    import fcntl

    asked = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, request: asked.append(request))
    night("note Kept")
    assert asked == [51, 51]  # the file, then its folder
