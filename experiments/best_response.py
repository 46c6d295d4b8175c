"""The exact best response to a bot, heads-up with a tiny deck.

It lists every position of every deck, one ask deeper at a time, with the chance of reaching it.
Then it works back from the last ask. The player who responds must make one ask in all the
positions that look alike to them, an information set, and takes the ask that is worth most over it.

The bot's chances must follow from its view: it may not forget by chance or draw its own numbers.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import WIN
from gofish_lab.classic.bots.likelihood import Floats, chances_of_any, with_lapse
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import BATCH, Script, seat
from gofish_lab.classic.engine.rules import Rules

Indices = NDArray[np.intp]
_PLAYERS = 2


class _Positions(NamedTuple):
    """What the engine says of some positions."""

    mover: NDArray[np.integer]  # -1 where the game is over
    share: Floats  # of the win, for the measured chair, as the books stand
    seen: NDArray[np.integer]  # (positions, ...): the log, and the measured chair's hand
    chances: Floats  # (positions, ranks): of each ask. The responder has 1 for each legal one.


@dataclass(frozen=True)
class _Layer:
    """All the positions after some number of asks, and the asks that lead on from them."""

    won: Floats  # where the game is over, the share won times the chance of getting there
    information_set: Indices
    is_choice: NDArray[np.bool_]  # whether the responder is to move
    is_open: NDArray[np.bool_]  # (positions, ranks): the next layer has these asks, in this order


def exact_strength(bot: Bot | None, field: Bot, rules: Rules) -> float:
    """Return a bot's strength against a field, over all decks. For None, the best response's."""
    first = _value(_layers([bot, field], 0, rules))
    second = _value(_layers([field, bot], 1, rules))
    return 100 * (first + second)


def _layers(chairs: Sequence[Bot | None], chair: int, rules: Rules) -> list[_Layer]:
    """Return the game tree, as seen from the measured chair."""
    decks, reach = _all_decks(rules)
    script: Script = np.zeros((0, 2, len(decks)), np.int16)
    earlier_set = np.zeros(len(decks), np.intp)
    layers = []
    while len(decks):
        batches = [slice(start, start + BATCH) for start in range(0, len(decks), BATCH)]
        parts = [_look(chairs, chair, rules, decks[each], script[:, :, each]) for each in batches]
        mover, share, seen, chances = map(np.concatenate, zip(*parts, strict=True))
        information_set = _numbered(np.column_stack([earlier_set, seen]))
        is_choice = (mover == chair) & (chairs[chair] is None)
        layers.append(_Layer(reach * share * (mover < 0), information_set, is_choice, chances > 0))

        parent, rank = np.nonzero(chances)
        asks = np.array([1 - mover[parent], rank], np.int16)
        script = np.concatenate([script[:, :, parent], asks[None]])
        decks = decks[parent]
        reach = reach[parent] * chances[parent, rank]
        earlier_set = information_set[parent]
    return layers


def _value(layers: Sequence[_Layer]) -> float:
    """Return the measured chair's mean share of the win, if it makes each choice as well as can be.

    A position's value includes the chance of reaching it, so values simply add.
    """
    values = np.zeros(0)
    for layer in reversed(layers):
        by_ask = np.zeros(layer.is_open.shape)
        by_ask[layer.is_open] = values
        by_set = np.zeros((layer.information_set.max() + 1, by_ask.shape[1]))
        np.add.at(by_set, layer.information_set, by_ask)
        best = by_set.argmax(axis=1)[layer.information_set]
        chosen = by_ask[np.arange(len(best)), best]
        values = layer.won + np.where(layer.is_choice, chosen, by_ask.sum(axis=1))
    return float(values.sum())


def _all_decks(rules: Rules) -> tuple[NDArray[np.int8], Floats]:
    """Return every deck and its chance. Those that differ only in the order of a hand are one."""
    orders = np.array(list(itertools.product(range(rules.ranks), repeat=4 * rules.ranks)), np.int8)
    is_deck = (np.sort(orders, axis=1) == np.arange(rules.ranks).repeat(4)).all(axis=1)
    decks = orders[is_deck]
    assert rules.hand_size is not None
    for chair in range(_PLAYERS):
        decks[:, chair : _PLAYERS * rules.hand_size : _PLAYERS].sort(axis=1)
    decks, counts = np.unique(decks, axis=0, return_counts=True)
    return decks, counts / counts.sum()


def _look(
    chairs: Sequence[Bot | None], chair: int, rules: Rules, decks: NDArray[np.int8], script: Script
) -> _Positions:
    """Play some decks as far as a script goes, and describe the positions that it leads to."""
    seated = seat(chairs, rules, 0, np.arange(len(decks)), decks=decks)
    seated.replay(script)
    seated.mark()
    tables = seated.tables
    mover = tables.mover
    hands = tables.hands[:, :, : rules.ranks]
    is_legal = (hands[np.arange(len(decks)), mover] > 0) & (mover >= 0)[:, None]
    lapse = np.array([bot.lapse if bot else 0 for bot in chairs])[mover]
    chances = np.empty(is_legal.shape)
    for rank in range(rules.ranks):
        wanted = np.full((_PLAYERS, len(decks)), 1 << rank)
        chances[:, rank] = with_lapse(*chances_of_any(seated, wanted), lapse)
    most_events = 4 * rules.ranks + len(script) + rules.ranks  # draws, asks and books
    seen = np.column_stack([tables.logs[:, :most_events], hands[:, chair]])
    return _Positions(mover, tables.outcomes().share[0, chair] / WIN, seen, chances * is_legal)


def _numbered(rows: NDArray[np.integer]) -> Indices:
    """Number the rows of a table, so that equal rows get equal numbers."""
    return np.unique(rows, axis=0, return_inverse=True)[1]
