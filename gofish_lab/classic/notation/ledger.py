"""One player's account of where the cards went, which turns what they saw into clues."""

from collections.abc import Sequence
from dataclasses import dataclass

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.classic.engine.rules import Rules
from gofish_lab.classic.knowledge.clues import Clue, find_deck
from gofish_lab.classic.wording.words import PLURALS, SINGULARS


@dataclass
class _Holding:
    """One player's cards of one rank.

    Attributes
    ----------
    seen
        The cards that were seen to arrive. It is negative after a book at the deal, whose cards are
        among `positions`.
    positions
        The deck's positions, as a bit mask, of the unseen cards that the player has taken since the
        holding was last empty.
    least
        The fewest cards that the holding can have.
    line
        The last line that told anything of it.
    """

    seen: int = 0
    positions: int = 0
    least: int = 0
    line: int = 0


class Ledger:
    """Collects what a transcript says of the cards, as clues to the deck.

    Each of `takes`, `asks`, `lays` and `lays_from_deal` records one event, and raises `UsageError`
    if it plainly clashes with an earlier one.
    """

    def __init__(self, players: Sequence[str], rules: Rules) -> None:
        self._players = players
        self._book_size, self._ranks = rules.book_size, rules.ranks
        self._holdings = [[_Holding() for _ in range(rules.ranks)] for _ in players]
        self._laid, self._sizes = [0] * rules.ranks, [0] * len(players)
        self._clues: dict[Clue, None] = {}
        self.line = 0

    @property
    def clues(self) -> list[Clue]:
        """All that is known of the deck so far."""
        return [*self._clues, *self._no_books().values()]

    def books_left_out(self) -> list[str]:
        """Return each unwritten book that would let a deck fit, such as `Bo had laid fours`."""
        return [
            f"{self._players[player]} had laid {PLURALS[rank]}"
            for (player, rank), doubted in self._no_books().items()
            if find_deck([clue for clue in self.clues if clue != doubted], self._ranks)
        ]

    def _no_books(self) -> dict[tuple[int, int], Clue]:
        """Return the clues which say that no hand holds a book, by player and rank."""
        return {
            (player, rank): Clue(rank, held.positions, 0, self._book_size - 1 - held.seen)
            for player, hand in enumerate(self._holdings)
            for rank, held in enumerate(hand)
            if min(held.positions.bit_count(), 4) + held.seen >= self._book_size
        }

    def hand_size(self, player: int) -> int:
        return self._sizes[player]

    def has_book(self, player: int, rank: int) -> bool:
        """Return whether a player is known to hold a whole book of a rank."""
        return self._holdings[player][rank].least >= self._book_size

    def takes(self, player: int, position: int, rank: int = -1, but: int = -1) -> None:
        """Record that a player takes the card at a position of the deck.

        The card is of `rank` if that is given, and is not of the rank `but`.
        """
        self._sizes[player] += 1
        if rank >= 0:
            self._clues[Clue(rank, 1 << position, 1, 1)] = None
            self._gains(player, rank, 1)
            return
        for other, held in enumerate(self._holdings[player]):
            held.positions |= 1 << position
            if other == but:
                self._clues[Clue(but, 1 << position, 0, 0)] = None

    def asks(self, player: int, target: int, rank: int, cards: int) -> None:
        """Record an ask, and the cards that it took."""
        self._note_holding(player, rank, 1, 4, f"ask for {PLURALS[rank]}")
        doing = f"give {_so_many(cards, rank)}" if cards else f"say 'go fish' to {PLURALS[rank]}"
        if cards >= self._book_size:
            raise UsageError(f"{self._players[target]} cannot {doing}: that would be a book")
        self._gives_up(target, rank, cards, doing)
        self._sizes[player] += cards
        self._gains(player, rank, cards)

    def lays(self, player: int, rank: int) -> None:
        """Record a book that is laid in play."""
        self._gives_up(player, rank, self._book_size, f"lay {PLURALS[rank]}")
        self._laid[rank] += self._book_size

    def lays_from_deal(self, player: int, rank: int) -> None:
        """Record a book that is laid from the deal. In pairs, more of the rank may stay in hand."""
        held, size = self._holdings[player][rank], self._book_size
        self._note_holding(player, rank, size, 4, f"lay {PLURALS[rank]}")
        held.seen, held.least = held.seen - size, held.least - size
        self._sizes[player] -= size
        self._laid[rank] += size

    def _gains(self, player: int, rank: int, cards: int) -> None:
        """Record that a player is seen to gain cards of a rank."""
        held = self._holdings[player][rank]
        held.seen += cards
        held.least += cards
        held.line = self.line
        self._check_at_most_four(rank)

    def _gives_up(self, player: int, rank: int, cards: int, doing: str) -> None:
        """Record that a player had exactly so many cards of a rank, and now has none."""
        self._note_holding(player, rank, cards, cards, doing)
        self._holdings[player][rank] = _Holding(line=self.line)
        self._sizes[player] -= cards

    def _note_holding(self, player: int, rank: int, least: int, most: int, doing: str) -> None:
        """Record that a player holds from `least` to `most` cards of a rank.

        If that cannot be, the error says that they cannot be `doing` what the line says.
        """
        name, held = self._players[player], self._holdings[player][rank]
        room = held.seen + held.positions.bit_count()
        if held.least > most or room < least:
            bound = held.least if held.least > most else room
            side = "at least " if held.least > most else "at most "
            holding = f"{side if held.least < room else ''}{_so_many(bound, rank)}"
            since = f", as of line {held.line}" if 0 < held.line < self.line else ""
            raise UsageError(f"{name} cannot {doing}, holding {holding}{since}")
        if held.positions and (least > held.least or most == least):
            bounds = max(least - held.seen, 0), most - held.seen
            self._clues[Clue(rank, held.positions, *bounds)] = None
        held.least, held.line = max(held.least, least), self.line
        self._check_at_most_four(rank)
        if sum(other.least for other in self._holdings[player]) > self._sizes[player]:
            known = [_so_many(h.least, r) for r, h in enumerate(self._holdings[player]) if h.least]
            raise UsageError(
                f"{name} would hold {listed(known)}, in a hand of {self._sizes[player]}"
            )

    def _check_at_most_four(self, rank: int) -> None:
        """Raise `UsageError` if more than four cards of a rank are accounted for."""
        each = {name: h[rank] for name, h in zip(self._players, self._holdings, strict=True)}
        if sum(held.least for held in each.values()) + self._laid[rank] > 4:
            where = [
                f"{h.least} with {name} (line {h.line})" for name, h in each.items() if h.least
            ]
            if self._laid[rank]:
                where.append(f"{self._laid[rank]} laid")
            raise UsageError(f"that makes over four {PLURALS[rank]}: {listed(where)}")


def _so_many(cards: int, rank: int) -> str:
    """Return a count of cards in words, such as `no fours` or `1 four`."""
    return f"{cards or 'no'} {(SINGULARS if cards == 1 else PLURALS)[rank]}"
