"""Cards, events and results in words."""

from collections.abc import Sequence

from gofish_lab.base.text import counted, listed
from gofish_lab.classic.engine.events import ASK, DEALT_BOOK, DRAW, Event
from gofish_lab.classic.engine.rules import RANK_NAMES

YOU = "You"

SINGULARS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
PLURALS = tuple(f"{word}{'es' if word == 'six' else 's'}" for word in SINGULARS)
RANK_OF = {
    word: rank
    for rank, name in enumerate(map(str.lower, RANK_NAMES))
    for word in (name, f"{name}s", f"{name}'s", SINGULARS[rank], PLURALS[rank])
} | {"t": 9}


def cards(counts: Sequence[int]) -> str:
    """Return a hand as text, such as `A 7 7 Q`, from a count for each rank."""
    return " ".join(name for name, n in zip(RANK_NAMES, counts, strict=True) for _ in range(n))


def percent(chance: float) -> int:
    """Round a chance to a whole percentage, which is 0 or 100 only if it is certain."""
    return round(100 * (chance if chance in (0, 1) else min(max(chance, 0.01), 0.99)))


def chance_in_words(chance: float) -> str:
    """Return a chance as `about 40%`, or without `about` if it is certain."""
    return f"about {percent(chance)}%" if 0 < chance < 1 else f"{percent(chance)}%"


def sentence(event: Event, names: Sequence[str], drawn: int = -1) -> str:
    """Return an event as a sentence. `drawn` is a hidden draw's rank, if the reader knows it."""
    who = names[event.player]
    ending = "" if who == YOU else "s"
    if event.kind == ASK:
        whom = "you" if names[event.target] == YOU else names[event.target]
        answer = f"get{ending} {event.cards}" if event.cards else "go fish"
        return f"{who} ask{ending} {whom} for {PLURALS[event.rank]}: {answer}."
    if event.kind == DRAW:
        rank = max(event.rank, drawn)
        card = "card" if rank < 0 else SINGULARS[rank]
        shown = f" and show{ending} it" if event.rank >= 0 else ""
        return f"{who} draw{ending} {'an' if card[0] in 'ae' else 'a'} {card}{shown}."
    dealt = " from the deal" if event.kind == DEALT_BOOK else ""
    return f"{who} lay{ending} a book of {PLURALS[event.rank]}{dealt}."


def result(books: Sequence[int], names: Sequence[str], is_stalled: bool) -> str:
    """Return the sentences that say who won."""
    winners = [name for name, n in zip(names, books, strict=True) if n == max(books)]
    winners.sort(key=lambda name: name != YOU)
    start = "The game stalled, and is scored as it stands. " if is_stalled else ""
    if len(winners) > 1:
        return f"{start}It is a tie: {listed(winners)} have {counted(max(books), 'book')} each."
    verb = "win" if winners[0] == YOU else "wins"
    return f"{start}{winners[0]} {verb} with {counted(max(books), 'book')}."
