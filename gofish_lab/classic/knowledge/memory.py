"""Memory limits as one record, and its checks and spelling.

A limit is a window on the log, a model of forgetting, or both. `windows.py` and `models.py` hold
what they do, and `forgetting.py` applies them to information states.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, get_type_hints

from gofish_lab.base.errors import UsageError, above_zero, fraction, whole_number
from gofish_lab.base.specs import Value
from gofish_lab.classic.engine.events import MAX_EVENTS
from gofish_lab.simd.jit import inline

FOREVER = MAX_EVENTS + 1  # A window or a list this long leaves nothing out.

_MOST = 10**9


def _count(name: str, value: object) -> int:
    """Return a whole number from 0, or raise `UsageError`."""
    return whole_number(name, value, 0, _MOST)


class Memory(NamedTuple):
    """What a viewer may recall. In each field less is stricter, and the default is no limit.

    A field that is annotated with a check is also a keyword of `limit`, `memory` and `knowledge`.
    The keyword `facts` sets `keeps_holds` and `keeps_lacks`. `keeps_log` is False under a model,
    which keeps a list of facts instead.
    """

    events: Annotated[int, _count] = FOREVER
    turns: Annotated[int, _count] = FOREVER
    half_life: Annotated[float, above_zero] = math.inf
    capacity: Annotated[int, _count] = FOREVER
    attention: Annotated[float, fraction] = 1.0
    keeps_holds: bool = True
    keeps_lacks: bool = True
    keeps_log: bool = True


UNLIMITED = Memory()
_CHECKS = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Memory, include_extras=True).items()
    if hint is not bool
}
PARAMETERS = (*_CHECKS, "facts")
LAPSE = "lapse"
BOT_PARAMETERS = (*PARAMETERS, LAPSE)  # of `memory` and `limit`. A view has no use for a lapse.


@inline
def combined(one: Memory, other: Memory) -> Memory:
    """Return the memory that has the stricter of each of two memories' limits."""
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
    """Return whether a stricter memory could hold a fact that a limit has lost.

    A missed ask leaves standing the fact that it would have replaced, and a fact that is passed
    over leaves room for others.
    """
    passes_over = (
        stricter.keeps_holds < limit.keeps_holds or stricter.keeps_lacks < limit.keeps_lacks
    )
    misses_more = stricter.attention < limit.attention
    return not limit.keeps_log and (misses_more or (passes_over and limit.capacity < FOREVER))


def checked_params(given: Mapping[str, object]) -> dict[str, Value]:
    """Check the limits among some named values, and return them as a bot's name spells them.

    A limit of None is left out, as is any name that is not in `PARAMETERS`.
    """
    return {key: _checked(key, given[key]) for key in PARAMETERS if given.get(key) is not None}


def checked_lapse(given: Mapping[str, object]) -> dict[str, float]:
    """Check any lapse among some named values, and return it as a bot's name spells it."""
    if given.get(LAPSE) is None:
        return {}
    return {LAPSE: _spelt(fraction(LAPSE, given[LAPSE]))}


def memory_of(params: Mapping[str, Any]) -> Memory:
    """Return the memory for limits that `checked_params` has returned."""
    loosest = {key: getattr(UNLIMITED, key) for key in _CHECKS}
    facts = params.get("facts")
    return Memory(
        **{key: type(most)(min(params.get(key, most), most)) for key, most in loosest.items()},
        keeps_holds=facts != "lacks",
        keeps_lacks=facts != "holds",
        keeps_log=params.keys() <= {"events", "turns"},
    )


def params_of(memory: Memory) -> dict[str, Value]:
    """Return limits from which `memory_of` makes a memory that recalls the same."""
    params = {k: getattr(memory, k) for k in _CHECKS if getattr(memory, k) != getattr(UNLIMITED, k)}
    if memory.keeps_log:
        return params
    if not memory.keeps_holds:
        return params | ({"facts": "lacks"} if memory.keeps_lacks else {"capacity": 0})
    return params | {"facts": "both" if memory.keeps_lacks else "holds"}


def _checked(key: str, value: object) -> Value:
    """Return one limit's value in its standard spelling, or raise `UsageError`."""
    if key == "facts":
        if not isinstance(value, str) or value.lower() not in ("holds", "lacks", "both"):
            raise UsageError(f"facts must be 'holds', 'lacks' or 'both', not {value!r:.60}")
        return value.lower()
    return _spelt(_CHECKS[key](key, value))


def _spelt(number: float) -> float:
    """Return a number as an int if it is whole, and not huge."""
    return int(number) if number == int(number) and number <= _MOST else number
