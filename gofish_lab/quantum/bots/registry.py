"""Turning a spec or a user's object into a bot that can sit at a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value, parse_spec
from gofish_lab.loading import finding
from gofish_lab.quantum.bots.built_in import BuiltInBot, built_in_bot
from gofish_lab.quantum.bots.user import UserBot, checked_bot

SeatableBot: TypeAlias = BuiltInBot | UserBot


def resolve_bot(bot: object, base: Path) -> SeatableBot:
    """Find the bot that a spec names, with paths relative to `base`, or wrap a user's object."""
    if isinstance(bot, BuiltInBot):
        return bot
    if isinstance(bot, UserBot):  # It may have been made long ago.
        return UserBot(bot.label, finding.renewed(bot.code))
    if type(bot).__module__.startswith("gofish_lab.classic."):
        raise UsageError(f"{bot!r} plays the classic game; make it with game='quantum'")
    if not isinstance(bot, str):
        names = (getattr(bot, key, None) for key in ("name", "__name__"))
        name = next((name for name in names if isinstance(name, str)), type(bot).__name__)
        return checked_bot(UserBot(Spec(name), finding.from_object(bot)))
    spec = parse_spec(bot)
    if ":" not in spec.name:
        return built_in_bot(spec)
    return checked_bot(UserBot(spec, finding.from_spec(spec, base)))


def varied(bot: SeatableBot, values: Mapping[str, Value], *, reload: bool = False) -> SeatableBot:
    """Return the bot with these values. With `reload`, a user's files are run anew for it."""
    label = bot.label.with_values(values)
    if isinstance(bot, BuiltInBot):
        return built_in_bot(label)
    code = bot.code.varied(bot.name, values)
    if reload:
        code = finding.reloaded(code)
    return checked_bot(UserBot(label, code))
