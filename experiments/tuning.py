"""The search that gave `pool.toml` its tuned bot."""

import contextlib
from pathlib import Path

import gofish_lab as gl

RANGES = {"held": (-2, 2), "known": (-4, 4), "haul": (-4, 4), "later": (-1, 1)}


def tune(out: Path, force: bool = False) -> gl.Tuning:
    with contextlib.chdir(Path(__file__).parent):
        return gl.tune("weighted.py:weighted", RANGES, "sharp", players=3, out=out, force=force)
