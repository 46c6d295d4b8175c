"""The file from which an unfinished training goes on."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import replacing
from gofish_lab.base.text import listed
from gofish_lab.experiment.roster import Roster

FORMAT_VERSION = 1

Reads = dict[str, dict[str, str]]  # for each user's bot, digests of the files that it has read


def checkpoint_of(policy: Path) -> Path:
    return policy.with_name(f"{policy.name}.checkpoint")


class Notes(NamedTuple):
    """What shows that a training's fields still play as they did."""

    reads: Reads
    probes: list[float] | None  # `sharp`'s strength at each user's table. Older files have none.


def save(
    path: Path, setup: Mapping[str, object], notes: Notes, arrays: Sequence[NDArray[Any]]
) -> None:
    """`setup` is all that decides the training. Each key is named to the user if it differs."""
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
                raise UsageError(
                    f"{path} has format version {version!r:.20}, of a newer gofish-lab"
                )
            wanted = json.loads(json.dumps(setup))
            changed = [key for key, value in wanted.items() if value != head["setup"][key]]
            for name, reads in () if changed else head["reads"].items():
                changed += code.changed_files(reads) if (code := roster.bots[name].code) else ()
            if changed:
                raise UsageError(
                    f"{path} is of another training, which differs in {listed(changed)}"
                )
            stored = [file[f"arr_{n}"].reshape(array.shape) for n, array in enumerate(like)]
    except UsageError:
        raise
    except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise UsageError(f"{path} is damaged") from None
    return Notes(head["reads"], head.get("probes")), stored
