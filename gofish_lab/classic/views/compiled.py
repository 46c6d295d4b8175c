"""The view of one game inside a compiled bot. It is spelt like `GameView`.

A bot pays only for what it reads. Each attribute leaves a mark in the compiled code, and the
small arrays that are marked are filled in before each decision. The costly ones wait to be read.
"""

from collections.abc import Callable
from dataclasses import astuple, fields
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    models,
    overload_attribute,
    overload_method,
    register_model,
)

from gofish_lab.classic.engine.events import MAX_EVENTS, Event
from gofish_lab.classic.engine.rules import CARDS, MAX_PLAYERS, RANKS, Rules, choices_of
from gofish_lab.classic.knowledge.deduction import Deduction, deduce_all
from gofish_lab.classic.knowledge.info_state import INFO, legal_ranks, own_hand
from gofish_lab.classic.knowledge.memory import FOREVER, forget
from gofish_lab.classic.knowledge.tracking import catch_up
from gofish_lab.classic.views import arrays
from gofish_lab.classic.views.packed import Needs
from gofish_lab.simd.calls import call, start_of
from gofish_lab.simd.floats import WIDTH, put_first
from gofish_lab.simd.jit import inline

_SWITCHES = [field.name for field in fields(Rules)]
_GRID = MAX_PLAYERS, RANKS
_PARTS = [1 << n for n in range(9)]
_HAND, _KNOWLEDGE, _BOOKS, _LEGAL, _RULES, _DRAWS, _LOG, _PROVEN, _DEDUCTION = _PARTS

# What has been worked out for the decision in hand. A shape's 1 is the axis of games.
MEMO = np.dtype(
    [
        ("filled", np.int64),  # of the parts that wait to be read
        ("calls", np.int64),  # of `random`
        ("game", np.int64),
        ("rules", np.int64, (len(_SWITCHES),)),  # as from `rule_codes`
        ("hand", np.int32, (1, RANKS)),
        *((name, np.int32, _GRID) for name in ("knowledge", "books", "proven")),
        ("bounds", np.int32, (2, 1, *_GRID)),
        ("means", np.float32, (2, 1, MAX_PLAYERS, WIDTH)),
        ("log", np.int32, (MAX_EVENTS, len(Event._fields))),
        ("legal", np.int8, _GRID),
    ],
    align=True,
)
_EVENT = np.dtype([(name, np.int32) for name in Event._fields])


def rule_codes(rules: Rules) -> list[int]:
    return [choices_of(n).index(v) for n, v in zip(_SWITCHES, astuple(rules), strict=True)]


def parts_read(library: Any) -> int:
    """What compiled code reads, as a set of `_PARTS`."""
    code = library.get_llvm_str()
    return sum(part for part in _PARTS if f"gofish_reads_{part}_" in code)


def needs_of(parts: int) -> Needs:
    return Needs(Needs.LOG.value * bool(parts & _LOG) + Needs.DRAWS.value * bool(parts & _DRAWS))


def beginner(parts: int) -> Callable[[Any, int, Any], None]:
    """An inline function that readies a view of a packed view's i-th game."""

    @inline
    def begin(view: Any, i: int, rules: Any) -> None:
        info, memo = _parts(view)
        memo.filled, memo.calls, memo.game = 0, 0, i
        if parts & _HAND:
            put_first(memo.hand, 0, own_hand(info), RANKS)
        for seat in range(info.players):
            if parts & _KNOWLEDGE:
                put_first(memo.knowledge, seat, arrays.known_of(info, seat), RANKS)
            if parts & _BOOKS:
                put_first(memo.books, seat, arrays.books_of(info, seat), RANKS)
            if parts & _LEGAL:
                put_first(memo.legal, seat, arrays.legal_of(info, seat), RANKS)
        if parts & _RULES:
            for n in range(len(rules)):
                memo.rules[n] = rules[n]

    return begin


class _ViewType(types.Type):
    """`source` is Numba's type for the packed view."""

    def __init__(self, name: str, source: Any) -> None:
        self.source = source
        super().__init__(name)


class _RulesType(_ViewType):
    pass


@register_model(_ViewType)
@register_model(_RulesType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, kind: _ViewType) -> None:
        members = [(name, types.voidptr) for name in ("info", "memo", "source")]
        super().__init__(manager, kind, members)


