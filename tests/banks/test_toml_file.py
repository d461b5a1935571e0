from referee.banks.read import read_bank


def test_a_bank_may_use_the_syntax_of_toml_1_1(tmp_path):
    """This is what needs tomli 2.4."""
    path = tmp_path / "bank.toml"
    path.write_text('[[question]]\ntext = "Caf\\xe9?"\nanswer = "Yes"\n')
    assert [question.text for question in read_bank(path).questions] == ["Café?"]


def test_a_question_may_have_an_explanation(tmp_path):
    path = tmp_path / "bank.toml"
    path.write_text('[[question]]\ntext = "2+2?"\nanswer = "four"\nexplanation = "Count them."\n')
    assert read_bank(path).questions[0].explanation == "Count them."
