"""Go Fish for reinforcement learning. The names in `__all__` are the public ones."""

import contextlib
from typing import TYPE_CHECKING

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.views.vectors import observe
from gofish_lab.env.batch import BatchEnv
from gofish_lab.env.observations import as_bot

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["BatchEnv", "as_bot", "env", "observe"]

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
) -> "AECEnv":
    """A PettingZoo AEC environment. It needs the extra `pettingzoo`."""
    try:
        from gofish_lab.env.aec import GoFishEnv
    except ModuleNotFoundError as error:
        raise UsageError(f"{error}; install gofish-lab[pettingzoo]") from None
    return GoFishEnv(players, rules, render_mode)
