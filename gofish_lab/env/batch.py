"""Many games at once, with reset and step."""

import secrets
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.base.text import counted
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.seated import SeatedBots, seat
from gofish_lab.classic.engine.rules import RANKS, Rules, parse_rules
from gofish_lab.classic.engine.tables import Tables
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.vectors import action_mask, observe
from gofish_lab.env.copying import Copyable
from gofish_lab.experiment.fields import one_field, opponents
from gofish_lab.experiment.roster import Roster
from gofish_lab.simd.streams import MAX_SEED, TRAINING_DEALS

MAX_GAMES = 100_000


class TimeStep(NamedTuple):
    observation: NDArray[np.float32]  # (games, size): what `chair` sees
    action_mask: NDArray[np.int8]  # (games, 13 * players): all zero once a game is done
    reward: NDArray[np.float32]  # Win shares, paid once: (games,), or (games, players) in self-play
    done: NDArray[np.bool_]  # (games,)
    stalled: NDArray[np.bool_]  # (games,): done, but only because it reached the cap on asks
    chair: NDArray[np.int32]  # (games,): whose action is wanted
    view: View  # The same games, in full.


class Dealer:
    """Deals batch after batch, and moves the caller's chair on by one for each."""

    def __init__(self, players: int | None, rules: str | Rules, field: object) -> None:
        self._rules, roster = parse_rules(rules), Roster("classic", Path())
        names = () if field is None else one_field(field, roster)
        players = max(len(names) + 1, defaults.PLAYERS) if players is None else players
        self._rules.check(players)
        self.players, self.has_field = int(players), bool(names)
        others = [cast(Bot, roster.bots[name]) for name in names and opponents(names, players)]
        self._seats = [None, *others] if others else [None] * self.players
        self.first_chair = 0

    def restart(self, seed: int | None) -> None:
        """With no seed, the deals are new each time."""
        seed = secrets.randbelow(MAX_SEED) if seed is None else seed
        self.seed, self._dealt = whole_number("seed", seed, 0, MAX_SEED), 0

    def deal(self, games: int) -> tuple[SeatedBots, int]:
        """The games, and the caller's chair."""
        own = (self.first_chair + self._dealt) % self.players
        first = TRAINING_DEALS + self._dealt * games
        chairs = [self._seats[chair - own] for chair in range(self.players)]
        self._dealt += 1
        return seat(chairs, self._rules, self.seed, first + np.arange(games)), own


class BatchEnv(Copyable):
    """A batch of games that start together. A finished game waits for the next `reset`.

    With a `field`, the caller plays one chair, which moves on by one at each reset. Without,
    the caller plays every chair. The deals are never those of a tournament.

    A field such as `"casual + sharp"`, or a list of bots, names each opponent, clockwise.
    `players` defaults to 2, or to what such a field needs. With `seed=None` the deals are new.
    """

    def __init__(
        self,
        games: int,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        *,
        field: object = None,
        seed: int | None = defaults.SEED,
    ) -> None:
        self._dealer = Dealer(players, rules, field)
        self.games, self.players = whole_number("games", games, 1, MAX_GAMES), self._dealer.players
        self._dealer.restart(seed)
        self._seated: SeatedBots | None = None

    def reset(self, seed: int | None = None) -> TimeStep:
        """Start new deals. A seed starts the sequence of deals again."""
        if seed is not None:
            self._dealer.restart(seed)
        self._seated, self._own = self._dealer.deal(self.games)
        self._paid = np.zeros(self.games, np.bool_)
        return self._advance(self._seated)

    def step(self, actions: ArrayLike) -> TimeStep:
        """Play `13 * target + rank` in each game that is not done. An illegal one plays none."""
        if self._seated is None:
            raise UsageError("call reset() before step()")
        tables, chosen = self._seated.tables, checked_actions(actions, self.games)
        live = np.flatnonzero(tables.mover >= 0)
        chosen, view = chosen[live], self._seated.border.view(live)
        mask = action_mask(view)
        is_legal = mask[np.arange(len(live)), chosen % mask.shape[1]] == 1
        for game in np.flatnonzero(~is_legal | (chosen < 0) | (chosen >= mask.shape[1])):
            raise UsageError(f"action {chosen[game]} is illegal in game {live[game]}")
        make_asks(tables, live, view.chair, chosen)
        return self._advance(self._seated)

    def _advance(self, seated: SeatedBots) -> TimeStep:
        tables = seated.play()
        done, outcomes = tables.mover < 0, tables.outcomes()
        reward = (outcomes.share[0] / WIN * (done & ~self._paid)).T.astype(np.float32)
        self._paid = done.copy()
        view = seated.border.view(chairs=np.where(done, self._own, tables.mover))
        reward = reward[:, self._own] if self._dealer.has_field else reward
        stalled = outcomes.ending[0] == STALLED
        return TimeStep(observe(view), action_mask(view), reward, done, stalled, view.chair, view)


def checked_actions(actions: ArrayLike, games: int) -> NDArray[np.int64]:
    chosen = np.asarray(actions)
    if chosen.shape != (games,) or chosen.dtype.kind not in "iu":
        wanted = counted(games, "integer")
        raise UsageError(f"actions must be {wanted}, not {chosen.dtype} of shape {chosen.shape}")
    return chosen.astype(np.int64)


def make_asks(
    tables: Tables, games: NDArray[np.intp], chairs: ArrayLike, actions: NDArray[np.int64]
) -> None:
    asks, (seats, ranks) = tables.no_asks(), np.divmod(actions, RANKS)
    asks[0, games], asks[1, games] = np.add(chairs, seats) % tables.players, ranks
    tables.step(asks)


def seen_from(batch: BatchEnv, chair: int) -> View:
    """Any chair's view of a batch that has been reset, for the PettingZoo environment."""
    seated = batch._seated  # noqa: SLF001
    assert seated
    return seated.border.view(chairs=chair)
