"""The types of what users pass."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Protocol, TypeAlias

from typing_extensions import TypeVar  # Python has its `default` from 3.13.

from gofish_lab.classic.engine import rules as classic
from gofish_lab.quantum.engine import rules as quantum

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Asker(Protocol):
    """An object that plays through its `ask` method."""

    @property
    def ask(self) -> Callable[..., object]:
        """The method that is given each view."""


BotLike: TypeAlias = str | Callable[..., object] | Asker  # a spec, function, class or object
Bots: TypeAlias = BotLike | Mapping[str, BotLike] | Iterable[BotLike | Mapping[str, BotLike]]
FieldLike: TypeAlias = BotLike | Sequence[BotLike]  # one bot for every other chair, or one for each
Fields: TypeAlias = BotLike | Mapping[str, BotLike] | Iterable[FieldLike | Mapping[str, BotLike]]
MeasureLike: TypeAlias = str | Callable[..., object]  # a spec, or a function of finished games
Measures: TypeAlias = MeasureLike | Mapping[str, MeasureLike] | Iterable[MeasureLike]
Players: TypeAlias = int | Iterable[int]
RulesLike: TypeAlias = str | classic.Rules | quantum.Rules
RuleSets: TypeAlias = RulesLike | Iterable[RulesLike]
StrPath: TypeAlias = str | PathLike[str]

# What `plot` returns: the axes that it was given, or else a new figure.
AxesOrFigure = TypeVar("AxesOrFigure", bound="Axes | Iterable[Axes] | Figure", default="Figure")
