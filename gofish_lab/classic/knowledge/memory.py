"""Memory limits as one record, and its checks and spelling.

A limit is a window on the log, a model of forgetting, or both. `windows.py` and `models.py` hold
what they do, and `forgetting.py` applies them to information states.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from gofish_lab.base.errors import UsageError, above_zero, fraction, whole_number
from gofish_lab.base.specs import Value
from gofish_lab.classic.engine.events import MAX_EVENTS
from gofish_lab.simd.jit import inline

FOREVER = MAX_EVENTS + 1  # A window or a list this long leaves nothing out.
PARAMETERS = "events", "turns", "half_life", "capacity", "attention", "facts"

_MOST = 10**9


class Memory(NamedTuple):
    """What a viewer may recall. In each field, less is stricter."""

    events: int = FOREVER
    turns: int = FOREVER
    half_life: float = math.inf
    capacity: int = FOREVER
    attention: float = 1.0
    keeps_holds: bool = True
    keeps_lacks: bool = True
    keeps_log: bool = True  # False under a model, which keeps a list of facts in its place


UNLIMITED = Memory()


@inline
def combined(one: Memory, other: Memory) -> Memory:
    return Memory(
        min(one.events, other.events),
        min(one.turns, other.turns),
        min(one.half_life, other.half_life),
        min(one.capacity, other.capacity),
        min(one.attention, other.attention),
        one.keeps_holds and other.keeps_holds,
        one.keeps_lacks and other.keeps_lacks,
        one.keeps_log and other.keeps_log,
    )


@inline
def could_revive(limit: Memory, stricter: Memory) -> bool:
    """Whether a stricter memory could hold a fact that a limit has lost.

    To miss an ask is to keep what it replaced, and to pass over a fact is to leave room for others.
    """
    passes_over = (
        stricter.keeps_holds < limit.keeps_holds or stricter.keeps_lacks < limit.keeps_lacks
    )
    misses_more = stricter.attention < limit.attention
    return not limit.keeps_log and (misses_more or (passes_over and limit.capacity < FOREVER))


def checked_params(given: Mapping[str, object]) -> dict[str, Value]:
    """A limit as a user gives it, where None means no limit, as a bot's name spells it."""
    return {key: _checked(key, given[key]) for key in PARAMETERS if given.get(key) is not None}


def memory_of(params: Mapping[str, Any]) -> Memory:
    """From `checked_params`."""
    facts = params.get("facts")
    return Memory(
        **{key: min(params.get(key, FOREVER), FOREVER) for key in ("events", "turns", "capacity")},
        half_life=float(params.get("half_life", math.inf)),
        attention=float(params.get("attention", 1)),
        keeps_holds=facts != "lacks",
        keeps_lacks=facts != "holds",
        keeps_log=params.keys() <= {"events", "turns"},
    )


def params_of(memory: Memory) -> dict[str, Value]:
    """Parameters from which `memory_of` makes a memory that recalls the same."""
    numbers = (key for key in PARAMETERS if key != "facts")
    params = {k: getattr(memory, k) for k in numbers if getattr(memory, k) != getattr(UNLIMITED, k)}
    if memory.keeps_log:
        return params
    if not memory.keeps_holds:
        return params | ({"facts": "lacks"} if memory.keeps_lacks else {"capacity": 0})
    return params | {"facts": "both" if memory.keeps_lacks else "holds"}


def _checked(key: str, value: object) -> Value:
    if key == "facts":
        if not isinstance(value, str) or value.lower() not in ("holds", "lacks", "both"):
            raise UsageError(f"facts must be 'holds', 'lacks' or 'both', not {value!r:.60}")
        return value.lower()
    if key not in ("half_life", "attention"):
        return whole_number(key, value, 0, _MOST)
    number = fraction(key, value) if key == "attention" else above_zero(key, value)
    return int(number) if number.is_integer() and number <= _MOST else number
