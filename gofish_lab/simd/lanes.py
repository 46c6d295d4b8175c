"""Lanes: one small unsigned number for each of 32 games, held in a vector register.

Inside kernels, lanes behave like NumPy arrays of length 32: operators work lane by lane, plain
integers broadcast, comparisons give truth lanes, and `where` stands in for `if`. They map
straight to LLVM vectors, which become AVX-512, AVX2 or NEON as the machine allows, so speed does
not hang on an auto-vectoriser. Arithmetic wraps at the lanes' width.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from gofish_lab.simd.jit import HAS_AVX_512, inline

Lanes: TypeAlias = Any

LANES = 32


class LanesType(types.Type):
    """Numba's type for lanes of 1 (truth), 16 or 64 bits. Truth is held as 16 equal bits."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.vector = ir.VectorType(ir.IntType(max(bits, 16)), LANES)
        super().__init__(f"Lanes{bits}")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


TRUTH, NARROW, WIDE = LanesType(1), LanesType(16), LanesType(64)


def convert(builder: Any, value: Any, kind: Any, to: LanesType) -> Any:
    """Emit code that turns a scalar, or lanes of another width, into lanes of this width."""
    is_vector = isinstance(kind, LanesType)
    if kind == TRUTH != to:
        value = builder.sub(value.type(None), value)
    bits, wanted = (value.type.element if is_vector else value.type).width, to.vector.element.width
    if bits != wanted:
        resize = builder.sext if to == TRUTH else builder.zext if bits < wanted else builder.trunc
        value = resize(value, to.vector if is_vector else to.vector.element)
    if is_vector:
        return value
    first = builder.insert_element(to.vector(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))


def _common(*kinds: Any) -> LanesType:
    """Return the widest of the operands' widths. A plain integer asks for 16 bits at least."""
    return LanesType(
        max(getattr(kind, "bits", 1 if isinstance(kind, types.Boolean) else 16) for kind in kinds)
    )


_SCALARS = (types.Integer, types.Boolean)


def _define(function: Any, emit: Callable[..., Any], result: LanesType | None = None) -> None:
    """Teach Numba an operator, for operands of which at least one is lanes."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: tuple[Any, ...], kwargs: Any) -> Any:
            fits = all(isinstance(arg, (LanesType, *_SCALARS)) for arg in args)
            if fits and any(isinstance(arg, LanesType) for arg in args):
                return (result or _common(*args))(*args)

    def lower(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pairs, common = zip(args, signature.args, strict=True), _common(*signature.args)
        return emit(builder, *(convert(builder, *pair, common) for pair in pairs))

    lower_builtin(function, LanesType)(lower)
    lower_builtin(function, LanesType, LanesType)(lower)
    for scalar in _SCALARS:
        lower_builtin(function, LanesType, scalar)(lower)
        lower_builtin(function, scalar, LanesType)(lower)


def _comparison(symbol: str) -> Callable[..., Any]:
    """Return an emitter for an unsigned comparison, which gives truth lanes.

    LLVM would pack truth into bits, which only AVX-512 has registers for. Elsewhere a fence, which
    costs nothing, stops it.
    """

    def emit(builder: Any, left: Any, right: Any) -> Any:
        mask = builder.sext(builder.icmp_unsigned(symbol, left, right), TRUTH.vector)
        if HAS_AVX_512:
            return mask
        floats = ir.VectorType(ir.FloatType(), LANES // 2)
        kind = ir.FunctionType(floats, [floats])
        fence = cgutils.get_or_insert_function(builder.module, kind, "llvm.arithmetic.fence.v16f32")
        return builder.bitcast(builder.call(fence, [builder.bitcast(mask, floats)]), TRUTH.vector)

    return emit


_INSTRUCTIONS = {"add": "add", "sub": "sub", "mul": "mul", "and_": "and_", "or_": "or_"}
for _name, _code in (_INSTRUCTIONS | {"xor": "xor", "lshift": "shl", "rshift": "lshr"}).items():
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _code))
    _define(getattr(operator, f"i{_name.rstrip('_')}"), getattr(ir.IRBuilder, _code))
for _name, _code in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _comparison(_code), TRUTH)
_define(operator.invert, ir.IRBuilder.not_)


@intrinsic(prefer_literal=True)
def where(typing: Any, condition: Any, yes: Any, no: Any) -> Any:
    """Return `yes` in the lanes where the condition holds, and else `no`. Takes scalars too."""
    is_plain = not any(isinstance(kind, LanesType) for kind in (condition, yes, no))
    result = types.int64 if is_plain else _common(yes, no)

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pairs = zip(args[1:], signature.args[1:], strict=True)
        values = [
            context.cast(builder, arg, kind, result)
            if is_plain
            else convert(builder, arg, kind, result)
            for arg, kind in pairs
        ]
        if not isinstance(condition, LanesType):
            return builder.select(args[0], *values)
        if getattr(no, "literal_value", None) == 0:
            return builder.and_(args[0], values[0])
        if HAS_AVX_512:
            return builder.select(builder.icmp_signed("<", args[0], TRUTH.vector(None)), *values)
        octets = ir.VectorType(cgutils.int8_t, 2 * LANES)
        mask, *both = (builder.bitcast(value, octets) for value in (args[0], *values))
        blend = builder.select(builder.icmp_signed("<", mask, octets(None)), *both)
        return builder.bitcast(blend, result.vector)

    return None if result == WIDE else (result(condition, yes, no), emit)


@intrinsic
def which_lanes(typing: Any, condition: Any) -> Any:
    """Return the set of lanes in which a condition holds."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        is_true = builder.icmp_signed("<", args[0], TRUTH.vector(None))
        return builder.zext(builder.bitcast(is_true, ir.IntType(LANES)), ir.IntType(64))

    return (types.int64(condition), emit) if condition == TRUTH else None


@inline
def anywhere(condition: Lanes) -> bool:
    """Return whether a condition holds in any lane."""
    return which_lanes(condition) != 0


@intrinsic
def popcount(typing: Any, value: Any) -> Any:
    """Return the number of bits that are set. Takes scalars too."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        if not isinstance(value, LanesType):
            return builder.ctpop(context.cast(builder, args[0], value, types.int64))
        kind = ir.FunctionType(value.vector, [value.vector])
        name = f"llvm.ctpop.v{LANES}i{value.bits}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return (value if isinstance(value, LanesType) else types.int64)(value), emit


def _conversion(to: LanesType) -> Any:
    """Return an intrinsic that converts lanes, or a scalar, to lanes of one width."""

    @intrinsic
    def function(typing: Any, value: Any) -> Any:
        return to(value), lambda context, builder, signature, args: convert(
            builder, args[0], value, to
        )

    return function


narrow = _conversion(NARROW)  # Cut lanes, or spread a scalar, to 16-bit lanes.
widen = _conversion(WIDE)


@intrinsic
def lane_numbers(typing: Any) -> Any:
    """Return the 64-bit lanes 0, 1 ... 31."""
    return WIDE(), lambda context, builder, signature, args: WIDE.vector(list(range(LANES)))
