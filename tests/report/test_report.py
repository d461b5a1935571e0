import csv
import io
import os
import re
import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import icepool
import pytest
from markdown_it import MarkdownIt

from referee.games.situation.report import below
from tests.driving import ROOT, not_on_windows, pick
from tests.nights import NIGHT

HOSTILE = [
    "<script>alert(1)</script>",
    "=cmd|' /C calc'!A0",
    "[a](http://x.example) ![b](c) **d** `e` | f",
    "# g\n- h",
    "1. i &amp; j",
]
BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.words = set(), [], []
        self.feed(html)
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.words.append(data)


def rendered(night, form):
    text = night.text(f"report --format {form}")
    return Page(text if form == "html" else MarkdownIt("commonmark").enable("table").render(text))


@pytest.mark.parametrize("form", ["html", "md"])
def test_a_night_of_all_four_games(night, form):
    night(*NIGHT)
    page = rendered(night, form)
    missed = night.events()[24]["inputs"]["drawn"]["breach"]
    for words in (
        "1 breach in 3 rounds",
        "Plan: Phish the help desk",
        "with Honeypot (+2)",
        "How the story ended",
        "We walked into the honeypot",
        "Call back before any password reset Sam",
        "Junior Watchman 1 WNAF Conscript 1 Bo",
        f"{missed['text']} {' / '.join(missed['answers'])} Ann",
        "Start of turn 2",
        "quiz.miss_hp 1 HP that a miss costs",
        "(hex.income.base) 50",
        "Corrected event 5",
        "Pizza at ten",
    ):
        assert words in page.text
    assert page.text.index("1 breach in 3 rounds") < page.text.index("Round by round")
    assert all(link.startswith("#") for link in page.links)


@pytest.mark.parametrize("words", HOSTILE)
def test_names_and_notes_stay_text(night, words):
    night(["new", "titled.toml", "--title", words])
    Path("titled.toml").replace(night.file)
    night(
        ["situation", "start", "--attacker-name", words],
        ["note", words],
        ["strike", "start", words, "B"],
    )
    night(
        ["situation", "roll", "19", "1", "--debrief", words],
        ["note", words, "--action", "--owner", words],
    )
    for form in ("html", "md"):
        page = rendered(night, form)
        assert not page.tags & {"script", "img", "code", "ol", "em"}
        assert all(link.startswith("#") for link in page.links)
        assert page.text.replace(" / ", " ").count(" ".join(words.split())) >= 6
    rows = list(csv.reader(io.StringIO(night.text("report --format csv"))))
    assert len(rows) == 6
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_an_empty_session(night):
    assert "No game was played" in rendered(night, "html").text
    assert "No game was played" in rendered(night, "md").text
    assert len(night.text("report --format csv").splitlines()) == 1


def test_quick_rulings_and_second_games_have_their_own_parts(night):
    night(
        "strike resolve ranger reactor",
        "quiz base --difficulty junior --answers y",
        "hex fight tank tank",
    )
    night("situation roll 5 5", "situation start --again")
    text = rendered(night, "html").text
    assert text.count("ruled, with no") == 6
    assert "Situations, game 2" in text


def test_it_never_overwrites_a_session(night):
    night("new other.toml")
    Path("cut.bak").write_bytes(night.content()[:90])
    for target in ("session.toml", "other.toml", "cut.bak"):
        assert "never overwritten" in night.fails(f"report -o {target}")
    for _ in range(2):
        night.text("report -o night.md")
    assert Path("night.md").read_text().startswith("# ")


@not_on_windows("symbolic links for ordinary users")
def test_nor_through_a_link(night):
    Path("link.html").symlink_to(night.file)
    assert "never overwritten" in night.fails("report -o link.html")


EXERCISE_NIGHT = (
    "about --attendees 'Ann, Bo, Cy' --facilitator Di",
    "situation start --exercise invoice",
    "situation roll 19 2 --debrief 'Nobody rang the supplier' --note 'Loud room'",
    "situation buy defenders Honeypot --cost 5 --bonus 2",
    "situation roll 3+1 15 --use honeypot",
    "note 'Keep a list of numbers' --owner Sam --due 2999-02-01",
)


@pytest.mark.parametrize("form", ["html", "md"])
def test_what_a_manager_needs_comes_first_and_the_fine_print_last(night, form):
    night(*EXERCISE_NIGHT)
    text, about = rendered(night, form).text, night("about")
    in_order = (
        about["title"],
        "an exercise with a made-up story",
        about["objective"],
        "Ann, Bo, Cy",
        "Major breach",
        "Nobody rang the supplier",
        "Attack stopped",
        "1 breach in 2 rounds",
        "Keep a list of numbers Sam Fri 1 Feb 2999",
        "Round by round",
        "Brief",
        "Loud room",
        "model-written",
        "How it was ruled",
    )
    text = text[text.rindex("}") :] if form == "html" else text  # past the style sheet
    places = [text.index(words) for words in in_order]
    assert places == sorted(places)


def test_the_dice_alone_neither_fail_nor_hold_and_luck_needs_ten_rounds(night):
    night("situation roll 19 2", "situation roll 5 5", *["situation roll 3 4"] * 7)
    text = rendered(night, "md").text
    assert "Round 2: Draw" in text[: text.index("Round by round")]
    assert not re.search("failed|held|Mean die", text)
    night("situation roll 3 4")
    assert "Mean die" in rendered(night, "md").text


@pytest.fixture
def rated(night):
    shutil.copy(ROOT / "tests" / "formats" / "session-1-story.toml", night.file)
    return night


