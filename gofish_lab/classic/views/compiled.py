"""The view of one game inside a compiled bot. It has the attributes of `GameView`.

A bot pays only for what it reads. Each attribute leaves a mark in the compiled code, and the
small arrays that are marked are filled in before each decision. The costly ones wait to be read.
"""

from collections.abc import Callable
from dataclasses import astuple
from functools import wraps
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload_attribute, overload_method

from gofish_lab.classic.engine.rules import CARDS, NUMBERS, RANKS, Rules, choices_of, seats
from gofish_lab.classic.knowledge.deduction import (
    CHANCE,
    EXPECTED,
    ROWS,
    Deduction,
    seat_viewers,
    write_beliefs,
)
from gofish_lab.classic.knowledge.hands import hand_at, known_cards
from gofish_lab.classic.knowledge.info_state import laid_books, legal_ranks, own_hand
from gofish_lab.classic.knowledge.memory import UNLIMITED
from gofish_lab.classic.knowledge.tracking import catch_up
from gofish_lab.classic.views import arrays, compiled_type
from gofish_lab.classic.views.compiled_memory import check_log, checked_memory, knowledge_under
from gofish_lab.classic.views.compiled_type import (
    DEDUCED,
    ViewType,
    mark_read,
    records_of,
    source_of,
)
from gofish_lab.classic.views.packed import Needs
from gofish_lab.simd.calls import call, start_of
from gofish_lab.simd.floats import WIDTH, put_first
from gofish_lab.simd.jit import inline

_HAND, _KNOWLEDGE, _BOOKS, _LEGAL, _RULES, _DRAWS = (1 << n for n in range(6))
_LOG, _PROVEN, _SHOWINGS, _EVENT_LUCK = (1 << n for n in range(6, 10))


def rule_codes(rules: Rules) -> list[int]:
    """Return the rules as an integer for each switch.

    A number stands for itself, with 0 for None. Any other value is its index in `choices_of`.
    """
    return [
        (value or 0) if name in NUMBERS else choices_of(name).index(value)
        for name, value in zip(compiled_type.SWITCHES, astuple(rules), strict=True)
    ]


def needs_of(parts: int) -> Needs:
    """Return what must be filled in for a bot that reads these parts of the view."""
    needs = Needs(0)
    if parts & _LOG:
        needs |= Needs.LOG
    if parts & _PROVEN:
        needs |= Needs.COUNTS
    if parts & _DRAWS:
        needs |= Needs.DRAWS
    return needs


def view_starter(parts: int) -> Callable[[Any, int, Any], None]:
    """Return an inline function that readies the view of a packed view's i-th game.

    It clears the memo, and fills in the small arrays among `parts`, which are what the bot reads.
    """

    @inline
    def begin(view: Any, i: int, rules: Any) -> None:
        info, memo = records_of(view)
        memo.filled = 0
        memo.calls = 0
        memo.game = i
        if parts & _LOG and i == 0:
            memo.recalls = 0
            memo.deduced = 0
        if parts & _HAND:
            put_first(memo.hand, 0, own_hand(info), RANKS)
        for seat in seats(info.players):
            if parts & _PROVEN:
                hand = hand_at(source_of(view).tracker, info, seat)
                put_first(memo.proven, seat, known_cards(hand), RANKS)
            if parts & _KNOWLEDGE:
                put_first(memo.knowledge, seat, arrays.known_of(info, seat), RANKS)
            if parts & _BOOKS:
                put_first(memo.books, seat, laid_books(info, seat), RANKS)
            if parts & _LEGAL:
                put_first(memo.legal, seat, arrays.legal_of(info, seat), RANKS)
        if parts & _DRAWS:
            draws = 0
            for column in range(CARDS):
                draws += source_of(view).draws[i, column] >= 0
            memo.draws = draws
        if parts & _RULES:
            for n in range(len(rules)):
                memo.rules[n] = rules[n]

    return begin


_INLINED = {"jit_options": {"forceinline": True}, "strict": False}


def _attribute(name: str, read: Callable[[Any], Any], kind: type = ViewType) -> None:
    """Give the compiled view, or its rules, an attribute whose value is `read(view)`."""
    overload_attribute(kind, name, **_INLINED)(lambda view: read)


def _offered(read: Callable[[Any], Any]) -> None:
    """Make the decorated function an attribute of the compiled view, under its own name."""
    _attribute(read.__name__, read)