def view_type(source: Any) -> Any:
    return _ViewType("View", source)


@intrinsic
def view_of(typing: Any, info: Any, memo: Any, source: Any) -> Any:
    """The packed view goes by address, or else its arrays would be counted at every ask."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        places = *args[:2], cgutils.alloca_once_value(builder, args[2])
        addresses = [builder.bitcast(place, cgutils.voidptr_t) for place in places]
        return cgutils.make_anonymous_struct(builder, addresses)

    return view_type(source)(info, memo, source), emit


@intrinsic
def _parts(typing: Any, view: Any) -> Any:
    """The information state and the memo."""
    kind = types.Tuple([numba.from_dtype(INFO), numba.from_dtype(MEMO)])

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pairs = zip(cgutils.unpack_tuple(builder, args[0], 2), kind, strict=True)
        records = [builder.bitcast(at, context.get_value_type(record)) for at, record in pairs]
        return context.make_tuple(builder, kind, records)

    return kind(view), emit


@intrinsic(prefer_literal=True)
def _mark(typing: Any, part: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        name = builder.module.get_unique_name(f"gofish_reads_{part.literal_value}_")
        mark = cgutils.add_global_variable(builder.module, cgutils.int8_t, name)
        mark.initializer, mark.linkage = cgutils.int8_t(0), "weak"
        return context.get_dummy_value()

    return types.none(part), emit


@intrinsic
def _source(typing: Any, view: Any) -> Any:
    """The packed view."""

    def emit(context: Any, builder: Any, signature: Any, args: list[Any]) -> Any:
        pointer = context.get_value_type(view.source).as_pointer()
        source = builder.load(builder.bitcast(builder.extract_value(args[0], 2), pointer))
        context.nrt.incref(builder, view.source, source)
        return source

    return view.source(view), emit


@intrinsic
def _as_rules(typing: Any, view: Any) -> Any:
    return _RulesType("Rules", view.source)(view), lambda context, builder, signature, args: args[0]


_INLINED = {"jit_options": {"forceinline": True}, "strict": False}


def _attribute(name: str, read: Callable[[Any], Any], kind: type = _ViewType) -> None:
    overload_attribute(kind, name, **_INLINED)(lambda view: read)


def _offered(read: Callable[[Any], Any]) -> None:
    _attribute(read.__name__, read)


@inline
def _is_new(memo: Any, part: int) -> bool:
    """Whether a part is still to be filled in, which the caller then does."""
    if memo.filled & part:
        return False
    memo.filled |= part
    return True


def _grid(name: str, part: int, kind: type = np.int32) -> Callable[[Any], Any]:
    def read(view: Any) -> Any:
        _mark(part)
        info, memo = _parts(view)
        return start_of(memo[name], kind, (info.players, RANKS))

    return read


def _number(name: str) -> Callable[[Any], Any]:
    return lambda view: np.int64(_parts(view)[0][name])


def _switch(index: int, choices: tuple[Any, ...]) -> Callable[[Any], Any]:
    if choices[0] is None:  # The others are 1, 2 ...
        return lambda view: _parts(view)[1].rules[index] if _parts(view)[1].rules[index] else None
    return lambda view: choices[_parts(view)[1].rules[index]]


for _name in "players", "pond", "chair", "turn":
    _attribute(_name, _number(_name))
for _index, _name in enumerate(_SWITCHES):
    _attribute(_name, _switch(_index, choices_of(_name)), _RulesType)
_attribute("batch_size", lambda view: _source(view).batch_size)
_attribute("books", _grid("books", _BOOKS))
_attribute("legal", _grid("legal", _LEGAL, np.bool_))
_knowledge = inline(_grid("knowledge", _KNOWLEDGE))


@_offered
def rules(view: Any) -> Any:
    _mark(_RULES)
    return _as_rules(view)


@_offered
def hand(view: Any) -> Any:
    _mark(_HAND)
    return start_of(_parts(view)[1].hand, np.int32, (RANKS,))


@_offered
def counts(view: Any) -> Any:
    info, _ = _parts(view)
    return start_of(info.counts, np.int32, (info.players,))


@_offered
def index(view: Any) -> Any:
    info, _ = _parts(view)
    if info.is_limited:
        raise ValueError(arrays.NO_INDEX)
    return np.int64(info.row)


@_offered
def asks(view: Any) -> Any:
    info, _ = _parts(view)
    return [
        (seat, rank)
        for seat in range(1, info.players)
        for rank in range(RANKS)
        if legal_ranks(info, seat) >> rank & 1
    ]


@inline
def _tracked(view: Any) -> tuple[Any, Any]:
    """What is tracked, made current, and this game's information state as an array of one."""
    _mark(_LOG)
    source, game = _source(view), _parts(view)[1].game
    call(catch_up, source.tracker, source.infos[game : game + 1])
    return source.tracker.tracked, source.infos[game : game + 1]


