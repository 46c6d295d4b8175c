"""Everything that the referee knows at one point of a game."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from gofish_lab.quantum.refereeing.clash import Paradox

Counts: TypeAlias = dict[str, dict[str, int]]  # by player, and then by suit


@dataclass(frozen=True)
class LegalAsk:
    target: str
    suit: str | None  # None stands for a suit yet to be named.


@dataclass(frozen=True)
class UnnamedSuits:
    """The suits with no name yet. Nothing tells them apart, so they share each player's range."""

    suits: int
    min: dict[str, int]
    max: dict[str, int]


@dataclass(frozen=True)
class Status:
    """What the referee knows. The fields are the keys of `Game.status()` and of the JSON."""

    turn: int
    winner: str | None
    reason: str | None
    paradox: Paradox | None
    worlds: int | None
    mover: str | None
    legal_asks: list[LegalAsk]
    legal_answers: list[str]
    forced_answer: str | None
    hand_sizes: dict[str, int]
    min: Counts
    max: Counts
    unnamed: UnnamedSuits

    def as_dict(self) -> dict[str, Any]:
        return asdict(self) | {"paradox": self.paradox and str(self.paradox)}

    def ranges(self, player: str) -> Iterator[tuple[str | None, int, int]]:
        """Yield a player's (suit, least, most) for each named suit, then for any unnamed one."""
        for suit, low in self.min[player].items():
            yield suit, low, self.max[player][suit]
        if self.unnamed.suits:
            yield None, self.unnamed.min[player], self.unnamed.max[player]
