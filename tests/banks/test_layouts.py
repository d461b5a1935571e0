"""Quiz sites' templates, sheets with no header, and Anki's exports."""

from itertools import combinations

import pytest

from referee.core.errors import BadInput
from tests.banks.support import answers, bank_of, reasons

KAHOOT = (
    ",Question - max 120 characters,Answer 1 - max 75 characters,Answer 2 - max 75 characters,"
    "Answer 3 - max 75 characters,Answer 4 - max 75 characters,Time limit (sec),"
    "Correct answer(s) - choose at least one\n"
)
QUIZIZZ = (
    "Question Text,Question Type,Option 1,Option 2,Option 3,Option 4,Option 5,Correct Answer,"
    "Time in seconds,Image Link\n"
    "Text (required),Type (optional),First (required),Second (required),,,,Number (required),,\n"
)


def test_a_templates_number_is_a_position_from_one_though_it_is_also_a_choice(tmp_path):
    rows = '1,Half of 4?,2,3,1,4,20,1\n2,Which are even?,1,2,3,4,20,"2,4"\n3,,,,,,20,\n4,,,,,,,\n'
    bank = bank_of(tmp_path / "k.csv", "Our quiz\n\n" + KAHOOT + rows)
    assert (answers(bank), bank.skipped) == (["2", "2 + 4"], [])


def test_a_template_whose_header_was_typed_over(tmp_path):
    header = KAHOOT.replace("Answer 2 - max 75 characters", "Oslo")
    bank = bank_of(tmp_path / "k.csv", header + "1,Capital of Peru?,Quito,Lima,Cusco,Sucre,20,2\n")
    assert (answers(bank), len(bank.questions[0].choices)) == (["Lima"], 4)


@pytest.mark.parametrize("added_at", range(9))
def test_a_template_that_was_both_typed_over_and_added_to(tmp_path, added_at):
    header = KAHOOT.strip().replace("Answer 2 - max 75 characters", "Oslo").split(",")
    row = ["1", "Capital of Peru?", "Quito", "Cusco", "Lima", "Sucre", "20", "3"]
    header.insert(added_at, "Remarks")
    row.insert(added_at, "checked")
    text = f"{','.join(header)}\n{','.join(row)}"
    try:
        read = bank_of(tmp_path / "k.csv", text).questions[0]
    except BadInput as refusal:
        assert "--columns" in str(refusal)
    else:
        assert read[:3] == ("Capital of Peru?", ("Lima",), ("Quito", "Cusco", "Lima", "Sucre"))


TEMPLATES = [
    (KAHOOT, "1,Half of 4?,2,3,1,4,20,1"),
    (QUIZIZZ, "Half of 4?,Multiple Choice,2,3,1,4,,1,30,"),
]


def rearranged(header, row):
    """A template with a column of remarks put in at each place, reversed, or with two swapped."""
    columns = list(zip(header.split("\n")[0].split(","), row.split(","), strict=True))
    for at in range(len(columns) + 1):
        yield [*columns[:at], ("Remarks", "checked"), *columns[at:]]
    yield columns[::-1]
    for one, other in combinations(range(len(columns)), 2):
        swapped = list(columns)
        swapped[one], swapped[other] = columns[other], columns[one]
        yield swapped


@pytest.mark.parametrize(("header", "row"), TEMPLATES)
def test_a_template_whose_columns_were_moved_or_added_to(tmp_path, header, row):
    for columns in rearranged(header, row):
        text = "\n".join(map(",".join, zip(*columns, strict=True)))
        read = bank_of(tmp_path / "k.csv", text).questions[0]
        assert read[:3] == ("Half of 4?", ("2",), ("2", "3", "1", "4")), text


def test_a_templates_zero_is_a_slip_and_moves_no_other_answer(tmp_path):
    rows = "1,Capital of Peru?,Quito,Lima,Cusco,Sucre,20,2\n2,Of Chad?,A,B,C,D,20,0\n"
    bank = bank_of(tmp_path / "k.csv", KAHOOT + rows)
    assert answers(bank) == ["Lima"]
    assert "counting from 1" in reasons(bank)


@pytest.mark.parametrize("answer", ["2", "B"])
def test_two_templates_pasted_one_under_the_other(tmp_path, answer):
    first, second = f"1,Red is,Cold,Warm,,,20,{answer}\n", f"1,Ice is,Dry,Cold,,,20,{answer}\n"
    bank = bank_of(tmp_path / "k.csv", KAHOOT + first + KAHOOT + second + KAHOOT)
    assert answers(bank) == ["Warm", "Cold"]


