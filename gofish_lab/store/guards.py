"""What all stored work shares, be it a study, a search or a training: one lock and one check.

Work that is in the way is refused, unless the user gives `force`, which replaces it.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from gofish_lab.base.errors import UsageError
from gofish_lab.base.text import listed
from gofish_lab.experiment.roster import Roster
from gofish_lab.loading import legacy

FORCE = "Use --force to replace them, or give this run another name or folder."
FORCE_FILE = "Use --force to replace it, or choose another --out."

Reads = dict[str, dict[str, str]]  # for each user's bot, digests of the files that it has read


def locked(work: Path, lock: Path) -> AbstractContextManager[object]:
    """Hold the file `lock`, which keeps other runs away from `work`, or refuse if one has it."""
    try:
        return filelock.FileLock(lock).acquire(blocking=False)
    except filelock.Timeout:
        raise UsageError(f"another run is writing to {work}; wait for it or stop it") from None


def changed_settings(stored: Mapping[str, object], wanted: Mapping[str, object]) -> list[str]:
    """Say how each setting differs from the one that stored work was made with."""
    reasons = []
    for name, now in wanted.items():
        if (was := stored[name]) == now:
            continue
        if isinstance(was, int | str) and isinstance(now, int | str):
            reasons.append(f"{name} was {was} and is now {now}")
        else:
            reasons.append(f"it differs in {name}")
    return reasons


def changed_bots(fingerprints: Mapping[str, str], reads: Reads, roster: Roster) -> dict[str, str]:
    """Say, by name, how each bot differs from the one with the stored fingerprint and files."""
    reasons = {}
    for name, bot in roster.bots.items():
        was = fingerprints.get(name, bot.fingerprint)
        is_same = was == bot.fingerprint
        files = []
        if code := bot.code:
            is_same = is_same or was in legacy.fingerprints(code)
            files = code.changed_files(reads.get(name, {}))
        if files or not is_same:
            what = "code, globals, data or files" if code and not code.spec else "code or files"
            which = f" ({listed(files)})" if files else ""
            reasons[name] = f"the {what} of {name} have changed{which}"
    return reasons


def refuse_if(reasons: Iterable[str], path: Path, other_work: str) -> None:
    """Refuse to go on from the work in `path`, if there is any reason to think it other work."""
    if why := "; ".join(reasons):
        raise UsageError(
            f"{path} holds {other_work}: {why}. {FORCE if path.is_dir() else FORCE_FILE}"
        )
