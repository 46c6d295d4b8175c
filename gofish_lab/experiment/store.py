"""Reading a results folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gofish_lab.base.errors import UsageError
from gofish_lab.experiment import formats
from gofish_lab.experiment.estimates import Estimates, estimate
from gofish_lab.experiment.formats import DamagedError
from gofish_lab.experiment.study import Evidence, Study

MANIFEST, SUMS, SUMMARY, GAMES = "manifest.json", "sums.parquet", "summary.csv", "games.parquet"


@dataclass(frozen=True)
class Stored:
    folder: Path
    manifest: dict[str, Any]
    study: Study
    estimates: Estimates


def read_results(folder: Path) -> Stored:
    """Estimates come from the checksummed sums. The summary file is only a copy for other tools."""
    if not (folder / MANIFEST).is_file():
        raise UsageError(f"{folder} is not a results folder: it has no {MANIFEST}")
    manifest = formats.read_manifest(folder / MANIFEST)
    if not (finished := manifest["finished"]):
        raise UsageError(f"the run in {folder} is unfinished; run its config again to finish it")
    study = formats.study_from_json(manifest["study"])
    try:
        sums = formats.read_sums(folder / SUMS)
        for cell, deals in zip(study.cells, finished["cell_deals"], strict=True):
            if cell.key not in sums or sums[cell.key].last_cut(deals) != deals:
                raise DamagedError(folder / SUMS)
    except DamagedError as error:
        raise UsageError(f"{error}; run the config again to mend it") from None
    evidence = Evidence(sums, finished["cell_deals"], finished["pair_deals"])
    return Stored(folder, manifest, study, estimate(study, evidence))


def read_game_rows(folder: Path, manifest: dict[str, Any]) -> bytes:
    if not manifest["config"]["per_game"]:
        raise UsageError(f"{folder} has no per-game rows; set per_game in its config and run it")
    path = folder / GAMES
    data = path.read_bytes() if path.is_file() else b""
    if formats.checksum(data) != manifest["finished"]["games_checksum"]:
        raise DamagedError(path)
    return data