@inline
def _is_new(memo: Any, part: int) -> bool:
    """Mark a part of the memo as filled in, and return whether the caller has yet to fill it."""
    if memo.filled & part:
        return False
    memo.filled |= part
    return True


def _grid(name: str, part: int, kind: type = np.int32) -> Callable[[Any], Any]:
    """Return the getter of a (players, 13) array of the memo, which `view_starter` fills in."""

    def read(view: Any) -> Any:
        mark_read(part)
        info, memo = records_of(view)
        return start_of(memo[name], kind, (info.players, RANKS))

    return read


def _number(name: str) -> Callable[[Any], Any]:
    """Return the getter of one number of the information state."""
    return lambda view: np.int64(records_of(view)[0][name])


def _switch(index: int, name: str) -> Callable[[Any], Any]:
    """Return the getter of one switch of the rules, which undoes `rule_codes`."""
    if name == "hand_size":
        return lambda view: (
            records_of(view)[1].rules[index] if records_of(view)[1].rules[index] else None
        )
    if name in NUMBERS:
        return lambda view: records_of(view)[1].rules[index]
    choices = choices_of(name)
    return lambda view: choices[records_of(view)[1].rules[index]]


for _name in "players", "pond", "chair", "turn":
    _attribute(_name, _number(_name))
for _index, _name in enumerate(compiled_type.SWITCHES):
    _attribute(_name, _switch(_index, _name), compiled_type.RulesType)
_attribute("batch_size", lambda view: source_of(view).batch_size)
_attribute("books", _grid("books", _BOOKS))
_attribute("legal", _grid("legal", _LEGAL, np.bool_))
_knowledge = inline(_grid("knowledge", _KNOWLEDGE))
_proven = inline(_grid("proven", _PROVEN))


@_offered
def rules(view: Any) -> Any:
    """Return `view.rules`, whose switches are read from the memo."""
    mark_read(_RULES)
    return compiled_type.as_rules(view)


@_offered
def hand(view: Any) -> Any:
    """Return `view.hand`, which is already in the memo."""
    mark_read(_HAND)
    return start_of(records_of(view)[1].hand, np.int32, (RANKS,))


@_offered
def counts(view: Any) -> Any:
    """Return `view.counts`, straight from the information state."""
    info, _ = records_of(view)
    return start_of(info.counts, np.int32, (info.players,))


@_offered
def index(view: Any) -> Any:
    """Return `view.index`, or raise under a memory limit."""
    info, _ = records_of(view)
    if source_of(view).memory != UNLIMITED:
        raise ValueError(arrays.NO_INDEX)
    return (info.row + source_of(view).first_index) % source_of(view).batch_size


@_offered
def asks(view: Any) -> Any:
    """Return `view.asks`, as a new list at each call."""
    info, _ = records_of(view)
    return [
        (seat, rank)
        for seat in range(1, info.players)
        for rank in range(RANKS)
        if legal_ranks(info, seat) >> rank & 1
    ]


@inline
def _with_log(view: Any) -> tuple[Any, Any]:
    """Return the tracker, which has the log, and this game's information state as an array."""
    mark_read(_LOG)
    source, game = source_of(view), records_of(view)[1].game
    check_log(source)
    return source.tracker, source.infos[game : game + 1]


@_offered
def proven(view: Any) -> Any:
    """Return `view.proven`, which is already in the memo."""
    check_log(source_of(view))
    return _proven(view)


@_offered
def draws(view: Any) -> Any:
    """Return `view.draws`, without its padding."""
    mark_read(_DRAWS)
    _, memo = records_of(view)
    first = np.uint64(CARDS - memo.draws)
    return start_of(source_of(view).draws[np.uint64(memo.game), first:], np.int32, (memo.draws,))


@_offered
def log(view: Any) -> Any:
    """Return `view.log`, which is unpacked once in a decision."""
    info, memo = records_of(view)
    if _is_new(memo, _LOG):
        words = _with_log(view)[0].log
        for n in range(info.events - info.oldest):
            for field, value in enumerate(arrays.event_at(words, info, n)):
                memo.log[n, field] = value
    return compiled_type.as_events(memo.log, info.events - info.oldest)


