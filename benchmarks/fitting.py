"""Fitting memories, and what reading the opponents' asks adds to an analysis."""

import tempfile
from functools import partial
from pathlib import Path

import gofish_lab as gl
from benchmarks.timing import Rows, command, interleaved

PLAYER = "memory(half_life=4, lapse=0.1)"


def fitting() -> Rows:
    rows = [["what", "result"]]
    gl.fit(gl.events(PLAYER, players=3, deals=1))  # This compiles it.
    with tempfile.TemporaryDirectory() as folder:
        for games in 50, 1000:
            events = gl.events(PLAYER, players=3, deals=games // 3 + 1).query(f"game_id < {games}")
            is_hidden = ~events.shown & (events.player != events.chair)
            events["rank"] = events["rank"].mask(is_hidden)
            events.to_csv(file := Path(folder, "games.csv"), index=False)
            cost = command("fit", file)
            what = f"`fit`, {games:,} three-player games with only the player's cards"
            rows.append([what, f"{cost.seconds:.0f} s, {cost.megabytes:.0f} MB"])

    for players in 2, 3, 4:
        ratios = []
        times = []
        for ask in 5, 15, 25, 35, 45:
            text = gl.replay("sharp", "sharp", players=players, deal=ask).transcript(ask=ask)
            asks = gl.position(text).asks
            seconds = interleaved({"weighed": asks, "plain": partial(asks, lapse=1)})
            ratios.append(seconds["weighed"] / seconds["plain"])
            times.append(seconds["weighed"])
        ratio = f"{min(ratios):.1f} to {max(ratios):.1f}"
        what = f"rating the asks of five positions at {players} players"
        rows.append([what, f"{max(times):.1f} s at most, {ratio} times as long as at `lapse=1`"])
    return rows
