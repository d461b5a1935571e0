import pytest

from referee.core.errors import BadInput
from tests.banks.support import answers, bank_of, reasons

SEVERAL = "<single>false</single>"


def question(kind, text, *weighted, more=""):
    replies = "".join(
        f'<answer fraction="{weight}"><text>{reply}</text></answer>' for weight, reply in weighted
    )
    stem = f'<questiontext format="html"><text><![CDATA[{text}]]></text></questiontext>'
    return f'<question type="{kind}">{stem}{more}{replies}</question>'


def quiz(tmp_path, *questions):
    return bank_of(tmp_path / "b.xml", f'<?xml version="1.0"?><quiz>{"".join(questions)}</quiz>')


def test_each_kind_of_question(tmp_path):
    bank = quiz(
        tmp_path,
        '<question type="category"><category><text>$course$/top/Maps</text></category></question>',
        question("multichoice", "<p>Peru?</p>", (25, "Cusco"), (100, "Lima"), (0, "Quito")),
        question("multichoice", "Even?", (50, "2"), (-100, "3"), (50, "4"), more=SEVERAL),
        question("truefalse", "Ice is hot.", (0, "true"), (100, "false")),
        question("shortanswer", "Norway?", (100, "Oslo"), (50, "Bergen"), (0, "*")),
        question("essay", "Discuss."),
    )
    assert answers(bank) == ["Lima", "2 + 4", "False", "Oslo"]
    assert (bank.questions[0].text, bank.questions[0].domain) == ("Peru?", "Maps")
    assert "question 5: its type, essay" in reasons(bank)


def test_code_keeps_its_lines(tmp_path):
    text = "<p>It prints?</p><pre>if 1 &lt; 2:\n    print(3)</pre>"
    (read,) = quiz(tmp_path, question("shortanswer", text, (100, "3"))).questions
    assert read.text == "It prints?\nif 1 < 2:\n    print(3)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE quiz [<!ENTITY a "aa">]><quiz>&a;</quiz>', "defines entities"),
        ("<quiz><question>", "not valid XML"),
        ("", "not valid XML"),
        ("<html></html>", "not Moodle XML"),
    ],
)
def test_refusals_name_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=cause):
        bank_of(tmp_path / "b.xml", text)


def test_each_text_has_its_own_format(tmp_path):
    text = question("multichoice", "Which is <b>bold</b>?", (100, "&lt;b&gt;"), (0, "&lt;i&gt;"))
    (read,) = quiz(tmp_path, text.replace("<answer ", '<answer format="plain_text" ')).questions
    assert read[:3] == ("Which is bold?", ("<b>",), ("<b>", "<i>"))


def test_answers_cannot_share_the_credit_if_only_one_may_be_given(tmp_path):
    one = question("multichoice", "Best?", (50, "a"), (50, "b"), (0, "c"))
    one = one.replace("<answer", "<single>true</single><answer", 1)
    typed = question("shortanswer", "Name it.", (50, "a"), (50, "b"))
    assert answers(quiz(tmp_path, one, typed, question("shortanswer", "X?", (100, "x")))) == ["x"]


def test_lines_of_inline_code_and_a_lists_numbers_are_kept(tmp_path):
    code = question("shortanswer", "<code>x = 1</code><br><code>y = 2</code>", (100, "3"))
    steps = question("shortanswer", "<ol><li>Up</li><li>Down</li></ol>", (100, "2"))
    read = [each.text for each in quiz(tmp_path, code, steps).questions]
    assert read == ["x = 1\ny = 2", "(1) Up (2) Down"]


def test_only_one_choice_may_be_given_unless_single_says_otherwise(tmp_path):
    shared = ((50, "a"), (50, "b"), (0, "c"))
    bank = quiz(
        tmp_path,
        question("multichoice", "One?", *shared),
        question("multichoice", "Two?", *shared, more=SEVERAL),
        question("multichoiceset", "Set?", (100, "a"), (100, "b"), (0, "c")),
        question("multichoice", "Either?", (100, "a"), (100, "b"), (0, "c")),
    )
    needed = {each.text: each.needs_all for each in bank.questions}
    assert needed == {"Two?": True, "Set?": True, "Either?": False}
    assert reasons(bank) == "question 1: none of its answers is fully right"


