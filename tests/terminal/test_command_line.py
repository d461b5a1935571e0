import os
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest
from rich.cells import cell_len

from referee import __version__, games
from referee.core.errors import BadInput
from referee.core.fields import Field
from referee.core.result import Move
from referee.files import shell
from referee.terminal import cli, grammar
from referee.terminal.cli import CATALOG
from referee.terminal.drawing import output
from referee.terminal.input import prompts
from tests.driving import PROGRAM, ROOT, run
from tests.live.elsewhere import open_walks
from tests.nights import NIGHT


def test_help_off_a_terminal_and_the_version():
    ran = run([])
    assert (ran.status, "situation" in ran.out) == (0, True)
    assert run("--version").out == f"referee {__version__}\n"


def test_shell_completion():
    def completed(words):
        asked = {
            "_REFEREE_COMPLETE": "complete_bash",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        return subprocess.run(
            PROGRAM, env=os.environ | asked, capture_output=True, text=True
        ).stdout.split()

    assert completed("referee stri") == ["strike"]
    assert completed("referee quiz attack --difficulty j") == ["junior"]


def test_with_no_session_it_is_a_calculator_and_says_so(calculator):
    assert "Not recorded" in calculator.text("situation roll 14 9").splitlines()[-1]
    assert list(Path().iterdir()) == []
    assert "referee new" in calculator.fails("note Lost")


def test_a_session_that_is_ignored_is_not_said_to_be_missing(night):
    last = night.text("situation roll 14 9 --no-session").splitlines()[-1]
    assert last == "Not recorded, because of --no-session."


def test_how_the_session_is_chosen(night, monkeypatch):
    assert "--session other.toml" in night.text("new other.toml")
    night("new third.toml")
    assert night.text("note A").endswith("event 1 in session.toml\n")
    monkeypatch.setenv("REFEREE_SESSION", "other.toml")
    assert night.text("note B").endswith("event 1 in other.toml\n")
    assert night.text("note C --session third.toml").endswith("event 1 in third.toml\n")
    monkeypatch.setenv("REFEREE_SESSION", "gone.toml")
    assert "gone.toml" in night.fails("situation roll 14 9")
    assert "not a file" in night.fails("status --session .")
    assert "no such folder" in night.fails("new nowhere/night.toml")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("situation rol 1 2", "roll"),
        ("stirke", "strike"),
        ("budget -5", "--by -5"),
        ("budget 5 6", "--help"),
        ("budget 5.5", "whole number"),
        ("situation roll 5 5 --nonsense", "--nonsense"),
        ("--json budget 5", "after the whole command"),
        ("play", "terminal"),
        ("note " + "x" * 10_001, "10,000"),
        ("situation roll 5 5 --attackers 1 --attackers 2", "--attackers is given twice"),
        ("report -o a.html --output b.html", "given twice"),
        ("amend --session a.toml 1 note A --session b.toml", "given twice"),
        ("situation roll 14 9 5", "not a roll"),
        ("situation roll 21 + 3 9", "1 to 20"),
        ("situation roll" + " 1" * 101, "at most"),
        ("strike start A " + "x" * 81, "80"),
        ("note \udcff", "Unicode"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_bad_usage_gets_one_line(night, line, says):
    assert says in night.fails(line)


def test_a_ruling_reads_verdict_then_table_then_why(night):
    lines = night.text("situation roll 14+3 9+2 --defenders 52").splitlines()
    assert lines[0] == "Successful breach: Attackers win by 6."
    points = next(index for index, line in enumerate(lines) if "52 → 47" in line)
    assert lines.index("On the table") < points < lines.index("Why")


def test_a_whole_night_fits_80_columns_with_no_control_codes(night):
    looks = [
        "status",
        "log --all",
        "rules",
        "rules hex",
        "strike cards",
        "hex show",
        "hex show B3",
        "situation odds",
        "situation forecast --rounds 3",
        "bank check starter",
    ]
    for line in (*NIGHT, *looks):
        shown = night.text(line)
        if line != "log --all":  # a piped log keeps each event on one line
            assert max(map(cell_len, shown.splitlines())) <= 80, line
        assert "\x1b" not in shown


@pytest.mark.parametrize(
    "name", ["Защита", "红队", 'O\'Neil "Red" \\ 2', "[/x]", "[red]", ":skull:", "a.b"]
)
def test_names_come_back_as_typed_and_columns_line_up(night, name):
    night(["situation", "start", "--attacker-name", name], ["strike", "start", name, "B"])
    assert list(night.status("strike")["players"]) == [name, "B"]
    rows = [line for line in night.text("status").splitlines() if line.endswith(" 100")]
    assert name in rows[0]
    assert cell_len(rows[0]) == cell_len(rows[1])


def test_control_codes_are_shown_and_not_obeyed(night):
    night(["note", "a\x1b[2Jb\u202ec"])
    assert r"a\x1b[2Jb\u202ec" in night.text("log")
    assert "\x1b" not in night.fails(["strike", "resolve", "\x1b[2J", "reactor"])


def test_a_closed_pipe_and_a_narrow_encoding_do_not_hide_a_recorded_event(night):
    reader, writer = os.pipe()
    os.close(reader)
    line = [*PROGRAM, "situation", "roll", "14", "9"]
    assert subprocess.run(line, stdout=writer).returncode == 0
    os.close(writer)
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert subprocess.run(line, env=narrow, capture_output=True).returncode == 0
    assert len(night.events()) == 2


def test_a_calculator_call_imports_only_what_it_needs():
    code = "import sys; from referee.terminal import cli; cli.run_as_program(['budget', '37']); print(*sys.modules)"
    loaded = subprocess.run(
        [PROGRAM[0], "-c", code], capture_output=True, encoding="utf-8"
    ).stdout.split()
    assert "referee.games.situation" in loaded
    assert not {"questionary", "filelock", "jinja2", "referee.games.hex", "referee.banks"} & set(
        loaded
    )


TABLES = (
    "situation roll 5 5",
    "strike start Ann Bo",
    "strike deploy Ann watchman",
    "strike deploy Bo ranger --ready",
    "strike facility Ann Armory --integrity 2",
    "quiz start Ann Bo --difficulty junior",
    "hex start skirmish",
)
FIRST = {
    "situation.seal": ["situation buy defenders Honeypot --cost 20 --bonus 3"],
    "situation.reveal": ["situation seal defenders 'Ring the supplier'"],
    "situation.brief": ["situation end", "situation start --exercise invoice"],
    "situation.choose": [
        [
            "situation",
            "start",
            "--again",
            "--exercise",
            f"{ROOT}/tests/formats/exercise-1-story.toml",
        ]
    ],
    "actions.done": ["note 'Rotate the keys' --action"],
    "actions.edit": ["note 'Rotate the keys' --action"],
    "strike.unstation": ["strike station watchman"],
    "strike.cards": ["strike card 'Clerk atk=0'"],
    "strike.load": ["strike card 'Clerk atk=0'", "strike cards --save ours.toml"],
    "hex.demolish": ["hex adjust B3 --building factory"],
    "bank.drop": ["bank add starter"],
    "redo": ["undo"],
}


@pytest.mark.parametrize("command", CATALOG.everything(), ids=lambda command: command.kind)
def test_every_commands_help_has_an_example_that_works(night, command):
    words = command.kind.split(".")
    shown = run([*words, "--help"]).out
    example = f"{' '.join(words)} {command.example}".strip()
    assert f"Example: referee {example}" in " ".join(shown.split())
    assert not re.search("<(bool|str|list)", shown)
    if command.kind not in ("play", "watch", "serve"):
        night(
            "note Begin",
            *(() if {"start", "roll"} & set(words) else TABLES),
            *FIRST.get(command.kind, ()),
        )
        assert night.text(example)
        assert night("verify")["disagreements"] == []


def test_no_two_commands_share_a_key_in_the_guided_table():
    shared = [command.key for command in CATALOG.everything() if not games.game_of(command.kind)]
    for game in games.GAMES:
        keys = [*shared, *"gq.:x", *(command.key for command in games.load(game).commands)]
        assert len(set(keys) - {""}) == len([key for key in keys if key])


@pytest.mark.parametrize("line", ["--help", "situation --help"])
def test_a_groups_help_names_no_types(line):
    assert "<bool>" not in run(line).out


def test_an_option_may_be_repeated_with_the_same_value(calculator):
    assert (
        calculator("situation roll 5 5 --attackers 7 --attackers +7")["attackers"]
        == (calculator("situation roll 5 5 --attackers 7")["attackers"])
    )


@pytest.mark.parametrize(
    ("unquoted", "quoted"),
    [
        ("14 + 3 9", "14+3 9"),
        ("14 -1 9", "14-1 9"),
        ("nat 20 9 - 2", "20 9-2"),
        ("14 --debrief -1 +3 9 -2", "14+3 9-2 --debrief -1"),
    ],
)
def test_rolls_need_no_quotes(night, unquoted, quoted):
    night(f"situation roll {quoted}", f"situation roll {unquoted}")
    night(f"amend 1 situation roll {unquoted}")
    first, second, amend = night.events()
    assert first["inputs"] == second["inputs"] == amend["replacement"]["inputs"]


def test_several_readings_of_rolls_are_shown():
    fields = [Field("attack", "", str), Field("defence", "", str)]
    with pytest.raises(BadInput, match="1 '2 3' or '1 2' 3"):
        grammar.shared_out(fields, ["1", "2", "3"])


def test_follow_ups_are_hints_above_the_last_line(night, monkeypatch):
    perform = cli._perform

    def with_follow_ups(*arguments):
        done = perform(*arguments)
        moves = [Move("Say more", "note", {"text": "a b"}), Move("Never", "undo", locked="No.")]
        return done._replace(result=done.result._replace(follow_ups=moves))

    monkeypatch.setattr(cli, "_perform", with_follow_ups)
    assert night.text("note A --session session.toml").splitlines()[-4:] == [
        "Next, if you like: Say more",
        "  referee note 'a b' --session session.toml",
        "",
        "Recorded as event 1 in session.toml",
    ]
    assert "Say more" not in night.text("note A --dry-run")


@pytest.mark.parametrize("name", shell.POWERSHELLS)
def test_completion_leaves_powershells_policy_alone(monkeypatch, name):
    started = []
    monkeypatch.setattr("shellingham.detect_shell", lambda: (name, name))
    monkeypatch.setattr(subprocess, "run", lambda *words, **_: started.append(words))
    ran = run("--install-completion")
    assert (ran.status, started) == (0, [])
    assert "--show-completion" in ran.out


def test_a_new_session_can_follow_one_in_another_folder(night):
    night("rules set hex.cover=2")
    before = night.content()
    Path("later").mkdir()
    assert night("new later/two.toml --after session.toml")["house"] == {"hex.cover": 2}
    assert night.content() == before


def test_a_prompt_is_open_to_other_screens_and_the_first_answer_wins(night, monkeypatch):
    def answered_elsewhere_first(prompt):
        (other,) = open_walks()
        other.answer("Theirs")
        return "Ours"

    monkeypatch.setattr(output, "on_terminal", lambda: True)
    asking = partial(prompts.walk_through, put=answered_elsewhere_first)
    monkeypatch.setattr(prompts, "walk_through", asking)
    night("situation roll 8 14 --no-ask")
    ran = run("situation debrief")
    assert (ran.status, "Recorded as event 2" in ran.out) == (0, True)
    assert "Theirs" in night.events()[-1]["inputs"].values()
    assert open_walks() == []
