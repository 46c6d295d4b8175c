"""The manifest: what was asked for, what played it, and how far it got."""

import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from gofish_lab.base import defaults
from gofish_lab.experiment.entrants import drops_faults
from gofish_lab.experiment.resolve import Experiment
from gofish_lab.experiment.study import Study
from gofish_lab.store.layout import FORMAT_VERSION
from gofish_lab.store.sealed import read_sealed, sealed


class _Record(BaseModel):
    """Fields are stored in this order, unless at their defaults. Unknown keys are ignored."""

    model_config = ConfigDict(frozen=True)


class StopRule(_Record):
    within: float | None
    margin: float | None


class ResolvedConfig(_Record):
    """A config with defaults filled in, sweeps spelt out and bots by name."""

    name: str
    title: str
    description: str
    game: str
    seed: int
    deals: int
    bots: list[str]
    field: list[str]
    players: list[int]
    rules: list[str]
    lineup: list[list[str]]
    baseline: str | None
    seatings: str
    compare: str
    stop: StopRule
    per_game: int
    pool: list[str] = []
    measures: list[str] = []
    on_fault: str = defaults.ON_FAULT
    anchor: str | None = None
    rollouts: int = 0

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        """Return the config of an experiment as it is stored."""
        study, config = experiment.plan.study, experiment.config
        tours = [cell for cell in study.cells if cell.mode == "field"]
        pools = [cell for cell in study.cells if cell.mode == "pool"]
        lineups = (tuple(c.bots[n] for n in c.order) for c in study.cells if c.is_lineup)
        as_given = {"name", "title", "description", "game", "seatings", "stop"}
        return cls(
            **config.model_dump(include=as_given),
            compare="all" if pools else config.compare,
            seed=study.cells[0].seed,
            deals=study.deals,
            bots=list(dict.fromkeys(cell.bots[0] for cell in tours)),
            field=list(dict.fromkeys(cell.field(0) for cell in tours)),
            players=list(dict.fromkeys(cell.players for cell in tours + pools)),
            rules=list(dict.fromkeys(cell.rules for cell in study.cells)),
            lineup=[list(lineup) for lineup in dict.fromkeys(lineups)],
            baseline=experiment.plan.baseline,
            per_game=experiment.per_game,
            pool=list(pools[0].bots) if pools else [],
            measures=[measure.name for measure in study.measures],
            on_fault="drop" if drops_faults(config.on_fault) else "stop",
            anchor=study.anchor,
            rollouts=study.rollouts,
        )


class Finish(_Record):
    """How many deals count, for each cell and each pair of the study."""

    cell_deals: list[int]
    pair_deals: list[int]
    games_checksum: str | None = None  # of the per-game rows, if there are any


class Manifest(_Record):
    config: ResolvedConfig
    config_folder: str  # where bots' paths start, from the results folder
    engine_version: int
    packages: dict[str, str]
    fingerprints: dict[str, str]  # of users' bots and policies, by name
    study: Study
    extended_from: list[int] = []  # the numbers of deals at which it finished before
    files: dict[str, dict[str, str]] = {}  # by `files_key`, or by a measure's key
    unseeded: list[tuple[str, ...]] = []
    finished: Finish | None


def files_key(name: str, fingerprint: str) -> str:
    """Return the key in `Manifest.files` for the digests of the files that a bot read."""
    return f"{name} {fingerprint}"


def manifest_bytes(manifest: Manifest) -> bytes:
    """Return jSON with a line for each key, and for each item of the study."""
    keys = sealed(manifest.model_dump(exclude_defaults=True), FORMAT_VERSION)
    return (_json(keys, 0) + "\n").encode()


def read_manifest(path: Path) -> Manifest:
    return read_sealed(path, Manifest, FORMAT_VERSION)


def _json(value: object, depth: int) -> str:
    """Return JSON that has a line for each key of the top two levels, and each record of a list."""
    pad = "\n" + " " * (depth + 1)
    if isinstance(value, dict) and value and depth < 2:
        items = [f"{json.dumps(key)}: {_json(item, depth + 1)}" for key, item in value.items()]
        return "{" + pad + f",{pad}".join(items) + pad[:-1] + "}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        return "[" + pad + f",{pad}".join(map(json.dumps, value)) + pad[:-1] + "]"
    return json.dumps(value)