def test_a_questions_settings(tmp_path):
    unit = "<unit><multiplier>{}</multiplier><unit_name>{}</unit_name></unit>"
    units = f"<units>{unit.format(1000, 'm')}{unit.format(1, 'km')}</units>"
    pair = ((0, "a"), (100, "b"))
    bank = quiz(
        tmp_path,
        question("truefalse", "Eis ist heiß.", (0, "Wahr"), (100, "Falsch")),
        question("multichoice", "Last?", *pair, more="<shuffleanswers>0</shuffleanswers>"),
        question("numerical", "How far?", (100, "42"), more=units),
        question("multichoice", "Who?", *pair, more="<image_base64>AA==</image_base64>"),
    )
    assert answers(bank) == ["Falsch", "b", "42 km"]
    assert bank.questions[0].choices == ("Wahr", "Falsch")
    assert [each.keeps_order for each in bank.questions] == [False, True, False]
    assert "question 4: it needs a picture" in reasons(bank)


@pytest.mark.parametrize("words", [("Vrai", "Faux"), ("Faux", "Vrai")])
@pytest.mark.parametrize("credits", [(100, 0), (0, 100)])
def test_true_and_false_in_another_language_go_by_their_credit(tmp_path, words, credits):
    tagged = [f"<p>{word}</p>" for word in words]
    bank = quiz(tmp_path, question("truefalse", "Oui?", *zip(credits, tagged, strict=True)))
    assert (answers(bank), bank.questions[0].choices) == ([words[credits.index(100)]], words)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("*mitochond*", 'Any answer that contains "mitochond"'),
        ("oxy*", 'Any answer that starts with "oxy"'),
        ("fuel*air", 'Any answer that starts with "fuel" and ends with "air"'),
        ("*fuel*air*", 'Any answer that contains "fuel" and then "air"'),
        ("2*3", "2*3"),
        (r"char\*", "char*"),
    ],
)
def test_a_wildcard_is_put_into_words_here_and_in_gift(tmp_path, written, read):
    assert answers(quiz(tmp_path, question("shortanswer", "What?", (100, written)))) == [read]
    assert answers(bank_of(tmp_path / "b.gift", f"What?{{={written}}}")) == [read]


def test_the_explanation_is_the_general_feedback_or_else_the_right_answers(tmp_path):
    note = "</text><feedback><text>{}</text></feedback><text>"
    pair = ((0, "a" + note.format("No.")), (100, "b" + note.format("So it is.")))
    general = '<generalfeedback format="html"><text>&lt;p>Always.&lt;/p></text></generalfeedback>'
    bank = quiz(
        tmp_path,
        question("multichoice", "One?", *pair),
        question("multichoice", "Two?", *pair, more=general),
    )
    assert [each.explanation for each in bank.questions] == ["So it is.", "Always."]


def test_a_star_may_be_the_right_choice(tmp_path):
    bank = quiz(tmp_path, question("multichoice", "Multiply?", (100, "*"), (0, "+")))
    assert (answers(bank), bank.questions[0].choices) == (["*"], ("*", "+"))


def test_a_typed_answer_is_never_read_as_html(tmp_path):
    bank = quiz(tmp_path, question("shortanswer", "Bold?", (100, "&lt;b&gt;x&lt;/b&gt; &amp;amp;")))
    assert answers(bank) == ["<b>x</b> &amp;"]


def test_true_and_false_are_both_offered_in_that_order(tmp_path):
    bank = quiz(
        tmp_path,
        question("truefalse", "Ice is hot.", (100, "false"), (0, "true")),
        question("truefalse", "Ice is cold.", (100, "true")),
    )
    assert answers(bank) == ["False", "True"]
    assert {each.choices for each in bank.questions} == {("True", "False")}
