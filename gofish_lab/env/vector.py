"""Many games against a field, as a Gymnasium vector environment."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gofish_lab.api.types import FieldLike
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.outcomes import STALLED, WIN
from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.seated import SeatedBots
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.knowledge.info_state import INFO
from gofish_lab.classic.views.batched import View, batch_of, info_of
from gofish_lab.classic.views.vectors import observe
from gofish_lab.env.batch import MAX_GAMES, Dealer, checked_actions, make_asks
from gofish_lab.env.copying import Copyable
from gofish_lab.env.observations import described, observation_size

Flags = NDArray[np.bool_]
Observations = NDArray[np.float32]

_NO_LIMIT = 2**62


@dataclass
class _Batch:
    """Games that were dealt together. Bots may keep notes on a batch, so none is dealt into."""

    seated: SeatedBots
    chair: int
    unused: NDArray[np.intp]  # games that wait for an environment to need one
    envs: NDArray[np.intp]  # for each game, the environment that is playing it, or -1


class GoFishVectorEnv(Copyable, VectorEnv):
    """Many games against a field of bots, as the Gymnasium vector environment of `GoFish-v0`.

    The games are played together in one process. An environment whose game has ended starts another
    at its next step, which ignores its action.

    Parameters
    ----------
    num_envs : int, default 1
        The number of environments, up to 100,000.
    players : int, optional
        The number of players at each table. By default it is 2, or what a mixed field needs.
    rules : str or Rules, default "standard"
        The rules, such as `"pairs"`.
    field : bot or sequence of bots, default "random"
        The opponents: one bot for every other chair, or one for each, clockwise.
    render_mode : {None, "ansi"}, optional
        With "ansi", `render` returns a line of text for each environment.
    max_episode_steps : int, optional
        Truncate a game, with no reward, after this many of the learner's asks.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> import gymnasium
    >>> tables = gymnasium.make_vec("gofish_lab.env:GoFish-v0", num_envs=4, field="sharp")
    >>> observations, infos = tables.reset(seed=1)
    >>> observations, rewards, *_ = tables.step(infos["action_mask"].argmax(axis=1))
    >>> observations.shape, rewards.shape
    ((4, 68), (4,))
    """

    metadata = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        field: FieldLike = defaults.FIELD,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        if field is None:
            raise UsageError("a Gymnasium environment needs a field; BatchEnv can play without one")
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_GAMES)
        self._dealer, self.render_mode = Dealer(players, rules, field), render_mode
        self._most_steps = _NO_LIMIT
        if max_episode_steps not in (None, -1):  # Gymnasium takes either for no limit.
            self._most_steps = whole_number("max_episode_steps", max_episode_steps, 1, _NO_LIMIT)
        self._steps = np.zeros(self.num_envs, np.int64)  # in each environment's game
        size = observation_size(self._dealer.players)
        self.single_observation_space = spaces.Box(-1, 1, (size,), np.float32)
        self.single_action_space = spaces.Discrete(RANKS * self._dealer.players)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._batches: list[_Batch] = []
        self._infos, self._has_warned = np.zeros(self.num_envs, INFO), False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deal a new game to every environment, and play each up to the learner's first ask.

        Parameters
        ----------
        seed : int, optional
            Start the sequence of deals again, from this seed. Until one is given, deals are random.
        options : dict, optional
            Ignored, except that `reset_mask` is refused.

        Returns
        -------
        observations : ndarray of float32, shape (num_envs, 14 + 27 * players)
            What the learner sees, as from `observe`.
        infos : dict
            `action_mask`, `int8` of shape (num_envs, 13 * players), and `illegal`, all False.
        """
        if options and "reset_mask" in options:
            raise UsageError("reset_mask is not offered: a finished game restarts by itself")
        if seed is not None or not self._batches:
            self._dealer.restart(seed)
            self._dealer.first_chair = self._dealer.seed  # So a loop over seeds rotates it too.
            super().reset(seed=self._dealer.seed)
        self._batches, self._is_over = [], np.zeros(self.num_envs, np.bool_)
        self._start_games(np.arange(self.num_envs))
        return self._observe(np.zeros(self.num_envs, np.bool_))

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Play the learner's ask in each environment, and then the field's asks that follow.

        Parameters
        ----------
        actions : array_like of int, shape (num_envs,)
            `13 * target + rank`. An illegal action is played as a random legal one.

        Returns
        -------
        observations : ndarray of float32, shape (num_envs, 14 + 27 * players)
            What the learner sees next.
        rewards : ndarray of float64, shape (num_envs,)
            The share of the win where a game has ended, or else 0.
        terminated, truncated : ndarray of bool, shape (num_envs,)
            Whether each game has finished, and whether it has stalled or run out of steps.
        infos : dict
            `action_mask`, and `illegal`: whether each action was replaced.
        """
        chosen, is_illegal = self._made_legal(actions)
        rewards = np.zeros(self.num_envs)
        has_ended = np.zeros(self.num_envs, np.bool_)
        is_stalled = np.zeros(self.num_envs, np.bool_)
        restarting = np.flatnonzero(self._is_over)
        self._steps += 1
        is_cut_short = (self._steps >= self._most_steps) & ~self._is_over
        for batch in self._batches:
            if not len(games := np.flatnonzero(batch.envs >= 0)):
                continue
            envs = batch.envs[games]
            make_asks(batch.seated.tables, games, batch.chair, chosen[envs])
            tables = batch.seated.play()
            self._copy_infos(batch, games)
            if len(over := games[self._infos["targets"][envs] == 0]):
                ended, outcomes = batch.envs[over], tables.outcomes()
                rewards[ended] = outcomes.share[0, batch.chair, over] / WIN
                is_stalled[ended] = outcomes.ending[0, over] == STALLED
                has_ended[ended] = True
            batch.envs[games[has_ended[envs] | is_cut_short[envs]]] = -1
        self._is_over = has_ended | is_cut_short
        self._start_games(restarting)
        observations, info = self._observe(is_illegal)
        return observations, rewards, has_ended & ~is_stalled, is_stalled | is_cut_short, info

    def action_masks(self) -> Flags:
        """Return whether each action is legal: `bool`, (num_envs, 13 * players).

        Where a game has just ended any action will do, so all are true.
        """
        if not self._batches:
            raise UsageError("call reset() first")
        return self._masks.copy()

    def render(self) -> tuple[str, ...] | None:
        """Return a line of text for each environment, or None without a mode.

        Only here is an unknown mode refused, as Stable-Baselines3 asks every environment for
        pixels.
        """
        if self.render_mode not in (None, "ansi"):
            raise UsageError(f"render_mode must be 'ansi' or None, not {self.render_mode!r}")
        self.action_masks()
        view = self._view()
        return tuple(described(view[n]) for n in range(len(view))) if self.render_mode else None

    def _made_legal(self, actions: ArrayLike) -> tuple[NDArray[np.int64], Flags]:
        """Return the actions with each illegal one replaced at random, and which those were.

        Gymnasium requires that any action of the space can be played.
        """
        chosen, masks = checked_actions(actions, self.num_envs), self.action_masks()
        if (is_outside := (chosen < 0) | (chosen >= masks.shape[1])).any():
            raise UsageError(f"action {chosen[is_outside][0]} is not in {self.single_action_space}")
        if (is_illegal := ~masks[np.arange(self.num_envs), chosen]).any():
            wanted = masks[is_illegal]
            chosen[is_illegal] = (wanted + self.np_random.random(wanted.shape)).argmax(axis=1)
            if not self._has_warned:
                self._has_warned = True
                logger.warning(
                    "an illegal action was played as a random legal one; see info['action_mask']"
                )
        return chosen, is_illegal

    def _start_games(self, envs: NDArray[np.intp]) -> None:
        """Give each of these environments an unused game, dealing more batches as needed.

        A game that ends before the learner's first ask is passed over.
        """
        self._steps[envs] = 0
        while len(envs):
            if not (self._batches and len(self._batches[-1].unused)):
                seated, chair = self._dealer.deal(self.num_envs)
                live, idle = np.flatnonzero(seated.play().mover >= 0), np.full(self.num_envs, -1)
                self._batches = [old for old in self._batches if (old.envs >= 0).any()]
                self._batches.append(_Batch(seated, chair, live, idle))
            batch = self._batches[-1]
            games, batch.unused = batch.unused[: len(envs)], batch.unused[len(envs) :]
            batch.envs[games], envs = envs[: len(games)], envs[len(games) :]
            self._copy_infos(batch, games)

    def _copy_infos(self, batch: _Batch, games: NDArray[np.intp]) -> None:
        """Copy the learner's information state in some games to the environments that play them."""
        view = batch.seated.border.view(games, batch.chair)
        self._infos[batch.envs[games]], self._any_view = info_of(view), view

    def _view(self) -> View:
        """Return the learner's view of every environment.

        Its games are of several batches, so it serves only for what needs no log.
        """
        return View(batch_of(self._any_view), self._infos)

    def _observe(self, is_illegal: Flags) -> tuple[Observations, dict[str, Any]]:
        """Update the action masks, and return the observations and Gymnasium's `infos`."""
        view = self._view()
        self._masks = view.legal.reshape(self.num_envs, -1) | self._is_over[:, None]
        info = {"action_mask": self._masks.astype(np.int8), "illegal": is_illegal}
        return observe(view), info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
