"""Packs: the state of 32 games as one NumPy record, whose fields kernels use as lanes.

With `t = pack(array, i)`, a field of shape (32,) is read and written as `t.field`, and one of
shape (rows, 32) as `t.field[row]`. Python sees the same memory as `array["field"]`.
"""

import operator
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from gofish_lab.simd.lanes import LANES, NARROW, LanesType, convert

Pack: TypeAlias = Any
Rows: TypeAlias = Any
Packs: TypeAlias = NDArray[np.intp]  # the indices of some of a batch's packs

_CACHE_LINE = 64


def blank_packs(layout: np.dtype, games: int) -> NDArray[np.void]:
    """Return enough zeroed packs for some games."""
    return aligned_zeros(-(-games // LANES), layout)


def aligned_zeros(count: int, layout: np.dtype) -> NDArray[Any]:
    """Return an array of zeros, aligned so that no vector straddles a cache line."""
    size = count * layout.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(layout)


def get_field(packs: NDArray[np.void], name: str, games: int) -> NDArray[Any]:
    """Copy a field out of packs, as (games,) or (games, rows)."""
    field = packs[name].swapaxes(1, -1).copy()
    return field.reshape(-1, *field.shape[2:])[:games]


def set_field(packs: NDArray[np.void], name: str, values: NDArray[Any]) -> None:
    """Fill a field from (games,) or (games, rows). Spare lanes and rows become zero."""
    field = packs[name].swapaxes(1, -1)
    padded = np.zeros((len(packs) * LANES, *field.shape[2:]), field.dtype)
    padded[tuple(slice(size) for size in values.shape)] = values
    field[...] = padded.reshape(field.shape)


class _PackType(types.Type):
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(f"Pack{record._code}")  # noqa: SLF001 - Numba's short name for it

    @property
    def key(self) -> Any:
        return self.record

    def field(self, name: str) -> Any:
        """Return the type that kernels see for a field: rows, or lanes of its width."""
        nested = self.record.typeof(name)
        return _ROWS if nested.ndim == 2 else LanesType(nested.dtype.bitwidth)


class _RowsType(types.Type):
    """Numba's type for a pack's field of shape (rows, 32), which is indexed by row."""


_ROWS = _RowsType("Rows")
register_model(_PackType)(models.OpaqueModel)
register_model(_RowsType)(models.OpaqueModel)


def _load(builder: Any, address: Any, kind: LanesType) -> Any:
    """Emit a load of lanes from an address."""
    return builder.load(builder.bitcast(address, kind.vector.as_pointer()), align=2)


def _store(builder: Any, address: Any, kind: LanesType, value: Any, given: Any) -> None:
    """Emit a store of a value of type `given` to an address, as lanes of type `kind`."""
    pointer = builder.bitcast(address, kind.vector.as_pointer())
    builder.store(convert(builder, value, given, kind), pointer, align=2)


def _field_address(builder: Any, kind: _PackType, start: Any, name: str) -> Any:
    """Emit the address of a field of the pack at `start`."""
    return builder.gep(start, [cgutils.intp_t(kind.record.offset(name))], inbounds=True)


def _row_address(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
    """Emit the address of `rows[row]`, from an operator's first two arguments."""
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.gep(args[0], [builder.mul(row, row.type(2 * LANES))], inbounds=True)


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = _PackType

    def generic_resolve(self, kind: _PackType, name: str) -> Any:
        return kind.field(name) if name in kind.record.fields else None


@extending.lower_getattr_generic(_PackType)
def _get_field(context: Any, builder: Any, kind: _PackType, start: Any, name: str) -> Any:
    """Emit a read of `t.field`."""
    address = _field_address(builder, kind, start, name)
    return address if kind.field(name) == _ROWS else _load(builder, address, kind.field(name))


@extending.lower_setattr_generic(_PackType)
def _set_field(context: Any, builder: Any, signature: Any, args: list[Any], name: str) -> None:
    """Emit a write to `t.field`."""
    kind = signature.args[0]
    address = _field_address(builder, kind, args[0], name)
    _store(builder, address, kind.field(name), args[1], signature.args[1])


@infer_global(operator.getitem)
class _GetRow(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kwargs: Any) -> Any:
        return NARROW(*args) if args[0] == _ROWS else None


@infer_global(operator.setitem)
class _SetRow(AbstractTemplate):
    def generic(self, args: tuple[Any, ...], kwargs: Any) -> Any:
        return types.none(*args) if args[0] == _ROWS else None


@lower_builtin(operator.getitem, _RowsType, types.Integer)
def _get_row(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
    """Emit a read of `t.field[row]`."""
    return _load(builder, _row_address(context, builder, signature, args), NARROW)


@lower_builtin(operator.setitem, _RowsType, types.Integer, types.Any)
def _set_row(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
    """Emit a write to `t.field[row]`."""
    address = _row_address(context, builder, signature, args)
    _store(builder, address, NARROW, args[2], signature.args[2])
    return context.get_dummy_value()


def _item_address(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
    """Emit the address of `array[index]`, from an intrinsic's first two arguments."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, args[0])
    is_tuple = isinstance(signature.args[1], types.BaseTuple)
    index = cgutils.unpack_tuple(builder, args[1]) if is_tuple else [args[1]]
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(item, cgutils.voidptr_t)


@intrinsic
def pack(typing: Any, packs: Any, index: Any) -> Any:
    """Return one pack of an array. The array must outlive it, as a kernel's argument does."""
    return _PackType(packs.dtype)(packs, index), _item_address


@intrinsic
def read_lanes(typing: Any, array: Any, index: Any) -> Any:
    """Return the 32 items of a contiguous 16-bit array that start at an index."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        return _load(builder, _item_address(context, builder, signature, args), NARROW)

    return NARROW(array, index), emit


@intrinsic
def write_lanes(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Overwrite the 32 items of a contiguous 16-bit array that start at an index."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        address = _item_address(context, builder, signature, args)
        _store(builder, address, NARROW, args[2], signature.args[2])
        return context.get_dummy_value()

    return types.none(array, index, value), emit


@intrinsic
def lane(typing: Any, lanes: Any, index: Any) -> Any:
    """Return the number in one lane."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        builder.assume(builder.icmp_unsigned("<", args[1], args[1].type(LANES)))
        return builder.zext(builder.extract_element(*args), cgutils.intp_t)

    return types.intp(lanes, index), emit


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to fetch an item that will soon be read."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        address = _item_address(context, builder, signature, args)
        builder.call(fetch, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, keep, as data
        return context.get_dummy_value()

    return types.none(array, index), emit
