"""What a playtest's page words otherwise than the terminal does."""

import re
from pathlib import Path

JOINER = "\N{WORD JOINER}"


def test_only_the_page_joins_its_intervals_and_users_text_is_left_alone(calculator):
    title = "Up 5% (2–3)"
    exercise = f'title = "{title}"\n[[round]]\nbrief = "Go"\ntitle = "One"\n'
    Path("ours.toml").write_text(exercise, encoding="utf-8")
    line = "situation simulate ours.toml --games 9 --seed 1 --jobs 1 --vary natural_20=0,5"
    said = " ".join(calculator.text(f"{line} -o page.html").split())
    page = Path("page.html").read_text(encoding="utf-8")
    assert JOINER not in said
    assert "`--seed 1 --games 9` gives" in said
    assert ">--seed 1 --games 9 gives" in page
    assert title in page
    assert set(re.findall(r"% \([0-9.]+–(.)", page.replace(title, ""))) == {JOINER}
