"""Time this tree beside another commit on one core, and check that both get the same results.

    python -m benchmarks.beside COMMIT [BOT ...]

A bot is a name in `bots.py`, or `train`. Each tree has a process, and the two take turns.
"""

import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

_TREE = Path(__file__).resolve().parents[1]
_RESULTS = ["strength", "ci_low", "ci_high", "mean_books", "mean_asks", "hit_rate"]
_ROUNDS = 5
_TRAINING_GAMES = 8_000


def compare(commit: str, names: list[str]) -> None:
    """Print each bot's rate in this tree, as a multiple of its rate at the commit."""
    with tempfile.TemporaryDirectory() as other:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", _TREE, other], check=True)
        subprocess.run(["git", "-C", other, "checkout", "--quiet", commit], check=True)
        with _timer(Path(other)) as before, _timer(_TREE) as after:
            print("| bot | 2 players | 3 players | 4 players |\n| --- | ---: | ---: | ---: |")
            for name in names:
                cells = [_ratio(before, after, name, players) for players in (2, 3, 4)]
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _timer(tree: Path) -> subprocess.Popen[str]:
    """Start a process that times the package in a tree, on the bots of this one."""
    start = f"import gofish_lab, sys; sys.path[0] = {str(_TREE)!r}; import benchmarks.beside as b"
    return subprocess.Popen(
        [sys.executable, "-c", f"{start}; b.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=tree,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )


def _ratio(
    before: subprocess.Popen[str], after: subprocess.Popen[str], name: str, players: int
) -> str:
    """Return the median ratio of two timers' seconds, after a first round that compiles."""
    ratios = []
    for _ in range(1 + _ROUNDS):
        old_seconds, old_results = _timed(before, name, players)
        new_seconds, new_results = _timed(after, name, players)
        if new_results != old_results:
            sys.exit(f"{name} gets other results at {players} players")
        ratios.append(old_seconds / new_seconds)
    return f"{median(ratios[1:]):.2f}"


def _timed(timer: subprocess.Popen[str], name: str, players: int) -> tuple[float, str]:
    """Have a timer do one run, and return its seconds and a digest of its results."""
    assert timer.stdin
    assert timer.stdout
    print(json.dumps([name, players]), file=timer.stdin, flush=True)
    return json.loads(timer.stdout.readline())


def serve() -> None:
    """Answer each request of `_timed`."""
    import gofish_lab as gl
    from benchmarks.bots import BY_NAME, GAMES

    logging.getLogger("gofish_lab").setLevel(logging.ERROR)
    for name, players in map(json.loads, sys.stdin):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            if name == "train":
                policy = Path(folder, "policy.json")
                gl.train(players=players, games=_TRAINING_GAMES, deals=1, out=policy, jobs=1)
                results = str(json.loads(policy.read_text())["weights"])
            else:
                bot = BY_NAME[name]
                found = gl.match(bot, players=players, deals=GAMES[bot] // players, jobs=1)
                results = found[_RESULTS].to_csv()
            seconds = time.perf_counter() - started
        print(json.dumps([seconds, hashlib.sha256(results.encode()).hexdigest()]), flush=True)


if __name__ == "__main__":
    from benchmarks.bots import BY_NAME

    every_name = [*BY_NAME, "train"]
    if not sys.argv[1:] or not set(sys.argv[2:]) <= set(every_name):
        sys.exit(f"give a commit, and then any of {', '.join(every_name)}")
    compare(sys.argv[1], sys.argv[2:] or every_name)