def test_a_templates_instructions_are_no_question(tmp_path):
    bank = bank_of(
        tmp_path / "q.csv", QUIZIZZ + "Reddest?,Multiple Choice,Sky,Rose,Grass,,,2,30,\n"
    )
    assert (answers(bank), bank.skipped) == (["Rose"], [])


def test_a_question_whose_every_choice_is_right_is_skipped(tmp_path):
    text = 'question,A,B,answer\nBoth?,Up,Down,"A, B"\nOne?,Up,Down,B\n'
    bank = bank_of(tmp_path / "b.csv", text)
    assert answers(bank) == ["Down"]
    assert "line 2" in reasons(bank) and "every" in reasons(bank)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_header_but_choices_and_a_letter(tmp_path, separator):
    text = "Capital of Peru?,Quito,Lima,Cusco,b\nLegs on an ant?,4,8,6,C\nIce is?,Cold,Hot,,A\n"
    bank = bank_of(tmp_path / "b.csv", text.replace(",", separator))
    assert answers(bank) == ["Lima", "6", "Cold"]


def test_answers_before_their_questions_are_not_guessed(tmp_path):
    text = "Lima,Capital of Peru?\nOslo,Capital of Norway?\n"
    with pytest.raises(BadInput, match="--columns question=B,answer=A"):
        bank_of(tmp_path / "b.csv", text)
    bank = bank_of(tmp_path / "b.csv", text, columns="question=2,answer=1")
    assert answers(bank) == ["Lima", "Oslo"]


@pytest.mark.parametrize(("named", "mark"), [("Pipe", "|"), ("semicolon", ";"), ("tab", "\t")])
def test_ankis_header_lines(tmp_path, named, mark):
    text = (
        f"#separator:{named}\n# our deck\n#html:true\n#deck column:1\n#tags column:4\n"
        "All::French|Yes, in French|<b>oui</b> [sound:oui.mp3]|easy\n"
        "All::French|[sound:non.mp3]|no|\n"
        "All::French|{{c1::Paris}} is a city||\n"
    )
    bank = bank_of(tmp_path / "deck.txt", text.replace("|", mark))
    (question,) = bank.questions
    assert question[:4] == ("Yes, in French", ("oui",), (), "French")
    assert [skipped.where for skipped in bank.skipped] == ["line 7", "line 8"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("What does <p> do?", "What does <p> do?"),
        ("Is <b>bold</b> valid HTML?", "Is <b>bold</b> valid HTML?"),
        ("The <br /> tag does what?", "The <br /> tag does what?"),
        ("True or false: <br> needs a closing tag.", "True or false: <br> needs a closing tag."),
        ("Is a<b when b>a?", "Is a<b when b>a?"),
        ("<i>So</i> is x<y and y>0?", "So is x<y and y>0?"),
        ("Who made <i>The Great Escape</i>?", "Who made The Great Escape?"),
        ("What is <kbd>Tab</kbd> for?", "What is Tab for?"),
        ("What does `<b>x</b>` show?", "What does `<b>x</b>` show?"),
        ("Who wrote <i>Emma</i>?", "Who wrote Emma?"),
        ("What is H<sub>2</sub>O at 10<sup>2</sup> degrees?", "What is H₂O at 10^2 degrees?"),
        ("Who sold fish &amp; chips?", "Who sold fish & chips?"),
    ],
)
def test_html_in_a_cell(tmp_path, written, read):
    bank = bank_of(tmp_path / "b.csv", f"question,answer\n{written},Yes\n")
    assert bank.questions[0].text == read


@pytest.mark.parametrize("name", ["quiz.md", "quiz.DOCX", "quiz.pdf"])
def test_a_document_is_refused_with_the_sheet_to_make_of_it(tmp_path, name):
    with pytest.raises(BadInput, match="columns Question and Answer"):
        bank_of(tmp_path / name, "1. Capital of Peru?\n")


@pytest.mark.parametrize(
    ("key", "right"),
    [
        ('"solution": 1', "Lima"),
        ('"solution": 1.0', "Lima"),
        ('"solutions": [0, 2]', "Quito + Cusco"),
    ],
)
def test_json_with_its_choices_under_answers(tmp_path, key, right):
    text = f'[{{"question": "Which?", "answers": ["Quito", "Lima", "Cusco"], {key}}}]'
    bank = bank_of(tmp_path / "b.json", text)
    assert (answers(bank), len(bank.questions[0].choices)) == ([right], 3)


