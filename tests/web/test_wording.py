"""How a page words what was written for a terminal, and which way it writes it."""

import pytest

from referee.files.direction import direction, ours, theirs
from referee.web.wording import for_a_page, mentioned

ARABIC = "ما هي عاصمة مصر (Egypt) في عام 2020؟"


@pytest.mark.parametrize(
    ("typed", "tapped"),
    [
        ("Finish it with `hex end`, or add --again.", "Finish it with “End the game”."),
        ("`referee actions done 3` closes it.", "“Actions done” closes it."),
        ("Give it as --raid N.", "Give it as “raid” in its Options, under More."),
        ("--high-alert: give a number.", "“high alert”: give a number."),
        ("Declined: run nmap --script vuln", "Declined: run nmap --script vuln"),
        ("Run `referee recover --encoding X`.", "Run referee recover --encoding X."),
    ],
)
def test_a_message_names_buttons_where_the_page_has_them(typed, tapped):
    assert for_a_page(typed) == tapped


def test_each_command_that_is_mentioned_is_found_once():
    found = mentioned(["Try `situation brief`.", "`situation brief`, `referee new` or `x`"])
    assert [command.kind for command in found] == ["situation.brief"]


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
