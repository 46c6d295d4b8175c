"""The view as a bot's kernel takes it."""

from enum import Flag, auto
from typing import NamedTuple

import numpy as np

from gofish_lab.classic.engine.announce import blank_log
from gofish_lab.classic.engine.rules import CARDS, Ints, KernelRules, Rules, kernel_rules
from gofish_lab.classic.knowledge.info_state import INFO, InfoStates
from gofish_lab.classic.knowledge.memory import UNLIMITED, Memory
from gofish_lab.classic.knowledge.tracking import CardTracker
from gofish_lab.classic.views.batched import View, batch_of, info_of, limit_of, tracked_cards
from gofish_lab.simd.lanes import LANES


class Needs(Flag):
    """The parts of a packed view that cost time, and are filled in only for a bot that asks."""

    LOG = auto()
    TRACKING = auto()  # The tracker is current.
    DRAWS = auto()


class PackedView(NamedTuple):
    """A view of some games as plain arrays and numbers, which a kernel can take."""

    infos: InfoStates
    tracker: CardTracker
    draws: Ints  # (games, 52), as from `border.write_draws`
    rules: KernelRules
    batch_size: int
    first_index: int
    memory: Memory


def packed(view: View, needs: Needs) -> PackedView:
    """Return a view in its packed form, with the parts that a bot needs filled in."""
    batch, infos = batch_of(view), info_of(view)
    if Needs.TRACKING in needs:
        tracked_cards(view)
    draws = batch.draws(infos) if Needs.DRAWS in needs else np.empty((0, CARDS), np.int32)
    rules, memory = kernel_rules(view.rules, view.players), limit_of(view)
    return PackedView(infos, batch.tracker, draws, rules, batch.size, batch.first_index, memory)


def blank_view(rules: Rules, players: int, first_index: int = 0) -> PackedView:
    """Return an empty packed view with room for the 32 games of one pack."""
    tracker, draws = CardTracker.of(blank_log(LANES), players), np.empty((LANES, CARDS), np.int32)
    infos, setup = np.zeros(LANES, INFO), kernel_rules(rules, players)
    return PackedView(infos, tracker, draws, setup, LANES, first_index, UNLIMITED)
