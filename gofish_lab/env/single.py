"""One game against a field, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.env.copying import Copyable
from gofish_lab.env.vector import Flags, GoFishVectorEnv, Observations


class GoFishEnv(Copyable, gymnasium.Env):
    """The learner's chair moves on by one with each game, and with each seed."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        players: int | None = None,
        rules: str | Rules = defaults.RULES,
        field: object = defaults.FIELD,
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
        (observations, info), self._is_over = self._one.reset(seed=seed), False
        if seed is not None or not self._has_dealt:
            super().reset(seed=self._one.np_random_seed)  # With no seed, it has drawn one.
        self._has_dealt = True
        return observations[0], _first(info)

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise UsageError("the game is over; call reset()")
        observations, rewards, ended, stalled, info = self._one.step(np.reshape(action, -1))
        self._is_over = bool(ended[0] or stalled[0])
        return observations[0], float(rewards[0]), bool(ended[0]), bool(stalled[0]), _first(info)

    def action_masks(self) -> Flags:
        return self._one.action_masks()[0]

    def render(self) -> str | None:
        return frames[0] if (frames := self._one.render()) else None


def _first(info: dict[str, Any]) -> dict[str, Any]:
    return {"action_mask": info["action_mask"][0], "illegal": bool(info["illegal"][0])}
