"""The users' bots that are timed, and the games that each bot plays in one run."""

from typing import Any

import numpy as np

import gofish_lab as gl

MODELS = "half_life=4", "capacity=4", "attention=0.5", "facts=holds"


@gl.compiled
def compiled_hoarder(view: Any, target: int, rank: int, weight: float = 10.0) -> float:
    return view.hand[rank] + weight * (view.knowledge()[target, rank] == gl.HOLDS)


@gl.compiled
def last_draw(view: Any, target: int, rank: int) -> float:
    draws = view.draws
    return len(draws) > 0 and draws[-1] == rank


@gl.compiled
def most_proven(view: Any, target: int, rank: int) -> float:
    return view.proven[target, rank]


@gl.compiled
def deducer(view: Any, target: int, rank: int, held: float = 0.0, told: float = 0.0) -> float:
    is_told = view.knowledge()[0, rank] == gl.HOLDS
    return view.deduction().chance[target, rank] + held * view.hand[rank] + told * is_told


def hoarder(view: Any) -> np.ndarray:
    return view.hand[:, None, :] + 10 * (view.knowledge() == gl.HOLDS)


def batched_deducer(view: Any, held: float = 0.0, haul: float = 0.0) -> np.ndarray:
    odds = view.deduction()
    return odds.chance + held * view.hand[:, None, :] + haul * odds.expected


@gl.per_game
def first(view: Any) -> tuple[int, int]:
    known = view.knowledge()
    sure = [ask for ask in view.asks if known[ask] == gl.HOLDS]
    return view.choice(sure or view.asks)


GAMES: dict[Any, int] = {
    **dict.fromkeys(("random", "casual", "steady", "sharp"), 1_200_000),
    **{f"memory({model})": 360_000 for model in MODELS},
    compiled_hoarder: 360_000,
    last_draw: 180_000,
    most_proven: 180_000,
    deducer: 60_000,
    hoarder: 120_000,
    batched_deducer: 36_000,
    first: 6_000,
    "counter": 60_000,
    "expert": 60_000,
    "master": 24_000,
}
BY_NAME = {getattr(bot, "__name__", bot): bot for bot in GAMES}
