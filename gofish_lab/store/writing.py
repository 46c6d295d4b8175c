"""Writing a results folder. Each file is replaced in one move, so a kill leaves it usable."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from gofish_lab.base.csv_text import csv_text
from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import remove, write_atomic
from gofish_lab.base.progress import logger, notify
from gofish_lab.experiment.columns import as_dicts
from gofish_lab.experiment.study import Evidence, Study
from gofish_lab.store import guards, layout
from gofish_lab.store.manifest import Finish, Manifest, manifest_bytes, read_manifest
from gofish_lab.store.reading import Stored, read_results
from gofish_lab.store.report_files import remove_report
from gofish_lab.store.sums_file import sums_bytes
from gofish_lab.tournament.sums import Sums


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder for one run, and tidy what a kill left in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise UsageError(f"{folder} cannot be made: a file is in the way") from None
    with guards.locked(folder, folder / ".lock"):
        _remove_scratch(folder)
        _move_into_place(folder)
        yield


def notify_of_stop(folder: Path, has_forced: bool, *, has_saved: bool) -> None:
    """Tell a user who has stopped a run what was saved, and how to go on."""
    if has_saved:
        how = "the same command continues it" + (", without --force" if has_forced else "")
        notify(f"Stopped. The work so far is saved in {folder}, and {how}.")
    else:
        notify(f"Stopped before any games were saved in {folder}.")


def finished_manifest(folder: Path) -> Manifest | None:
    """Return a folder's manifest, if it can be read and its run has finished."""
    try:
        manifest = read_manifest(folder / layout.MANIFEST)
    except UsageError:
        return None
    return manifest if manifest.finished else None


class Draft:
    """A run's files until it finishes: in the folder, or beside a finished study that is there."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._written = folder, b""
        self._draft = folder / layout.UNFINISHED if finished_manifest(folder) else folder

    def begin(self, manifest: Manifest, sums: dict[str, Sums]) -> None:
        """Write the first files of a run, before it plays anything."""
        self._draft.mkdir(exist_ok=True)
        _remove_copies(self._draft)
        self._write_sums(sums)  # First, as `force` may have discarded some.
        self._write_manifest(manifest, None)

    def save(self, manifest: Manifest, sums: dict[str, Sums]) -> None:
        self._write_manifest(manifest, None)  # It must list each file that these games have read.
        self._write_sums(sums)

    def finish(self, manifest: Manifest, evidence: Evidence, games: bytes | None) -> None:
        """Mark the run as finished, and put its files in place of any earlier study's."""
        finished = Finish(
            cell_deals=evidence.cell_deals,
            pair_deals=evidence.pair_deals,
            games_checksum=None if games is None else layout.checksum(games),
        )
        if games is None:
            remove(self._draft / layout.GAMES)
        else:
            write_atomic(self._draft / layout.GAMES, games)
        _remove_copies(self._draft)
        self._write_manifest(manifest, finished)
        _move_into_place(self._folder)
        _remove_draft(self._folder / layout.UNFINISHED)

    def _write_manifest(self, manifest: Manifest, finished: Finish | None) -> None:
        data = manifest_bytes(manifest.model_copy(update={"finished": finished}))
        if data != self._written:
            write_atomic(self._draft / layout.MANIFEST, data)
            self._written = data

    def _write_sums(self, sums: dict[str, Sums]) -> None:
        if any(part.end for part in sums.values()):
            write_atomic(self._draft / layout.SUMS, sums_bytes(sums))
        else:
            (self._draft / layout.SUMS).unlink(missing_ok=True)


def rename_bots(folder: Path, manifest: Manifest, study: Study) -> None:
    """Store a study that differs from the finished one only in its display names."""
    _remove_copies(folder)
    write_atomic(
        folder / layout.MANIFEST, manifest_bytes(manifest.model_copy(update={"study": study}))
    )


def write_summary(stored: Stored) -> None:
    """Write the summary's CSV copy, unless it is current. Warn if the old one was wrong."""
    rows, path = as_dicts(stored.estimates.rows), stored.folder / layout.SUMMARY
    summary = csv_text(rows).encode()
    if path.exists():
        if (old := path.read_bytes().replace(b"\r\n", b"\n")) == summary:
            return
        # One from a release with fewer columns is out of date, but not wrong.
        columns = old.partition(b"\n")[0].decode(errors="replace").split(",")
        if old != csv_text([{name: row.get(name) for name in columns} for row in rows]).encode():
            message = f"{path} did not match what the stored sums give, and was written again"
            logger.warning(message)
        _remove_copies(stored.folder)
    write_atomic(path, summary)


def _remove_copies(folder: Path) -> None:
    """Delete the summary and the report, soon out of date. Other files are the user's."""
    remove(folder / layout.SUMMARY)
    remove_report(folder / layout.REPORT, is_own=True)


def _remove_scratch(folder: Path) -> None:
    """Delete the half-written files that a kill has left."""
    for scratch in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):
        scratch.unlink()


def _remove_draft(draft: Path) -> None:
    """Delete a draft's files, and its folder unless the user keeps something there."""
    with contextlib.suppress(OSError):
        _remove_scratch(draft)
        _remove_copies(draft)
        for name in layout.GAMES, layout.SUMS, layout.MANIFEST:
            remove(draft / name)
        draft.rmdir()


def _has_same_figures(folder: Path) -> bool:
    """Say whether a study and its finished draft give the same estimates."""
    with contextlib.suppress(UsageError):
        return read_results(folder).estimates == read_results(folder / layout.UNFINISHED).estimates
    return False


def _move_into_place(folder: Path) -> None:
    """Replace a study with its successor, once finished. If cut short, it can be done again."""
    if manifest := finished_manifest(folder / layout.UNFINISHED):
        if manifest != finished_manifest(folder) or not _has_same_figures(folder):
            _remove_copies(folder)
        if not manifest.config.per_game:
            remove(folder / layout.GAMES)
        for name in layout.SUMS, layout.GAMES, layout.MANIFEST:
            with contextlib.suppress(FileNotFoundError):
                (folder / layout.UNFINISHED / name).replace(folder / name)
        _remove_draft(folder / layout.UNFINISHED)
