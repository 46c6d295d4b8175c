"""The file in which a solution is kept."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np

from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import logger
from gofish_lab.quantum.engine.rules import ENGINE_VERSION, Rules
from gofish_lab.quantum.solver.values import Solution, StateValues, summary, values_of

CACHE_VERSION = 1


def save_solution(path: Path, solution: Solution) -> None:
    header = {"format_version": CACHE_VERSION, "engine_version": ENGINE_VERSION}
    data = io.BytesIO()
    np.savez(data, header=json.dumps(header | summary(solution)), **vars(values_of(solution)))
    write_atomic(path, data.getvalue())


def load_solution(path: Path, players: int, rules: Rules) -> Solution | None:
    """Read a cached solution, or return None if it is missing, outdated or damaged.

    The zip format's checksums catch damage.
    """
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].item())
            versions = header.pop("format_version"), header.pop("engine_version")
            if versions != (CACHE_VERSION, ENGINE_VERSION):
                logger.info("The cached solution is from another version, and will be replaced.")
                return None
            header |= {k: tuple(v) for k, v in header.items() if isinstance(v, list)}
            table = StateValues(stored["keys"], stored["verdicts"], stored["chances"])
            solution = Solution(**header, _values=table)
            if (solution.players, solution.rules) == (players, str(rules)):
                return solution
    except FileNotFoundError:
        return None
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        pass
    logger.warning("%s is damaged, and will be replaced", path)
    return None
