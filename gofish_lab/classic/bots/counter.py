"""A card counter: the simplest bot that deduces."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.choosing import Marks, mark_by_scores
from gofish_lab.classic.bots.protocol import Bot, Policy, Scorer
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Rules
from gofish_lab.classic.knowledge.deduction import CHANCE, ROWS, compute_belief
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.packed import Needs, PackedView
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import WIDTH, FloatRows, float_rows, get, put_first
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


def _scorer(rules: Rules) -> Scorer:
    """Return the bot as a kernel, for the fused loop."""
    return Scorer(_score, float_rows(0), Needs.TRACKING)


@kernel
def _score(view: PackedView, data: FloatRows, scores: NDArray[np.float64], marks: Marks) -> None:
    """Score each ask by its chance of a hit, and mark the best."""
    belief = on_stack(np.float32, MAX_PLAYERS, ROWS, WIDTH)
    for i in range(len(view.infos)):
        compute_belief(view.tracker.tracked, view.infos[i], belief)
        for seat in range(1, view.rules.players):
            put_first(scores, (i, seat), get(belief, (seat, CHANCE)), RANKS)
        mark_by_scores(view.infos[i], scores[i], marks)
