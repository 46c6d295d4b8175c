"""Bots as players of a refereed game, where players and suits have names."""

import re

from gofish_lab.base.errors import BotError
from gofish_lab.base.names import MAX_NAME, folded
from gofish_lab.base.specs import short_name
from gofish_lab.quantum.bots.policies import decision_bits
from gofish_lab.quantum.bots.registry import SeatableBot
from gofish_lab.quantum.bots.view import Policy, Turn
from gofish_lab.quantum.engine.position import is_asking
from gofish_lab.quantum.refereeing.game import Game, log_of

_BOT_SUITS = ("kings", "queens", "aces", "jacks", "tens", "nines", "eights", "sevens")


def chair_name(bot: SeatableBot, number: int) -> str:
    """Return a bot's name as a player, such as `lookahead2`."""
    stem = re.sub(r"\W", "", short_name(bot.name))
    return f"{stem[: MAX_NAME - 1]}{number}"


def play_bot_move(game: Game, policy: Policy, seed: int, deal: int, seating: int) -> None:
    """Have a bot make the move that is due, and name its suit if that is new."""
    now = log_of(game).position
    answers = [s for s in log_of(game).statements if s.answer is not None]
    history = tuple(Turn(s.asker, s.target, s.suit, bool(s.answer)) for s in answers)
    try:
        move = policy(now, history, int(decision_bits(seed, deal, seating, now)))
    except BotError as error:
        raise BotError(f"{game.mover} failed at seed {seed}, turn {game.turn}: {error}") from None
    if is_asking(now):
        taken = {folded(name).removesuffix("s") for name in log_of(game).suits.values()}
        fresh = next((name for name in _BOT_SUITS if name[:-1] not in taken), "")
        log_of(game).ask(*divmod(move, len(game.players)), fresh)
    else:
        game.answer(bool(move))
