"""The memory bots as any bot is written: from a view to scores."""

from functools import partial

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.protocol import Bot, Policy
from gofish_lab.classic.knowledge.memory import (
    PARAMETERS,
    UNLIMITED,
    Memory,
    checked_params,
    memory_of,
)
from gofish_lab.classic.views.batched import restricted


def memory_bot(name: str | Spec, memory: Memory = UNLIMITED) -> Bot:
    label = name if isinstance(name, Spec) else Spec(name)
    return Bot(label, partial(_start, memory), spec=str(label), memory=memory, is_memory_bot=True)


def memory_from_spec(spec: Spec) -> Bot:
    params = checked_params(spec.checked(PARAMETERS))
    return memory_bot(Spec("memory", params), memory_of(params))


def _start(memory: Memory) -> Policy:
    """Table knowledge is the score, since HOLDS > UNKNOWN > LACKS."""
    return lambda view: restricted(view, memory).knowledge()
