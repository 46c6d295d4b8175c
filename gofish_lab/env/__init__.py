"""Go Fish for reinforcement learning. The names in `__all__` are the public ones."""

from typing import TYPE_CHECKING, Any

from gofish_lab.base.errors import UsageError
from gofish_lab.env.batch import BatchEnv
from gofish_lab.env.observations import as_bot, observe

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["BatchEnv", "as_bot", "env", "observe"]


def env(players: int = 2, rules: Any = "standard", *, render_mode: str | None = None) -> "AECEnv":
    """A PettingZoo AEC environment. It needs the extra `pettingzoo`."""
    try:
        from gofish_lab.env.aec import GoFishEnv
    except ModuleNotFoundError as error:
        raise UsageError(f"{error}; install gofish-lab[pettingzoo]") from None
    return GoFishEnv(players, rules, render_mode)
