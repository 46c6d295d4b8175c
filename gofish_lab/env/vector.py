"""Many games against a field, as a Gymnasium vector environment."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, whole_number
from gofish_lab.base.outcomes import STALLED, WIN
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
    """An environment whose game has ended takes the next unused one, at its next step.

    With `max_episode_steps`, a game is truncated after that many of the learner's asks.
    """

    metadata = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        field: object = defaults.FIELD,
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
        if options and "reset_mask" in options:
            raise UsageError("reset_mask is not offered: a finished game restarts by itself")
        if seed is not None or not self._batches:
            self._dealer.restart(seed)
            self._dealer.first_chair = self._dealer.seed  # So a loop over seeds rotates it too.
            super().reset(seed=self._dealer.seed)
        self._batches, self._is_over = [], np.zeros(self.num_envs, np.bool_)
        self._start_games(np.arange(self.num_envs))
        return self._look(np.zeros(self.num_envs, np.bool_))

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        chosen, is_illegal = self._legal(actions)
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
            self._show(batch, games)
            if len(over := games[self._infos["targets"][envs] == 0]):
                ended, outcomes = batch.envs[over], tables.outcomes()
                rewards[ended] = outcomes.share[0, batch.chair, over] / WIN
                is_stalled[ended] = outcomes.ending[0, over] == STALLED
                has_ended[ended] = True
            batch.envs[games[has_ended[envs] | is_cut_short[envs]]] = -1
        self._is_over = has_ended | is_cut_short
        self._start_games(restarting)
        observations, info = self._look(is_illegal)
        return observations, rewards, has_ended & ~is_stalled, is_stalled | is_cut_short, info

    def action_masks(self) -> Flags:
        """(num_envs, actions). Where a game has just ended any action will do, so all are true."""
        if not self._batches:
            raise UsageError("call reset() first")
        return self._masks.copy()

    def render(self) -> tuple[str, ...] | None:
        """Only here is a mode refused, as Stable-Baselines3 asks every environment for pixels."""
        if self.render_mode not in (None, "ansi"):
            raise UsageError(f"render_mode must be 'ansi' or None, not {self.render_mode!r}")
        self.action_masks()
        view = self._view()
        return tuple(described(view[n]) for n in range(len(view))) if self.render_mode else None

    def _legal(self, actions: ArrayLike) -> tuple[NDArray[np.int64], Flags]:
        """Gymnasium requires that any action of the space can be played."""
        chosen, masks = checked_actions(actions, self.num_envs), self.action_masks()
        if (is_outside := (chosen < 0) | (chosen >= masks.shape[1])).any():
            raise UsageError(f"action {chosen[is_outside][0]} is not in {self.single_action_space}")
        if (is_illegal := ~masks[np.arange(self.num_envs), chosen]).any():
            wanted = masks[is_illegal]
            chosen[is_illegal] = (wanted + self.np_random.random(wanted.shape)).argmax(axis=1)
            if not self._has_warned:
                self._has_warned = True
                logging.getLogger("gofish_lab").warning(
                    "an illegal action was played as a random legal one; see info['action_mask']"
                )
        return chosen, is_illegal

    def _start_games(self, envs: NDArray[np.intp]) -> None:
        """A game that ends before the learner's first ask is passed over."""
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
            self._show(batch, games)

    def _show(self, batch: _Batch, games: NDArray[np.intp]) -> None:
        view = batch.seated.border.view(games, batch.chair)
        self._infos[batch.envs[games]], self._any_view = info_of(view), view

    def _view(self) -> View:
        """It serves for what needs no log, as its games are of several batches."""
        return View(batch_of(self._any_view), self._infos)

    def _look(self, is_illegal: Flags) -> tuple[Observations, dict[str, Any]]:
        view = self._view()
        self._masks = view.legal.reshape(self.num_envs, -1) | self._is_over[:, None]
        info = {"action_mask": self._masks.astype(np.int8), "illegal": is_illegal}
        return observe(view), info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
