"""How a page words what was written for a terminal, and which way it writes it."""

from html import unescape

import pytest

from referee.core.errors import Advice, Remedy, flag
from referee.files.direction import Quotations, direction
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


def test_a_text_has_the_direction_of_most_of_its_words():
    assert direction(ARABIC) == direction("VPN מה זה") == "rtl"
    assert direction("What does שלום mean?") == "ltr"


WRITTEN = {
    "players": {"שלום Acme עולם": 1, "דנה iPhone 2 רון": 2, "דנה": 3, "רון": 4},
    "notes": [ARABIC, "מה זה VPN?", "VPN לא עבד", "שורה\nלא בדקנו את the firewall בזמן בכלל"],
}


@pytest.mark.parametrize(
    "sentence",
    [
        f"Round 1: [{ARABIC}]&lt;",
        "[דני כהן] wins.",
        "A new match between Ann, [שלום Acme עולם] and Flo.",
        "[דנה iPhone 2 רון] beats [רון] &amp; Flo.",
        "[דנה] (Attackers) against [שלום Acme עולם]: [מה זה VPN?]",
        "Hit: [דנה] beats [רון]",
        "[דנה] HP [רון]",
        "Debrief: [VPN לא עבד]",
        "Debrief: [שורה לא בדקנו את the firewall בז…] (Hens)",
        "[לא בדקנו את the firewall בזמן בכלל]",
    ],
)
def test_what_somebody_wrote_is_kept_whole_and_apart_from_our_words(sentence):
    plain = unescape(sentence.replace("[", "").replace("]", ""))
    wanted = sentence.replace("[", '<bdi dir="rtl">').replace("]", "</bdi>")
    assert Quotations(lambda: WRITTEN).set_apart(plain) == wanted
