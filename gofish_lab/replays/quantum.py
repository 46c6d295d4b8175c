"""One quantum game of a tournament, played again before the referee."""

from collections.abc import Sequence

from gofish_lab.base.errors import BotError
from gofish_lab.quantum.bots.registry import Bot
from gofish_lab.quantum.engine.position import mover
from gofish_lab.quantum.engine.rules import Rules
from gofish_lab.quantum.refereeing.bot_players import chair_name, play_bot_move
from gofish_lab.quantum.refereeing.game import Game


def replay_quantum(bots: Sequence[Bot], rules: Rules, seed: int, deal: int, seating: int) -> Game:
    """One game of a tournament. A bot's fault ends it, and is kept as its `fault`."""
    game = Game([chair_name(bot, number) for number, bot in enumerate(bots, 1)], rules)
    try:
        players = [bot.start(rules, len(bots)) for bot in bots]
        while not game.reason:
            play_bot_move(game, players[mover(game.log.position)], seed, deal, seating)
    except BotError as error:
        game.fault = str(error)
    return game
