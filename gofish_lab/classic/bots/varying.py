"""A bot with other values for its parameters, or for those of its memory limit."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gofish_lab.base.specs import parse_spec, with_values
from gofish_lab.classic.bots import user
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.knowledge.memory import PARAMETERS, checked_params, memory_of


def varied(bot: Bot, values: Mapping[str, float]) -> Bot:
    """Under a limit, a name such as `events` is the limit's, and any other is the inner bot's."""
    is_limited = bot.name.startswith("limit(bot=")
    limits = {key: value for key, value in values.items() if is_limited and key in PARAMETERS}
    own = {key: value for key, value in values.items() if key not in limits}

    def renamed(name: str) -> str:
        if not is_limited:
            return with_values(name, own)
        inner = with_values(str(parse_spec(name).params["bot"]), own)
        return with_values(name, {"bot": inner, **limits})

    if bot.code is None:
        return resolve_bot(renamed(bot.spec or bot.name), Path())
    new = memory_of(checked_params(limits))
    memory = bot.memory._replace(
        **{key: getattr(new, key) for key in limits},
        keeps_log=bot.memory.keeps_log and new.keeps_log,
    )
    code = bot.code.varied(bot.name, own)
    bot = replace(bot, name=renamed(bot.name), spec=bot.spec and renamed(bot.spec), memory=memory)
    return user.with_code(bot, code)
