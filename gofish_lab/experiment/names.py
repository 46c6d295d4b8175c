"""Display names, which stand for bots in tables and figures and play no part in any game."""

import os
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, expand, parameters_of, parse_spec, sweep_lines

MAX_NAME = 200


class Named(NamedTuple):
    name: str
    bot: object


def bot_in(given: object) -> object:
    """Return a spec or an object without any display name. A file's path becomes its spec."""
    bot = given.bot if isinstance(given, Named) else given
    return os.fspath(bot) if isinstance(bot, os.PathLike) and not callable(bot) else bot


def named_bots(table: Mapping[object, object], role: str = "bot") -> Iterator[list[Named]]:
    """Yield the bots or measures of a table of names: each line of a sweep, or one alone.

    A sweep under one name adds what it sweeps to that name, as in `Window(events=4)`.
    """
    for key, bot in table.items():
        if not 0 < len(name := str(key).strip()) <= MAX_NAME:
            raise UsageError(f"a name must have 1 to {MAX_NAME} characters, not {name!r:.60}")
        if isinstance(bot, Mapping):
            raise UsageError(
                f"'{name}' names a table, not a {role}; put a name with a dot in quotes"
            )
        if isinstance(bot, list | tuple):
            raise UsageError(f"'{name}' names a list; give each {role} its own name")
        if not isinstance(bot, str):
            yield [Named(name, bot)]
            continue
        sweep = {text: parameters_of(parse_spec(text)) for text in expand(bot)}
        first = next(iter(sweep.values()))
        swept = [k for k in first if any(other.get(k) != first[k] for other in sweep.values())]
        names = {
            text: str(Spec(name, {key: values[key] for key in swept if key in values}))
            for text, values in sweep.items()
        }
        for line in sweep_lines(bot):
            yield [Named(names[text], text) for text in line]