@pytest.mark.parametrize("form", ["html", "md"])
def test_findings_lead_worst_first_each_with_its_decision(rated, form):
    text = rendered(rated, form).text
    in_order = (
        "Findings",
        "Round 2, One last door",
        "Close the service",
        "Major gaps. Nobody owned it",
        "Round 1, The backups",
        "Declare an incident",
        "Good",
        "“Open on Tuesday”. The lorries leave on time.",
        "What Who When",
        "Name an owner Sam",
        "Book the next one",
        "Round by round",
    )
    text = text[text.rindex("}") :] if form == "html" else text
    places = [text.index(words) for words in in_order]
    assert places == sorted(places)
    assert "First thoughts" not in text
    assert "situation.alert_counts_toward_next false For the game begun at event 1" in text


def test_a_brief_keeps_its_line_breaks(rated):
    assert "happened:\n- The job failed." in rated.text("report --format html")
    assert "happened:  \n  \\- The job failed." in rated.text("report --format md")


def test_the_rounds_table_and_a_season_have_the_ratings(rated):
    assert [list(row.items())[-3:] for row in rows_of(rated, "rounds")[:2]] == [
        [("choice", "Declare an incident"), ("rating", "good"), ("finding", "")],
        [("choice", ""), ("rating", "major-gaps"), ("finding", "Nobody owned it")],
    ]
    assert rated("season .")["ratings"] == [
        {"night": 1, "kind": "backups", "rating": "good"},
        {"night": 1, "kind": "malware", "rating": "major-gaps"},
    ]
    assert "Findings by kind of round" in rated.text("season .")
    assert rated("verify")["disagreements"] == []


def test_right_to_left_words_keep_their_order_around_a_latin_one(night):
    words = "לא בדקנו את VPN בזמן"
    night(["situation", "roll", "19", "2", "--debrief", words, "--defender-plan", words])
    page = night.text("report --format html")
    assert page.count(f'<bdi dir="rtl">{words}</bdi>') == page.count(words) == 4
    night(["note", words, "--action"], "season . -o season.html")
    assert f'<bdi dir="rtl">{words}</bdi>' in Path("season.html").read_text("utf-8")


def test_it_is_never_called_session(night):
    assert night.text("report --format md").startswith("# Game night\n")


def rows_of(night, table):
    return list(csv.DictReader(io.StringIO(night.text(f"report --format csv --table {table}"))))


def test_a_table_has_a_row_a_thing_and_a_column_a_fact(night):
    night("situation roll 8 14", "situation buy attackers Lure --cost 5 --bonus 2")
    night("situation roll 19+1 2 --use lure --debrief '=1+1'", "note Call --owner Sam")
    night("quiz attack --difficulty junior --answers right,right")
    first, second = rows_of(night, "rounds")
    assert pick(first, "round", "outcome", "margin", "breach") == ("1", "stopped", "-6", "false")
    assert pick(second, "attacker_total", "defender_total", "margin") == ("22", "8", "14")
    assert pick(second, "attacker_items", "debrief") == ("Lure", "'=1+1")
    assert [pick(row, "phase", "right") for row in rows_of(night, "questions")] == [
        ("breach", "true"),
        ("detection", "true"),
    ]
    assert rows_of(night, "actions") == [
        {"id": "1", "text": "Call", "owner": "Sam", "due": "", "done": "false"}
    ]
    assert "goes with" in night.fails("report --format md --table rounds")


@pytest.mark.parametrize("count", [1, 2, 5])
def test_luck_agrees_with_icepool(count):
    for total in range(count, 20 * count + 1):
        assert below(count, total) == Fraction((count @ icepool.d20).probability("<", total))


MEASURE = """<iframe src="night.html" style="width: {width}px; border: 0" onload="
  const page = this.contentDocument.documentElement;
  const charts = [...page.querySelectorAll('.chart svg')].map(c => c.getBoundingClientRect().width);
  document.title = [page.scrollWidth - page.clientWidth, charts.length, Math.min(...charts) | 0].join(' ')
"></iframe>"""


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
@pytest.mark.parametrize("width", [360, 1200])
def test_in_a_browser_nothing_runs_off_the_side(night, tmp_path, width):
    night(*NIGHT, ["note", "x" * 300])
    night.text("report -o night.html")
    Path("frame.html").write_text(MEASURE.format(width=width))
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    unsandboxed = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    line = [BROWSER, *flags.split(), *unsandboxed, f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.run(
        [*line, (tmp_path / "frame.html").as_uri()], capture_output=True, text=True, timeout=120
    )
    overflow, charts, narrowest = map(
        int, re.search(r"<title>(\d+) (\d+) (\d+)", shown.stdout).groups()
    )
    assert (overflow, charts) == (0, 6)
    assert narrowest > 300


def test_a_summary_names_each_exercise_and_keeps_the_debriefs_of_rounds_with_no_finding(night):
    night("situation start --exercise invoice", "situation roll 19 2 --debrief 'We trusted her'")
    night("situation roll 2 19", "situation finding 'Rang IT' --rating good", "undo", "redo")
    night("situation start --exercise boardroom --again", "situation roll 10 10")
    summary = night.text("report --summary --format md")
    assert summary.startswith("# The Friday invoice and Bad news by noon")
    assert "The Friday invoice: Round 2" in summary and "Bad news by noon: Round 1" in summary
    assert "We trusted her" in summary and "Good. Rang IT" in summary
    assert not re.search("Rolled|dice|situation\\.|Corrections", summary)


def test_an_inject_keeps_its_columns(night):
    night(["situation", "inject", "--text", "a    b\ncc   d"], "situation roll 9 9")
    assert "<pre>a    b\ncc   d</pre>" in night.text("report --format html")
    assert "      a    b\n      cc   d" in night.text("report --format md")
