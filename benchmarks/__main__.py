"""Run the benchmarks that are named, or else all but the last three, which take longest."""

import os
import platform
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import (
    calibrating,
    costly,
    environments,
    explaining,
    fitting,
    measures,
    programs,
    quantum,
    research,
    scale,
    speed,
    training,
    web,
)

SECTIONS = {
    "speed": speed.speed,
    "scale": scale.scale,
    "startup": scale.startup,
    "measures": measures.measures,
    "programs": programs.programs,
    "league": programs.league,
    "overlap": costly.overlap,
    "research": research.research,
    "explaining": explaining.explaining,
    "fitting": fitting.fitting,
    "calibrating": calibrating.calibrating,
    "environments": environments.environments,
    "web": web.web,
    "quantum": quantum.quantum,
    "rollouts": costly.rollouts,
    "training": training.training,
    "solve4": quantum.solve_four,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(SECTIONS):
        sys.exit(f"choose from {', '.join(SECTIONS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or list(SECTIONS)[:-3]:
        header, *rows = SECTIONS[name]()
        print(f"\n## {name}\n")
        for row in header, ["---"] * len(header), *rows:
            print(f"| {' | '.join(row)} |", flush=True)
