"""A user's measure: finding it, identifying it, and calling it on finished games."""

import inspect
import math
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, parse_spec
from gofish_lab.base.text import counted
from gofish_lab.classic.bots.compiled.mark import marked_function
from gofish_lab.classic.bots.per_game import is_per_game
from gofish_lab.classic.bots.protocol import Bot, ProtocolError
from gofish_lab.classic.measuring.games import Game, Games
from gofish_lab.loading import finding
from gofish_lab.loading.code import UserCode
from gofish_lab.loading.digests import digest
from gofish_lab.loading.faults import first_to_raise
from gofish_lab.loading.signatures import signature_of

Values = NDArray[np.float64]

LARGEST = 1e15  # Exact sums have room for a deal's total of such values, squared.
_ROLE = "measure"
_MARK_IT = "If it is written for one game at a time, mark it @gl.per_game."


@dataclass(frozen=True, eq=False)
class Measure:
    """A function from finished games to a number for each."""

    name: str
    spec: str | None  # as it was given. An object has none.
    code: UserCode

    @cached_property
    def key(self) -> str:
        """A hash of all that decides its values. Its name plays no part."""
        return digest((self.spec or "").encode(errors="replace"), self.code.fingerprint.encode())

    @property
    def about(self) -> str:
        """The first paragraph of its docstring, on one line."""
        thing = self.code.load().thing
        docstring = getattr(thing, "func", thing).__doc__ or ""
        return " ".join(inspect.cleandoc(docstring).partition("\n\n")[0].split())

    def __call__(self, games: Games) -> Values:
        """Return its value in each game, or raise a `ProtocolError` that says what went wrong."""
        workspace, thing, params = self.code.load()
        call = partial(_call, thing, params)
        with workspace, np.errstate(invalid="ignore", divide="ignore"):  # 0 / 0 does not apply.
            values = _one_by_one(call, games) if is_per_game(thing) else _all_at_once(call, games)
        if (is_too_large := abs(values) > LARGEST).any():
            game = int(is_too_large.argmax())
            raise _too_large(values[game], game)
        return values


def resolve_measure(given: object, name: str | None, base: Path) -> Measure:
    """Make a measure of a spec or an object. It has the function's name, unless it is given one."""
    if not isinstance(given, str):
        name = name or _name_of(given)
        _check(name, given, {})
        return Measure(name, None, finding.from_object(given, role=_ROLE))
    spec = parse_spec(given)
    source, _, function = spec.name.rpartition(":")
    if not source or not re.search(rf":\s*{re.escape(function)}", given):
        raise UsageError(f"{given!r:.80} names no function; write a measure as FILE.py:NAME")
    code = finding.from_spec(spec, base, role=_ROLE)
    name = name or str(Spec(function, spec.params))
    _, thing, params = code.load()
    _check(name, thing, params)
    return Measure(name, str(spec), code)


def _name_of(thing: object) -> str:
    """Return the name of a function, class or object, with the keywords of any `partial`."""
    inner = getattr(thing, "func", thing)
    name = getattr(inner, "__name__", type(inner).__name__)
    if name == "<lambda>":
        raise UsageError(
            "a lambda needs a name to be a measure, as in measures={'mine': lambda ...}"
        )
    keywords = thing.keywords if isinstance(thing, partial) else {}
    plain = {key: value for key, value in keywords.items() if isinstance(value, str | int | float)}
    return str(Spec(name, plain))


def _check(name: str, thing: Any, params: dict[str, Any]) -> None:
    """Refuse an object that is no measure, or does not take these parameters."""
    if isinstance(thing, Bot) or not callable(thing):
        raise UsageError(f"{thing!r:.60} is not a measure: expected FILE.py:NAME or a function")
    if marked_function(thing):
        raise UsageError(f"measure {name} cannot be @compiled; use NumPy, or call Numba from it")
    try:
        signature = signature_of(thing)
    except ValueError:  # Compiled callables may not say what they take.
        return
    given = () if _is_class(thing) else ("games",)
    try:
        signature.bind(*given, **params)
    except TypeError as error:
        how = "called with some games" if given else "made with these parameters"
        raise UsageError(f"measure {name} cannot be {how}: {error}; it takes {signature}") from None


def _is_class(thing: object) -> bool:
    return inspect.isclass(getattr(thing, "func", thing))


def _call(thing: Any, params: dict[str, Any], games: Games | Game) -> Any:
    """Call a user's function or object, or a new instance of their class."""
    return thing(**params)(games) if _is_class(thing) else thing(games, **params)


def _all_at_once(call: Callable[[Any], Any], games: Games) -> Values:
    """Return the values of a measure that takes a whole batch."""
    try:
        result = call(games)
    except (Exception, SystemExit) as error:
        game = first_to_raise(lambda part: call(games[part]), len(games), type(error))
        what = "raised an exception"
        if _takes_one_game(call, games[game]):
            what += f". {_MARK_IT}"
        raise ProtocolError(what, game) from error
    wanted = "one number for each game, in shape (games,)"
    try:
        array = np.ma.asarray(result)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ProtocolError(f"returned no array ({error}); expected {wanted}") from None
    if array.dtype.kind not in "biuf":
        raise ProtocolError(f"returned {result!r:.60}; expected {wanted}")
    if array.shape != (len(games),):
        hint = "" if array.ndim else f". Reduce with axis=1, to keep the games apart. {_MARK_IT}"
        given = f"shape {array.shape} for {counted(len(games), 'game')}"
        raise ProtocolError(f"returned {given}; expected {wanted}{hint}")
    return np.ma.filled(array.astype(np.float64), np.nan)


def _takes_one_game(call: Callable[[Any], Any], games: Games) -> bool:
    """Say whether a measure that failed on a batch was written for the per-game form."""
    try:
        _one_by_one(call, games)
    except ProtocolError:
        return False
    return True


def _one_by_one(call: Callable[[Any], Any], games: Games) -> Values:
    """Return the values of a `@per_game` measure."""
    values = np.empty(len(games))
    for game in range(len(games)):
        try:
            value = call(Game(games, game))
        except (Exception, SystemExit) as error:
            raise ProtocolError("raised an exception", game) from error
        if isinstance(value, np.ndarray) and not value.ndim:
            value = math.nan if np.ma.is_masked(value) else value.item()
        if not isinstance(value, numbers.Real | np.bool_):
            wanted = "a number, or math.nan where it does not apply"
            raise ProtocolError(f"returned {value!r:.60}; expected {wanted}", game)
        try:
            values[game] = value
        except OverflowError:
            raise _too_large(None, game) from None
    return values


def _too_large(value: float | None, game: int) -> ProtocolError:
    """Return the fault of a value that cannot be summed. None is one that no float can hold."""
    if value is not None and np.isinf(value):
        return ProtocolError("returned an infinity; give NaN where it does not apply", game)
    what = "a value that" if value is None else f"{value:.4g}, which"
    return ProtocolError(f"returned {what} is too large to sum; the limit is ±{LARGEST:g}", game)
