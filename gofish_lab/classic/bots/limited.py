"""A memory limit for any stateless bot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value
from gofish_lab.classic.bots.protocol import Bot, Policy
from gofish_lab.classic.knowledge.memory import Memory, as_params, memory_limit


def limited(bot: Bot, events: Value, turns: Value) -> Bot:
    """The same bot, shown only a window of the log."""
    memory = memory_limit(events, turns)
    limits = as_params(events, turns)
    if not limits:
        raise UsageError("limit needs events= or turns=")
    if not bot.stateless:
        raise UsageError(
            f"{bot.name} is a class or an object, which could keep old views, "
            "so a memory limit cannot be enforced; write it as a function"
        )
    return replace(
        bot,
        spec=bot.spec and str(Spec("limit", {"bot": bot.spec, **limits})),
        is_named=False,
        memory=bot.memory.within(memory),
        name=str(Spec("limit", {"bot": bot.name, **limits})),
        start=partial(start_limited, bot.start, memory),
    )


def start_limited(start: Callable[[], Policy], memory: Memory) -> Policy:
    policy = start()
    return lambda view: policy(view.window(events=memory.events, turns=memory.turns))