@pytest.mark.parametrize(
    "text",
    [
        "Question,A,B,C,Time limit,Correct answer\nLegs of a cat?,2,4,6,20,4\n",
        "Question,Category,Difficulty,Time limit (sec),Correct answer\nLegs of a cat?,Zoo,easy,20,4\n",
        "Question,Wrong 1,Wrong 2,Time limit (sec),Correct answer\nLegs of a cat?,2,6,20,4\n",
        "Question,Answer 1,Answer 2,Time limit (sec),Correct answer\nLegs of a cat?,4,2,20,4\n"
        "Capital of Peru?,Lima,Oslo,20,Lima\n",
    ],
)
def test_a_hosts_own_sheet_with_a_time_limit_is_no_template(tmp_path, text):
    assert answers(bank_of(tmp_path / "b.csv", text))[0] == "4"


def test_a_template_without_its_time_column_keeps_every_choice(tmp_path):
    text = KAHOOT.replace("Time limit (sec),", "") + "1,Legs of a cat?,2,1,3,4,4\n"
    assert bank_of(tmp_path / "k.csv", text).questions[0][1:3] == (("4",), ("2", "1", "3", "4"))


def test_blookets_typed_question_accepts_each_spelling(tmp_path):
    header = "Question Text,Answer 1,Answer 2,Time Limit (sec),Correct Answer(s),Typing Answer\n"
    bank = bank_of(tmp_path / "b.csv", header + 'Ash is?,grey,gray,20,"1,2",typing\n')
    assert bank.questions[0][1:3] == (("grey", "gray"), ())


@pytest.mark.parametrize("label", ["{n},", "Q{n},", "Maps,"])
def test_no_header_and_a_label_before_each_question(tmp_path, label):
    rows = ("The capital of Peru,Quito,Lima,B", "The capital of Norway,Oslo,Bern,A")
    text = "".join(f"{label.format(n=n)}{row}\n" for n, row in enumerate(rows, 1))
    assert answers(bank_of(tmp_path / "b.csv", text)) == ["Lima", "Oslo"]


def test_no_header_and_a_question_that_is_a_number_or_holds_a_comma(tmp_path):
    text = "1984,Orwell,Austen,A\nEmma,Orwell,Austen,B\nIn 1066, he landed at,Dover,Pevensey,B\n"
    bank = bank_of(tmp_path / "b.csv", text)
    assert answers(bank) == ["Orwell", "Austen"]
    assert "line 3: it has more cells" in reasons(bank)


def test_a_category_between_question_and_answer_is_not_taken_for_the_answer(tmp_path):
    with pytest.raises(BadInput, match="question=A,answer=C"):
        bank_of(tmp_path / "b.tsv", "Capital of Peru?\tMaps\tLima\nOf Norway?\tMaps\tOslo\n")


def test_an_anki_card_may_begin_with_a_hash(tmp_path):
    bank = bank_of(tmp_path / "deck.txt", "#separator:tab\n# of legs on an ant\t6\n")
    assert answers(bank) == ["6"]


@pytest.mark.parametrize(
    ("solution", "right"), [('"4"', "4"), ("0", "3"), ('"B"', "4"), ('"Add them up."', "3 + 4")]
)
def test_a_solution_in_quotes_is_a_text_a_letter_or_an_explanation(tmp_path, solution, right):
    text = f'[{{"question": "Which?", "answers": ["3", "4"], "solution": {solution}}}]'
    assert answers(bank_of(tmp_path / "b.json", text)) == [right]


def test_a_question_that_was_typed_over_the_header_is_listed(tmp_path):
    header = KAHOOT.replace("Question - max 120 characters", "Capital of Chad?")
    bank = bank_of(tmp_path / "k.csv", header + "1,Capital of Peru?,Quito,Lima,Cusco,Sucre,20,2\n")
    assert (answers(bank), reasons(bank)) == (["Lima"], "line 1: it is typed over the header")


def test_a_templates_unused_row_may_hold_a_type_and_a_time(tmp_path):
    rows = "Reddest?,Multiple Choice,Sky,Rose,Grass,,,2,30,\n,Multiple Choice,,,,,,,30,\n"
    bank = bank_of(tmp_path / "q.csv", QUIZIZZ + rows)
    assert (answers(bank), bank.skipped) == (["Rose"], [])


