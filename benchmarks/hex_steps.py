"""Random steps a second in one engine: `python hex_steps.py hex` or `... catanatron`.

A step lists the legal orders and plays one at random. Each engine has a process of its own.
"""

import random
import sys
import time


def hex_game(seed: int) -> int:
    from referee import api

    dice, game, steps = random.Random(seed), api.HexGame("passes"), 0
    while orders := game.orders():
        game = game.after(*dice.choice(orders))
        steps += 1
    return steps


def catanatron_game(seed: int) -> int:
    from catanatron import Color, Game, RandomPlayer

    game = Game([RandomPlayer(Color.RED), RandomPlayer(Color.BLUE)], seed=seed + 1)
    game.play()
    return len(game.state.actions)


if __name__ == "__main__":
    play = {"hex": hex_game, "catanatron": catanatron_game}[sys.argv[1]]
    play(0)  # so that imports are not timed
    began = time.process_time()
    steps = sum(play(seed) for seed in (1, 2, 3))
    print(steps / (time.process_time() - began))
