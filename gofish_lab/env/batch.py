"""Many games at once, with reset and step."""

from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import SeatedBots, seat
from gofish_lab.classic.engine.rules import RANKS, Rules, parse_rules
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.vectors import action_mask, observe
from gofish_lab.experiment.fields import one_field, opponents
from gofish_lab.experiment.roster import Roster
from gofish_lab.simd.streams import MAX_SEED, TRAINING_DEALS

MAX_GAMES = 100_000


class Step(NamedTuple):
    observation: NDArray[np.float32]  # (games, size): what `chair` sees
    action_mask: NDArray[np.int8]  # (games, 13 * players): all zero once a game is done
    reward: NDArray[np.float32]  # Win shares, paid once: (games,), or (games, players) in self-play
    done: NDArray[np.bool_]  # (games,)
    stalled: NDArray[np.bool_]  # (games,): done, but only because it reached the cap on asks
    chair: NDArray[np.int32]  # (games,): whose action is wanted
    view: View  # The same games, in full.


class BatchEnv:
    """A batch of games that start together. A finished game waits for the next `reset`.

    With a `field`, the caller plays one chair, which moves on by one at each reset. Without,
    the caller plays every chair. The deals are never those of a tournament.

    A field such as `"casual + sharp"`, or a list of bots, names each opponent, clockwise.
    `players` defaults to 2, or to what such a field needs.
    """

    def __init__(
        self,
        games: int,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        *,
        field: object = None,
        seed: int = defaults.SEED,
    ) -> None:
        self._rules, roster = parse_rules(rules), Roster("classic", Path())
        names = () if field is None else one_field(field, roster)
        players = max(len(names) + 1, defaults.PLAYERS) if players is None else players
        self._rules.check(players)
        self.games, self.players = whole_number("games", games, 1, MAX_GAMES), int(players)
        others = opponents(names, self.players) if names else ()
        self._field = [cast(Bot, roster.bots[name]) for name in others]
        self._seed, self._resets = whole_number("seed", seed, 0, MAX_SEED), 0
        self._seated: SeatedBots | None = None

    def reset(self, seed: int | None = None) -> Step:
        """Start new deals. A seed starts the sequence of deals again."""
        if seed is not None:
            self._seed, self._resets = whole_number("seed", seed, 0, MAX_SEED), 0
        self._own = self._resets % self.players
        seats = [None, *self._field] if self._field else [None] * self.players
        chairs = [seats[chair - self._own] for chair in range(self.players)]
        deals = TRAINING_DEALS + self._resets * self.games + np.arange(self.games)
        self._seated = seat(chairs, self._rules, self._seed, deals)
        self._resets += 1
        self._paid = np.zeros(self.games, np.bool_)
        return self._advance(self._seated)

    def step(self, actions: ArrayLike) -> Step:
        """Play `13 * target + rank` in each game that is not done. An illegal one plays none."""
        if self._seated is None:
            raise UsageError("call reset() before step()")
        tables, chosen = self._seated.tables, np.asarray(actions)
        if chosen.shape != (self.games,) or chosen.dtype.kind not in "iu":
            raise UsageError(
                f"actions must be {self.games} integers, not {chosen.dtype} of shape {chosen.shape}"
            )
        live = np.flatnonzero(tables.mover >= 0)
        chosen, view = chosen[live].astype(np.int64), self._seated.border.view(live)
        mask = action_mask(view)
        is_legal = mask[np.arange(len(live)), chosen % mask.shape[1]] == 1
        for game in np.flatnonzero(~is_legal | (chosen < 0) | (chosen >= mask.shape[1])):
            raise UsageError(f"action {chosen[game]} is illegal in game {live[game]}")
        asks = tables.no_asks()
        asks[:, live] = (view.chair + chosen // RANKS) % self.players, chosen % RANKS
        tables.step(asks)
        return self._advance(self._seated)

    def _advance(self, seated: SeatedBots) -> Step:
        tables = seated.play()
        done, outcomes = tables.mover < 0, tables.outcomes()
        reward = (outcomes.share[0] / WIN * (done & ~self._paid)).T.astype(np.float32)
        self._paid = done.copy()
        view = seated.border.view(chairs=np.where(done, self._own, tables.mover))
        reward = reward[:, self._own] if self._field else reward
        stalled = outcomes.ending[0] == STALLED
        return Step(observe(view), action_mask(view), reward, done, stalled, view.chair, view)


def seen_from(batch: BatchEnv, chair: int) -> View:
    """Any chair's view of a batch that has been reset, for the PettingZoo environment."""
    seated = batch._seated  # noqa: SLF001
    assert seated
    return seated.border.view(chairs=chair)
