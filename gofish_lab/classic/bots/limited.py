"""A memory limit for any stateless bot, and lapses for any bot at all."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value
from gofish_lab.base.text import listed
from gofish_lab.classic.bots.programs.code import ProgramCode
from gofish_lab.classic.bots.protocol import Bot, Policy
from gofish_lab.classic.knowledge.memory import (
    BOT_PARAMETERS,
    LAPSE,
    Memory,
    checked_lapse,
    checked_params,
    combined,
    memory_of,
)
from gofish_lab.classic.views.batched import restricted


def limited(bot: Bot, given: Mapping[str, object]) -> Bot:
    """Return the same bot, with the stricter of these limits and any of its own."""
    limits = checked_params(given)
    lapse = checked_lapse(given)
    if not (limits or lapse):
        raise UsageError(f"limit needs {listed([f'{key}=' for key in BOT_PARAMETERS], 'or')}")
    memory = combined(bot.memory, memory_of(limits))
    if limits:
        _check_enforceable(bot, memory)
    return replace(
        bot,
        spec=bot.spec and str(Spec("limit", {"bot": bot.spec, **limits, **lapse})),
        is_named=False,
        memory=memory,
        lapse=max(bot.lapse, lapse.get(LAPSE, 0)),
        inner=bot,
        label=Spec("limit", {"bot": bot.name, **limits, **lapse}),
        start=partial(start_limited, bot.start, memory) if limits else bot.start,
    )


def _check_enforceable(bot: Bot, memory: Memory) -> None:
    """Refuse a bot that needs more than this memory keeps, or that could get round it."""
    if bot.deduces and not memory.keeps_log:
        raise UsageError(
            f"{bot.name} deduces from the log, and a memory model keeps no log; "
            "limit it with events= or turns= only"
        )
    if isinstance(bot.code, ProgramCode):
        raise UsageError(
            f"{bot.name} could keep old lines, so a memory limit cannot be enforced; "
            "give it a parameter of its own, and let it forget"
        )
    if not bot.stateless:
        raise UsageError(
            f"{bot.name} is a class or an object, which could keep old views, "
            "so a memory limit cannot be enforced; write it as a function"
        )


def lifts_every_limit(given: Mapping[str, object]) -> bool:
    """Say whether limits are given and all are None, as one step of a sweep or a choice may be."""
    return bool(given) and all(value is None for value in given.values())


def limits_of(bot: Bot) -> dict[str, Value]:
    """Return the limits that `limited` gave a bot."""
    return {key: value for key, value in bot.label.params.items() if key != "bot"}


def start_limited(start: Callable[[], Policy], memory: Memory) -> Policy:
    """Start a policy, and show it each view as a limited memory recalls it."""
    policy = start()
    return lambda view: policy(restricted(view, memory))
