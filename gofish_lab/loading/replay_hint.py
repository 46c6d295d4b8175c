"""Telling the user how to see a bot's fault again."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.loading.code import Loadable


class Seat(NamedTuple):
    """All that a message needs of a bot, without its code."""

    name: str
    spec: str | None
    identity: str  # as in `UserCode`, or nothing for a built-in bot

    @classmethod
    def of(cls, bot: Loadable) -> "Seat":
        return cls(bot.name, bot.spec, bot.code.identity if bot.code else "")


def replay_hint(chairs: Sequence[Loadable | Seat], **game: object) -> str:
    """Say how to see a game again: by a command, or by a Python call if some bot is an object.

    Keys whose value is None are left out.
    """
    game = {key: value for key, value in game.items() if value is not None}
    if all(bot.spec for bot in chairs):
        words = [word for bot in chairs for word in ("--seat", str(bot.spec))]
        words += [word for key, value in game.items() for word in (f"--{key}", str(value))]
        return f"Replay it: gofish-lab replay {shlex.join(words)}"
    seats = ", ".join(repr(bot.spec) if bot.spec else bot.name for bot in chairs)
    options = ", ".join(f"{key}={value!r}" for key, value in game.items())
    return f"Replay it: gofish_lab.replay([{seats}], {options})"
