"""The errors that reach users, and help in wording them."""

import difflib
import numbers
import sys
from collections.abc import Iterable
from typing import NamedTuple


class UsageError(ValueError):
    """A mistake in what the user wrote. The message is one line and names the cause."""


class RunError(RuntimeError):
    """A run that could not finish, such as one whose worker died. Finished work is kept."""


class Fault(NamedTuple):
    """What a bot did wrong, in the parts that a message about it has."""

    summary: str
    details: tuple[str, ...] = ()  # such as its traceback, and the game
    replay_hint: str = ""

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.summary, *self.details, self.replay_hint]))


class BotError(RunError):
    """A bot raised an exception or broke the protocol. The message says in which game."""

    fault: Fault | None = None

    @classmethod
    def of(cls, fault: Fault) -> "BotError":
        error = cls(str(fault))
        error.fault = fault
        return error


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the nearest known name, or else all of them."""
    names = list(known)
    lowered = {name.lower(): name for name in names}
    nearest = difflib.get_close_matches(word.lower(), lowered, n=1)
    return (
        f"did you mean '{lowered[nearest[0]]}'?" if nearest else f"choose from {', '.join(names)}"
    )


def positive(name: str, value: object) -> float | None:
    """Check an optional amount."""
    return None if value is None else above_zero(name, value)


def above_zero(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not value > 0:  # type: ignore[operator]
        raise UsageError(f"{name} must be a number above 0, not {value!r:.60}")
    if value > sys.float_info.max:  # type: ignore[operator]
        raise UsageError(f"{name} must be a finite number, not {value!r:.60}")
    return float(value)


def fraction(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= value <= 1:  # type: ignore[operator]
        raise UsageError(f"{name} must be a number from 0 to 1, not {value!r:.60}")
    return float(value)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Check a count. `1e6` and NumPy integers are whole numbers; `True` and `2.5` are not."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and low <= value <= high and value == int(value):  # type: ignore[operator,call-overload]
        return int(value)  # type: ignore[call-overload]
    raise UsageError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.60}")
