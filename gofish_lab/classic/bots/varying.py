"""A bot with other values for its parameters, or for those of its memory limit."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from gofish_lab.base.specs import Value
from gofish_lab.classic.bots import user
from gofish_lab.classic.bots.limited import lifts_every_limit, limited, limits_of
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import from_spec
from gofish_lab.classic.knowledge.memory import BOT_PARAMETERS, LAPSE, PARAMETERS
from gofish_lab.loading import finding


def varied(bot: Bot, values: Mapping[str, Value], *, reload: bool = False) -> Bot:
    """Return the bot with these values, made just as its spec would make it.

    With `reload`, a user's files are run anew for it.
    """
    if bot.inner:
        limits, own = split_limits(values, limit_keys(bot))
        inner = varied(bot.inner, own, reload=reload)
        limits = limits_of(bot) | limits
        if lifts_every_limit(limits):
            return inner
        return replace(limited(inner, limits), is_named=bot.is_named)
    if not (values or bot.code):
        return bot
    label = bot.label.with_values(values)
    if bot.code is None:
        return from_spec(label, Path())
    code = bot.code.varied(bot.name, values)
    if reload:
        code = finding.reloaded(code)
    spec = None if code.spec is None else str(code.spec)
    return user.with_code(replace(bot, label=label, spec=spec), code)


def limit_keys(bot: Bot) -> Collection[str]:
    """Return the parameters that belong to a limited bot's limit.

    A user's bot may have a `lapse` of its own, which comes first unless the limit sets one.
    """
    has_own = bot.code is not None and LAPSE in bot.code.parameters()
    return PARAMETERS if has_own and LAPSE not in limits_of(bot) else BOT_PARAMETERS


def split_limits(
    values: Mapping[str, Value], keys: Collection[str]
) -> tuple[dict[str, Value], dict[str, Value]]:
    """Split a limited bot's values into the limit's, which have these keys, and the inner bot's."""
    limits = {key: value for key, value in values.items() if key in keys}
    return limits, {key: value for key, value in values.items() if key not in limits}
