"""One game against a field, as a Gymnasium environment."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from gofish_lab.api.types import FieldLike
from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.env.copying import Copyable
from gofish_lab.env.vector import Flags, GoFishVectorEnv, Observations


class GoFishEnv(Copyable, gymnasium.Env):
    """One game against a field of bots, as the Gymnasium environment `GoFish-v0`.

    An action is `13 * target + rank`, and the reward is the share of the win, paid when the game
    ends. The learner's chair moves on by one with each game, and with each seed.

    Parameters
    ----------
    players : int, optional
        The number of players. By default it is 2, or what a mixed field needs.
    rules : str or Rules, default "standard"
        The rules, such as `"pairs"`.
    field : bot or sequence of bots, default "random"
        The opponents: one bot for every other chair, or one for each, clockwise.
    render_mode : {None, "ansi"}, optional
        With "ansi", `render` returns a line of text.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> import gymnasium
    >>> table = gymnasium.make("gofish_lab.env:GoFish-v0", players=3, field="sharp")
    >>> observation, info = table.reset(seed=1)
    >>> observation, reward, terminated, truncated, info = table.step(info["action_mask"].argmax())
    >>> observation.shape
    (95,)
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        field: FieldLike = defaults.FIELD,
        render_mode: str | None = None,
    ) -> None:
        self._one = GoFishVectorEnv(1, players, rules, field, render_mode)
        self.observation_space = self._one.single_observation_space
        self.action_space, self.render_mode = self._one.single_action_space, render_mode
        self._is_over = False
        self._has_dealt = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deal a new game, and play it up to the learner's first ask.

        Parameters
        ----------
        seed : int, optional
            Start the sequence of deals again, from this seed. Until one is given, deals are random.
        options : dict, optional
            Ignored.

        Returns
        -------
        observation : ndarray of float32, shape (14 + 27 * players,)
            What the learner sees, as from `observe`.
        info : dict
            `action_mask`, `int8` of shape (13 * players,), and `illegal`, which is False.
        """
        observations, info = self._one.reset(seed=seed)
        self._is_over = False
        if seed is not None or not self._has_dealt:
            super().reset(seed=self._one.np_random_seed)  # With no seed, it has drawn one.
        self._has_dealt = True
        return observations[0], _first(info)

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        """Play the learner's ask, and then the field's asks that follow.

        Parameters
        ----------
        action : int
            `13 * target + rank`. An illegal action is played as a random legal one.

        Returns
        -------
        observation : ndarray of float32, shape (14 + 27 * players,)
            What the learner sees next.
        reward : float
            The share of the win if the game has ended, or else 0.
        terminated, truncated : bool
            Whether the game has finished, and whether it has stalled.
        info : dict
            `action_mask`, and `illegal`: whether the action was replaced.
        """
        if self._is_over:
            raise UsageError("the game is over; call reset()")
        observations, rewards, ended, stalled, info = self._one.step(np.reshape(action, -1))
        self._is_over = bool(ended[0] or stalled[0])
        return observations[0], float(rewards[0]), bool(ended[0]), bool(stalled[0]), _first(info)

    def action_masks(self) -> Flags:
        """Return whether each action is legal: `bool`, (13 * players,)."""
        return self._one.action_masks()[0]

    def render(self) -> str | None:
        """Return what the learner sees as a line of text, or None without a mode."""
        return frames[0] if (frames := self._one.render()) else None


def _first(info: dict[str, Any]) -> dict[str, Any]:
    """Return the info of a vector environment's first game."""
    return {"action_mask": info["action_mask"][0], "illegal": bool(info["illegal"][0])}
