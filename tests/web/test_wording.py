"""How a page words what was written for a terminal, and which way it writes it."""

import pytest

from referee.core.errors import Advice, Remedy, flag
from referee.files.direction import direction, ours, theirs
from referee.web.menus import for_a_page

ARABIC = "ما هي عاصمة مصر (Egypt) في عام 2020؟"


def test_a_remedy_names_a_button_where_the_page_has_one():
    message = Advice("It is on.", Remedy("end it", "hex.end"), flag("drop it", "--again"))
    assert message == "It is on. To end it, run `referee hex end`. To drop it, add --again."
    assert for_a_page(message) == "It is on. To end it, tap “End the game”."
    assert for_a_page(Advice("Lost.", Remedy("save it", "recover"))).endswith("use the terminal.")


def test_somebody_s_own_words_are_left_alone():
    for words in ("Rule --seed X", "`hex end`, or add --again."):
        assert for_a_page(words) == words


def test_right_to_left_text_keeps_its_direction_around_a_latin_word():
    assert direction(ARABIC) == direction("VPN מה זה") == "rtl"
    assert direction("What does שלום mean?") == "ltr"
    assert theirs(ARABIC) == f'<bdi dir="rtl">{ARABIC}</bdi>'
    quoted = f'Round 1: <bdi dir="rtl">{ARABIC}&lt;</bdi>'
    assert ours(f"Round 1: {ARABIC}<") == theirs(f"Round 1: {ARABIC}<") == quoted


@pytest.mark.parametrize(
    "sentence",
    [
        "[דני כהן] wins.",
        "A new match between Ann, [שלום Acme עולם] and Flo.",
        "[דנה iPhone 2 רון] beats [רון] &amp; Flo.",
        "[דנה] (Attackers) against [שלום Acme עולם]: [מה זה VPN?]",
    ],
)
def test_each_right_to_left_name_in_a_sentence_is_kept_whole_and_apart(sentence):
    plain = sentence.replace("[", "").replace("]", "").replace("&amp;", "&")
    assert ours(plain) == sentence.replace("[", '<bdi dir="rtl">').replace("]", "</bdi>")
