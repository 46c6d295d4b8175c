"""The memory bots as any bot is written: from a view to scores."""

from functools import partial

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.protocol import Bot, Policy
from gofish_lab.classic.knowledge.memory import UNLIMITED, Memory, as_params, memory_limit


def memory_bot(name: str, memory: Memory = UNLIMITED) -> Bot:
    return Bot(name, partial(_start, memory), spec=name, memory=memory, is_memory_bot=True)


def memory_from_spec(spec: Spec) -> Bot:
    given = spec.checked(("events", "turns"))
    memory = memory_limit(**given)
    return memory_bot(str(Spec("memory", as_params(**given))), memory)


def _start(memory: Memory) -> Policy:
    """Table knowledge is the score, since HOLDS > UNKNOWN > LACKS."""
    return lambda view: view.knowledge(events=memory.events, turns=memory.turns)
