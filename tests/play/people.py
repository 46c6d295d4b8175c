"""A person who plays by reading the save with the plain model."""

import io
import json
from pathlib import Path

from gofish_lab.classic.engine.rules import RANK_NAMES, parse_rules
from gofish_lab.classic.wording import words
from tests.classic import model


def saves(folder="games"):
    paths = sorted(Path("data", folder).glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
    return [json.loads(path.read_text()) for path in paths]


def modelled(saved):
    game = model.Game(parse_rules(saved["rules"]), len(saved["bots"]) + 1, saved["deck"])
    for ask in saved["asks"]:
        game.ask(*ask)
    return game


def next_ask():
    """The seat and rank, in the latest game."""
    game = modelled(saved := saves()[0])
    assert game.mover == saved["chair"]
    target, rank = game.memory_asks()[0]
    return (target - game.mover) % game.players, rank


class Person(io.StringIO):
    """Types a legal ask at each prompt."""

    def __init__(self, asks=1000, then=EOFError):
        super().__init__()
        self.left, self.then, self.hands = asks, then, []

    def readline(self):
        if not self.left:
            raise self.then
        self.left -= 1
        game, (seat, rank) = modelled(saves()[0]), next_ask()
        self.hands.append(words.cards(model.grid(game.hands)[game.mover]))
        return f"{seat + 1} {RANK_NAMES[rank]}\n"
