"""The view as a bot's kernel takes it."""

from enum import Flag, auto
from typing import NamedTuple

import numpy as np

from gofish_lab.classic.engine.announce import blank_log
from gofish_lab.classic.engine.rules import CARDS, Ints, KernelRules, Rules, kernel_rules
from gofish_lab.classic.knowledge.deduction import ROWS, beliefs_of
from gofish_lab.classic.knowledge.hands import CardTracker
from gofish_lab.classic.knowledge.info_state import INFO, InfoStates
from gofish_lab.classic.knowledge.memory import UNLIMITED, Memory
from gofish_lab.classic.views.batched import (
    View,
    batch_of,
    counted_cards,
    info_of,
    limit_of,
    tracked_cards,
)
from gofish_lab.simd.floats import WIDTH, FloatRows, float_rows
from gofish_lab.simd.lanes import LANES

_NO_DRAWS = np.empty((0, CARDS), np.int32)
_NO_BELIEFS = np.empty((0, 0, ROWS, WIDTH), np.float32)


class Needs(Flag):
    """The parts of a packed view that cost time, and are filled in only for a bot that asks."""

    LOG = auto()
    COUNTS = auto()  # The tracker's known cards are up to date.
    DRAWS = auto()
    BELIEFS = auto()  # All of the tracker is up to date, too.


class PackedView(NamedTuple):
    """A view of some games as plain arrays and numbers, which a kernel can take."""

    infos: InfoStates
    tracker: CardTracker
    draws: Ints  # (games, 52), as from `border.write_draws`
    beliefs: FloatRows  # (games, players, 4, 16), as from `deduction.write_beliefs`
    rules: KernelRules
    batch_size: int
    first_index: int
    memory: Memory


def packed(view: View, needs: Needs) -> PackedView:
    """Return a view in its packed form, with the parts that a bot needs filled in."""
    batch, infos = batch_of(view), info_of(view)
    tracker = counted_cards(view) if Needs.COUNTS in needs else batch.tracker
    draws = batch.draws(infos) if Needs.DRAWS in needs else _NO_DRAWS
    beliefs = beliefs_of(tracked_cards(view), infos) if Needs.BELIEFS in needs else _NO_BELIEFS
    rules = kernel_rules(view.rules, view.players)
    return PackedView(
        infos, tracker, draws, beliefs, rules, batch.size, batch.first_index, limit_of(view)
    )


def blank_view(rules: Rules, players: int, first_index: int = 0) -> PackedView:
    """Return an empty packed view with room for the 32 games of one pack."""
    return PackedView(
        infos=np.zeros(LANES, INFO),
        tracker=CardTracker.of(blank_log(LANES), players),
        draws=np.empty((LANES, CARDS), np.int32),
        beliefs=float_rows(LANES, players, ROWS),
        rules=kernel_rules(rules, players),
        batch_size=LANES,
        first_index=first_index,
        memory=UNLIMITED,
    )
