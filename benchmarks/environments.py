"""The Gymnasium vector environment beside `BatchEnv`, with the cheapest of policies."""

import gymnasium

from benchmarks.timing import Rows, interleaved
from gofish_lab.env import BatchEnv

_RESETS = 3


def environments() -> Rows:
    rows = [["games at once", "field", "`BatchEnv`, steps a second", "Gymnasium", "ratio"]]
    for games, field in (16, "sharp"), (256, "sharp"), (4096, "sharp"), (4096, "expert"):
        batch, vector = _rates(games, field)
        rates = f"{batch:,.0f}", f"{vector:,.0f}", f"{vector / batch:.0%}"
        rows.append([f"{games:,}", f"`{field}`", *rates])
    return rows


def _rates(games: int, field: str) -> tuple[float, float]:
    """A step is an ask that is played, so games that wait or restart do not count."""
    batch, steps = BatchEnv(games, 3, field=field), {}
    vector = gymnasium.make_vec("GoFish-v0", games, players=3, field=field)
    vector.reset(seed=0)

    def play_batches() -> None:
        steps["batch"] = 0
        for seed in range(_RESETS):
            step = batch.reset(None if seed else 0)
            while not step.done.all():
                steps["batch"] += games - step.done.sum()
                step = batch.step(step.action_mask.argmax(axis=1))

    def play_on() -> None:
        steps["vector"] = 0
        while steps["vector"] < steps["batch"]:
            _, _, ended, stalled, _ = vector.step(vector.unwrapped.action_masks().argmax(axis=1))
            steps["vector"] += games - (ended | stalled).sum()

    seconds = interleaved({"batch": play_batches, "vector": play_on}, rounds=7)
    return steps["batch"] / seconds["batch"], steps["vector"] / seconds["vector"]
