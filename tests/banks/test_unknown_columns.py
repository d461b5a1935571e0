"""Files whose headers or keys referee does not know."""

import re
from hashlib import sha256
from pathlib import Path

import pytest

from referee.banks import draw
from referee.core.errors import BadInput
from referee.files.columns import UnknownColumns
from tests.banks.support import answers, bank_of
from tests.screen import Screen

THEMED = (
    "Nr,Thema,Frage,Wahl A,Wahl B,Richtig\n"
    "1,Tiere,Nenne das Tier mit Gebell,Kuh,Hund,B\n2,Wetter,Nenne die Farbe von Eis,weiß,rot,A\n"
)
KEYED = '[{"frage": "Wer bellt?", "wahl": ["Kuh", "Hund", "Esel"], "richtig": %s}]'


@pytest.mark.parametrize(
    "text",
    [
        "序,題,甲,乙,答\n1,誰會叫？,Kuh,Hund,B\n2,雪的顏色？,weiß,rot,A",
        "Quiz\nFrage,Eins,Zwei,Richtig\nWer bellt?,Kuh,Hund,Hund\nEis ist?,weiß,rot,weiß",
        "Nr,Frage,Antwort\n1,Wer bellt,Hund\n2,Eis ist,weiß",
    ],
)
def test_a_first_row_that_is_unlike_the_rest_is_a_header(tmp_path, text):
    bank = bank_of(tmp_path / "b.csv", text)
    assert (answers(bank), bank.skipped) == (["Hund", "weiß"], [])


@pytest.mark.parametrize(
    ("name", "text", "lists"),
    [
        ("b.csv", THEMED.replace("Frage,Wahl A,Wahl B", "Frage,Eins,Zwei"), "'Eins'"),
        ("b.csv", "Question,Wortlaut,Answer\n1,Wer bellt?,Hund\n2,Eis ist?,weiß", "row numbers"),
        ("b.csv", "1,Zoo,Nenne das Tier,Kuh,Hund,B\n2,Eis,Nenne die Farbe,weiß,rot,A", "'Zoo'"),
        ("b.json", KEYED % '"Hund"', "keys are 'frage', 'wahl', 'richtig'"),
        ("b.json", '[{"f": "Wer bellt?", "w": {"b": "Hund", "a": "Kuh"}, "r": "b"}]', "'w'"),
        ("b.toml", '[[x]]\nq = "Wer?"\nanswers = ["Hund"]\nalternatives = ["Kuh", "Esel"]', "'q'"),
    ],
)
def test_a_script_is_told_what_was_found_and_a_flag_that_works(tmp_path, name, text, lists):
    with pytest.raises(UnknownColumns, match=lists) as refusal:
        bank_of(tmp_path / name, text)
    flag = re.findall(r"--columns (\S+), which reads", str(refusal.value))[0]
    bank = bank_of(tmp_path / name, text, columns=flag)
    assert (answers(bank)[0], bank.skipped) == ("Hund", [])
    assert re.match("Nenne|Wer", bank.questions[0].text)


def test_row_numbers_are_questions_only_if_the_host_says_so(tmp_path):
    text = "1\tuno\tnumbers\n2\tdos\tnumbers\n3\ttres\tnumbers"
    with pytest.raises(UnknownColumns):
        bank_of(tmp_path / "b.txt", text)
    assert answers(bank_of(tmp_path / "b.txt", text, columns="question=A,answer=B"))[0] == "uno"
    assert answers(bank_of(tmp_path / "b.csv", "1968,Mexico\n1969,Moon")) == ["Mexico", "Moon"]


def test_a_first_question_that_is_short_is_no_header(tmp_path):
    text = "2+2,13,4,4\nCapital of Peru?,Lima,Quito,Lima\nIce is?,Hot,Cold,Cold\n"
    assert answers(bank_of(tmp_path / "b.csv", text)) == ["4", "Lima", "Cold"]


