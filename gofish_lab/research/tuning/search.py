"""CMA-ES over ranges and choices, on a budget of games."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.research.tuning.ranges import Choice, Option, Range, Searched

Values = dict[str, Option]
Fractions = NDArray[np.float64]

_STEP = 0.25  # of each range at first, or else one whole number if that is more
_OVERHANG = 0.1  # A real is searched this far past each end, so that its centre can reach one.
_FADING = 0.85  # of an option's past chances, in each generation
_FEWEST_DEALS = 200  # for a candidate, where the budget allows more than one generation of them
_FULL_DEALS = 8192  # Past this, more games make more generations.


@dataclass(frozen=True)
class Schedule:
    generations: int
    candidates: int
    deals: int  # for each candidate, at each table


@dataclass(frozen=True)
class Generation:
    points: list[list[float]]  # for each candidate, its fraction of the way along each range
    strengths: list[float]
    centre: Values  # of the search, afterwards


def schedule_for(games: int, parameters: int, games_a_deal: int, options: int = 0) -> Schedule:
    """Share a budget of games out among generations, candidates and deals.

    Noise calls for twice the library's usual number of candidates. The longest choice, which has
    so many `options`, may call for more, or its best could be drawn too seldom to count.
    """
    candidates = 2 * max(4 + int(3 * math.log(parameters)), options)
    if not (deals := games // (candidates * games_a_deal)):
        raise UsageError(
            f"games must be at least {candidates * games_a_deal:,}, for one deal of each of "
            f"{candidates} candidates, not {games:,}"
        )
    usual = 20 + 4 * parameters
    generations = min(max(usual, deals // _FULL_DEALS), 10 * usual, max(deals // _FEWEST_DEALS, 1))
    return Schedule(generations, candidates, deals // generations)


class Search:
    """A search whose state follows from the seed and the generations that it has been told.

    As in CatCMA, numbers and choices have a distribution each, and one ranking moves both.
    """

    def __init__(self, ranges: Sequence[Searched], candidates: int, seed: int) -> None:
        self._ranges = ranges
        self._candidates = candidates
        seeds = np.random.SeedSequence(seed).generate_state(2).tolist()
        self._parts: list[tuple[list[int], _Numbers | _Choices]] = []  # each after its columns
        if numbers := {n: each for n, each in enumerate(ranges) if isinstance(each, Range)}:
            self._parts.append(([*numbers], _Numbers([*numbers.values()], candidates, seeds[0])))
        if choices := {n: each for n, each in enumerate(ranges) if isinstance(each, Choice)}:
            self._parts.append(([*choices], _Choices([*choices.values()], candidates, seeds[1])))

    def ask(self) -> tuple[list[Values], list[list[float]]]:
        """Return the next candidates, and the points that stand for them."""
        played, points = np.empty((2, self._candidates, len(self._ranges)))
        for row in range(self._candidates):
            for columns, part in self._parts:
                played[row, columns], points[row, columns] = part.ask()
        return [values_at(self._ranges, point) for point in played], points.tolist()

    def tell(self, points: list[list[float]], strengths: list[float]) -> Generation:
        """Move the search towards the stronger candidates, unless all played alike."""
        centre = np.empty(len(self._ranges))
        for columns, part in self._parts:
            if len(set(strengths)) > 1:
                part.tell(np.array(points)[:, columns], [-strength for strength in strengths])
            centre[columns] = part.centre
        return Generation(points, strengths, values_at(self._ranges, centre))


class _Numbers:
    """CMA-ES with margin, over the fraction of the way along each range."""

    def __init__(self, ranges: Sequence[Range], candidates: int, seed: int) -> None:
        from cmaes import CMAwM  # It imports SciPy's statistics, which is slow.

        steps = np.array([r.step for r in ranges])
        self._cma = CMAwM(
            mean=np.array([r.fraction_of(r.start) for r in ranges], np.float64),
            sigma=_STEP,
            bounds=np.array([(0, 1) if r.step else (-_OVERHANG, 1 + _OVERHANG) for r in ranges]),
            steps=steps,
            cov=np.diag(np.maximum(steps / _STEP, 1) ** 2),
            seed=seed,
            population_size=candidates,
        )

    @property
    def centre(self) -> Fractions:
        return self._cma.mean

    def ask(self) -> tuple[Fractions, Fractions]:
        """Return a candidate: as it is played, with whole numbers rounded, and as it was drawn."""
        return self._cma.ask()

    def tell(self, points: Fractions, losses: Sequence[float]) -> None:
        self._cma.tell(list(zip(points, losses, strict=True)))


class _Choices:
    """The categorical half of CatCMA with margin, which keeps a chance for each option."""

    def __init__(self, choices: Sequence[Choice], candidates: int, seed: int) -> None:
        from cmaes import CatCMAwM

        sizes = [len(choice.options) for choice in choices]
        self._last = np.array(sizes) - 1
        self._support = np.zeros((len(sizes), max(sizes)))  # each option's recent chances, summed
        for row, choice in zip(self._support, choices, strict=True):
            if choice.start in choice.options:
                row[choice.options.index(choice.start)] = 1e-9  # It breaks a tie.
        self._cma = CatCMAwM(c_space=sizes, population_size=candidates, seed=seed)

    @property
    def centre(self) -> Fractions:
        """The option of each choice that has lately been likeliest. One generation is too noisy."""
        return self._support.argmax(axis=1) / self._last

    def ask(self) -> tuple[Fractions, Fractions]:
        """Return a candidate twice, since it is played as it is drawn."""
        point = np.argmax(np.asarray(self._cma.ask().c), axis=1) / self._last
        return point, point

    def tell(self, points: Fractions, losses: Sequence[float]) -> None:
        one_hot = np.rint(points * self._last)[:, :, None] == np.arange(self._last.max() + 1)
        solutions = [self._cma.Solution(c=each) for each in one_hot]
        self._cma.tell(list(zip(solutions, losses, strict=True)))
        chances = self._cma._q  # noqa: SLF001 - the library has no public name for them
        self._support = _FADING * self._support + chances


def values_at(ranges: Sequence[Searched], point: Iterable[float]) -> Values:
    """Turn a fraction of the way along each range into the parameters' values."""
    return {r.name: r.value_at(fraction) for r, fraction in zip(ranges, point, strict=True)}
