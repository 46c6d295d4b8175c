"""The errors that reach users, and help in wording them."""

import difflib
import numbers
import sys
from collections.abc import Iterable
from typing import NamedTuple


class UsageError(ValueError):
    """A mistake in what the user wrote, such as an unknown bot or a number out of range.

    It is a `ValueError`, whose message names the cause. A command exits with code 2.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> try:
    ...     gl.bot("shrap")
    ... except gl.UsageError as error:
    ...     print(error)
    unknown bot 'shrap'; did you mean 'sharp'?
    """


class RunError(RuntimeError):
    """A run that could not finish, such as one whose worker died.

    It is a `RuntimeError`. A run that has a folder keeps its finished work there. A command exits
    with code 1.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> def broken(view):
    ...     raise KeyError("oops")
    >>> try:
    ...     gl.match(broken, deals=10, jobs=1)
    ... except gl.RunError as error:
    ...     print(type(error).__name__)
    BotError
    """


class Fault(NamedTuple):
    """What a bot did wrong, in the parts that a message about it has."""

    summary: str
    details: tuple[str, ...] = ()  # such as its traceback, and the game
    replay_hint: str = ""

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.summary, *self.details, self.replay_hint]))


class BotError(RunError):
    """The `RunError` of a bot that raised an exception, broke the protocol or ran out of time.

    The message says in which game and, where it can, how to replay that game.

    Attributes
    ----------
    fault : Fault or None
        The parts of the message, if it has them: `summary`, `details` and `replay_hint`.

    Examples
    --------
    >>> import gofish_lab as gl
    >>> def broken(view):
    ...     raise KeyError("oops")
    >>> try:
    ...     gl.match(broken, deals=10, jobs=1)
    ... except gl.BotError as error:
    ...     print(str(error).splitlines()[-1])
    Replay it: gofish_lab.replay([broken, 'random'], ...)
    """

    fault: Fault | None = None
    _culprit = ""

    @classmethod
    def of(cls, fault: Fault) -> "BotError":
        """Make the error that reports a fault.

        Parameters
        ----------
        fault : Fault
            What the bot did wrong, as in the `fault` of another `BotError`.

        Returns
        -------
        BotError
            An error whose message is the fault in full.

        Examples
        --------
        >>> import gofish_lab as gl
        >>> def broken(view):
        ...     raise KeyError("oops")
        >>> try:
        ...     gl.match(broken, deals=10, jobs=1)
        ... except gl.BotError as error:
        ...     print(str(gl.BotError.of(error.fault)) == str(error))
        True
        """
        error = cls(str(fault))
        error.fault = fault
        return error


def bot_error(fault: Fault, culprit: str) -> BotError:
    """Make the error that reports a fault of the bot whose code has the identity `culprit`."""
    error = BotError.of(fault)
    error._culprit = culprit  # noqa: SLF001
    return error


def culprit_of(error: BotError) -> str:
    """Return the identity of the user's code that an error blames, or nothing if it blames none."""
    return error._culprit  # noqa: SLF001


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer the nearest known name, or else all of them."""
    names = list(known)
    lowered = {name.lower(): name for name in names}
    nearest = difflib.get_close_matches(word.lower(), lowered, n=1)
    if nearest:
        return f"did you mean '{lowered[nearest[0]]}'?"
    return f"choose from {', '.join(names)}"


def positive(name: str, value: object) -> float | None:
    """Return a number above 0 as a float, or None for None. Refuse anything else."""
    return None if value is None else above_zero(name, value)


def above_zero(name: str, value: object) -> float:
    """Return a finite number above 0 as a float. Refuse anything else."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not value > 0:  # type: ignore[operator]
        raise UsageError(f"{name} must be a number above 0, not {value!r:.60}")
    if value > sys.float_info.max:  # type: ignore[operator]
        raise UsageError(f"{name} must be a finite number, not {value!r:.60}")
    return float(value)


def fraction(name: str, value: object) -> float:
    """Return a number from 0 to 1 as a float. Refuse anything else."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= value <= 1:  # type: ignore[operator]
        raise UsageError(f"{name} must be a number from 0 to 1, not {value!r:.60}")
    return float(value)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Return a whole number from `low` to `high` as an int. Refuse anything else.

    `1e6` and NumPy integers are whole numbers; `True` and `2.5` are not.
    """
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if is_number and low <= value <= high and value == int(value):  # type: ignore[operator,call-overload]
        return int(value)  # type: ignore[call-overload]
    raise UsageError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.60}")


def true_or_false(name: str, value: object) -> bool:
    """Return a truth value, refusing anything else."""
    if not isinstance(value, bool):
        raise UsageError(f"{name} must be true or false, not {value!r:.60}")
    return value
