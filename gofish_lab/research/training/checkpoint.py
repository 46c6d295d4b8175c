"""The file from which an unfinished training goes on."""

import contextlib
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import replacing
from gofish_lab.base.progress import notify
from gofish_lab.base.text import listed
from gofish_lab.experiment.roster import Roster
from gofish_lab.store import guards

FORMAT_VERSION = 1


def checkpoint_of(policy: Path) -> Path:
    """Return the file in which a policy's training keeps its checkpoint."""
    return policy.with_name(f"{policy.name}.checkpoint")


@contextlib.contextmanager
def holding_checkpoints(policies: Sequence[Path]) -> Iterator[None]:
    """Keep other runs away from some policies' checkpoints, and remove those once all is done."""
    paths = list(map(checkpoint_of, policies))
    with contextlib.ExitStack() as stack:
        for policy, path in zip(policies, paths, strict=True):
            lock = Path(f"{path}.lock")
            held = guards.locked(policy, lock)
            stack.callback(lock.unlink, missing_ok=True)
            stack.enter_context(held)
        try:
            yield
        except KeyboardInterrupt:
            if kept := [str(path) for path in paths if path.exists()]:
                notify(f"Stopped. The same command goes on from {listed(kept)}.")
            else:
                notify("Stopped before the first checkpoint, so nothing was kept.")
            raise
        for path in paths:
            path.unlink(missing_ok=True)


class Notes(NamedTuple):
    """What shows that a training's fields still play as they did."""

    reads: guards.Reads
    probes: list[float] | None  # `sharp`'s strength at each user's table. Older files have none.


def save(
    path: Path, setup: Mapping[str, object], notes: Notes, arrays: Sequence[NDArray[Any]]
) -> None:
    """Write a checkpoint. `setup` is all that decides the training, under names for the user."""
    head = json.dumps({"format_version": FORMAT_VERSION, "setup": setup, **notes._asdict()})
    with replacing(path) as file:
        np.savez(file, *arrays, head=head)


def load(
    path: Path, setup: Mapping[str, object], roster: Roster, like: Sequence[NDArray[Any]]
) -> tuple[Notes, list[NDArray[Any]]]:
    """Return the notes, and arrays shaped `like` these, or refuse another training's file."""
    try:
        with np.load(path) as file:
            head = json.loads(str(file["head"]))
            if (version := head["format_version"]) != FORMAT_VERSION:
                newer = f"{path} has format version {version!r:.20}, of a newer gofish-lab"
                raise UsageError(f"{newer}. {guards.FORCE_FILE}")
            was = head["setup"]
            wanted = json.loads(json.dumps({k: v for k, v in setup.items() if k != "code"}))
            fields = [field for field, _, _ in was["tables"]]
            fingerprints = dict(zip(fields, was["code"], strict=True))
            reasons = guards.changed_settings(was, wanted)
            reasons += guards.changed_bots(fingerprints, head["reads"], roster).values()
            guards.refuse_if(reasons, path, "another training")
            stored = [file[f"arr_{n}"].reshape(array.shape) for n, array in enumerate(like)]
    except UsageError:
        raise
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise UsageError(f"{path} is damaged. {guards.FORCE_FILE}") from None
    return Notes(head["reads"], head.get("probes")), stored
