"""All that decides one game of a tournament."""

from collections.abc import Sequence
from typing import NamedTuple

from gofish_lab.tournament.arenas import AnyBot, AnyRules


class TournamentGame(NamedTuple):
    game: str
    chairs: Sequence[AnyBot]
    rules: AnyRules
    seed: int
    deal: int
    seating: int
