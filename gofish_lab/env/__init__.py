"""Go Fish for reinforcement learning. The names in `__all__` are the public ones."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.vectors import observe
from gofish_lab.env.batch import BatchEnv, TimeStep
from gofish_lab.env.observations import as_bot

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["BatchEnv", "TimeStep", "as_bot", "env", "observe"]

with contextlib.suppress(ModuleNotFoundError):  # Gymnasium is an extra.
    import gymnasium

    gymnasium.register(
        "GoFish-v0",
        entry_point="gofish_lab.env.single:GoFishEnv",
        vector_entry_point="gofish_lab.env.vector:GoFishVectorEnv",
    )


def env(
    players: int = defaults.PLAYERS,
    rules: str | Rules = defaults.RULES,
    *,
    render_mode: str | None = None,
) -> AECEnv:
    """Return a PettingZoo AEC environment, in which agent `player_n` sits in chair n.

    It needs the extra `pettingzoo`. An action is `13 * target + rank`, and an agent's reward is its
    share of the win, paid when the game ends.

    Parameters
    ----------
    players : int, default 2
        The number of players, from 2 to 6.
    rules : str or Rules, default "standard"
        The rules, such as `"pairs"`.
    render_mode : {None, "ansi"}, optional
        With "ansi", `render` returns a line of text.

    Returns
    -------
    pettingzoo.AECEnv
        The environment. Call its `reset` first.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> from gofish_lab.env import env
    >>> table = env(players=3)
    >>> table.reset(seed=1)
    >>> table.agents
    ['player_0', 'player_1', 'player_2']
    """
    try:
        from gofish_lab.env.aec import GoFishEnv
    except ModuleNotFoundError as error:
        raise UsageError(f"{error}; install gofish-lab[pettingzoo]") from None
    return GoFishEnv(players, rules, render_mode)
