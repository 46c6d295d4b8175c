"""One quantum game of a tournament, played again before the referee."""

from typing import cast

from gofish_lab.base.errors import BotError
from gofish_lab.loading import deadline
from gofish_lab.quantum.arena import GameOfBots
from gofish_lab.quantum.bots.registry import SeatableBot
from gofish_lab.quantum.engine.position import mover
from gofish_lab.quantum.engine.rules import Rules
from gofish_lab.quantum.refereeing.bot_players import chair_name, play_bot_move
from gofish_lab.quantum.refereeing.game import Game, log_of
from gofish_lab.replays.tournament_game import TournamentGame


def replay_quantum(found: TournamentGame) -> Game:
    """Play one game of a tournament again. A bot's fault ends it, and is kept as its `fault`."""
    bots, rules = cast(list[SeatableBot], found.chairs), cast(Rules, found.rules)
    game = Game([chair_name(bot, number) for number, bot in enumerate(bots, 1)], rules)
    blame = GameOfBots.of(bots, rules, found.seed, found.deal, found.seating).error
    players = []
    try:
        for chair, bot in enumerate(bots):
            with deadline.timing(blame, chair, 0, is_load=True):
                players.append(bot.start(rules, len(bots)))
        while not game.reason:
            position = log_of(game).position
            chair = mover(position)
            with deadline.timing(blame, chair, position.turn):
                play_bot_move(game, players[chair], found.seed, found.deal, found.seating)
    except BotError as error:
        game.fault = str(error)
    return game
