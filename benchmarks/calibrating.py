"""Calibrating five levels at three table sizes, and what a skill costs `master`."""

from functools import partial

import gofish_lab as gl
from benchmarks.timing import Rows, command, interleaved

DIALS = {
    "`master`'s skill": ["--wins", "70,60,50,40,30"],
    "`half_life`": ["memory", "--range", "half_life=0.1:100", "--wins", "50,47,45,42,40"],
}


def calibrating() -> Rows:
    rows = [["what", "result"]]
    gl.match("casual", ["master", "memory(half_life=1)"], deals=1)  # This compiles them.
    for dial, args in DIALS.items():
        cost = command("calibrate", *args, "--players", "2,3,4")
        rows.append([f"five levels at 2, 3 and 4 players, by {dial}", f"{cost.seconds:.0f} s"])
    for players in 2, 3, 4:
        match = partial(gl.match, "casual", players=players, deals=3000, jobs=1)
        fields = "master", "master(skill=1)"
        plain, drawing = interleaved({field: partial(match, field) for field in fields}).values()
        what = f"a field of `master(skill=1)` at {players} players, against one of `master`"
        rows.append([what, f"{drawing / plain - 1:+.0%} time"])
    return rows
