"""The two games, behind the one interface that a tournament needs."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.outcomes import Outcomes
from gofish_lab.base.specs import Spec, Value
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
    def label(self) -> Spec: ...

    @property
    def is_named(self) -> bool: ...

    @property
    def compiled(self) -> bool: ...

    @property
    def check(self) -> Callable[..., None]:
        """A function of rules and a table size, which refuses any that the bot cannot play."""

    def __call__(self, view: Any) -> Any: ...


class Arena(Protocol):
    """What each game's `arena` module offers."""

    BUILT_IN: Mapping[str, str]
    ENGINE_VERSION: int

    def parse_rules(self, rules: object) -> AnyRules: ...

    def resolve_bot(self, bot: object, base: Path) -> AnyBot: ...

    def varied(self, bot: AnyBot, values: Mapping[str, Value], *, reload: bool = False) -> AnyBot:
        """Return the bot with other parameters. Only `reload` runs a user's files again."""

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
    """Return `classic` or `quantum`, however it was typed, or refuse anything else."""
    name = str(text).strip().lower()
    if name not in _MODULES:
        raise UsageError(f"unknown game '{text}'; {suggest(name, _MODULES)}")
    return name


def arena(game: str) -> Arena:
    """Return the module through which a tournament plays a game."""
    return cast(Arena, importlib.import_module(_MODULES[game_name(game)]))
