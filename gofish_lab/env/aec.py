"""One game at a time, as a PettingZoo AEC environment."""

from __future__ import annotations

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

Observation = dict[str, np.ndarray]


class GoFishEnv(AECEnv):
    """One game of Go Fish as a PettingZoo AEC environment, which `gofish_lab.env.env` makes.

    Agent `player_n` sits in chair n. Its reward is its share of the win, paid when the game ends. A
    stalled game is a truncation.

    Parameters
    ----------
    players : int
        The number of players, from 2 to 6.
    rules : str or Rules
        The rules, such as `"pairs"`.
    render_mode : {None, "ansi"}
        With "ansi", `render` returns a line of text.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import env
    >>> table = env(players=3)
    >>> table.reset(seed=1)
    >>> for agent in table.agent_iter():
    ...     seen, reward, terminated, truncated, info = table.last()
    ...     table.step(None if terminated or truncated else seen["action_mask"].argmax())
    >>> table.agents
    []
    """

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
        """Return an agent's `Dict` space, of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """Return an agent's `Discrete` space, whose actions are `13 * target + rank`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game.

        Parameters
        ----------
        seed : int, optional
            Start the sequence of deals again, from this seed. Until one is given, deals are random.
        options : dict, optional
            Ignored.
        """
        if seed is None and not self._has_dealt:  # Drawn this late, so that copies differ too.
            seed = secrets.randbelow(MAX_SEED)
        step, self._has_dealt = self._batch.reset(seed), True
        while step.done[0]:  # Some house rules can end a game at the deal.
            step = self._batch.reset()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[step.chair[0]]

    def observe(self, agent: str) -> Observation:
        """Return what an agent sees.

        Parameters
        ----------
        agent : str
            Its name, such as `"player_0"`.

        Returns
        -------
        dict
            `observation`, `float32` of shape (14 + 27 * players,), and `action_mask`, `int8` of
            shape (13 * players,).
        """
        self._check_dealt("observe")
        view = self._view(agent)
        return {"observation": observe(view)[0], "action_mask": action_mask(view)[0]}

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        """Return an iterable of the agent to act at each step, up to `max_iter` of them."""
        self._check_dealt("agent_iter")
        return super().agent_iter(max_iter)

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        """Return the observation, reward, termination, truncation and info of the agent to act.

        With `observe=False` the observation is None.
        """
        self._check_dealt("last")
        return super().last(observe)

    def step(self, action: ArrayLike | None) -> None:
        """Play one ask for the agent to act.

        Parameters
        ----------
        action : int or None
            `13 * target + rank`, where target 1 moves next; or None once the game is over.

        Raises
        ------
        UsageError
            If the action is illegal.
        """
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
        """Return what the agent to act can see as a line of text, or None without a mode."""
        if self.render_mode is None:
            return None
        self._check_dealt("render")
        return f"{self.agent_selection}: {described(self._view(self.agent_selection))}"

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""

    def _check_dealt(self, method: str) -> None:
        """Raise `UsageError` if a method is called before the first `reset`."""
        if not self._has_dealt:
            raise UsageError(f"call reset() before {method}()")

    def _view(self, agent: str) -> View:
        return seen_from(self._batch, self.possible_agents.index(agent))
