"""The two games, behind the one interface that a tournament needs."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.loading.code import Loadable

_MODULES = {"classic": "gofish_lab.classic.arena", "quantum": "gofish_lab.quantum.arena"}


class AnyRules(Protocol):
    """A rule set of either game. `str` gives its one spelling, by which cells name it."""

    def check(self, players: int) -> None: ...


class AnyBot(Loadable, Protocol):
    """A bot of either game."""

    @property
    def fingerprint(self) -> str: ...

    @property
    def is_named(self) -> bool: ...

    @property
    def compiled(self) -> bool: ...

    @property
    def check(self) -> Callable[..., None]:
        """Given rules and a number of players, it refuses a table that the bot cannot play."""


class Arena(Protocol):
    """What each game's `arena` module offers."""

    BUILT_IN: Mapping[str, str]
    ENGINE_VERSION: int

    def parse_rules(self, rules: object) -> AnyRules: ...

    def resolve_bot(self, bot: object, base: Path) -> AnyBot: ...

    def varied(self, bot: AnyBot, values: Mapping[str, float], *, reload: bool = False) -> AnyBot:
        """The same bot with other parameters. A user's files are run again only with `reload`."""

    def warm_up(self) -> None:
        """Compile what users' bots need, once, before many workers would each do so."""

    def play_games(
        self,
        bots: Sequence[AnyBot],
        seatings: NDArray[np.integer],
        rules: AnyRules,
        seed: int,
        first: int,
        count: int,
    ) -> Outcomes: ...


def game_name(text: object) -> str:
    name = str(text).strip().lower()
    if name not in _MODULES:
        raise UsageError(f"unknown game '{text}'; {suggest(name, _MODULES)}")
    return name


def arena(game: str) -> Arena:
    return cast(Arena, importlib.import_module(_MODULES[game_name(game)]))


def bot(spec: object, *, game: str = defaults.GAME) -> Any:
    """Any bot as an object, to call on a view inside another bot, or to give in place of its spec.

    On a batched view it returns scores, and on a per-game view its `(target, rank)`. A quantum bot
    returns its ask or answer, whichever is due.
    """
    return arena(game).resolve_bot(spec, Path())
