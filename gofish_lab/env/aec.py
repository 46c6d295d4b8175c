"""One game at a time, as a PettingZoo AEC environment."""

import secrets
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike
from pettingzoo import AECEnv

from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import RANKS, Rules
from gofish_lab.classic.views.batched import View
from gofish_lab.classic.views.vectors import action_mask, observe
from gofish_lab.env.batch import BatchEnv, seen_from
from gofish_lab.env.observations import described, observation_size
from gofish_lab.simd.streams import MAX_SEED


class GoFishEnv(AECEnv):
    """Agent `player_n` sits in chair n. Its reward is its win share, when the game ends."""

    metadata: ClassVar[dict[str, object]] = {
        "name": "go_fish_v1",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, players: int, rules: str | Rules, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise UsageError(f"render_mode must be 'ansi' or None, not {render_mode!r}")
        self._batch, self.render_mode = BatchEnv(1, players, rules), render_mode
        self._has_dealt = False
        self.possible_agents = [f"player_{chair}" for chair in range(self._batch.players)]
        actions, size = RANKS * self._batch.players, observation_size(self._batch.players)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-1, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is None and not self._has_dealt:  # Drawn this late, so that copies differ too.
            seed = secrets.randbelow(MAX_SEED)
        step, self._has_dealt = self._batch.reset(seed), True
        while step.done[0]:  # Some house rules can end a game at the deal.
            step = self._batch.reset()
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in "ab")
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in "ab")
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[step.chair[0]]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        self._check_dealt("observe")
        view = self._view(agent)
        return {"observation": observe(view)[0], "action_mask": action_mask(view)[0]}

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        self._check_dealt("agent_iter")
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._check_dealt("last")
        return super().last(observe)

    def step(self, action: ArrayLike | None) -> None:
        self._check_dealt("step")
        if not self.agents:
            raise UsageError("the game is over; call reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        step = self._batch.step(np.asarray(action).reshape(-1))
        self.rewards = dict(zip(self.agents, step.reward[0].tolist(), strict=True))
        self.truncations = dict.fromkeys(self.agents, bool(step.stalled[0]))
        self.terminations = dict.fromkeys(self.agents, bool(step.done[0] and not step.stalled[0]))
        self.agent_selection = self.agents[step.chair[0]]
        self._accumulate_rewards()

    def render(self) -> str | None:
        """What the agent to move can see."""
        if self.render_mode is None:
            return None
        self._check_dealt("render")
        return f"{self.agent_selection}: {described(self._view(self.agent_selection))}"

    def close(self) -> None:
        """There is nothing to release."""

    def _check_dealt(self, method: str) -> None:
        if not self._has_dealt:
            raise UsageError(f"call reset() before {method}()")

    def _view(self, agent: str) -> View:
        return seen_from(self._batch, self.possible_agents.index(agent))
