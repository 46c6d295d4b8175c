"""A card counter: the simplest bot that deduces."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.choosing import Marks, mark_by_scores
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.knowledge.deduction import CHANCE
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs, PackedView
from gofish_lab.simd.floats import FloatRows, float_rows
from gofish_lab.simd.jit import kernel


def counter_bot() -> Bot:
    """Return the bot `counter`."""
    return Bot(Spec("counter"), _start, spec="counter", deduces=True, scorer=_scorer)


def counter(view: View) -> NDArray[np.float32]:
    """Score each ask by its chance of a hit."""
    return view.deduction().chance


def _start() -> Policy:
    """Return the bot's policy, for the loop that runs in Python."""
    return counter


def _scorer(rules: Rules, players: int) -> Scorer:
    """Return the bot as a kernel, for the fused loop."""
    return Scorer(_score, float_rows(0), Needs.BELIEFS)


@kernel
def _score(view: PackedView, data: FloatRows, scores: NDArray[np.float64], marks: Marks) -> None:
    """Mark the asks with the best chance of a hit."""
    for i in range(len(view.infos)):
        mark_by_scores(view.infos[i], view.beliefs[i, :, CHANCE], marks)
