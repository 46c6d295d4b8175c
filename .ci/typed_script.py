"""A user's script. It must run, and pass `mypy --strict`, against the installed package."""

from pathlib import Path
from typing import assert_type

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

import gofish_lab as gl
from gofish_lab import quantum


def holder(view: gl.View, weight: float = 0.5) -> NDArray[np.float64]:
    scores: NDArray[np.float64] = gl.bot("sharp")(view) + weight * view.hand[:, None, :]
    return scores


@gl.per_game
class MostHeld:
    def ask(self, view: gl.GameView) -> tuple[int, int]:
        assert_type(view.rules, gl.Rules)
        return max(view.asks, key=lambda ask: int(view.hand[ask[1]]))


@gl.per_game(concurrency=4)
async def talker(view: gl.GameView) -> tuple[int, int]:
    return view.parse(view.describe(log=False, panel=True)) or view.choice(view.asks)


def study() -> None:
    assert_type(gl.match(talker, deals=3, rollouts=2), pd.DataFrame)
    assert_type(gl.__version__, str)
    rows = gl.match(
        [holder, MostHeld], players=[2, 3], rules=gl.Rules(hand_size=4), deals=9, jobs=1
    )
    assert_type(rows, pd.DataFrame)
    named = {"Reference": "sharp"}
    gl.match([holder, "sharp"], [["casual", holder]], baseline=named, deals=2, jobs=1)
    axes = Figure().add_subplot()
    assert_type(gl.plot(rows[rows["players"] == 2], ax=axes), Axes)

    tuned = gl.tune(holder, {"weight": (-1, 1)}, "sharp", games=200, deals=9, jobs=1)
    assert_type(tuned, gl.Tuning)
    weight: float = tuned.parameters["weight"]
    assert -1 <= weight <= 1
    gl.tune("memory", {"facts": ["holds", "both"], "lapse": (0, 0.5)}, games=400, jobs=1)
    assert_type(tuned.plot(), Figure)

    levels = gl.calibrate("memory", {"lapse": (0, 1)}, wins=[45, 40], deals=9, jobs=1)
    assert_type(levels.levels, pd.DataFrame)

    best: gl.BotLike = tuned.best
    ranking = gl.rank({"Tuned": best, "Limited": gl.limit("sharp", events=6)}, deals=9, jobs=1)
    assert_type(ranking.ratings, pd.DataFrame)
    assert_type(gl.rank(["random", "sharp"], deals=9, anchor="sharp").dropped, pd.DataFrame)
    assert_type(ranking.to_json(), str)
    assert_type(gl.decisions("sharp", deals=2, jobs=1), pd.DataFrame)
    assert_type(gl.decisions("sharp", deals=2, jobs=1, out="typed.parquet"), Path)
    assert_type(gl.events("sharp", deals=2, jobs=1), pd.DataFrame)
    assert_type(gl.events("sharp", deals=2, jobs=1, out="typed.csv"), Path)
    assert_type(
        gl.match("sharp", deals=2, jobs=1, measures={"won": lambda games: games.share}),
        pd.DataFrame,
    )

    game = gl.replay("sharp", players=3)
    assert_type(game, gl.Replay)
    assert_type(game.view(1).deduction(), gl.Deduction)
    assert_type(gl.position(game.transcript(ask=9)).advice()["sharp"].rank, str)
    assert_type(gl.bot("random", game="quantum"), quantum.Bot)
    assert_type(gl.replay("random", game="quantum"), quantum.Game)


def mistakes() -> None:
    """Each must be caught before it runs: strict mypy refuses an `ignore` that hides nothing."""
    gl.match(3)  # type: ignore[arg-type]
    gl.match("sharp", job=2)  # type: ignore[call-arg]
    gl.train(jobs="two")  # type: ignore[arg-type]
    print(gl.exploit("sharp").best)  # type: ignore[attr-defined]
    print(gl.replay("sharp").view(1).cards)  # type: ignore[attr-defined]


if __name__ == "__main__":
    study()
