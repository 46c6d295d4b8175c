"""A compiled bot's parameters. Numbers reach it as data, so other values need no new compile."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gofish_lab.base.errors import UsageError
from gofish_lab.loading.signatures import signature_of
from gofish_lab.simd.calls import array_at
from gofish_lab.simd.floats import FloatRows, float_rows

Argument = np.ndarray | str | None  # A number is an array with no axes.


def arguments_of(function: Callable[..., Any], given: Mapping[str, object]) -> list[Argument]:
    """Return the arguments that follow the view, target and rank, with defaults filled in."""
    parameters = list(signature_of(function).parameters.values())
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        raise UsageError(f"{function.__name__} is compiled, so it cannot take *args or **kwargs")
    return [_argument(p, given.get(p.name, p.default)) for p in parameters[3:]]


def _argument(parameter: inspect.Parameter, value: object) -> Argument:
    """Check one parameter's value against its default, and return it as compiled code takes it."""
    default = as_numbers(parameter.default)
    if value is None or (isinstance(value, str) and default is None):
        return value
    if (numbers := as_numbers(value)) is None:
        raise UsageError(
            f"{parameter.name} must be a number, or a list of numbers such as [[1, 2]] in a spec, "
            f"not {value!r:.60}"
        )
    if default is not None and default.ndim > numbers.ndim == 0:
        raise UsageError(
            f"{parameter.name} takes a list, not {value!r}; in a spec [1, 2] is a sweep, "
            "and [[1, 2]] is one list"
        )
    if default is not None and default.dtype.kind == "f":
        numbers = numbers.astype(np.float64)
    numbers.flags.writeable = False
    return numbers


def as_numbers(value: object) -> np.ndarray | None:
    """Return a value as an array of `bool`, `int64` or `float64`, or None if it is not numbers."""
    try:
        numbers = np.array(value, order="C")
    except ValueError:  # Its rows differ in length.
        return None
    kind = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}.get(numbers.dtype.kind)
    return numbers.astype(kind) if kind else None


def layout_of(arguments: list[Argument]) -> tuple[object, ...]:
    """Return all that compiled code takes as fixed: numbers' types and shapes, and other values."""
    return tuple((a.dtype, a.shape) if isinstance(a, np.ndarray) else a for a in arguments)


def as_data(arguments: list[Argument]) -> FloatRows:
    """Return the numbers' bytes as a scorer's data, with each argument starting a new row."""
    arrays = [a for a in arguments if isinstance(a, np.ndarray)]
    data, row = float_rows(sum(map(_rows, arrays))), 0
    for array in arrays:
        data[row:].reshape(-1).view(array.dtype)[: array.size] = array.ravel()
        row += _rows(array)
    return data


def _rows(array: np.ndarray) -> int:
    """Return how many 64-byte rows of data an array takes."""
    return array.nbytes // 64 + 1


def types_of(arguments: list[Argument]) -> list[Any]:
    """Return Numba's type for each argument."""
    return [
        numba.typeof(a[()] if isinstance(a, np.ndarray) and not a.ndim else a) for a in arguments
    ]


def reader(arguments: list[Argument]) -> Any:
    """Return a function for kernels, which turns `as_data` of such arguments back into a tuple."""
    kinds = types_of(arguments)
    result = types.Tuple(kinds)

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        values, row = [], 0
        for argument, kind in zip(arguments, kinds, strict=True):
            if not isinstance(argument, np.ndarray):
                values.append(context.get_constant_generic(builder, kind, argument))
                continue
            address, row = cgutils.pointer_add(builder, data, 64 * row), row + _rows(argument)
            if argument.ndim:
                shape = list(map(cgutils.intp_t, argument.shape))
                values.append(array_at(context, builder, kind, address, shape))
            else:
                pointer = builder.bitcast(address, context.get_data_type(kind).as_pointer())
                values.append(context.unpack_value(builder, kind, pointer))
        return context.make_tuple(builder, result, values)

    return intrinsic(lambda typing, data: (result(data), emit))
