"""The values that a search may give each parameter, and how users write them."""

import enum
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import parse_values, spelt
from gofish_lab.base.text import SMART_QUOTE, STRAIGHT_QUOTES

MAX_PARAMETERS = 100
MAX_OPTIONS = 100
_MOST_SPELT = 8  # options
_LARGEST = 1e15  # Whole numbers are still exact as floats.
_MOST_STEPS = 10**9  # `cmaes` goes astray on finer steps, as it clips its margins at 1e-10.
_EDGE = 0.02  # of a real range. A value this near an end is on it.

Option: TypeAlias = bool | int | float | str | None


@dataclass(frozen=True)
class Options:
    """Values to choose among, as a user gave them. Two numbers here are no range."""

    values: tuple[Option, ...]


Bounds: TypeAlias = Mapping[str, tuple[float, float]]
Domains: TypeAlias = Mapping[str, tuple[float, float] | Options]


@dataclass(frozen=True)
class Range:
    """The values that a search may give one parameter."""

    name: str
    low: int | float
    high: int | float
    is_whole: bool
    start: int | float | None  # the starting bot's value, if it has one

    def __str__(self) -> str:
        return f"{self.low}:{self.high}"

    @property
    def kind(self) -> str:
        return "whole" if self.is_whole else "real"

    @property
    def has_start(self) -> bool:
        return self.start is not None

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

    def fraction_of(self, value: Any) -> float:
        """Return how far along the range a value is, from 0 to 1, or 0.5 for None."""
        if value is None:
            return 0.5
        return min(max((value - self.low) / (self.high - self.low), 0), 1)

    def is_on_bound(self, value: Any) -> bool:
        """Say whether a value is at an end of the range or, if it is real, near one."""
        fraction = self.fraction_of(value)
        return min(fraction, 1 - fraction) <= (0 if self.step else _EDGE)


@dataclass(frozen=True)
class Choice:
    """The options that a search may give one parameter. They have no order."""

    name: str
    options: list[Option]
    start: Option  # the starting bot's value, which need not be among them

    kind = "choice"

    def __str__(self) -> str:
        return abridged(self.options)

    @property
    def has_start(self) -> bool:
        return self.start is not None or None in self.options

    def value_at(self, fraction: float) -> Option:
        """Return the option that stands a fraction of the way along the list."""
        return self.options[round(fraction * (len(self.options) - 1))]

    def fraction_of(self, value: Option) -> float:
        """Return how far along the list an option stands, from 0 to 1."""
        return self.options.index(value) / (len(self.options) - 1)


Searched: TypeAlias = Range | Choice


def abridged(options: Sequence[Option]) -> str:
    """Spell some options as they are typed, but only the first and the last of many."""
    words = list(map(spelt, options))
    if len(words) <= _MOST_SPELT:
        return ",".join(words)
    return f"{words[0]},{words[1]},…,{words[-1]} ({len(words)} options)"


def parse_ranges(texts: Iterable[str]) -> dict[str, Any]:
    """Read ranges that are typed as NAME=LOW:HIGH or NAME=A,B,C, with values as in a spec."""
    found: dict[str, Any] = {}
    for text in texts:
        name, _, rest = (part.strip() for part in text.partition("="))
        domain = _parse_domain(rest.replace("−", "-"))
        if not (name and domain):
            why = "expected such as weight=-3:3, or mode=avoid,chase for a choice"
            why = STRAIGHT_QUOTES if SMART_QUOTE.search(text) else why
            raise UsageError(f"cannot read the range {text!r:.60}: {why}")
        if name in found:
            raise UsageError(f"{name} has two ranges")
        found[name] = domain
    return found


def _parse_domain(text: str) -> tuple[Any, ...] | Options | None:
    """Read LOW:HIGH or A,B,C, or return None. A list with a range in it, as 0,5:2, is neither."""
    if ends := _parse_ends(text):
        return ends
    values = parse_values(text)
    is_muddled = any(map(_parse_ends, text.split(",")))
    if len(values) < 2 or is_muddled or SMART_QUOTE.search(text):
        return None
    return Options(tuple(values))


