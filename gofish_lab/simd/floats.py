"""Floats: 16 single-precision numbers in a vector register, usually one for each rank.

Inside kernels, arithmetic works element by element and plain numbers broadcast. Comparisons give
1.0 or 0.0. Every operation is exactly rounded and in a fixed order, so all machines get the same
bits. They are kept in `float32` arrays whose last axis has length 16.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from gofish_lab.simd.packs import aligned_zeros

Floats: TypeAlias = Any
FloatRows: TypeAlias = NDArray[np.float32]

WIDTH = 16

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(cgutils.int32_t, WIDTH)
_SCALARS = (types.Number, types.Boolean)


class _FloatsType(types.Type):
    """Numba's type for 16 floats in one vector."""


_FLOATS = _FloatsType("Floats")


@register_model(_FloatsType)
class _FloatsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _FloatsType) -> None:
        super().__init__(manager, kind, _VECTOR)


def float_rows(*shape: int) -> FloatRows:
    """Return a zeroed array of shape (*shape, 16)."""
    return aligned_zeros(math.prod(shape) * WIDTH, np.dtype(np.float32)).reshape(*shape, WIDTH)


def splat(builder: Any, value: Any) -> Any:
    """Emit a vector with a scalar in every element."""
    blank = ir.VectorType(value.type, WIDTH)(None)
    first = builder.insert_element(blank, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Emit a value as a vector of floats, converting and broadcasting it if it is a scalar."""
    if kind == _FLOATS:
        return value
    return splat(builder, context.cast(builder, value, kind, types.float32))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Return a Numba lowering that calls `emit` with every argument as a vector."""

    def lower(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pairs = zip(args, signature.args, strict=True)
        return emit(builder, *(_vector(context, builder, *pair) for pair in pairs))

    return lower


def _define(function: Any, emit: Callable[..., Any]) -> None:
    """Teach Numba an operator, for operands of which at least one is floats."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: tuple[Any, ...], kwargs: Any) -> Any:
            if _FLOATS in args and all(isinstance(arg, (_FloatsType, *_SCALARS)) for arg in args):
                return _FLOATS(*args)

    lower_builtin(function, _FloatsType, _FloatsType)(_lowering(emit))
    for scalar in _SCALARS:
        lower_builtin(function, _FloatsType, scalar)(_lowering(emit))
        lower_builtin(function, scalar, _FloatsType)(_lowering(emit))


def _ones_where(builder: Any, condition: Any) -> Any:
    """Emit 1.0 in each element where a condition holds, and 0.0 elsewhere."""
    return builder.select(condition, _VECTOR([1.0] * WIDTH), _VECTOR(None))


def _comparison(symbol: str) -> Callable[..., Any]:
    """Return an emitter for a comparison, which gives 1.0 or 0.0 in each element."""
    return lambda builder, a, b: _ones_where(builder, builder.fcmp_ordered(symbol, a, b))


def _extreme(symbol: str) -> Any:
    """Return an intrinsic for the elementwise minimum, given "<", or maximum, given ">"."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        plain = "nnan", "nsz"  # Or a store of it may become a masked one, which is slow.
        return builder.select(builder.fcmp_ordered(symbol, a, b, flags=plain), a, b, flags=plain)

    return intrinsic(lambda typing, a, b: (_FLOATS(a, b), _lowering(emit)))


for _name, _code in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _code))
    _define(getattr(operator, f"i{_name}"), getattr(ir.IRBuilder, _code))
