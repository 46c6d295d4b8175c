"""The compiled view as a type of Numba's: three addresses. `compiled.py` gives it attributes."""

import operator
import re
from dataclasses import fields
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from gofish_lab.classic.engine.events import MAX_EVENTS, Event
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Rules
from gofish_lab.classic.knowledge.deduction import ROWS
from gofish_lab.classic.knowledge.info_state import INFO
from gofish_lab.classic.knowledge.memory import Memory
from gofish_lab.simd.calls import array_at, borrowed
from gofish_lab.simd.floats import WIDTH
from gofish_lab.simd.lanes import LANES

SWITCHES = [field.name for field in fields(Rules)]
DEDUCED = 8  # the games whose deduction is worked out together
RECALLS = 8  # the answers of memory models that a memo keeps
RECALL_KEY = len(Memory._fields) + 1  # An answer is filed under its memory and its first game.
_GRID = MAX_PLAYERS, RANKS

# What has been worked out for the decision in hand. A shape's 1 is the axis of games.
MEMO = np.dtype(
    [
        ("filled", np.int64),  # a bit for each costly part that has been worked out
        ("calls", np.int64),  # how often `random` has been called
        ("game", np.int64),
        ("rules", np.int64, (len(SWITCHES),)),  # as from `rule_codes`
        ("draws", np.int64),  # how many the viewer has made
        ("hand", np.int32, (1, RANKS)),
        *((name, np.int32, _GRID) for name in ("knowledge", "books", "proven")),
        ("deduced", np.int64),  # the end of the run of games that these two are for:
        ("bounds", np.int32, (2, DEDUCED, *_GRID)),
        ("beliefs", np.float32, (DEDUCED, MAX_PLAYERS, ROWS, WIDTH)),
        ("log", np.int32, (MAX_EVENTS, len(Event._fields))),
        ("age", np.int32, (1, *_GRID)),
        ("fact_luck", np.float64, (1, *_GRID)),
        ("event_luck", np.float64, (1, MAX_EVENTS)),
        ("recalls", np.int64),  # answers so far. They outlast a decision: see `_recalled`.
        ("recall_keys", np.float64, (RECALLS, RECALL_KEY)),
        ("recalled", np.int32, (RECALLS, LANES, *_GRID)),
        ("legal", np.int8, _GRID),
    ],
    align=True,
)


class ViewType(types.Type):
    """Numba's type for the compiled view. `source` is its type for the packed view."""

    def __init__(self, name: str, source: Any) -> None:
        self.source = source
        super().__init__(name)


class RulesType(ViewType):
    """Numba's type for `view.rules`: the same addresses, with the switches as attributes."""


@register_model(ViewType)
@register_model(RulesType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: ViewType) -> None:
        members = [(name, types.voidptr) for name in ("info", "memo", "source")]
        super().__init__(manager, kind, members)


def view_type(source: Any) -> Any:
    """Return the type of a compiled view, given that of the packed view."""
    return ViewType("View", source)


@intrinsic
def view_of(typing: Any, info: Any, memo: Any, source: Any) -> Any:
    """Make a compiled view from an information state, a memo and the packed view.

    The packed view goes by address, or else its arrays would be counted at every ask.
    """

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pointers = *args[:2], cgutils.alloca_once_value(builder, args[2])
        addresses = [builder.bitcast(pointer, cgutils.voidptr_t) for pointer in pointers]
        return cgutils.make_anonymous_struct(builder, addresses)

    return view_type(source)(info, memo, source), emit


@intrinsic
def records_of(typing: Any, view: Any) -> Any:
    """Return a compiled view's information state and memo."""
    kind = types.Tuple([numba.from_dtype(INFO), numba.from_dtype(MEMO)])

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, args[0], 2), kind, strict=True)
        records = [builder.bitcast(at, context.get_value_type(record)) for at, record in pairs]
        return context.make_tuple(builder, kind, records)

    return kind(view), emit


@intrinsic(prefer_literal=True)
def mark_read(typing: Any, part: Any) -> Any:
    """Leave a name in the compiled code, which `parts_read` finds."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        name = builder.module.get_unique_name(f"gofish_reads_{part.literal_value}_")
        mark = cgutils.add_global_variable(builder.module, cgutils.int8_t, name)
        mark.initializer, mark.linkage = cgutils.int8_t(0), "weak"
        return context.get_dummy_value()

    return types.none(part), emit


@intrinsic
def source_of(typing: Any, view: Any) -> Any:
    """Return the packed view that a compiled view is one game of."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pointer = context.get_value_type(view.source).as_pointer()
        source = builder.load(builder.bitcast(builder.extract_value(args[0], 2), pointer))
        return borrowed(context, builder, view.source, source)

    return view.source(view), emit


@intrinsic
def as_rules(typing: Any, view: Any) -> Any:
    """Return a compiled view retyped as `view.rules`."""
    return RulesType("Rules", view.source)(view), lambda context, builder, signature, args: args[0]


def parts_read(library: Any) -> int:
    """Return the set of parts that compiled code has marked."""
    return sum(map(int, set(re.findall(r"gofish_reads_(\d+)_", library.get_llvm_str()))))


class _LogType(types.Buffer):
    """`Event`s side by side. It reads as a list does, and costs nothing to make."""


register_model(_LogType)(models.ArrayModel)


@overload(bool, strict=False)
def _has_events(log: Any) -> Any:
    """Make a log true if it has any events, as a list is."""
    return (lambda log: len(log) > 0) if isinstance(log, _LogType) else None


@overload(operator.not_, strict=False)
def _has_none(log: Any) -> Any:
    """Make `not log` true if it has no events, as for a list."""
    return (lambda log: len(log) == 0) if isinstance(log, _LogType) else None


@intrinsic
def as_events(typing: Any, fields: Any, count: Any) -> Any:
    """Return the first rows of an (events, 6) array as a sequence of `Event`, without a copy."""
    event = types.NamedUniTuple(types.int32, len(Event._fields), Event)
    kind = _LogType(event, 1, "C", readonly=True, name="Log")

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        data = context.make_array(fields)(context, builder, args[0]).data
        return array_at(context, builder, kind, data, args[1:])

    return kind(fields, types.intp), emit
