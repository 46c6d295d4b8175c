"""The protocol: a line of JSON for each decision, and the asks in a line that answers it."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from gofish_lab.classic.bots.programs.process import ProgramError, quoted
from gofish_lab.classic.engine.events import ASK, BOOK, DEALT_BOOK, DRAW, NO_RANK, NO_TARGET, decode
from gofish_lab.classic.engine.rules import MAX_PLAYERS, RANKS, Ints
from gofish_lab.classic.views.batched import View, batch_of, info_of
from gofish_lab.classic.views.per_game import Ask
from gofish_lab.classic.views.shared import legal_asks

PROTOCOL = 1

_KINDS = {ASK: "ask", DRAW: "draw", BOOK: "book", DEALT_BOOK: "dealt_book"}
_FIRST_STREAM = 1  # as for a per-game bot's first `view.random()`
_ASKS = {(seat, rank): seat * RANKS + rank for seat in range(MAX_PLAYERS) for rank in range(RANKS)}


def lines_for(
    view: View, numbers: list[int], seen: dict[int, int], parameters: Mapping[str, object]
) -> Iterator[bytes]:
    """Yield the line for each game of one chair's view, given each game's number.

    `seen` has how many events each game has been sent, by its row, and is kept up to date.
    """
    infos = info_of(view)
    log = batch_of(view).log
    players = view.players
    chair = int(view.chair[0])
    rules = vars(view.rules) | {"hand_size": view.rules.cards_dealt(players)}
    event = functools.partial(_event, chair, players)
    asks = map(_asks, infos["targets"].tolist(), (infos["ones"] | infos["twos"]).tolist())
    games = zip(
        numbers,
        infos["row"].tolist(),
        infos["events"].tolist(),
        view.turn.tolist(),
        view.pond.tolist(),
        _as_json(view.hand),
        _as_json(view.counts),
        asks,
        _as_json(view.books),
        _as_json(view.knowledge()),
        _without_padding(view.draws),
        view.random(stream=_FIRST_STREAM).tolist(),
        strict=True,
    )
    for number, row, events, turn, pond, hand, counts, ask, books, known, draws, random in games:
        is_first = row not in seen or seen[row] > events
        since = 0 if is_first else seen[row]
        seen[row] = events
        line = {
            "protocol": PROTOCOL,
            "game": number,
            "first": is_first,
            "players": players,
            "chair": chair,
            "turn": turn,
            "pond": pond,
            "hand": hand,
            "counts": counts,
            "asks": ask,
            "books": books,
            "knowledge": known,
            "draws": draws,
            "random": random,
            "events": list(map(event, log[since:events, row].tolist())),
        }
        if is_first:
            line["rules"] = rules
            line["parameters"] = parameters
        yield orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def _as_json(array: Ints) -> Iterator[orjson.Fragment]:
    """Yield each game's part of an array as JSON. It is far quicker to write them all at once."""
    opening = b"[" * (array.ndim - 1)
    closing = b"]" * (array.ndim - 1)
    whole = orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY)
    parted = whole[1:-1].replace(closing + b"," + opening, closing + b"\n" + opening)
    return map(orjson.Fragment, parted.split(b"\n"))


def _without_padding(draws: Ints) -> Iterator[list[int]]:
    """Yield each game's draws, without the -1s before them."""
    for row, padding in zip(draws, (draws < 0).sum(axis=1).tolist(), strict=True):
        yield row[padding:].tolist()


@functools.lru_cache(2**16)
def _asks(targets: int, ranks: int) -> orjson.Fragment:
    """Return the legal asks as JSON, from sets of seats and ranks."""
    return orjson.Fragment(orjson.dumps(legal_asks(targets, ranks)))


@functools.lru_cache(2**16)
def _event(chair: int, players: int, word: int) -> orjson.Fragment:
    """Return a word of the log as JSON, with seats counted from a chair."""
    kind, player, target, rank, cards, turn = decode(word)
    fields = {
        "kind": _KINDS[kind],
        "player": (player - chair) % players,
        "target": -1 if target == NO_TARGET else (target - chair) % players,
        "rank": -1 if rank == NO_RANK else rank,
        "cards": cards,
        "turn": turn,
    }
    return orjson.Fragment(orjson.dumps(fields))


@functools.lru_cache(2**12)
def marks_in(answer: bytes) -> bytes:
    """Return a byte for each seat and rank, which is 1 for each ask in an answer."""
    try:
        found: Any = orjson.loads(answer)
    except orjson.JSONDecodeError:
        raise ProgramError(
            f"wrote {quoted(answer)}, which is not JSON. Only answers go to standard output: "
            "write anything else to standard error"
        ) from None
    marks = bytearray(len(_ASKS))
    try:
        asks: list[Ask] = found if isinstance(found[0], list) else [found]
        for target, rank in asks:
            marks[_ASKS[target, rank]] = 1
    except (TypeError, ValueError, LookupError):
        raise ProgramError(
            f"answered {quoted(answer)}; expected [target, rank], or a list of those, "
            "from the line's asks"
        ) from None
    return bytes(marks)
