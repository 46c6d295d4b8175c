"""Many games at once, with reset and step."""

from __future__ import annotations

import secrets
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gofish_lab.api.types import FieldLike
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
    """The state of every game of a `BatchEnv`, as `reset` and `step` return it.

    Attributes
    ----------
    observation : ndarray of float32, shape (games, 14 + 27 * players)
        What `chair` sees, as from `observe`.
    action_mask : ndarray of int8, shape (games, 13 * players)
        1 for each legal action, and all 0 once a game is done. It is not boolean.
    reward : ndarray of float32, shape (games,) or (games, players)
        The share of the win, paid once as a game ends. Without a field, each chair has a column.
    done : ndarray of bool, shape (games,)
        Whether the game is over.
    stalled : ndarray of bool, shape (games,)
        Whether it is over only because it reached the cap on asks.
    chair : ndarray of int32, shape (games,)
        The chair whose action is wanted.
    view : View
        The same games, as a bot would see them.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import BatchEnv
    >>> step = BatchEnv(8, field="random").reset()
    >>> step.observation.shape, step.action_mask.shape, step.reward.shape
    ((8, 68), (8, 26), (8,))
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]
    reward: NDArray[np.float32]
    done: NDArray[np.bool_]
    stalled: NDArray[np.bool_]
    chair: NDArray[np.int32]
    view: View


class Dealer:
    """Deals batch after batch, and moves the caller's chair on by one for each."""

    def __init__(self, players: int | None, rules: str | Rules, field: FieldLike | None) -> None:
        self._rules, roster = parse_rules(rules), Roster("classic", Path())
        names = () if field is None else one_field(field, roster)
        players = max(len(names) + 1, defaults.PLAYERS) if players is None else players
        self._rules.check(players)
        self.players, self.has_field = int(players), bool(names)
        others = [cast(Bot, roster.bots[name]) for name in names and opponents(names, players)]
        self._seats = [None, *others] if others else [None] * self.players
        self.first_chair = 0

    def restart(self, seed: int | None) -> None:
        """Start the sequence of deals again, from a seed or else from a random one."""
        seed = secrets.randbelow(MAX_SEED) if seed is None else seed
        self.seed, self._dealt = whole_number("seed", seed, 0, MAX_SEED), 0

    def deal(self, games: int) -> tuple[SeatedBots, int]:
        """Deal the next batch, and return its games and the caller's chair."""
        own = (self.first_chair + self._dealt) % self.players
        first = TRAINING_DEALS + self._dealt * games
        chairs = [self._seats[chair - own] for chair in range(self.players)]
        self._dealt += 1
        return seat(chairs, self._rules, self.seed, first + np.arange(games)), own


