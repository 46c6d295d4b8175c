"""An information state spelt out as the arrays that bots read, for every form of the view."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.engine.events import NO_RANK, NO_TARGET, decode
from gofish_lab.classic.engine.rules import RANKS, Ints
from gofish_lab.classic.knowledge.info_state import (
    InfoState,
    InfoStates,
    chair_of,
    laid_books,
    legal_ranks,
    noise_of,
    own_hand,
    seat_of,
)
from gofish_lab.classic.knowledge.luck import (
    NOTICING,
    OF_PLAYER,
    OF_TARGET,
    TICKETS,
    luck_key,
    luck_of,
)
from gofish_lab.classic.knowledge.tracking import proven_of
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import FloatRows, Floats, flags, put_first
from gofish_lab.simd.jit import inline, kernel
from gofish_lab.simd.sets import take_lowest
from gofish_lab.simd.streams import Bits, random_bits

NO_INDEX = (
    "a view under a memory limit has no index, since notes kept by it would outlive the limit"
)
NO_LOG = (
    "it comes from the log, which would give back what this view has forgotten. Under half_life, "
    "capacity, attention or facts, use knowledge()"
)
NO_REVIVING = (
    "a lower attention under a memory model, or fewer facts under a capacity, could give back what "
    "the view has forgotten; give them to limit instead"
)


def keep_fault(shape: tuple[int, ...], keep: np.ndarray) -> str:
    given = f"{keep.dtype} of shape {keep.shape}"
    return f"keep needs True or False for each event of the log, in shape {shape}, not {given}"


@inline
def known_of(info: InfoState, seat: int) -> Floats:
    return flags(info.holds[seat]) - flags(info.lacks[seat])


@inline
def legal_of(info: InfoState, seat: int) -> Floats:
    return flags(legal_ranks(info, seat))


@inline
def event_at(log: Ints, info: InfoState, n: int) -> tuple[int, int, int, int, int, int]:
    """The fields of the n-th visible event, with seats counted from the viewer."""
    kind, player, target, rank, cards, turn = decode(log[info.oldest + n, info.row])
    whom = -1 if target == NO_TARGET else seat_of(info, target)
    return kind, seat_of(info, player), whom, -1 if rank == NO_RANK else rank, cards, turn


@inline
def uniform(luck: Bits, stream: Bits, place: Bits) -> Any:
    """A bot's random numbers, in [0, 1)."""
    bits = random_bits(random_bits(noise_of(luck), stream), place)
    return (bits >> np.uint64(11)) * 2.0**-53


@kernel
def write_hands(infos: InfoStates, out: Ints) -> None:
    for i in range(len(infos)):
        put_first(out, i, own_hand(infos[i]), RANKS)


@kernel
def write_knowledge(infos: InfoStates, out: Ints) -> None:
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), known_of(infos[i], seat), RANKS)


@kernel
def write_books(infos: InfoStates, out: Ints) -> None:
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), laid_books(infos[i], seat), RANKS)


@kernel
def write_legal(infos: InfoStates, out: NDArray[np.bool_]) -> None:
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), legal_of(infos[i], seat), RANKS)


@kernel
def write_proven(tracked: FloatRows, infos: InfoStates, out: Ints) -> None:
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), proven_of(tracked, infos[i], seat), RANKS)


@kernel
def write_log(log: Ints, infos: InfoStates, out: Ints) -> None:
    """Into (6, games, events)."""
    for i in range(len(infos)):
        for n in range(infos[i].events - infos[i].oldest):
            for field, value in enumerate(event_at(log, infos[i], n)):
                out[field, i, n] = value


@kernel
def write_random(infos: InfoStates, stream: Bits, out: NDArray[np.float64]) -> None:
    for i in range(len(infos)):
        for place in range(out.shape[1]):
            out[i, place] = uniform(infos[i].luck, stream, np.uint64(place))


@inline
def _luck(info: InfoState, event: int, ticket: int) -> float:
    bits = random_bits(luck_key(info.game_key, np.uint64(info.chair)), np.uint64(event))
    return luck_of(np.int64(bits) >> ticket & TICKETS - 1)


@kernel
def write_event_luck(infos: InfoStates, out: NDArray[np.float64]) -> None:
    for i in range(len(infos)):
        info = infos[i]
        for at in range(info.oldest, info.events):
            out[i, at - info.oldest] = _luck(info, at, NOTICING)


@kernel
def write_showings(log: Ints, infos: InfoStates, ages: Ints, lucks: NDArray[np.float64]) -> None:
    """The age and the luck of each fact's last showing, or -1 and 1 where there is no fact."""
    last = on_stack(np.int32, 8, 16)  # by chair and rank, with room for a missing one
    for i in range(len(infos)):
        info = infos[i]
        for at in range(info.oldest, info.events):
            _, player, target, rank, _, _ = decode(log[at, info.row])
            last[player, rank] = last[target, rank] = at
        for seat in range(info.players):
            ages[i, seat], lucks[i, seat] = -1, 1
            chair, ranks = chair_of(info, seat), info.holds[seat] | info.lacks[seat]
            while ranks:
                rank, ranks = take_lowest(ranks)
                _, player, _, _, _, turn = decode(log[last[chair, rank], info.row])
                ticket = OF_PLAYER if player == chair else OF_TARGET
                ages[i, seat, rank] = info.turn - turn
                lucks[i, seat, rank] = _luck(info, last[chair, rank], ticket)
