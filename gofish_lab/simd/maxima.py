"""Finding the highest numbers in short rows, without a loop or a branch.

A row is the last axis of a contiguous array, and has from 8 to 16 items. It is held as one vector
of `float64`: its first eight items and then its last eight, so that nothing beyond it is read.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from gofish_lab.simd.floats import WIDTH, row_address, splat

_HALF = WIDTH // 2
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_TRUTHS = ir.VectorType(cgutils.bool_t, WIDTH)
_SET = ir.IntType(WIDTH)


class _RowType(types.Type):
    """Numba's type for a row of so many items."""

    def __init__(self, length: int) -> None:
        self.overlap = WIDTH - length  # the items that are in both halves
        super().__init__(f"Row{length}")


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _RowType) -> None:
        super().__init__(manager, kind, _VECTOR)


@intrinsic(prefer_literal=True)
def row_at(typing: Any, rows: Any, index: Any, length: Any) -> Any:
    """Return `rows[index]`, which has this constant length."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        item = context.get_data_type(rows.dtype)
        start = builder.bitcast(row_address(context, builder, signature, args), item.as_pointer())
        halves = []
        for offset in 0, length.literal_value - _HALF:
            at = builder.gep(start, [cgutils.intp_t(offset)])
            pointer = builder.bitcast(at, ir.VectorType(item, _HALF).as_pointer())
            halves.append(builder.load(pointer, align=1))
        in_order = ir.VectorType(cgutils.int32_t, WIDTH)(list(range(WIDTH)))
        row = builder.shuffle_vector(*halves, in_order)
        if rows.dtype == types.float64:
            return row
        return (builder.fpext if rows.dtype == types.float32 else builder.sitofp)(row, _VECTOR)

    return _RowType(length.literal_value)(rows, index, length), emit


@intrinsic
def higher(typing: Any, one: Any, other: Any) -> Any:
    """Return the higher of two rows' items at each place."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return one(one, other), emit


@intrinsic
def highest(typing: Any, row: Any, places: Any) -> Any:
    """Return a row's highest item among a set of places. The others may hold anything, even NaN."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        given = builder.trunc(args[1], _SET)
        first = builder.and_(given, _SET(0x00FF))
        last = builder.and_(builder.shl(given, _SET(row.overlap)), _SET(0xFF00))
        is_among = builder.bitcast(builder.or_(first, last), _TRUTHS)
        items = builder.select(is_among, args[0], _VECTOR([-math.inf] * WIDTH))
        kind = ir.FunctionType(ir.DoubleType(), [_VECTOR])
        name = f"llvm.vector.reduce.fmax.v{WIDTH}f64"
        reduce = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(reduce, [items], fastmath=("nnan", "nsz"))

    return types.float64(row, types.intp), emit


@intrinsic
def places_of(typing: Any, row: Any, number: Any) -> Any:
    """Return the set of places at which a row holds a number."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        found = builder.bitcast(builder.fcmp_ordered("==", args[0], splat(builder, args[1])), _SET)
        first = builder.and_(found, _SET(0x00FF))
        last = builder.lshr(builder.and_(found, _SET(0xFF00)), _SET(row.overlap))
        return builder.zext(builder.or_(first, last), cgutils.intp_t)

    return types.intp(row, types.float64), emit
