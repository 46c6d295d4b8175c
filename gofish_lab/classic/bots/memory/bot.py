"""The memory bots as any bot is written: from a view to scores."""

from dataclasses import replace
from functools import partial

import gofish_lab.classic.knowledge.memory as limits
from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.protocol import Bot, Policy
from gofish_lab.classic.views.batched import restricted


def memory_bot(name: str | Spec, memory: limits.Memory = limits.UNLIMITED) -> Bot:
    """Return a bot that asks by what it recalls under a memory limit."""
    label = name if isinstance(name, Spec) else Spec(name)
    return Bot(label, partial(_start, memory), spec=str(label), memory=memory, is_memory_bot=True)


def memory_from_spec(spec: Spec) -> Bot:
    """Return the bot for a spec such as `memory(events=6)`."""
    given = spec.checked(limits.BOT_PARAMETERS)
    params = limits.checked_params(given)
    lapse = limits.checked_lapse(given)
    bot = memory_bot(Spec("memory", params | lapse), limits.memory_of(params))
    return replace(bot, lapse=lapse.get(limits.LAPSE, 0))


def _start(memory: limits.Memory) -> Policy:
    """Return a policy whose scores are the knowledge it recalls, as HOLDS > UNKNOWN > LACKS."""
    return lambda view: restricted(view, memory).knowledge()
