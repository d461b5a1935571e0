"""JSON and TOML."""

import base64
import html
import json
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

from referee.banks.question import BankQuestion
from referee.core.errors import BadInput
from tests.banks.support import answers, bank_of, reasons

PLAIN = {"question": "Pick?", "answer": "x"}


def in_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize("encode", [html.escape, quote, quote_plus, in_base64])
def test_open_trivia_db_is_decoded_once(tmp_path: Path, encode: Callable[[str], str]) -> None:
    text, right, wrong = 'Is "&amp;" or %20 in Café?', "C++", "100%"
    fields = {"type": "multiple", "difficulty": "hard", "category": "A & B", "question": text}
    record = {key: encode(value) for key, value in {**fields, "correct_answer": right}.items()}
    data = {"response_code": 0, "results": [{**record, "incorrect_answers": [encode(wrong)]}]}
    bank = bank_of(tmp_path / "bank.json", json.dumps(data))
    assert bank.questions == [BankQuestion(text, (right,), (right, wrong), "A & B", 3)]


@pytest.mark.parametrize(
    "record",
    [
        {"Question": "Pick?", "Options": ["x", "y"], "Answer": "X"},
        {"question": "Pick?", "A": "x", "B": "y", "answer": "A"},
        {"q": "Pick?", "answers": ["x", "y"], "correctIndex": 0},
        {"question": "Pick?", "options": {"b": "y", "a": "x"}, "correct": "a"},
        {"question": "Pick?", "choices": {"x": True, "y": False}},
        {"text": "Pick?", "answers": [{"text": "x", "isCorrect": True}, {"text": "y"}]},
        {"question": "Pick?", "answers": ["x", "y"], "answer": 0},
        {
            "question": "Pick?",
            "choices": {"text": ["x", "y"], "label": ["A", "B"]},
            "answerKey": "A",
        },
        {"q": "Pick?", "a": [{"option": "x", "correct": True}, {"option": "y"}], "correct": "Yes!"},
        {"question": {"text": "Pick?"}, "correctAnswer": "x", "incorrectAnswers": ["y"]},
        {
            "question": "Pick?",
            "answers": {"answer_a": "x", "answer_b": "y", "answer_c": None},
            "correct_answers": {"answer_a_correct": "true", "answer_b_correct": "false"},
            "correct_answer": None,
        },
    ],
)
def test_shapes_of_a_question(tmp_path: Path, record: object) -> None:
    bank = bank_of(tmp_path / "bank.json", json.dumps([record]))
    assert bank.questions == [BankQuestion("Pick?", ("x",), ("x", "y"), None, None)]


@pytest.mark.parametrize(
    ("data", "domain", "tier"),
    [
        ({"text": "My quiz", "questions": [PLAIN]}, None, None),
        ({"title": "My quiz", "night_one": [PLAIN]}, None, None),
        ({"quiz": {"q1": PLAIN}}, None, None),
        ([{"category": "Art", "questions": [PLAIN]}], "Art", None),
        ({"Art": {"hard": [PLAIN]}, "Maps": {"easy": [PLAIN]}}, "Art", 3),
    ],
)
def test_wrappers(tmp_path: Path, data: object, domain: str | None, tier: int | None) -> None:
    bank = bank_of(tmp_path / "bank.json", json.dumps(data))
    assert bank.questions == [BankQuestion("Pick?", ("x",), (), domain, tier)]


def test_json_lines_with_values_as_written(tmp_path: Path) -> None:
    lines = [
        f'{{"q": "What is {n}?", "a": {a}}}' for n, a in enumerate(["3.10", "0", "false", '"&lt;"'])
    ]
    assert answers(bank_of(tmp_path / "b.jsonl", "\n".join(lines))) == [
        "3.10",
        "0",
        "False",
        "&lt;",
    ]


def test_columns_name_keys(tmp_path: Path) -> None:
    text, columns = '[{"Frage": "Wo?", "Antwort": "Da"}]', "question=frage,answer=antwort"
    assert answers(bank_of(tmp_path / "bank.json", text, columns=columns)) == ["Da"]
    with pytest.raises(BadInput, match="'Thema'"):
        bank_of(tmp_path / "bank.json", text, columns=f"{columns},domain=Thema")


def test_odd_entries_are_listed(tmp_path: Path) -> None:
    data = [PLAIN, None, {"answer": "x"}, {"question": "\ud800?", "answer": "x"}]
    bank = bank_of(tmp_path / "bank.json", json.dumps(data))
    assert [skipped.where for skipped in bank.skipped] == ["entry 2", "entry 3", "entry 4"]
    assert "surrogate" in reasons(bank)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("b.json", "[" * 100_000, "nested too deeply"),
        ("b.json", "[" * 50 + "]" * 50, "nested too deeply"),
        ("b.json", '[\n{"q": "a",}]', "line 2"),
        ("b.json", '[{"q": "a", "answer": "b", "answer": "c"}]', "twice"),
        ("b.json", '{"response_code": 1, "results": []}', "no question"),
        ("b.toml", "[[question]]\ntext = Why", "line 2"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path: Path, name: str, text: str, cause: str) -> None:
    with pytest.raises(BadInput, match=cause):
        bank_of(tmp_path / name, text)


def test_toml(tmp_path: Path) -> None:
    text = (
        '[[question]]\ntext = "2+2?"\nanswer = 4\nchoices = [3, 4]\ntier = "Easy"\nnote = "x"\n'
        '[[question]]\nText = "Who?"\nanswers = ["Me", "I"]\ndomain = "Us"\n'
        '[[question]]\ntext = "Why?"\nanswer = "So"\nteir = 2\n'
    )
    bank = bank_of(tmp_path / "bank.toml", text)
    assert bank.questions == [
        BankQuestion("2+2?", ("4",), ("3", "4"), None, 1),
        BankQuestion("Who?", ("Me", "I"), (), "Us", None),
    ]
    assert reasons(bank).startswith("line 11: its key 'teir'")
