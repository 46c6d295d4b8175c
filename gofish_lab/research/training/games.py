"""Playing a batch of games to learn from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.outcomes import Outcomes
from gofish_lab.classic.bots.learned.network import Network, Weights
from gofish_lab.classic.bots.learned.scoring import data_of, score_asks
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import seat
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.views.batched import info_of
from gofish_lab.research.training.critic import positions


class Decisions(NamedTuple):
    """The learner's next ask in each game of a batch that waits for one."""

    chairs: NDArray[np.int32]
    games: NDArray[np.int32]
    positions: Weights  # as the critic sees them
    notes: Weights  # on its likely asks


def explore(
    actor: Network, chairs: Sequence[Bot | None], rules: Rules, seed: int, deals: NDArray[np.int64]
) -> tuple[list[Decisions], Outcomes]:
    """Play some deals, and return the learner's decisions and the games' outcomes.

    The learner takes each chair that holds None, and samples from the softmax of its scores.
    """
    seated, players = seat(chairs, rules, seed, deals), len(chairs)
    steps = []
    tables, is_learner = seated.tables, np.array([bot is None for bot in chairs] + [False])
    data = data_of(actor._replace(temperature=1), notes=len(deals) * (players - 1) * RANKS)
    while tables.movers:
        if (asks := seated.decide()) is None:
            asks = tables.no_asks()
        if len(games := np.flatnonzero(is_learner[tables.mover])):
            view = seated.border.view(games)
            scores, notes = score_asks(data, view)
            infos = info_of(view)
            seats, asks[1, games] = np.divmod(scores.reshape(len(games), -1).argmax(axis=1), RANKS)
            asks[0, games] = (seats + view.chair) % players
            seen = positions(tables.packs, infos, notes)
            steps.append(Decisions(view.chair, infos["row"].copy(), seen, notes.copy()))
        tables.step(asks)
    return steps, tables.outcomes()
