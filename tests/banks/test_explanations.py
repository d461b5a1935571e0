"""A question's explanation, and whether all of its answers are needed."""

from pathlib import Path

import pytest

from tests.banks.support import bank_of
from tests.banks.test_layouts import KAHOOT, QUIZIZZ


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("b.csv", "question,answer,Explanation\nWhy?,So,It is so.", None),
        ("b.csv", "Feedback,question,answer\n<p>It is <b>so</b>.</p>,Why?,So", None),
        ("b.csv", "question,answer,Grund\nWhy?,So,It is so.", "explanation=grund"),
        ("b.json", '[{"q": "Why?", "answer": "So", "explanation": "It is so."}]', None),
        ("b.gift", "Why?{=So#Good. ~No#Bad. ####It is so.}", None),
        ("b.gift", "Why?{~No#Bad. =So#It is so.}", None),
        ("b.gift", "Why?{T#Think again.#It is so.}", None),
        ("b.gift", "Why?{#3:1#It is so.}", None),
        ("b.gift", '[html]Why?{=So ####It is so. <img src\\="a.png">}', None),
    ],
)
def test_where_an_explanation_is_read_from(tmp_path, name, text, columns):
    assert bank_of(tmp_path / name, text, columns=columns).questions[0].explanation == "It is so."


def test_bank_check_gives_the_explanation(calculator):
    Path("b.csv").write_text("question,answer,explanation\nWhy?,So,It is so.\nHow?,Thus,-\n")
    questions = calculator("bank check b.csv")["questions"]
    assert [each["explanation"] for each in questions] == ["It is so.", ""]


CHOICES = '"question": "Which?", "choices": ["x", "y", "z"]'


@pytest.mark.parametrize(
    ("name", "text", "needs_all"),
    [
        ("b.csv", 'question,A,B,C,answer\nWhich?,x,y,z,"A, C"', True),
        ("b.csv", "question,A,B,C,answer\nWhich?,x,y,z,1;3", True),
        ("b.csv", 'Which?,x,y,z,"A, C"', True),
        ("b.csv", QUIZIZZ + 'Which?,Checkbox,x,y,z,,,"1,3",30,', True),
        ("b.csv", KAHOOT + '1,Which?,x,y,z,,20,"1,3"', False),
        ("b.csv", "question,A,B,C,answer,also accept\nWhich?,x,y,z,A,C", False),
        ("b.json", f'[{{{CHOICES}, "correct": [0, 2]}}]', True),
        ("b.json", f'[{{{CHOICES}, "answers": ["x", "z"]}}]', False),
        ("b.json", f'[{{{CHOICES}, "answers": ["A", "C"]}}]', False),
        ("b.gift", "Which?{~%50%x ~y ~%50%z}", True),
        ("b.gift", "Which?{=x ~y =z}", False),
        ("b.gift", "Which?{=x =z}", False),
        ("b.aiken", "Which?\nA. x\nB. y\nC. z\nANSWER: A, C", True),
    ],
)
def test_whether_every_answer_is_needed(tmp_path, name, text, needs_all):
    (question,) = bank_of(tmp_path / name, text).questions
    assert (question.answers, question.needs_all) == (("x", "z"), needs_all)
