from pathlib import Path

import openpyxl  # type: ignore[import-untyped]
import pytest

from referee.banks.question import BankQuestion
from referee.banks.read import read_bank
from referee.core.errors import BadInput
from tests.banks.support import answers, bank_of, reasons

PERU = BankQuestion("Capital of Peru?", ("Lima",), ("Lima", "Quito", "Sucre"), None, None)


@pytest.fixture
def csv(tmp_path: Path) -> Path:
    return tmp_path / "bank.csv"


@pytest.mark.parametrize(
    "text",
    [
        "question,A,B,C,answer\nCapital of Peru?,Lima,Quito,Sucre,a",
        "ANSWER;Option C;Option B;Option A;Questions\nA;Sucre;Quito;Lima;Capital of Peru?",
        "Quiz night\n\nQuestion,choice_1,choice_2,choice_3,Correct\n"
        "Capital of Peru?,Lima,Quito,Sucre,choice_1",
        "Question,Correct answer,Incorrect answer 1,Incorrect answer 2,Incorrect answer 3\n"
        "Capital of Peru?,Lima,Quito,Sucre,",
        "question,correct_answer,incorrect_answers\nCapital of Peru?,Lima,\"['Quito', 'Sucre']\"",
        "Question,Options,Answer\nCapital of Peru?,Lima | Quito | Sucre,LIMA.",
        "Question,Option,Option,Option,Key\nCapital of Peru?,A) Lima,B) Quito,C) Sucre,A) Lima",
        "Question,Option,Option,Option,Key\nCapital of Peru?,A) Lima,B) Quito,C) Sucre,Ａ) Lima",
        "Question #,Question Text,Answer 1,Answer 2,Answer 3 (Optional),Correct Answer(s)\n"
        "7,Capital of Peru?,Lima,Quito,Sucre,Lima",
        ",Question - up to 99 letters,Answer 1 - short,Answer 2 - short,Answer 3 - short,"
        "Seconds,Correct answer(s) - pick one\n1,Capital of Peru?,Lima,Quito,Sucre,20,A",
        "Question,A,B,C,Answer (1-3)\nCapital of Peru?,Lima,Quito,Sucre,Lima",
        "Question,Answers,,,\nQuestion,A,B,C,Correct\nCapital of Peru?,Lima,Quito,Sucre,A",
    ],
)
def test_ways_to_keep_one_question(csv: Path, text: str) -> None:
    assert bank_of(csv, text)[:2] == ([PERU], [])


@pytest.mark.parametrize(
    ("tier", "number"),
    [("1", 1), ("2.0", 2), ("Tier 3", 3), ("EASY", 1), ("Medium", 2), ("hard", 3), ("", None)],
)
def test_tiers(csv: Path, tier: str, number: int | None) -> None:
    bank = bank_of(csv, f"Difficulty,Topic,Question,Answer\n{tier},Sums,2+2?,4")
    assert bank.questions == [BankQuestion("2+2?", ("4",), (), "Sums", number)]


def test_what_is_left_out_is_listed_by_line(csv: Path) -> None:
    rows = ["question,answer,tier", "Q1?,a,1", "Q2?,,1", "", ",b,1", "q1?,A,1", "Q1?,z,1"]
    bank = bank_of(
        csv, "\n".join([*rows, "Q3?,c,5", "Q4, too?,d,1", rows[0], "Q5, too?,2,", "Total,7,"])
    )
    assert answers(bank) == ["a"]
    causes = {3: "no answer", 5: "no question", 6: "repeats line 2", 7: "another answer"}
    causes |= {8: "tier '5'", 9: "more cells", 10: "header", 11: "more cells", 12: "totals"}
    for skipped, (line, cause) in zip(bank.skipped, causes.items(), strict=True):
        assert skipped.where == f"line {line}"
        assert cause in skipped.why


def test_one_domain_however_it_is_typed(csv: Path) -> None:
    bank = bank_of(csv, "question,answer,domain\nA?,x,Café\nB?,y,CAFE\u0301\nC?,z,")
    assert [question.domain for question in bank.questions] == ["Café", "Café", None]


def test_two_columns_with_no_header(csv: Path) -> None:
    assert answers(bank_of(csv, "2+2,4\nCapital of Peru?,Lima")) == ["4", "Lima"]


