"""Calls between kernels that are compiled apart, and arrays that cost nothing to make.

Numba copies a kernel into every other that names it, and optimises it there again. A call through
an address does neither, so one loop, compiled once, can play bots that are written later.
"""

import math
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from gofish_lab.simd.jit import checking_bounds

_addresses: dict[object, int] = {}


def address_of(kernel: Any, *examples: object) -> int:
    """Return the address of a kernel, compiled for arguments like the examples.

    Every call through it must pass the same types, which nothing checks.
    """
    if kernel not in _addresses:
        _addresses[kernel] = _address(_compiled(kernel, tuple(map(numba.typeof, examples))))
    return _addresses[kernel]


def _compiled(kernel: Any, kinds: tuple[Any, ...]) -> Any:
    """Return Numba's compiled form of a kernel for these types, compiling it if need be."""
    if kinds not in kernel.overloads:
        with checking_bounds(everywhere=False):  # even if it is for a user's bot
            kernel.compile(kinds)
    return kernel.overloads[kinds]


def _address(compiled: Any) -> int:
    """Return the address of a compiled function's machine code."""
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@intrinsic
def call(typing: Any, kernel: Any, *args: Any) -> Any:
    """Call a kernel, or its address. It must return an integer, or nothing, which reads as 0.

    Only code that is not cached may name the kernel itself, since addresses do not last.
    """

    def emit(context: Any, builder: Any, signature: Any, values: list[Any]) -> Any:
        address, kinds = values[0], tuple(signature.args[1])
        if isinstance(kernel, types.Dispatcher):
            address = cgutils.intp_t(_address(_compiled(kernel.dispatcher, kinds)))
        convention, given = context.call_conv, cgutils.unpack_tuple(builder, values[1])
        pointer = convention.get_function_type(types.intp, kinds).as_pointer()
        callee = builder.inttoptr(address, pointer)
        status, result = convention.call_function(builder, callee, types.intp, kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.intp(kernel, types.StarArgTuple.from_types(list(map(types.unliteral, args)))), emit


def array_at(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """Emit a contiguous array over memory that it does not own, and so never counts or frees."""
    array = context.make_array(kind)(context, builder)
    strides = [cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for size in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], size))
    data = builder.bitcast(address, array.data.type)
    populate_array(array, data, shape, strides, strides[-1], meminfo=None)
    return array._getvalue()  # noqa: SLF001 - Numba's own way to finish a struct


def borrowed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """Emit a copy of a value whose arrays, even in tuples, own nothing and so are not counted."""
    if isinstance(kind, types.BaseTuple):
        items = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        return context.make_tuple(builder, kind, [borrowed(context, builder, *i) for i in items])
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()  # noqa: SLF001
    return value


@intrinsic(prefer_literal=True)
def on_stack(typing: Any, dtype: Any, *shape: Any) -> Any:
    """Return an empty array of a constant shape, which lasts until its caller returns."""
    kind, sizes = types.Array(dtype.dtype, len(shape), "C"), [size.literal_value for size in shape]

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(kind.dtype), math.prod(sizes))
        memory.align = 64
        return array_at(context, builder, kind, memory, list(map(cgutils.intp_t, sizes)))

    return kind(dtype, types.StarArgTuple.from_types(shape)), emit


@intrinsic
def assume(typing: Any, fact: Any) -> Any:
    """Tell the optimiser what it cannot see, which spares it checks. The fact must be true."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        builder.assume(args[0])
        return context.get_dummy_value()

    return types.none(types.boolean), emit


@intrinsic
def short_loop(typing: Any) -> Any:
    """Tell the optimiser that the loop around this goes round only a few times, and emit nothing.

    It would otherwise unroll the loop, whose extra branches the processor then guesses wrong.
    """

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [])
        nothing = cgutils.get_or_insert_function(builder.module, kind, "llvm.sideeffect")
        builder.call(nothing, [], attrs=("convergent",))
        return context.get_dummy_value()

    return types.none(), emit


@intrinsic
def start_of(typing: Any, array: Any, dtype: Any, shape: Any) -> Any:
    """Return the first items of a contiguous array, read-only and as another type and shape."""
    kind = types.Array(dtype.dtype, len(shape), "C", readonly=True)

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        return array_at(context, builder, kind, data, cgutils.unpack_tuple(builder, args[2]))

    return kind(array, dtype, types.UniTuple(types.intp, len(shape))), emit
