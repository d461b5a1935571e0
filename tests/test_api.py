"""Words given to the Python interface."""

import pickle

import pytest

from referee import api

UNIT = api.QuizUnit(hp=3, cap=3, ap=3)
TANK = api.Fighter("Tank", "tank", 10)


def attack(difficulty="junior", answer="right", **more):
    return api.quiz_attack(api.Attack(difficulty, UNIT, UNIT, **more), lambda question: answer)


def fight(type="infantry", reaction="overwatch"):
    return api.hex_fight(TANK, api.Fighter("Foot", type, 10, reaction=reaction))


def test_any_letter_case_works():
    assert fight("Infantry", "Overwatch") == fight() != fight(reaction=None)
    assert fight("Sapper", "Self Destruct") == fight("sapper", "self-destruct")
    assert attack("Junior", "RIGHT", size="Large", shifts={"Breach": 1}) == attack(
        size="large", shifts={"breach": 1}
    )


def test_every_legal_order_works_in_either_case():
    game = api.HexGame("Skirmish")
    for order in {(order[0], order[-1]): order for order in game.orders()}.values():
        assert game.after(*map(str.swapcase, order)).facts() == game.after(*order).facts()


@pytest.mark.parametrize(
    "call",
    [
        lambda: attack("intern"),
        lambda: attack(answer="maybe"),
        lambda: attack(size="huge"),
        lambda: attack(shifts={"braech": 1}),
        lambda: api.quiz_base(api.Attack("intern", UNIT, UNIT), lambda question: "right"),
        lambda: fight("horse"),
        lambda: fight(reaction="duck"),
        lambda: api.hex_fight(TANK, TANK, api.Ground(helpers=[api.Fighter("X", "horse", 1)])),
        lambda: api.HexGame().after("dance"),
    ],
)
def test_an_unknown_word_is_bad_input(call):
    with pytest.raises(api.BadInput):
        call()


def test_a_game_and_a_player_can_be_sent_to_another_process():
    game, player = api.HexGame().after("end-turn"), api.hex_player()
    sent_game, sent_player = pickle.loads(pickle.dumps((game, player)))
    assert (sent_game.facts(), sent_game.orders()) == (game.facts(), game.orders())
    assert sent_player(sent_game) == player(game)
