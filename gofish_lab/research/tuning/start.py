"""The bot that a search starts from, and what it says of each parameter's kind and first value."""

import contextlib
import inspect
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast, overload

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value, parse_spec, spelt
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.varying import limit_keys, split_limits
from gofish_lab.classic.knowledge.memory import BOT_PARAMETERS, PARAMETERS
from gofish_lab.experiment.roster import Roster
from gofish_lab.research.tuning.ranges import (
    Bounds,
    Choice,
    Domains,
    Options,
    Range,
    Searched,
    is_number,
    is_option,
    plain,
)
from gofish_lab.tournament.arenas import AnyBot, arena

_FALSE_WORDS = {"no", "n", "off", "f", "false"}  # As text, each would play as true.


@overload
def starting_bot(given: object, domains: Bounds, roster: Roster) -> tuple[AnyBot, list[Range]]: ...


@overload
def starting_bot(
    given: object, domains: Domains, roster: Roster
) -> tuple[AnyBot, list[Searched]]: ...


def starting_bot(given: object, domains: Domains, roster: Roster) -> tuple[AnyBot, list[Any]]:
    """Make the bot that a search starts from, enter it in the roster, and return its ranges too.

    A parameter that the bot cannot play without starts from the middle of its range, or from its
    first option that is not None.
    """
    try:
        bot = roster.bots[roster.add(given)]
        unset: dict[str, Value] = {}
    except UsageError:
        unset = {name: _trial_value(domain) for name, domain in domains.items()}
        if not (filled := _filled(given, unset, roster)):
            raise
        bot = filled
        for name in domains:
            rest = {key: value for key, value in unset.items() if key != name}
            if filled := _filled(given, rest, roster):
                bot = filled
                unset = rest
    ranges: list[Searched] = []
    for name, domain in domains.items():
        if isinstance(domain, Options):
            ranges.append(_choice(bot, name, domain))
        else:
            ranges.append(_range(bot, name, *domain, roster.game, name in unset))
    if unset:
        bot = arena(roster.game).varied(bot, {r.name: r.start for r in ranges if r.name in unset})
    roster.enter(bot)
    return bot, ranges


def _trial_value(domain: tuple[float, float] | Options) -> Value:
    """Return a value that a parameter should take, whether or not it must be whole."""
    if isinstance(domain, Options):
        return next(value for value in domain.values if value is not None)
    return math.ceil(sum(domain) / 2)


def _filled(given: Any, values: Mapping[str, Value], roster: Roster) -> AnyBot | None:
    """Make a bot with these values for its parameters, or return None if it refuses them."""
    resolve = arena(roster.game).resolve_bot
    for keys in PARAMETERS, BOT_PARAMETERS:  # A lapse may be the inner bot's own.
        with contextlib.suppress(UsageError, TypeError):
            if isinstance(given, str):
                return resolve(str(_filled_spec(given, values, keys)), roster.base)
            return resolve(partial(given, **values), roster.base)
    return None


def _filled_spec(text: str, values: Mapping[str, Value], keys: Collection[str]) -> Spec:
    """Put values into a spec as it was typed: a limit takes its `keys`, and its bot the rest."""
    spec = parse_spec(text)
    if spec.name.lower() != "limit" or "bot" not in spec.params:
        return spec.with_values(values)
    limits, own = split_limits(values, keys)
    return spec.with_values(
        {"bot": str(_filled_spec(str(spec.params["bot"]), own, keys)), **limits}
    )


def _own_value(bot: AnyBot, name: str) -> tuple[Any, inspect.Parameter | None]:
    """Return a bot's value for a parameter, or None, and the parameter if a user declares it."""
    owner = bot
    while (inner := getattr(owner, "inner", None)) and name not in limit_keys(cast(Bot, owner)):
        owner = inner
    own = owner.code.parameters().get(name) if owner.code and not inner else None
    if own is None:
        return owner.label.params.get(name.lower()), None
    is_infinite = is_number(own.default) and not math.isfinite(own.default)
    return None if is_infinite or own.default is own.empty else own.default, own


def _choice(bot: AnyBot, name: str, options: Options) -> Choice:
    """Return one parameter's choice, with the value that the bot has for it."""
    start, _ = _own_value(bot, name)
    words = {value.lower() for value in options.values if isinstance(value, str)}
    is_all_text = all(isinstance(value, str) for value in options.values)
    if isinstance(start, bool) and (is_all_text or words & _FALSE_WORDS):
        raise UsageError(f"{name} is {spelt(start)} in {bot.name}, so give {name}=false,true")
    start = plain(start) if is_option(start) else f"a {type(start).__name__}"
    return Choice(name, list(options.values), start)


def _range(bot: AnyBot, name: str, low: float, high: float, game: str, is_unset: bool) -> Range:
    """Return one parameter's range, with where it starts and whether it takes whole numbers.

    A user's parameter is whole if its value and its range are, or if its annotation says so.
    """
    start, own = _own_value(bot, name)
    start = None if is_unset else start
    if not (start is None or is_number(start)):
        problem = f"{name} is {start!r:.40} in {bot.name}, and only a number has a range"
        if is_option(start):
            options = "false,true" if isinstance(start, bool) else "A,B"
            problem += f"; tune can choose among values, as in {name}={options}"
        raise UsageError(problem)
    if own is None:
        is_whole = _refuses(bot, {name: low + min(high - low, 1) / 2.5}, game)
    elif kinds := re.findall(r"\b(?:int|float)\b", str(own.annotation)):
        is_whole = "float" not in kinds
    else:
        is_whole = all(isinstance(plain(number), int) for number in (start, low, high))
    if is_whole:
        arena(game).varied(bot, {name: math.ceil(high)})  # It may have refused for another reason.
        if (low, high) != (int(low), int(high)):
            raise UsageError(f"{name} takes whole numbers, so its range cannot be {low}:{high}")
        low, high = int(low), int(high)
    found = Range(name, low, high, is_whole, plain(start))
    return replace(found, start=found.value_at(0.5)) if is_unset else found


def _refuses(bot: AnyBot, values: Mapping[str, float], game: str) -> bool:
    """Say whether a bot refuses these values for its parameters."""
    with contextlib.suppress(UsageError):
        arena(game).varied(bot, values)
        return False
    return True
