"""Which key picks which line of a menu, and what typing leaves of it."""

from rich.console import Console

from referee.core.fields import Option, Prompt, Takes
from referee.terminal.drawing.layout import Layout
from referee.terminal.input.menus import OTHER, Menu


def menu(*options, takes=Takes.NAME, other=""):
    options = [each if isinstance(each, Option) else Option(each) for each in options]
    return Menu(Prompt("who", "Who?", str, options=options, takes=takes, other=other))


def shown(menu):
    return [option.value for option in menu.lines]


def test_a_line_keeps_its_digit_when_one_before_it_is_out():
    units = menu(Option("reactor", key="0"), Option("Ann", out="Ann is out."), "Bo")
    assert [units.with_key(key).value for key in "012"] == ["reactor", "Ann", "Bo"]


def test_letters_are_keys_only_where_the_menu_is_not_of_names():
    assert menu(Option("right", key="y"), takes=Takes.TEXT).with_key("Y").value == "right"
    assert menu(Option("Yuri", key="y")).with_key("y") is None


def test_typing_keeps_the_names_that_the_command_line_would_and_offers_the_words_as_typed():
    cards = menu("Pirate", "Sewer Rat", "Rat King", "Rat", "Hound", other="Type a card")
    cards.narrow("rat")
    assert shown(cards) == ["Rat", OTHER]
    cards.narrow("ra")
    assert shown(cards) == ["Sewer Rat", "Rat King", "Rat", OTHER]
    cards.narrow("rat atk=2 hp=2")
    assert shown(cards) == [OTHER]


def test_a_long_menu_scrolls_with_its_pointer():
    cards = menu(*(f"Card {number}" for number in range(1, 41)))
    cards.move(-1)
    lines = [line.plain for line in cards.drawn(Layout(Console(width=80)), 6)]
    assert lines[-2:] == ["»    Card 40", "     ↑↓ 35 more"]
    assert len(lines) == 6


def test_a_typed_tile_is_never_taken_for_another():
    tiles = menu(Option("E3", "E3  Red Tank D3 drops to 7"), "A10", takes=Takes.TILE, other="Type")
    for typed, left in (("d3", []), ("a1", []), ("a", ["A10"]), ("e3", ["E3"])):
        tiles.narrow(typed)
        assert shown(tiles) == [*left, OTHER]


def test_the_line_that_is_pointed_at_is_shown_whole_in_the_rows_that_the_menu_has():
    items = menu("Pause: wait for a cup of tea", "Call-back: hang up and ring", "MFA", "Card")
    layout = Layout(Console(width=24))
    assert [line.plain for line in items.drawn(layout, 4)] == [
        "» 1  Pause: wait for a",
        "     cup of tea",
        "  2  Call-back: hang u…",
        "     ↑↓ 2 more",
    ]
    assert items.drawn(layout, 2)[0].plain == "» 1  Pause: wait for a…"


def test_a_number_in_a_line_is_not_part_of_its_name():
    rangers = [Option(f"Federal Ranger {n}", f"Federal Ranger {n} ATK 2 HP 3") for n in (1, 2)]
    units = menu(*rangers)
    for typed, left in (("ranger 2", ["Federal Ranger 2"]), ("ranger 3", []), ("atk", [])):
        units.narrow(typed)
        assert shown(units) == left