def _parse_ends(text: str) -> tuple[Any, ...]:
    """Read LOW:HIGH, or return nothing."""
    ends = [parse_values(end) for end in text.split(":")]
    if len(ends) == 2 and all(len(end) == 1 and is_number(end[0]) for end in ends):
        return ends[0][0], ends[1][0]
    return ()


def checked_domains(given: object) -> Domains:
    """Return each parameter's two ends or its options, or refuse what cannot be searched."""
    if not isinstance(given, Mapping) or not 0 < len(given) <= MAX_PARAMETERS:
        raise UsageError(
            f"expected ranges for 1 to {MAX_PARAMETERS} parameters, such as "
            f"{{'weight': (-3, 3)}}, not {given!r:.60}"
        )
    found: dict[str, tuple[float, float] | Options] = {}
    for name, domain in given.items():
        if not (isinstance(name, str) and name.isidentifier()):
            raise UsageError(f"{name!r:.60} cannot be the name of a parameter")
        if isinstance(domain, Options):
            found[name] = _checked_options(name, domain.values)
        elif isinstance(domain, Set):
            found[name] = _checked_options(name, sorted(domain, key=_order))
        elif not (isinstance(domain, list | tuple | range) and len(domain) > 1):
            raise UsageError(
                f"the range of {name} must be two numbers, or a list of options, not {domain!r:.60}"
            )
        elif len(domain) == 2 and all(map(is_number, domain)) and not isinstance(domain, range):
            found[name] = _checked_ends(name, *domain)
        else:
            found[name] = _checked_options(name, domain)
    return found


def checked_bounds(given: object) -> Bounds:
    """Return each parameter's low and high end, for work that takes no choices."""
    found = {}
    for name, domain in checked_domains(given).items():
        if isinstance(domain, Options):
            raise UsageError(
                f"the range of {name} must be two numbers, LOW:HIGH; only tune takes a choice"
            )
        found[name] = domain
    return found


def _checked_ends(name: str, low: float, high: float) -> tuple[float, float]:
    """Return the ends of a range, refusing one that is empty or too wide."""
    if not (abs(low) <= _LARGEST and abs(high) <= _LARGEST):
        raise UsageError(
            f"the range of {name} must lie within ±{_LARGEST:g}, not {(low, high)!r:.60}"
        )
    low = plain(low)
    high = plain(high)
    if not high - low > 1e-300:
        raise UsageError(f"the range of {name} is empty: {low} is not below {high}")
    return low, high


def _checked_options(name: str, given: Iterable[object]) -> Options:
    """Return some options, refusing too few, too many, repeats, and any that no spec can hold."""
    options: list[Option] = []
    for value in given:
        if not is_option(value):
            raise UsageError(
                f"an option for {name} must be text, a finite number, true, false or none, "
                f"not {value!r:.60}"
            )
        if value in options:
            raise UsageError(f"{name} has the option {spelt(plain(value))} twice")
        if len(options) == MAX_OPTIONS:
            raise UsageError(f"{name} may have {MAX_OPTIONS} options at most")
        options.append(plain(value))
    if len(options) < 2:
        raise UsageError(f"{name} needs two options or more to choose among")
    return Options(tuple(options))


def _order(value: Any) -> tuple[float, str]:
    """Return a key that sorts the options of a set alike in every process."""
    return (value, "") if is_number(value) else (math.inf, repr(value))


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_option(value: Any) -> bool:
    """Say whether a value can be one of a choice's options."""
    if isinstance(value, enum.Enum):  # A spec or a stored search would give back only its value.
        return False
    if is_number(value):
        return abs(value) < math.inf
    return value is None or isinstance(value, bool | np.bool_ | str)


def plain(value: Any) -> Any:
    """Return an option as one of Python's own types, since NumPy's spell themselves otherwise."""
    if is_number(value):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value.item() if isinstance(value, np.generic) else value
