"""Cards, events and results in words, and asks from words."""

import re
from collections.abc import Sequence

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import counted, listed
from gofish_lab.bots.per_game import Event
from gofish_lab.engine.events import ASK, DEALT_BOOK, DRAW
from gofish_lab.engine.rules import RANK_NAMES

YOU = "You"

_SINGULARS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
PLURALS = tuple(f"{word}{'es' if word == 'six' else 's'}" for word in _SINGULARS)
_RANK_OF = {
    word: rank
    for rank, name in enumerate(map(str.lower, RANK_NAMES))
    for word in (name, f"{name}s", f"{name}'s", _SINGULARS[rank], PLURALS[rank])
} | {"t": 9}
_FILLERS = {"ask", "for", "any", "player"}


def cards(counts: Sequence[int]) -> str:
    """Such as `A 7 7 Q`, from a count for each rank."""
    return " ".join(name for name, n in zip(RANK_NAMES, counts, strict=True) for _ in range(n))


def sentence(event: Event, names: Sequence[str], drawn: int = -1) -> str:
    """Tell an event. `drawn` is the rank of a hidden draw, for a reader who may know it."""
    who = names[event.player]
    ending = "" if who == YOU else "s"
    if event.kind == ASK:
        whom = "you" if names[event.target] == YOU else names[event.target]
        answer = f"get{ending} {event.cards}" if event.cards else "go fish"
        return f"{who} ask{ending} {whom} for {PLURALS[event.rank]}: {answer}."
    if event.kind == DRAW:
        rank = max(event.rank, drawn)
        card = "card" if rank < 0 else _SINGULARS[rank]
        shown = f" and show{ending} it" * (event.rank >= 0)
        return f"{who} draw{ending} a{'n' * (card[0] in 'ae')} {card}{shown}."
    dealt = " from the deal" * (event.kind == DEALT_BOOK)
    return f"{who} lay{ending} a book of {PLURALS[event.rank]}{dealt}."


def result(books: Sequence[int], names: Sequence[str], is_stalled: bool) -> str:
    winners = [name for name, n in zip(names, books, strict=True) if n == max(books)]
    start = "The game stalled, and is scored as it stands. " * is_stalled
    if len(winners) > 1:
        return f"{start}It is a tie: {listed(winners)} have {counted(max(books), 'book')} each."
    return f"{start}{winners[0]} win{'s' * (winners[0] != YOU)} with {counted(max(books), 'book')}."


def read_ask(line: str, players: int) -> tuple[int, int]:
    """Read `2 q` as (seat, rank). The person is player 1, so player 2 is seat 1."""
    words = [w for w in re.findall(r"[^\s,.:?!]+", line.lower()) if w not in _FILLERS]
    if len(words) == 1 and players == 2 and words[0] in _RANK_OF:
        words.insert(0, "2")
    elif len(words) == 1 and words[0] not in _RANK_OF and words[0][1:] in _RANK_OF:
        words = [words[0][0], words[0][1:]]
    if len(words) != 2 or not re.fullmatch(r"p?[0-9]{1,3}", words[0]):
        wanted = "a rank, such as 'q'" if players == 2 else "a player and a rank, such as '2 q'"
        raise UsageError(f"Type {wanted}, or 'help'.")
    number = int(words[0].lstrip("p"))
    if number == 1:
        raise UsageError("You are player 1, and cannot ask yourself.")
    if not 1 < number <= players:
        raise UsageError(f"There is no player {number}; the table seats {players}.")
    if words[1] not in _RANK_OF:
        raise UsageError(f"'{words[1][:20]}' is not a rank; they are {' '.join(RANK_NAMES)}.")
    return number - 1, _RANK_OF[words[1]]