def test_a_header_in_another_language_is_not_asked(csv: Path) -> None:
    bank = bank_of(csv, "Frage;Antwort\nWo liegt Lima?;Peru")
    assert (answers(bank), bank.skipped[0].where) == (["Peru"], "line 1")


@pytest.mark.parametrize(
    "columns",
    [
        "question=Frage,answer=richtig,choices=B+C+D",
        "question=A, answer=E, choices=2+3+4",
        "question=1,answer=5,choices=eins+zwei+drei",
    ],
)
def test_columns(csv: Path, columns: str) -> None:
    text = "Frage,Eins,Zwei,Drei,Richtig\nCapital of Peru?,Lima,Quito,Sucre,A"
    assert bank_of(csv, text, columns=columns).questions == [PERU]


def test_column_letters_beside_lettered_headers(csv: Path) -> None:
    text = "Question,A,B,C,Answer\nCapital of Peru?,Lima,Quito,Sucre,A"
    assert bank_of(csv, text, columns="question=A,answer=E,choices=B+C+D").questions == [PERU]
    assert bank_of(csv, text, columns="choices=A+B+C").questions == [PERU]


@pytest.mark.parametrize(
    ("text", "columns", "cause"),
    [
        ("", None, "no question"),
        ("question,answer\n", None, "no question"),
        ("Frage,Antwort,Thema\nWo?,Da,Orte", None, "--columns"),
        ("Lima,Capital of Peru?", None, "question=B,answer=A"),
        ("Question,Notes\nWhy?,Ask Monday", None, "correct answer"),
        ("Question,Answer 1,Answer 2\nWhich?,x,y", None, "correct answer"),
        ("Correct,Saw,Answer 1,Question\n1,x,y,Which?", None, "missing beside 'Answer 1'"),
        ("Question,Answer,Answer\nWhich?,x,y", None, "could both be"),
        ("Question,Answer,Correct\nWhich?,x,yes\nWhich?,y,no", None, "could both be"),
        ("Question,Eins,Zwei,Answer\nWhich?,x,y,B", None, "no choices were found"),
        ("question,answer\nWhy?,So", "domain=Thema", "'Thema'"),
        ("question,answer\nWhy?,So", "colour=B", "'colour=B'"),
    ],
)
def test_refusals_name_the_cause(csv: Path, text: str, columns: str | None, cause: str) -> None:
    with pytest.raises(BadInput, match=cause):
        bank_of(csv, text, columns=columns)


def test_question_limit(csv: Path) -> None:
    with pytest.raises(BadInput, match="50,000 questions"):
        bank_of(csv, "question,answer\n" + "".join(f"Q{n}?,x\n" for n in range(50_001)))


def test_every_sheet_is_read_or_listed(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active.append(["Written on", "Monday"])
    for name, answer in [("One", 4), ("Two", True), ("Old", "x")]:
        sheet = book.create_sheet(name)
        sheet.append(["Question", "Answer"])
        sheet.append([f"{name}?", answer])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "bank.xlsx")
    bank = read_bank(tmp_path / "bank.xlsx")
    assert answers(bank) == ["4", "True"]
    assert [skipped.where for skipped in bank.skipped] == ["sheet 'Sheet'", "sheet 'Old'"]


def test_a_question_about_its_picture_is_skipped(csv: Path) -> None:
    bank = bank_of(csv, "Question,Answer,Image\nWhose flag is this?,Peru,a.png\n2+2?,4,b.png")
    assert answers(bank) == ["4"]
    assert "picture" in reasons(bank)


def test_anki_export(tmp_path: Path) -> None:
    text = (
        "#separator:tab\n#html:true\n#deck column:1\n#tags column:4\n"
        'Quiz::Maps\tCapital of <b>Peru</b>?\tLima\tcities\nQuiz\t<img src="a.png">\tPeru\t\n'
    )
    bank = bank_of(tmp_path / "deck.txt", text)
    assert bank.questions == [BankQuestion("Capital of Peru?", ("Lima",), (), "Maps", None)]
    assert "line 6" in reasons(bank)


@pytest.mark.parametrize("header", ["Option A,Oslo,Option C", "Choice 1,,Choice 3"])
def test_a_choice_whose_header_was_typed_over_keeps_its_place(csv: Path, header: str) -> None:
    bank = bank_of(csv, f"Question,{header},Answer\nCapital of Peru?,Lima,Quito,Sucre,A")
    assert bank.questions == [PERU]
