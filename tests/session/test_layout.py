"""How an event is laid out in the file, and the parser that reads it back."""

import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
import tomli
from hypothesis import given
from hypothesis import strategies as st

from referee.core.errors import BadInput
from referee.files.toml import parse_toml
from referee.session.format import event_text, parse_session

ROOT = Path(__file__).parents[2]
TEXT = st.text(st.characters(codec="utf-8"), max_size=8) | st.just("long " * 150)
VALUES = st.recursive(
    TEXT | st.integers(-(10**15), 10**15) | st.booleans() | st.just(2.5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=12,
)


def events_of(night):
    return [piece.strip().splitlines() for piece in night.file.read_text("utf-8").split("\n\n")[3:]]


@given(st.dictionaries(TEXT, VALUES, max_size=3))
def test_any_event_is_toml_1_0_and_reads_back_the_same(change):
    at = datetime(2027, 1, 8, tzinfo=UTC)
    event = {"n": 1, "at": at, "kind": "note", "summary": "A", "set": change}
    for read in (tomllib.loads, lambda text: parse_toml(text, "")):
        assert read(event_text(event)) == {"event": [event | {"end": {}}]}


def test_an_ordinary_event_takes_at_most_twelve_lines(night):
    night("situation start", "situation roll 8 14 --debrief Slow", "undo", "note Pizza")
    night("strike start A B", "strike deploy A 'WNAF Conscript' --ready", "strike shift")
    night("quiz start Ann Bo --difficulty junior --size small", "quiz turn")
    night("hex start skirmish", "hex move A4 B4", "hex attack D3 E3", "hex end-turn")
    ordinary = [lines for lines in events_of(night) if ".start" not in lines[4]]
    assert len(ordinary) == 9
    assert max(map(len, ordinary)) <= 12
    assert {lines[3].partition(" = ")[0] for lines in ordinary} == {"summary"}


def test_what_is_bulky_comes_last_with_a_line_for_each_entry(night):
    night("situation start --exercise invoice")
    (lines,) = events_of(night)
    rounds = lines.index("set.situation.exercise.rounds = [")
    assert all(line.startswith("    { ") for line in lines[rounds + 1 : lines.index("]", rounds)])
    assert any(line.startswith("result = ") for line in lines[:8])
    assert len(lines) < 150


def test_the_file_grows_only_with_what_happened(night):
    night(
        "situation start",
        *(["situation", "inject", "--text", f"{n} {'x' * 5000}"] for n in range(20)),
    )
    assert night.file.stat().st_size < 20 * 5000 * 4


@pytest.mark.parametrize("folder", ["tests/formats", "data"])
def test_the_parser_agrees_with_another_on_every_file_that_we_keep(folder):
    texts = [file.read_bytes().decode() for file in (ROOT / folder).rglob("*.toml")]
    assert len(texts) > 5
    for text in texts:
        assert parse_toml(text.replace("\n", "\r\n"), "") == tomli.loads(text)


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 100_000,
        "a = " + "{a = " * 100_000,
        ("a." * 78 + "a = {") * 79 + "}" * 79,
        'a = "open',
        "a = 0000-01-01",
        "a = " + "9" * 10_000,
    ],
    ids=range(6),
)
def test_deep_huge_or_broken_text_is_refused_with_its_line(text):
    with pytest.raises(BadInput, match="f, line 2"):
        parse_toml(f"# first\n{text}", "f")


def test_the_deepest_nesting_that_is_allowed_is_survived():
    assert parse_toml(("a." * 7 + "a = {") * 78 + "}" * 78, "")


def test_a_long_file_reads_the_same_in_pieces_even_with_a_header_inside_a_text():
    events = "".join(f'\n[[event]]\nn = {n}\nnote = "{"x" * 900}"\n' for n in range(400))
    inside = 'text = """' + "x" * 150_000 + '\n[[event]]\n"""\n'
    for text in (events, events + inside + events, events + "[house]\na = 1\n" + events):
        assert parse_session(f"format = 1\n{text}", "", "") == tomli.loads(f"format = 1\n{text}")
    with pytest.raises(BadInput, match="line 1602:"):
        parse_session(f"format = 1\n{events}oops", "", "")
