"""CMA-ES over a box of ranges, on a budget of games."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gofish_lab.base.errors import UsageError
from gofish_lab.research.tuning.ranges import Range

Values = dict[str, float]

_STEP = 0.25  # of each range at first, or else one whole number if that is more
_OVERHANG = 0.1  # A real is searched this far past each end, so that its centre can reach one.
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
    centre: dict[str, int | float]  # of the search, afterwards


def schedule_for(games: int, parameters: int, games_a_deal: int) -> Schedule:
    """Share a budget of games out among generations, candidates and deals.

    Noise calls for twice the library's usual number of candidates.
    """
    candidates = 2 * (4 + int(3 * math.log(parameters)))
    if not (deals := games // (candidates * games_a_deal)):
        raise UsageError(
            f"games must be at least {candidates * games_a_deal:,}, for one deal of each of "
            f"{candidates} candidates, not {games:,}"
        )
    usual = 20 + 4 * parameters
    generations = min(max(usual, deals // _FULL_DEALS), 10 * usual, max(deals // _FEWEST_DEALS, 1))
    return Schedule(generations, candidates, deals // generations)


class Search:
    """CMA-ES, whose state follows from the seed and the generations that it has been told."""

    def __init__(self, ranges: Sequence[Range], candidates: int, seed: int) -> None:
        from cmaes import CMAwM  # It imports SciPy's statistics, which is slow.

        self._ranges = ranges
        steps = np.array([r.step for r in ranges])
        self._cma = CMAwM(
            mean=np.array([r.fraction_of(r.start) for r in ranges], np.float64),
            sigma=_STEP,
            bounds=np.array([(0, 1) if r.step else (-_OVERHANG, 1 + _OVERHANG) for r in ranges]),
            steps=steps,
            cov=np.diag(np.maximum(steps / _STEP, 1) ** 2),
            seed=int(np.random.SeedSequence(seed).generate_state(1)[0]),
            population_size=candidates,
        )

    def ask(self) -> tuple[list[Values], list[list[float]]]:
        """Return the next candidates, and the points that stand for them."""
        asked = [self._cma.ask() for _ in range(self._cma.population_size)]
        candidates = [values_at(self._ranges, played) for played, _ in asked]
        return candidates, [point.tolist() for _, point in asked]

    def tell(self, points: list[list[float]], strengths: list[float]) -> Generation:
        """Move the search towards the stronger candidates, unless all played alike."""
        if len(set(strengths)) > 1:
            self._cma.tell([(np.array(x), -y) for x, y in zip(points, strengths, strict=True)])
        return Generation(points, strengths, values_at(self._ranges, self._cma.mean))


def values_at(ranges: Sequence[Range], point: Iterable[float]) -> Values:
    """Turn a fraction of the way along each range into the parameters' values."""
    return {r.name: r.value_at(fraction) for r, fraction in zip(ranges, point, strict=True)}
