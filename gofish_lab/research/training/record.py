"""How a training went and what it reached, which is kept beside its policy for a report."""

import json
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import write_atomic
from gofish_lab.base.progress import logger
from gofish_lab.classic.bots.learned.policy_file import fingerprint, read_policy
from gofish_lab.experiment.estimates import Estimates
from gofish_lab.experiment.rows import ChairRow, StrengthRow
from gofish_lab.research.training.learner import CurvePoint
from gofish_lab.store.manifest import Manifest
from gofish_lab.store.sealed import read_sealed, sealed

FORMAT_VERSION = 1
SUFFIX = ".record"


class Record(BaseModel):
    """One policy's training, and its measuring on fresh deals."""

    weights: str  # the policy's fingerprint
    games: int
    start: str | None  # the name of the policy that it began as
    curve: list[CurvePoint]
    manifest: Manifest  # This, the rows and the chairs are of the fresh deals.
    rows: list[StrengthRow]
    chairs: list[ChairRow]
    picture: str = ""  # the name of the file that holds the curve

    # Of `train` only:
    fields: list[str] = []  # those that it learned against
    without: list[str] = []
    has_self_play: bool = False
    finals: list[float] = []  # its strength on fresh deals at each table that the curve covers

    # Of `exploit` only:
    is_reply: bool = False
    is_trained: bool = True  # Otherwise its start did better, and is the reply.


def estimates_in(records: Sequence[Record]) -> Estimates:
    """Return what some policies reached, as one set of estimates."""
    return Estimates(
        rows=[row for record in records for row in record.rows],
        chairs=[row for record in records for row in record.chairs],
        comparisons=[],
        claims=[],
        is_sequential=False,
        fell_short=False,
        unseeded=tuple(dict.fromkeys(bots for each in records for bots in each.manifest.unseeded)),
    )


def record_of(policy: Path) -> Path:
    """Return the file in which a policy's record is kept."""
    return policy.with_name(policy.name + SUFFIX)


def save_record(policy: Path, record: Record) -> None:
    """Write a policy's record beside it, unless a file that is no record has that name."""
    path = record_of(policy)
    try:
        if path.exists():
            read_sealed(path, Record, FORMAT_VERSION)
    except (UsageError, IsADirectoryError):
        logger.warning(f"{path} is not a record that this release wrote, so it was left as it is")
        return
    keys = sealed(record.model_dump(mode="json", exclude_defaults=True), FORMAT_VERSION)
    write_atomic(path, json.dumps(keys).encode())


def read_record(policy: Path) -> Record:
    """Read a policy's record, refusing one that is missing, damaged or of other weights."""
    network = read_policy(policy)
    path = record_of(policy)
    if not path.is_file():
        raise UsageError(
            f"{policy} has no record of its training beside it, as {path.name}. Earlier releases "
            "kept none: train it again with another --out, or measure it in an experiment"
        )
    record = read_sealed(path, Record, FORMAT_VERSION)
    if record.weights != fingerprint(network):
        raise UsageError(f"{path} is the record of another policy than is now in {policy}")
    return record
