"""Explaining a difference, and exporting decisions."""

import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq

import gofish_lab as gl
from benchmarks.timing import Rows, command, process


def explaining() -> Rows:
    rows = [["what", "result"]]
    gl.explain("expert", "sharp", baseline="sharp", players=3, deals=10)  # This compiles it.
    for deals in 12_000, 100_000:
        args = "expert", "sharp", "--baseline", "sharp", "--players", 3, "--deals", deals
        cost, started = command("explain", *args), time.perf_counter()
        parts = gl.explain("expert", "sharp", baseline="sharp", players=3, deals=deals).parts
        reach, seconds = (parts.ci_high - parts.contribution).max(), time.perf_counter() - started
        found = f"every part to ±{reach:.1f} in {cost.seconds:.0f} s, {cost.megabytes:.0f} MB"
        what = f"`explain`, `expert` against Sharp at 3 players, {deals:,} deals"
        rows.append([what, f"{found}; {seconds:.0f} s from Python"])

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.parquet")
        for deals, observations in (17_000, False), (17_000, True), (85_000, True):
            options = f"players=3, deals={deals}, observations={observations}, out={str(file)!r}"
            call = f"gl.decisions('expert', 'sharp', baseline='sharp', {options})"
            cost = process("-c", f"import gofish_lab as gl; {call}")
            what = f"{pq.read_metadata(file).num_rows / 1e6:.1f} million decisions to Parquet"
            found = f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"
            rows.append([what + ", with observations" * observations, found])
    return rows
