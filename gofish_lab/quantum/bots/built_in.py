"""The built-in bots by name. `policies.py` has their play."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gofish_lab.base.errors import UsageError, suggest, whole_number
from gofish_lab.base.specs import Spec
from gofish_lab.quantum.bots import policies
from gofish_lab.quantum.bots.view import Bot, Policy, Turn
from gofish_lab.quantum.engine.position import Position
from gofish_lab.quantum.engine.rules import MAX_TURNS, Rules
from gofish_lab.quantum.solver.solving import best_replies

_MAX_LEAVES = 350_000  # in the tree of one decision
_MAX_BEST_RESPONSE = 3


@dataclass(frozen=True, repr=False)
class BuiltInBot(Bot):
    label: Spec
    kind: int
    level: int = 0  # The turns that it recalls, or looks ahead.

    fingerprint = ""
    code = None
    compiled = is_named = True

    @property
    def spec(self) -> str:
        return self.name

    def check(self, rules: Rules, players: int) -> None:
        """Refuse a table that is too large for this bot."""
        rules.check(players)
        if self.kind == policies.BEST_RESPONSE and players > _MAX_BEST_RESPONSE:
            raise UsageError(f"best_response plays at tables of 2 or 3, not {players}")
        if self.leaves(players) > _MAX_LEAVES:
            deepest = int(math.log(_MAX_LEAVES, _branches(players)))
            trouble = f"{self.name} is too deep for {players} players"
            raise UsageError(f"{trouble}: {deepest} is the most")

    def leaves(self, players: int) -> int:
        """Return the most positions that one decision weighs."""
        searches = self.kind in (policies.LOOKAHEAD, policies.BEST_RESPONSE)
        return _branches(players) ** self.level if searches else 1

    def replies(self, rules: Rules, players: int) -> policies.Replies:
        """Return the table of best replies that this bot reads, which is empty for most."""
        if self.kind == policies.BEST_RESPONSE:
            return policies.Replies(*best_replies(players, rules))
        return policies.NO_REPLIES

    def start(self, rules: Rules, players: int) -> Policy:
        """Return the bot's policy for one chair of one game."""
        replies = self.replies(rules, players)

        def move(position: Position, history: tuple[Turn, ...], bits: int) -> int:
            turns = np.array(history, np.int64).reshape(-1, 4)
            return policies.choose(self.kind, self.level, position, turns, replies, np.uint64(bits))

        return move


class _Entry(NamedTuple):
    kind: int  # as in `policies`
    description: str
    level: int = 0
    parameter: str = ""  # With this a spec sets the level, from `lowest` to `highest`.
    lowest: int = 0
    highest: int = 0

    def spec(self, name: str, level: int) -> Spec:
        """Return the canonical spec of this bot at a level."""
        return Spec(name, {self.parameter: level} if self.parameter else {})


_ENTRIES = {
    "random": _Entry(
        policies.RANDOM, "The reference: any legal ask or answer, at random. Never makes a paradox."
    ),
    "forgetful": _Entry(
        policies.FORGETFUL,
        "Like random, but recalls only hand sizes and the last few turns.",
        level=2,
        parameter="turns",
        highest=MAX_TURNS,
    ),
    "lookahead": _Entry(
        policies.LOOKAHEAD,
        "Searches some turns ahead, expecting the others to play at random.",
        level=2,
        parameter="depth",
        lowest=1,
        highest=9,
    ),
    "best_response": _Entry(
        policies.BEST_RESPONSE,
        "The exact best reply to a field of random bots, for 2 or 3 players.",
        level=1,
    ),
}

NAMES = list(_ENTRIES)
BUILT_IN = {str(e.spec(name, e.level)): e.description for name, e in _ENTRIES.items()}


def built_in_bot(spec: Spec) -> BuiltInBot:
    """Return the built-in bot that a spec names, or refuse the spec."""
    name = spec.name.lower()
    if name == "program":
        raise UsageError("a program can play only the classic game, not Quantum Go Fish")
    if name not in _ENTRIES:
        raise UsageError(f"Quantum Go Fish has no bot '{spec.name}'; {suggest(name, NAMES)}")
    entry = _ENTRIES[name]
    level = entry.level
    for key, value in spec.checked([entry.parameter] if entry.parameter else []).items():
        level = whole_number(key, value, entry.lowest, entry.highest)
    return BuiltInBot(entry.spec(name, level), entry.kind, level)


def _branches(players: int) -> int:
    """Return the most ways that one turn can go."""
    return 2 * players * (players - 1)
