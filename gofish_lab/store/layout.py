"""The files of a results folder, and what they have in common.

A run that would change a finished study works in the subfolder `unfinished`, laid out alike, so
the study stays readable whatever becomes of that run. Each file has a checksum, so none is misread.
"""

import hashlib
from pathlib import Path

from gofish_lab.base.errors import UsageError

FORMAT_VERSION = 1  # New folders get this version. Every earlier one must still be read.

MANIFEST, SUMS, SUMMARY, GAMES = "manifest.json", "sums.parquet", "summary.csv", "games.parquet"
UNFINISHED, REPORT = "unfinished", "report"

# In a results folder's own report, these names are ours. Any other file is listed in its page.
_TABLES = ("strength", "comparisons", "claims", "chairs", "games", "ratings", "fields", "invasions")
_FIGURES = ("paradoxes", "memory", "crosstable", "ladder", "differences", "chairs")
REPORT_FILES = (
    *("report.html", "tables.md"),
    *(f"{name}.{kind}" for name in _TABLES for kind in ("csv", "tex")),
    *(f"{name}.{kind}" for name in _FIGURES for kind in ("png", "pdf")),
)


class DamagedError(UsageError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is {'damaged' if path.exists() else 'missing'}")


def results_files(folder: Path) -> list[Path]:
    """List what a folder holds under the names that a run writes or removes, the manifest last."""
    names = [*(f"{REPORT}/{name}" for name in REPORT_FILES), GAMES, SUMS, SUMMARY, MANIFEST]
    paths = (parent / name for parent in (folder / UNFINISHED, folder) for name in names)
    return [path for path in paths if path.exists()]


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