class BatchEnv(Copyable):
    """A batch of games that start together, and are stepped together.

    A finished game waits for the next `reset`. The deals are never those of a tournament.

    Parameters
    ----------
    games : int
        The number of games, up to 100,000.
    players : int, optional
        The number of players at each table. By default it is 2, or what a mixed field needs.
    rules : str or Rules, default "standard"
        The rules, such as `"pairs"`.
    field : bot or sequence of bots, optional
        The opponents: one bot for every other chair, or one for each, clockwise, as a list or as
        `"casual + sharp"`. The caller plays one chair, which moves on by one at each reset.
        Without a field, the caller plays every chair.
    seed : int or None, default 0
        The seed of the deals. With None, they are new each time.

    Attributes
    ----------
    games, players : int
        The size of the batch, and of each table.

    Notes
    -----
    `copy.deepcopy` and `pickle` work even in mid-game, and with your own bot as the field. The copy
    goes on as the original would have, with its own copy of each bot's instance. However:

    - Copies in one process share any notes in a global, a closure or a class attribute.
    - The notes of a `gl.bot` that is held in a global do not travel to another process.
    - A bot that holds a lock or an open file must leave it out in its `__getstate__`.
    - If an environment and its holder both refer to an object, unpickling gives each its own copy.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import BatchEnv
    >>> batch = BatchEnv(8, players=3, field="random")
    >>> step = batch.reset()
    >>> returns = step.reward
    >>> while not step.done.all():
    ...     step = batch.step(step.action_mask.argmax(axis=1))  # the first legal ask
    ...     returns = returns + step.reward
    >>> returns.shape
    (8,)
    """

    def __init__(
        self,
        games: int,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        *,
        field: FieldLike | None = None,
        seed: int | None = defaults.SEED,
    ) -> None:
        self._dealer = Dealer(players, rules, field)
        self.games, self.players = whole_number("games", games, 1, MAX_GAMES), self._dealer.players
        self._dealer.restart(seed)
        self._seated: SeatedBots | None = None

    def reset(self, seed: int | None = None) -> TimeStep:
        """Deal new games, and play the field's asks up to the caller's first.

        Parameters
        ----------
        seed : int, optional
            Start the sequence of deals again, from this seed. By default, the sequence goes on.

        Returns
        -------
        TimeStep
            The new games. Under a few house rules some may be done, and paid, already.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> from gofish_lab.env import BatchEnv
        >>> batch = BatchEnv(2, field="random")
        >>> batch.reset().chair.tolist(), batch.reset().chair.tolist()
        ([0, 0], [1, 1])
        """
        if seed is not None:
            self._dealer.restart(seed)
        self._seated, self._own = self._dealer.deal(self.games)
        self._paid = np.zeros(self.games, np.bool_)
        return self._advance(self._seated)

    def step(self, actions: ArrayLike) -> TimeStep:
        """Play one ask in each game that is not done, and then the field's asks that follow.

        Parameters
        ----------
        actions : array_like of int, shape (games,)
            `13 * target + rank` for each game, where target 1 moves next. A game that is done
            ignores its action.

        Returns
        -------
        TimeStep
            The games at the caller's next decision.

        Raises
        ------
        UsageError
            If any action is illegal. Then none is played.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> from gofish_lab.env import BatchEnv
        >>> batch = BatchEnv(2)
        >>> step = batch.step(batch.reset().action_mask.argmax(axis=1))
        >>> step.done.tolist()
        [False, False]
        """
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
        """Let the field play until the caller must act, and pay the games that have just ended."""
        tables = seated.play()
        done, outcomes = tables.mover < 0, tables.outcomes()
        reward = (outcomes.share[0] / WIN * (done & ~self._paid)).T.astype(np.float32)
        self._paid = done.copy()
        view = seated.border.view(chairs=np.where(done, self._own, tables.mover))
        reward = reward[:, self._own] if self._dealer.has_field else reward
        stalled = outcomes.ending[0] == STALLED
        return TimeStep(observe(view), action_mask(view), reward, done, stalled, view.chair, view)


def checked_actions(actions: ArrayLike, games: int) -> NDArray[np.int64]:
    """Return one integer action for each game, or raise `UsageError`."""
    chosen = np.asarray(actions)
    if chosen.shape != (games,) or chosen.dtype.kind not in "iu":
        wanted = counted(games, "integer")
        raise UsageError(f"actions must be {wanted}, not {chosen.dtype} of shape {chosen.shape}")
    return chosen.astype(np.int64)


def make_asks(
    tables: Tables, games: NDArray[np.intp], chairs: ArrayLike, actions: NDArray[np.int64]
) -> None:
    """Play the actions of the movers, in these chairs, in some of a batch's games."""
    asks = tables.no_asks()
    seats, ranks = np.divmod(actions, RANKS)
    asks[0, games], asks[1, games] = np.add(chairs, seats) % tables.players, ranks
    tables.step(asks)


def seen_from(batch: BatchEnv, chair: int) -> View:
    """Return any chair's view of a batch that has been reset, for the PettingZoo environment."""
    seated = batch._seated  # noqa: SLF001
    assert seated
    return seated.border.view(chairs=chair)
