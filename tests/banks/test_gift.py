from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.banks.collect import collect
from referee.banks.moodle import read_gift
from referee.banks.question import Bank
from referee.core.errors import BadInput
from tests.banks.support import bank_of


def read(text: str) -> Bank:
    return collect(list(read_gift(text)), "gift", "bank.gift", None)


@pytest.mark.parametrize(
    ("source", "text", "answers", "choices"),
    [
        ("::t:: Ice floats.{T}", "Ice floats.", ["True"], ["True", "False"]),
        ("Ice sinks.{FALSE#no#yes}", "Ice sinks.", ["False"], ["True", "False"]),
        ("Pick{~a#no =b#yes ~c ####note}", "Pick", ["b"], ["a", "b", "c"]),
        ("Pick{~%50%a ~%33.3%b ~%-100%c}", "Pick", ["a", "b"], ["a", "b", "c"]),
        ("Name it{=a =%50%b =%0%c}", "Name it", ["a"], []),
        ("Note: x = 2, so x?{#2}", "Note: x = 2, so x?", ["2"], []),
        ("Pi?{#3.14:0.01#close}", "Pi?", ["3.14 ± 0.01"], []),
        ("A die?{#1..6}", "A die?", ["1 to 6"], []),
        ("Year?{#\n=1969:0\n=%50%1969:2\n=%0%1900\n}", "Year?", ["1969"], []),
        ("Lima is in {=Peru}.", "Lima is in _____.", ["Peru"], []),
        ("{=Lima} is in Peru", "_____ is in Peru", ["Lima"], []),
        (r"\{a\}\: b\\\nc{=\#1\=\~}", "{a}: b\\\nc", ["#1=~"], []),
        ("See http://x.test\n  // gone\nnow{=ok}", "See http://x.test now", ["ok"], []),
        ("[html]<p>10<sup>3</sup> &lt; <b>x</b>?</p>{=y}", "10^3 < x?", ["y"], []),
        ("[html]Tag?{=&lt;p&gt; ~<i>b</i>}", "Tag?", ["<p>"], ["<p>", "b"]),
        ("[plain]What is <b>?{=bold}", "What is <b>?", ["bold"], []),
        ("Sea?{=a ~%25%b ~c}", "Sea?", ["a"], ["a", "b", "c"]),
        ("City?{Oslo#good}", "City?", ["Oslo"], []),
        ("Pick{\n~a~b\n= c ~ d\n}", "Pick", ["c"], ["a", "b", "c", "d"]),
        ("Pick{\n~a=b\n~c\n}", "Pick", ["b"], ["a", "b", "c"]),
        ("Is 4<sup>2</sup> even?{T}", "Is 4^2 even?", ["True"], ["True", "False"]),
        ("Solve{\n=x = 5\n~x = 6 # 1+1=2\n}", "Solve", ["x = 5"], ["x = 5", "x = 6"]),
    ],
)
def test_one_question(source: str, text: str, answers: list[str], choices: list[str]) -> None:
    assert [q[:3] for q in read(source).questions] == [(text, tuple(answers), tuple(choices))]


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("Discuss.{}", "essay"),
        ("Discuss.{####hint}", "essay"),
        ("Pair{=a -> b =c -> d}", "matching"),
        (r'[html]<img src\="a.png"> Who?{=x}', "picture"),
        ("Just a note.", "no answers"),
        ("Pick{~a ~b}", "no answer"),
        ("Cut short{=a", "braces"),
        ("One{T}\nTwo{F}", "blank line"),
        ("How many?{#lots}", "not a number"),
    ],
)
def test_skipped_with_line_and_reason(source: str, why: str) -> None:
    [skipped] = read(f"Fine.{{T}}\n\n// comment\n{source}").skipped
    assert skipped.where == "line 4"
    assert why in skipped.why


def test_categories(tmp_path: Path) -> None:
    text = "A{T}\r\n$CATEGORY: CI/CD\r\nB{T}\r\n\r\n$CATEGORY: $course$/top/Maps\r\n\r\nC{T}"
    bank = bank_of(tmp_path / "bank.txt", text)
    assert [question.domain for question in bank.questions] == [None, "CI/CD", "Maps"]


PIECES = [
    *"{}=~#:\\%\n TF1.",
    "\n\n",
    "::",
    "//",
    "->",
    "..",
    "%50%",
    "[html]",
    "<b>",
    "$CATEGORY:",
]
SCRAPS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=300)
@given(
    st.text()
    | SCRAPS
    | st.builds("{}{{{}{}}}{}".format, SCRAPS, st.sampled_from("=~#"), SCRAPS, SCRAPS)
)
def test_any_text_gives_questions_or_a_clear_error(text: str) -> None:
    try:
        bank = read(text)
    except BadInput as error:
        assert "\n" not in str(error)
        return
    assert bank.questions
    for question in bank.questions:
        assert question.text
        assert question.answers
        assert not question.choices or set(question.answers) <= set(question.choices)


def test_a_tilde_may_begin_a_right_answer_or_stand_in_feedback():
    (question,) = read("Home? {\n=~/docs # good, ~ right\n~/etc\n}").questions
    assert question[1:3] == (("~/docs",), ("~/docs", "/etc"))


@pytest.mark.parametrize(("written", "shown"), [(r"1\:2", "1:2"), ("=4->5 =6->7", "4->5")])
def test_a_number_is_not_made_out_of_other_marks(written: str, shown: str) -> None:
    bank = read(f"Ice floats.{{T}}\n\nHow many?{{#{written}}}")
    assert bank.skipped == [("line 3", f"its answer '{shown}' is not a number or a range")]