def test_two_answer_numbers_that_a_spreadsheet_took_for_a_decimal(tmp_path):
    bank = bank_of(tmp_path / "k.csv", KAHOOT + "1,Which are red?,Blood,Sky,Ruby,Snow,20,1.3\n")
    assert answers(bank) == ["Blood + Ruby"]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (
            "fox|a red wild dog|ch1\nowl|a bird of night|ch1\nelk|a very large deer|ch2",
            "a red wild dog",
        ),
        ("1066|Hastings|history\n1415|Agincourt|history\n1815|Waterloo|history", "Hastings"),
        ("1|uno|numbers\n20|veinte|numbers\n7|siete|numbers", "uno"),
        ("11|Hund|der\n12|Katze|die\n13|Tisch|der\n14|Maus|die", "der"),
        (
            "R1|He wrote Emma|Nobody\nR1|She wrote Emma|Austen\nR2|She wrote Persuasion|Austen",
            "Nobody",
        ),
        ("1|Hund|der\n2|Katze|die\n3|Tisch|der", "der"),
        ("Zoo|Cats bark a lot|False\nZoo|Elks can fly|False\nZoo|A bat can fly|True", "False"),
        (
            "Maps|The capital of Peru|Lima\nMaps|The capital of Cuba|Havana\nMaps|Its lake|Gogh",
            "Lima",
        ),
    ],
)
def test_three_bare_columns_end_in_a_tag_or_begin_with_a_label(tmp_path, text, right):
    assert answers(bank_of(tmp_path / "deck.txt", text.replace("|", "\t")))[0] == right


def test_no_header_and_both_a_number_and_a_category_before_each_question(tmp_path):
    text = "1,Maps,Capital of Peru?,Quito,Lima,B\n2,Maps,Capital of Norway?,Oslo,Bern,A\n"
    assert answers(bank_of(tmp_path / "b.csv", text)) == ["Lima", "Oslo"]


@pytest.mark.parametrize("words", ["Front,Back", "Question,Answer"])
def test_choices_that_look_like_headers_are_no_header(tmp_path, words):
    text = f"Which is second?,{words},B\nCapital of Peru?,Quito,Lima,B\nIce is?,Cold,Hot,A\n"
    assert answers(bank_of(tmp_path / "b.csv", text)) == [words.split(",")[1], "Lima", "Cold"]


def test_a_header_may_itself_ask_something(tmp_path):
    text = "Question,Answer,Checked?\nThe capital of Peru,Lima,?\nThe capital of Cuba,Havana,?\n"
    assert answers(bank_of(tmp_path / "b.csv", text)) == ["Lima", "Havana"]


def test_in_a_jeopardy_archive_the_answer_is_what_is_read_out(tmp_path):
    text = "daily_double_value,category,answer,question\n0,Maps,The capital of Peru,Lima\n"
    assert bank_of(tmp_path / "b.csv", text).questions[0][:2] == ("The capital of Peru", ("Lima",))


def test_an_anki_card_whose_back_repeats_its_front(tmp_path):
    text = "#html:true\nchat [anki:play:q:0]\tchat<hr id=answer>cat\n"
    assert bank_of(tmp_path / "deck.txt", text).questions[0][:2] == ("chat", ("cat",))


@pytest.mark.parametrize(
    ("cell", "choices"),
    [
        ("Salt &amp; pepper;Caf&eacute;", ("Salt & pepper", "Café")),
        ("R&D;Sales", ("R&D", "Sales")),
    ],
)
def test_html_in_a_cell_of_choices(tmp_path, cell, choices):
    bank = bank_of(tmp_path / "b.csv", f"question,options,answer\nWhich?,{cell},A\n")
    assert bank.questions[0][1:3] == (choices[:1], choices)


def test_columns_may_name_the_solution_that_needs_no_naming(tmp_path):
    text = '[{"question": "Which?", "answers": ["Quito", "Lima"], "solution": 1}]'
    flags = {"columns": "answer=solution,choices=answers", "answers_from": 0}
    assert answers(bank_of(tmp_path / "b.json", text, **flags)) == ["Lima"]


@pytest.mark.parametrize(
    "title",
    ['<i>"La mer"<i>', '</i>"La mer"</i>', '<i>"La mer"<\\i>', '<i>"La mer"', '"La mer"</i>'],
)
def test_a_slip_in_a_clues_tags(tmp_path, title):
    bank = bank_of(tmp_path / "b.tsv", f"question\tanswer\nHe wrote {title} in 1905\tDebussy\n")
    assert bank.questions[0].text == 'He wrote "La mer" in 1905'