@_offered
def proven(view: Any) -> Any:
    info, memo = _parts(view)
    if _is_new(memo, _PROVEN):
        tracked, _ = _tracked(view)
        for seat in range(info.players):
            put_first(memo.proven, seat, arrays.proven_of(tracked, info, seat), RANKS)
    return start_of(memo.proven, np.int32, (info.players, RANKS))


@_offered
def draws(view: Any) -> Any:
    _mark(_DRAWS)
    row, start = _source(view).draws[_parts(view)[1].game], CARDS
    while row[start - 1] >= 0:
        start -= 1
    return start_of(row[start:], np.int32, (CARDS - start,))


@_offered
def log(view: Any) -> Any:
    info, memo = _parts(view)
    if _is_new(memo, _LOG):
        _mark(_LOG)
        words = _source(view).tracker.log
        for n in range(info.events - info.oldest):
            for field, value in enumerate(arrays.event_at(words, info, n)):
                memo.log[n, field] = value
    return start_of(memo.log, _EVENT, (info.events - info.oldest,))


@overload_method(_ViewType, "knowledge", **_INLINED)
def _knowledge_method(view: Any, events: Any = None, turns: Any = None) -> Any:
    if all(
        size is None or isinstance(size, types.NoneType | types.Omitted) for size in (events, turns)
    ):
        return lambda view, events=None, turns=None: _knowledge(view)

    def within(view: Any, events: Any = None, turns: Any = None) -> Any:
        _mark(_LOG)
        source, game = _source(view), _parts(view)[1].game
        infos = np.empty(1, INFO)
        infos[0] = source.infos[game]
        call(forget, source.tracker.log, infos, _size(events), _size(turns))
        known = np.empty((1, infos[0].players, RANKS), np.int32)
        call(arrays.write_knowledge, infos, known)
        return known[0]

    return within


@inline
def _size(size: Any) -> int:
    if size is None:
        return FOREVER
    if not (size >= 0 and size == int(size)):
        raise ValueError("a window must be a whole number, from 0")
    return min(int(size), FOREVER)


@overload_method(_ViewType, "deduction", **_INLINED)
def _deduction_method(view: Any) -> Any:
    def deduction(view: Any) -> Any:
        info, memo = _parts(view)
        if _is_new(memo, _DEDUCTION):
            tracked, infos = _tracked(view)
            call(deduce_all, tracked, infos, memo.bounds[:], memo.means[:])
        ranks, rows = (info.players, RANKS), (info.players, WIDTH)
        return Deduction(
            start_of(memo.bounds[0], np.int32, ranks),
            start_of(memo.bounds[1], np.int32, ranks),
            start_of(memo.means[0], np.float32, rows)[:, :RANKS],
            start_of(memo.means[1], np.float32, rows)[:, :RANKS],
        )

    return deduction


@overload_method(_ViewType, "random", **_INLINED)
def _random_method(view: Any, stream: Any = None) -> Any:
    def random(view: Any, stream: Any = None) -> Any:
        info, memo = _parts(view)
        if stream is None:
            memo.calls += 1
            return arrays.uniform(info.luck, np.uint64(memo.calls), np.uint64(0))
        return arrays.uniform(info.luck, np.uint64(stream), np.uint64(0))

    return random


@overload_method(_ViewType, "choice", jit_options={"boundscheck": True})
def _choice_method(view: Any, options: Any) -> Any:
    def choice(view: Any, options: Any) -> Any:
        return options[int(view.random() * len(options))]

    return choice