@pytest.mark.parametrize(
    ("header", "cards"),
    [
        ("Element,Ordnungszahl", "Helium,2\nEisen,26\nGold,79"),
        ("英文,中文", "dog,狗\ncat,貓\nwater,水"),
        ("題目,答案", "蜘蛛有幾隻腳,八隻\n雪是什麼顏色,白色\n秘魯的首都是,利馬"),
    ],
)
def test_a_deck_loses_its_header_but_never_its_first_card(tmp_path, header, cards):
    backs = [card.split(",")[1] for card in cards.split("\n")]
    assert answers(bank_of(tmp_path / "b.csv", f"{header}\n{cards}")) == backs
    assert answers(bank_of(tmp_path / "b.csv", cards)) == backs


def test_a_header_that_looks_like_a_card_can_be_named(tmp_path):
    text = "Land,Hauptstadt\nPeru,Lima\nMali,Bamako"
    bank = bank_of(tmp_path / "b.csv", text, columns="question=Land,answer=Hauptstadt")
    assert (answers(bank), bank.skipped) == (["Lima", "Bamako"], [])


@pytest.mark.parametrize(
    "row",
    [
        "gene,a unit of heredity,proton donor,a path round a star,a unit of heredity",
        "gene,a path round a star,proton donor,a unit of heredity,C",
    ],
)
def test_a_term_whose_choices_are_sentences_is_no_category(tmp_path, row):
    bank = bank_of(tmp_path / "b.csv", f"{row}\nion,a unit of mass,charged atom,a ray of light,B")
    assert answers(bank) == ["a unit of heredity", "charged atom"]


def test_a_chinese_question_may_be_asked_in_every_row(tmp_path):
    text = "選出不同類的一項,狗,貓,車,C\n選出不同類的一項,紅,馬,藍,B"
    assert answers(bank_of(tmp_path / "b.csv", text)) == ["車", "馬"]


def test_rows_that_are_each_one_cell(tmp_path):
    with pytest.raises(BadInput, match=r"one quoted cell.*Text to Columns"):
        bank_of(tmp_path / "b.csv", '"Question,Answer"\n"Who barks?,Dog"\n')


def test_a_terminal_asks_and_enter_takes_each_guess(night):
    Path("b.csv").write_text(THEMED, "utf-8")
    with Screen("bank", "add", "b.csv") as screen:
        for asked in ("holds the question?", "the right answer?", "the choices", "Answer: Hund"):
            screen.see(asked)
            screen.press("\r")
        assert screen.status() == 0
        assert "--columns question=C,answer=F,choices=D+E" in screen.text
    assert night.events()[0]["inputs"]["columns"] == "question=C,answer=F,choices=D+E"
    assert night("verify")["disagreements"] == []


def test_a_terminal_also_asks_how_the_chosen_answers_are_counted(night):
    Path("b.json").write_text(KEYED % 2)
    with Screen("bank", "add", "b.json") as screen:
        for asked in ("holds the question?", "the right answer?", "the choices", "Answer: Esel"):
            screen.see(asked)
            screen.press("\r")
        assert screen.status() == 0
    assert night.events()[0]["inputs"]["answers_from"] == 0


def test_a_bank_that_is_now_in_doubt_is_left_out_until_the_doubt_is_settled(tmp_path):
    deck = b"1,uno\n2,dos\n3,tres\n"
    (tmp_path / "b.csv").write_bytes(deck)
    added = {"sha256": sha256(deck).hexdigest()}
    warnings = []
    assert draw.pool({"b.csv": added}, tmp_path, warnings.append) == []
    settled = added | {"columns": "question=A,answer=B"}
    found = draw.pool({"b.csv": settled}, tmp_path, warnings.append)
    assert [each.text for each in found] == ["1", "2", "3"]
    assert len(warnings) == 1 and "bank add b.csv" in warnings[0]


def test_one_short_question_for_every_row_is_not_taken_for_a_category(calculator):
    Path("b.csv").write_text("Pick one,Dog,Cat,Dog\nPick one,Red,Blue,Blue\nPick one,Oak,Ash,Ash\n")
    found = calculator("bank check b.csv")["questions"]
    assert [(each["text"], *each["answers"]) for each in found] == [
        ("Pick one", word) for word in ("Dog", "Blue", "Ash")
    ]