@_offered
def event_luck(view: Any) -> Any:
    """Return `view.event_luck`, which is worked out once in a decision."""
    info, memo = records_of(view)
    if _is_new(memo, _EVENT_LUCK):
        call(arrays.write_event_luck, _with_log(view)[1], memo.event_luck[:])
    return start_of(memo.event_luck, np.float64, (info.events - info.oldest,))


def _of_showings(name: str, kind: type) -> Callable[[Any], Any]:
    """Return the getter of `age` or `fact_luck`, which are worked out together on first use."""

    def read(view: Any) -> Any:
        info, memo = records_of(view)
        if _is_new(memo, _SHOWINGS):
            tracker, infos = _with_log(view)
            call(arrays.write_showings, tracker.log, infos, memo.age[:], memo.fact_luck[:])
        return start_of(memo[name], kind, (info.players, RANKS))

    return read


_attribute("age", _of_showings("age", np.int32))
_attribute("fact_luck", _of_showings("fact_luck", np.float64))


def _knowledge_from(read: Callable[..., Any]) -> Callable[..., Any]:
    """Return the compiled view's `knowledge`, as a function that passes its limits to `read`."""

    def knowledge(
        view: Any,
        events: Any = None,
        turns: Any = None,
        half_life: Any = None,
        capacity: Any = None,
        attention: Any = None,
        facts: Any = None,
        keep: Any = None,
    ) -> Any:
        return read(view, (events, turns, half_life, capacity, attention, facts), keep)

    return knowledge


@inline
def _whole_knowledge(view: Any, limits: Any, keep: Any) -> Any:
    """Return table knowledge under no further limit, which is already in the memo."""
    return _knowledge(view)


@inline
def _limited_knowledge(view: Any, limits: Any, keep: Any) -> Any:
    """Check the limits, and work out table knowledge under them."""
    mark_read(_LOG)
    return knowledge_under(source_of(view), records_of(view)[1], checked_memory(*limits), keep)


@overload_method(ViewType, "knowledge", **_INLINED)
@wraps(_knowledge_from(_whole_knowledge), assigned=())  # Numba reads the signature from it.
def _knowledge_method(view: Any, *args: Any, **keywords: Any) -> Any:
    """Pick the quick form of `knowledge` for a call that gives no limit, or else the full one."""
    given = *args, *keywords.values()
    is_whole = all(v is None or isinstance(v, types.NoneType | types.Omitted) for v in given)
    return _knowledge_from(_whole_knowledge if is_whole else _limited_knowledge)


@overload_method(ViewType, "deduction", **_INLINED)
def _deduction_method(view: Any) -> Any:
    """Give the compiled view `deduction`, which is worked out for a few games at a time."""

    def deduction(view: Any) -> Any:
        info, memo = records_of(view)
        if memo.game >= memo.deduced:
            tracker, _ = _with_log(view)
            memo.deduced = memo.game + DEDUCED
            infos = source_of(view).infos[memo.game : memo.deduced]
            call(catch_up, tracker, infos, True)
            call(write_beliefs, tracker, infos, memo.beliefs[:])
            call(seat_viewers, infos, memo.beliefs[:], memo.bounds[:])
        at = np.uint64(memo.game + DEDUCED - memo.deduced)
        belief = start_of(memo.beliefs[at], np.float32, (info.players, ROWS, WIDTH))
        return Deduction(
            start_of(memo.bounds[0, at], np.int32, (info.players, RANKS)),
            start_of(memo.bounds[1, at], np.int32, (info.players, RANKS)),
            belief[:, CHANCE, :RANKS],
            belief[:, EXPECTED, :RANKS],
        )

    return deduction


@overload_method(ViewType, "random", **_INLINED)
def _random_method(view: Any, stream: Any = None) -> Any:
    """Give the compiled view `random`, as in `GameView`."""

    def random(view: Any, stream: Any = None) -> Any:
        info, memo = records_of(view)
        if stream is None:
            memo.calls += 1
            return arrays.uniform(info.luck, np.uint64(memo.calls), np.uint64(0))
        return arrays.uniform(info.luck, np.uint64(stream), np.uint64(0))

    return random


@overload_method(ViewType, "choice", jit_options={"boundscheck": True})
def _choice_method(view: Any, options: Any) -> Any:
    """Give the compiled view `choice`, as in `GameView`."""

    def choice(view: Any, options: Any) -> Any:
        return options[int(view.random() * len(options))]

    return choice
