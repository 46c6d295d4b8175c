"""The parameters that are searched: their ranges, their kinds, and where they start."""

import contextlib
import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value, parse_spec
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.classic.bots.varying import limit_keys, split_limits
from gofish_lab.classic.knowledge.memory import BOT_PARAMETERS, PARAMETERS
from gofish_lab.experiment.roster import Roster
from gofish_lab.tournament.arenas import AnyBot, arena

MAX_PARAMETERS = 100
_LARGEST = 1e15  # Whole numbers are still exact as floats.
_MOST_STEPS = 10**9  # `cmaes` goes astray on finer steps, as it clips its margins at 1e-10.
_EDGE = 0.02  # of a real range. A value this near an end is on it.

Bounds = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Range:
    """The values that a search may give one parameter."""

    name: str
    low: int | float
    high: int | float
    is_whole: bool
    start: int | float | None  # the starting bot's value, if it has one

    @property
    def step(self) -> float:
        """The part of the range between two whole numbers, or 0 if it is searched as a real."""
        width = self.high - self.low
        return 1 / width if self.is_whole and width <= _MOST_STEPS else 0.0

    def value_at(self, fraction: float) -> float:
        """Return the value a fraction of the way from low to high, to four digits of the width."""
        width = self.high - self.low
        value = self.low + width * float(fraction)
        if self.is_whole:
            return round(min(max(value, self.low), self.high))
        value = round(value, 3 - math.floor(math.log10(width)))
        return float(min(max(value, self.low), self.high)) + 0.0

    def fraction_of(self, value: float | None) -> float:
        """Return how far along the range a value is, from 0 to 1, or 0.5 for None."""
        if value is None:
            return 0.5
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def is_on_bound(self, value: float) -> bool:
        """Say whether a value is at an end of the range or, if it is real, near one."""
        fraction = self.fraction_of(value)
        return min(fraction, 1 - fraction) <= (0 if self.step else _EDGE)


def parse_ranges(texts: Iterable[str]) -> Bounds:
    """Read ranges that are typed as NAME=LOW:HIGH, with numbers as in a spec."""
    found: dict[str, Any] = {}
    for text in texts:
        name, _, ends = (part.strip() for part in text.partition("="))
        low, _, high = ends.replace("−", "-").partition(":")
        try:
            values = tuple(parse_spec(f"range(low={low}, high={high})").params.values())
        except UsageError:
            values = ()
        if not (name and len(values) == 2 and all(map(_is_number, values))):
            raise UsageError(f"cannot read the range {text!r:.60}: expected such as weight=-3:3")
        if found.setdefault(name, values) is not values:
            raise UsageError(f"{name} has two ranges")
    return found


def checked_bounds(given: object) -> Bounds:
    """Return each parameter's low and high end, or refuse ranges that cannot be searched."""
    if not isinstance(given, Mapping) or not 0 < len(given) <= MAX_PARAMETERS:
        raise UsageError(
            f"expected ranges for 1 to {MAX_PARAMETERS} parameters, such as "
            f"{{'weight': (-3, 3)}}, not {given!r:.60}"
        )
    found = {}
    for name, ends in given.items():
        if not (isinstance(name, str) and name.isidentifier()):
            raise UsageError(f"{name!r:.60} cannot be the name of a parameter")
        if not (isinstance(ends, list | tuple) and len(ends) == 2 and all(map(_is_number, ends))):
            raise UsageError(f"the range of {name} must be two numbers, not {ends!r:.60}")
        if not all(abs(end) <= _LARGEST for end in ends):
            raise UsageError(f"the range of {name} must lie within ±{_LARGEST:g}, not {ends!r:.60}")
        low, high = map(_plain, ends)
        if not high - low > 1e-300:
            raise UsageError(f"the range of {name} is empty: {low} is not below {high}")
        found[name] = low, high
    return found


def starting_bot(given: object, bounds: Bounds, roster: Roster) -> tuple[AnyBot, list[Range]]:
    """Make the bot that a search starts from, enter it in the roster, and return its ranges too.

    A parameter that the bot cannot play without starts from the middle of its range.
    """
    try:
        bot, middles = roster.bots[roster.add(given)], {}
    except UsageError:
        middles = {name: math.ceil(sum(ends) / 2) for name, ends in bounds.items()}
        if not (filled := _filled(given, middles, roster)):
            raise
        bot = filled
        for name in bounds:
            rest = {key: value for key, value in middles.items() if key != name}
            if filled := _filled(given, rest, roster):
                bot, middles = filled, rest
    ranges = [
        _range(bot, name, *ends, roster.game, name in middles) for name, ends in bounds.items()
    ]
    if middles:
        values = {r.name: r.value_at(0.5) for r in ranges if r.name in middles}
        ranges = [replace(r, start=values.get(r.name, r.start)) for r in ranges]
        bot = arena(roster.game).varied(bot, values)
    roster.enter(bot)
    return bot, ranges


def _filled(given: Any, values: Mapping[str, float], roster: Roster) -> AnyBot | None:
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


def _range(bot: AnyBot, name: str, low: float, high: float, game: str, is_unset: bool) -> Range:
    """Return one parameter's range, with where it starts and whether it takes whole numbers.

    A user's parameter is whole if its value and its range are, or if its annotation says so.
    """
    owner = bot
    while (inner := getattr(owner, "inner", None)) and name not in limit_keys(cast(Bot, owner)):
        owner = inner
    own = owner.code.parameters().get(name) if owner.code and not inner else None
    start: Any = None if is_unset else own.default if own else owner.label.params.get(name.lower())
    if own and (start is own.empty or (_is_number(start) and not math.isfinite(start))):
        start = None
    if not (start is None or _is_number(start)):
        raise UsageError(f"{name} is {start!r:.40} in {bot.name}, and only a number can be tuned")
    if own is None:
        is_whole = _refuses(bot, {name: low + min(high - low, 1) / 2.5}, game)
    elif kinds := re.findall(r"\b(?:int|float)\b", str(own.annotation)):
        is_whole = "float" not in kinds
    else:
        is_whole = all(map(_is_int, (start, low, high)))
    if is_whole:
        arena(game).varied(bot, {name: math.ceil(high)})  # It may have refused for another reason.
        if (low, high) != (int(low), int(high)):
            raise UsageError(f"{name} takes whole numbers, so its range cannot be {low}:{high}")
        low, high = int(low), int(high)
    return Range(name, low, high, is_whole, None if start is None else _plain(start))


def _refuses(bot: AnyBot, values: Mapping[str, float], game: str) -> bool:
    """Say whether a bot refuses these values for its parameters."""
    with contextlib.suppress(UsageError):
        arena(game).varied(bot, values)
        return False
    return True


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _plain(number: Any) -> float:
    """Return a number as a Python int or float, since NumPy's spell themselves otherwise."""
    return int(number) if _is_int(number) else float(number)


def _is_int(value: object) -> bool:
    return isinstance(value, numbers.Integral)
