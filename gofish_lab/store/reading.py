"""Reading a results folder."""

from dataclasses import dataclass, replace
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.experiment.estimates import Estimates, estimate
from gofish_lab.experiment.study import Evidence, Study
from gofish_lab.store import layout
from gofish_lab.store.layout import MANIFEST, SUMS, UNFINISHED, DamagedError
from gofish_lab.store.manifest import Manifest, read_manifest
from gofish_lab.store.partial import played_part
from gofish_lab.store.sums_file import read_sums
from gofish_lab.tournament.measure_sums import sums_key
from gofish_lab.tournament.sums import Sums

_ON_REQUEST = "--unfinished, or unfinished=True, opens what has been played"


@dataclass(frozen=True)
class Stored:
    """A results folder, opened."""

    folder: Path
    manifest: Manifest
    study: Study  # of an unfinished run, only the part that has been played
    sums: dict[str, Sums]
    estimates: Estimates
    report: Path | None  # the folder for its report, unless these results were never stored


def read_results(folder: Path, unfinished: bool = False) -> Stored:
    """Open a results folder. With `unfinished`, open what a run has played so far.

    Estimates come from the checksummed sums. The summary file is only a copy for other tools.
    """
    if not (folder / MANIFEST).is_file():
        raise UsageError(f"{folder} is not a results folder: it has no {MANIFEST}")
    is_extension = unfinished and (folder / UNFINISHED / MANIFEST).is_file()
    source = folder / UNFINISHED if is_extension else folder
    manifest = read_manifest(source / MANIFEST)
    if not (finished := manifest.finished) and not unfinished:
        raise UsageError(
            f"the run in {folder} is unfinished; run its config again to finish it. {_ON_REQUEST}"
        )
    study = manifest.study
    try:
        sums = read_sums(source / SUMS) if finished or (source / SUMS).exists() else {}
        if finished:
            for cell, deals in zip(study.cells, finished.cell_deals, strict=True):
                for key in cell.key, *(sums_key(cell, each) for each in study.measure_keys):
                    if key not in sums or sums[key].last_cut(deals) != deals:
                        raise DamagedError(source / SUMS)
    except DamagedError as error:
        raise UsageError(f"{error}; run the config again to mend it") from None
    if finished:
        evidence = Evidence(sums, finished.cell_deals, finished.pair_deals)
    else:
        study, evidence = played_part(study, sums)
        if not study.cells:
            raise UsageError(f"the unfinished run in {folder} has played no games yet")
    found = replace(estimates_for(manifest, study, evidence), is_unfinished=not finished)
    return Stored(folder, manifest, study, sums, found, source / layout.REPORT)


def estimates_for(manifest: Manifest, study: Study, evidence: Evidence) -> Estimates:
    """Return a study's estimates, with what its manifest says of baselines and unseeded bots."""
    return replace(
        estimate(study, evidence),
        unseeded=study.shown_groups(manifest.unseeded),
        has_baseline=manifest.config.baseline is not None,
    )


def open_results(folder: Path, unfinished: bool) -> Stored:
    """Open a results folder for a person, and warn them of any run that has not finished."""
    stored = read_results(folder, unfinished)
    if stored.estimates.is_unfinished:
        logger.warning(f"the run in {folder} is unfinished, and these are the deals played so far")
    elif (folder / UNFINISHED / MANIFEST).exists():
        logger.warning(f"these are the finished results; a later run is unfinished. {_ON_REQUEST}")
    return stored


def read_game_rows(folder: Path, manifest: Manifest) -> bytes:
    """Return the Parquet of a folder's per-game rows, refusing any that are missing or damaged."""
    if not manifest.config.per_game:
        raise UsageError(f"{folder} has no per-game rows; set per_game in its config and run it")
    if not manifest.finished:
        raise UsageError(f"the run in {folder} is unfinished, and per-game rows come last")
    path = folder / layout.GAMES
    data = path.read_bytes() if path.is_file() else b""
    if layout.checksum(data) != manifest.finished.games_checksum:
        raise DamagedError(path)
    return data
