"""A bot with other values for its parameters, or for those of its memory limit."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from gofish_lab.base.specs import parse_spec, with_values
from gofish_lab.classic.bots import user
from gofish_lab.classic.bots.limited import limited
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.registry import resolve_bot
from gofish_lab.classic.knowledge.memory import PARAMETERS
from gofish_lab.loading import finding


def is_of_limit(name: str, key: str) -> bool:
    """Under a limit, a parameter such as `events` is the limit's. Any other is the inner bot's."""
    return key in PARAMETERS and _is_limit(name)


def renamed(name: str, values: Mapping[str, float]) -> str:
    """A bot's name or spec, with these values in it."""
    if not _is_limit(name):
        return with_values(name, values)
    limits = {key: value for key, value in values.items() if key in PARAMETERS}
    own = {key: value for key, value in values.items() if key not in limits}
    inner = renamed(str(parse_spec(name).params.get("bot")), own)
    return with_values(name, {"bot": inner, **limits})


def varied(bot: Bot, values: Mapping[str, float], *, reload: bool = False) -> Bot:
    """Return the bot with these values. With `reload`, a user's files are run anew for it."""
    if bot.code is None:
        return resolve_bot(renamed(bot.spec or bot.name, values), Path())
    name = renamed(bot.name, values)
    spec = bot.spec and renamed(bot.spec, values)
    memory = bot.memory
    if _is_limit(name):  # The limits are read from the name, so the two cannot differ.
        memory = limited(replace(bot, memory=bot.inner_memory), parse_spec(name).params).memory
    own = {key: value for key, value in values.items() if not is_of_limit(name, key)}
    code = bot.code.varied(bot.name, own)
    if reload:
        code = finding.reloaded(code)
    return user.with_code(replace(bot, name=name, spec=spec, memory=memory), code)


def _is_limit(name: str) -> bool:
    return bool(re.match(r"\s*limit\s*\(\s*(\w+\s*=.*,\s*)?bot\s*=", name, re.IGNORECASE))
