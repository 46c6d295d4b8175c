"""The two games, behind the one interface that a tournament needs."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.engine.outcomes import Outcomes
from gofish_lab.loading.code import UserCode

_MODULES = {"classic": "gofish_lab.bots.arena", "quantum": "gofish_lab.quantum.arena"}


class Player(Protocol):
    """A bot of either game."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...

    @property
    def code(self) -> UserCode | None: ...

    @property
    def compiled(self) -> bool: ...

    @property
    def check(self) -> Callable[[Any, int], None]: ...


class Game(Protocol):
    """What an `arena` module offers. Its rules have `check(players)`, and `str` spells them."""

    BUILT_IN: Mapping[str, str]
    ENGINE_VERSION: int

    def parse_rules(self, rules: Any) -> Any: ...

    def resolve_bot(self, bot: Any, base: Path) -> Player: ...

    def warm_up(self) -> None:
        """Compile what users' bots need, once, before many workers would each do so."""

    def play_games(
        self,
        bots: Sequence[Player],
        seatings: NDArray[np.integer],
        rules: Any,
        seed: int,
        first: int,
        count: int,
    ) -> Outcomes: ...


def game_name(text: object) -> str:
    name = str(text).strip().lower()
    if name not in _MODULES:
        raise UsageError(f"unknown game '{text}'; {suggest(name, _MODULES)}")
    return name


def arena(game: str) -> Game:
    return cast(Game, importlib.import_module(_MODULES[game_name(game)]))