for _name, _code in {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _comparison(_code))
lesser, greater = _extreme("<"), _extreme(">")


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """Return a number in every element."""
    return _FLOATS(value), _lowering(lambda builder, vector: vector)


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """Return `a * b + c`, rounded once."""

    def emit(builder: Any, *vectors: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{WIDTH}f32")
        return builder.call(fused, vectors)

    return _FLOATS(a, b, c), _lowering(emit)


@intrinsic
def total(typing: Any, floats: Any) -> Any:
    """Return the sum of all 16 floats, as a number."""

    def emit(builder: Any, vector: Any) -> Any:
        for stride in (8, 4, 2, 1):
            partners = _INTEGERS([index ^ stride for index in range(WIDTH)])
            vector = builder.fadd(vector, builder.shuffle_vector(vector, vector, partners))
        return builder.extract_element(vector, cgutils.int32_t(0))

    return types.float32(floats), _lowering(emit)


@intrinsic
def flags(typing: Any, members: Any) -> Any:
    """Return 1.0 for each member of a set given as a bit mask, and 0.0 elsewhere."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        mask = splat(builder, context.cast(builder, args[0], members, types.int32))
        bits = builder.and_(mask, _INTEGERS([1 << index for index in range(WIDTH)]))
        return _ones_where(builder, builder.icmp_unsigned("!=", bits, _INTEGERS(None)))

    return _FLOATS(members), emit


@intrinsic
def any_positive(typing: Any, floats: Any) -> Any:
    """Return whether any of the 16 floats is above 0."""

    def emit(builder: Any, vector: Any) -> Any:
        is_positive = builder.fcmp_ordered(">", vector, _VECTOR(None))
        return cgutils.is_not_null(builder, builder.bitcast(is_positive, ir.IntType(WIDTH)))

    return types.boolean(floats), _lowering(emit)


@intrinsic
def nibbles(typing: Any, word: Any) -> Any:
    """Return the 16 four-bit numbers of a 64-bit word, from the lowest."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        halves = builder.bitcast(args[0], ir.VectorType(cgutils.int32_t, 2))
        words = builder.shuffle_vector(halves, halves, _INTEGERS([n // 8 for n in range(WIDTH)]))
        shifted = builder.lshr(words, _INTEGERS([n % 8 * 4 for n in range(WIDTH)]))
        return builder.sitofp(builder.and_(shifted, _INTEGERS([15] * WIDTH)), _VECTOR)

    return _FLOATS(types.int64), emit


def row_address(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
    """Emit the address of the row `rows[index]`, from an intrinsic's first two arguments."""
    kind, index_kind = signature.args[:2]
    is_tuple = isinstance(index_kind, types.BaseTuple)
    given = cgutils.unpack_tuple(builder, args[1]) if is_tuple else [args[1]]
    kinds = index_kind if is_tuple else [index_kind]
    index = [context.cast(builder, *pair, types.intp) for pair in zip(given, kinds, strict=True)]
    array = context.make_array(kind)(context, builder, args[0])
    item = cgutils.get_item_pointer(context, builder, kind, array, [*index, cgutils.intp_t(0)])
    return builder.bitcast(item, _VECTOR.as_pointer())


@intrinsic
def get(typing: Any, rows: Any, index: Any) -> Any:
    """Return `rows[index]`, where the index covers all axes but the last."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        return builder.load(row_address(context, builder, signature, args), align=4)

    return _FLOATS(rows, index), emit


@intrinsic
def put(typing: Any, rows: Any, index: Any, value: Any) -> Any:
    """Set `rows[index] = value`."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        vector = _vector(context, builder, args[2], signature.args[2])
        builder.store(vector, row_address(context, builder, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(rows, index, value), emit


@intrinsic(prefer_literal=True)
def put_first(typing: Any, rows: Any, index: Any, value: Any, count: Any) -> Any:
    """Set `rows[index][:count] = value[:count]`, for a constant count, in rows of integers."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        indices = ir.VectorType(cgutils.int32_t, count.literal_value)
        kind = ir.VectorType(context.get_data_type(rows.dtype), indices.count)
        vector = builder.shuffle_vector(args[2], args[2], indices(list(range(indices.count))))
        vector = builder.fptosi(vector, kind)
        address = builder.bitcast(row_address(context, builder, signature, args), kind.as_pointer())
        builder.store(vector, address, align=1)
        return context.get_dummy_value()

    return types.none(rows, index, value, count), emit
