"""An information state spelt out as the arrays that bots read, for every form of the view."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import gofish_lab.classic.knowledge.info_state as info_state
import gofish_lab.classic.knowledge.luck as luck
from gofish_lab.classic.engine.events import NO_RANK, NO_TARGET, decode
from gofish_lab.classic.engine.rules import RANKS, Ints
from gofish_lab.classic.knowledge.hands import CardTracker, hand_at, known_cards
from gofish_lab.classic.knowledge.info_state import InfoState, InfoStates
from gofish_lab.simd.calls import on_stack
from gofish_lab.simd.floats import Floats, flags, put_first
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
    """Return the message for a `keep=` of the wrong shape or type."""
    given = f"{keep.dtype} of shape {keep.shape}"
    return f"keep needs True or False for each event of the log, in shape {shape}, not {given}"


@inline
def known_of(info: InfoState, seat: int) -> Floats:
    """Return a seat's table knowledge: 1 for each rank that it holds, and -1 for each it lacks."""
    return flags(info.holds[seat]) - flags(info.lacks[seat])


@inline
def legal_of(info: InfoState, seat: int) -> Floats:
    """Return 1 for each rank that the viewer may ask a seat for."""
    return flags(info_state.legal_ranks(info, seat))


@inline
def event_at(log: Ints, info: InfoState, n: int) -> tuple[int, int, int, int, int, int]:
    """Return the fields of the n-th visible event, with seats counted from the viewer."""
    kind, player, target, rank, cards, turn = decode(log[info.oldest + n, info.row])
    who = info_state.seat_of(info, player)
    whom = -1 if target == NO_TARGET else info_state.seat_of(info, target)
    return kind, who, whom, -1 if rank == NO_RANK else rank, cards, turn


@inline
def uniform(key: Bits, stream: Bits, index: Bits) -> Any:
    """Return one of a bot's random numbers in [0, 1), from a decision's `luck` as the key."""
    bits = random_bits(random_bits(info_state.noise_of(key), stream), index)
    return (bits >> np.uint64(11)) * 2.0**-53


@kernel
def write_hands(infos: InfoStates, out: Ints) -> None:
    """Write each viewer's cards of each rank into (games, 13)."""
    for i in range(len(infos)):
        put_first(out, i, info_state.own_hand(infos[i]), RANKS)


@kernel
def write_knowledge(infos: InfoStates, out: Ints) -> None:
    """Write table knowledge into (games, players, 13)."""
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), known_of(infos[i], seat), RANKS)


@kernel
def write_books(infos: InfoStates, out: Ints) -> None:
    """Write the books that have been laid into (games, players, 13)."""
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), info_state.laid_books(infos[i], seat), RANKS)


@kernel
def write_legal(infos: InfoStates, out: NDArray[np.bool_]) -> None:
    """Write whether each ask is legal into (games, players, 13)."""
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), legal_of(infos[i], seat), RANKS)


@kernel
def write_proven(tracker: CardTracker, infos: InfoStates, out: Ints) -> None:
    """Write the cards that the log proves each seat to hold into (games, players, 13)."""
    for i in range(len(infos)):
        for seat in range(out.shape[1]):
            put_first(out, (i, seat), known_cards(hand_at(tracker, infos[i], seat)), RANKS)


@kernel
def write_log(log: Ints, infos: InfoStates, out: Ints) -> None:
    """Write the six fields of each visible event into (6, games, events)."""
    for i in range(len(infos)):
        for n in range(infos[i].events - infos[i].oldest):
            for field, value in enumerate(event_at(log, infos[i], n)):
                out[field, i, n] = value


@kernel
def write_random(infos: InfoStates, stream: Bits, out: NDArray[np.float64]) -> None:
    """Write the first random numbers of a stream into (games, numbers)."""
    for i in range(len(infos)):
        for index in range(out.shape[1]):
            out[i, index] = uniform(infos[i].luck, stream, np.uint64(index))


@inline
def _luck(info: InfoState, event: int, ticket: int) -> float:
    """Return one of the viewer's tickets for an event, as a number between 0 and 1."""
    bits = random_bits(luck.luck_key(info.game_key, np.uint64(info.chair)), np.uint64(event))
    return luck.luck_of(np.int64(bits) >> ticket & luck.TICKETS - 1)


@kernel
def write_event_luck(infos: InfoStates, out: NDArray[np.float64]) -> None:
    """Write the viewer's luck in noticing each visible event into (games, events)."""
    for i in range(len(infos)):
        info = infos[i]
        for at in range(info.oldest, info.events):
            out[i, at - info.oldest] = _luck(info, at, luck.NOTICING)


@kernel
def write_showings(log: Ints, infos: InfoStates, ages: Ints, lucks: NDArray[np.float64]) -> None:
    """Write the age and the luck of each fact's last showing, or -1 and 1 where there is none."""
    last = on_stack(np.int32, 8, 16)  # by chair and rank, with room for a missing one
    for i in range(len(infos)):
        info = infos[i]
        for at in range(info.oldest, info.events):
            _, player, target, rank, _, _ = decode(log[at, info.row])
            last[player, rank] = last[target, rank] = at
        for seat in range(info.players):
            ages[i, seat], lucks[i, seat] = -1, 1
            chair, ranks = info_state.chair_of(info, seat), info.holds[seat] | info.lacks[seat]
            while ranks:
                rank, ranks = take_lowest(ranks)
                _, player, _, _, _, turn = decode(log[last[chair, rank], info.row])
                ticket = luck.OF_PLAYER if player == chair else luck.OF_TARGET
                ages[i, seat, rank] = info.turn - turn
                lucks[i, seat, rank] = _luck(info, last[chair, rank], ticket)
