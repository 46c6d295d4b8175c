"""Finding the results that a command stored, and reporting them, for ``gofish-lab report``."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from gofish_lab.api.load import load
from gofish_lab.api.result import Result, page_of
from gofish_lab.base.errors import UsageError
from gofish_lab.base.progress import logger
from gofish_lab.base.text import listed
from gofish_lab.research.training.record import SUFFIX, Record, read_record, record_of
from gofish_lab.research.tuning.journal import JOURNAL, open_search
from gofish_lab.store.layout import MANIFEST, REPORT
from gofish_lab.store.report_files import PAGE, has_report

_MOST_NAMED = 8


def report(path: Path, out: Path | None, unfinished: bool) -> tuple[list[Result], Path]:
    """Report what a folder or a policy file holds. Return those results, and the page's path."""
    from gofish_lab.report.pages.writing import write_report

    if not path.exists():
        raise UsageError(f"{path} is not a results folder: it does not exist")
    if path.is_file():
        is_policy = path.suffix == ".json" or record_of(path).is_file()
        if not is_policy or path.name in (MANIFEST, JOURNAL):
            raise UsageError(f"{path} is a file; report takes a command's folder, or a policy")
        results = _trained({path: read_record(path)})
    elif _is_stored(path):
        results = [_stored(path, unfinished)]
    elif records := _records_in(path):
        results = _trained(records)
        return results, write_report(list(map(page_of, results)), out or path / REPORT)
    else:
        results = [_stored(_only_one_in(path), unfinished)]
    return results, results[0].report(out)


def _is_stored(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / JOURNAL).is_file()


def _stored(folder: Path, unfinished: bool) -> Result:
    """Open the study or the search in a folder."""
    from gofish_lab.api.tune import Tuning

    if (folder / MANIFEST).is_file():
        return load(folder, unfinished=unfinished)
    journal, pairing = open_search(folder, unfinished)
    best = pairing.estimates.comparisons[0].bot
    return Tuning(best, best, journal, pairing)


def _only_one_in(parent: Path) -> Path:
    """Return the one folder of results inside another, such as `run` was given, or else refuse."""
    inside = sorted(filter(_is_stored, parent.iterdir()))
    if len(inside) == 1:
        return inside[0]
    if inside:
        names = [str(folder) for folder in inside[:_MOST_NAMED]]
        raise UsageError(
            f"{parent} holds {len(inside)} results; name one, such as {listed(names, 'or')}"
        )
    if has_report(parent):
        raise UsageError(f"{parent} is a report already; open {parent / PAGE}")
    raise UsageError(
        f"{parent} is not a results folder: it has no {MANIFEST}, no {JOURNAL}, and no policy "
        f"with a {SUFFIX} file beside it. Earlier releases kept no such record of a training"
    )


def _records_in(folder: Path) -> dict[Path, Record]:
    """Return the record of each policy in a folder. Warn of any that cannot be used."""
    records = {}
    for path in sorted(folder.glob(f"?*{SUFFIX}")):
        policy = path.with_suffix("")
        try:
            if policy.exists():
                records[policy] = read_record(policy)
        except UsageError as error:
            logger.warning(f"{error}, so it is left out")
    return records


def _trained(records: dict[Path, Record]) -> list[Result]:
    """Return a result for each training, and one for the replies to each bot at each budget."""
    from gofish_lab.api.exploit import Exploitation
    from gofish_lab.api.train import Training

    results: list[Result] = []
    replies: dict[object, dict[Path, Record]] = defaultdict(dict)
    for policy, record in records.items():
        if record.is_reply:
            row = record.rows[0]
            code = record.manifest.fingerprints.get(row.field_spec or row.field)
            replies[row.field, code, row.seed, record.games][policy] = record
        else:
            results.append(Training(policy, record))
    return results + list(map(Exploitation, replies.values()))
