"""Putting a report's files in a folder, where an earlier report's and a user's own may lie.

A report's page lists the files beside it, with their digests. So the next report can remove just
those, and can tell which of them the user has edited since.
"""

import base64
import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from gofish_lab.base.errors import UsageError
from gofish_lab.base.files import check_report_folder, remove, write_atomic
from gofish_lab.base.progress import logger, notify
from gofish_lab.base.text import listed
from gofish_lab.store.layout import REPORT_FILES, checksum

PAGE = "report.html"
_LIST = re.compile(rb'<meta name="gofish-lab-files" content="([\w.: -]*)">')
_MARK = b"<dt>gofish-lab</dt>"  # The page of every release has it.
_WRITING_SECONDS = 2  # A file that is this much newer than its page has been edited.
_WORD = re.compile(rb"[A-Za-z0-9]+")
_MARKUP = re.compile(rb"\\(begin|end|label).*|.*tabcolsep.*|\[t]{.*?}|\(continued\)|\\[a-z]+")
_CSV_HEAD = re.compile(rb"\W*(study\W+)?((claim|measure)\W+)?game\W+bot\W+field\W+players\W")


def file_list(files: Mapping[str, bytes]) -> str:
    """Return the list of some files for their page, which holds it as `gofish-lab-files`."""
    return " ".join(_entry(name, content) for name, content in files.items())


def has_report(folder: Path) -> bool:
    return bool(_page_in(folder))


def replace_report(folder: Path, files: Mapping[str, bytes], *, is_own: bool) -> None:
    """Write a report's files in place of any earlier report's.

    A folder `is_own` if it is the one inside a results folder, where all our names are ours.
    """
    check_report_folder(folder)
    earlier = _earlier_files(folder, is_own)
    for name, content in files.items():
        if not _is_replaceable(folder / name, content, earlier):
            raise UsageError(
                f"{folder / name} would be replaced, and may not be from an earlier report; "
                "move it, or choose another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name in earlier.keys() - files.keys():
        if earlier[name]:
            remove(folder / name)
    for name in sorted(files, key=lambda name: name != PAGE):  # If cut short, all is listed.
        write_atomic(folder / name, files[name])
    if edited := sorted(name for name in earlier.keys() - files.keys() if not earlier[name]):
        logger.warning(f"{listed(edited)}, in {folder}, may hold your own work, and stayed")


def remove_report(folder: Path, *, is_own: bool) -> None:
    """Delete a report that is out of date, and its folder unless the user keeps something there."""
    earlier = _earlier_files(folder, is_own)
    if not earlier:
        return
    if _page_in(folder):
        notify(f"Removing the report in {folder}, which is out of date.")
    for name, is_ours in earlier.items():
        if is_ours:
            remove(folder / name)
    with contextlib.suppress(OSError):
        folder.rmdir()


def _entry(name: str, content: bytes) -> str:
    return f"{name}:{checksum(content)[:16]}"


def _page_in(folder: Path) -> bytes:
    """Return the page of the report in a folder, or nothing if it has none."""
    page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
    return page if _MARK in page else b""


def _earlier_files(folder: Path, is_own: bool) -> dict[str, bool]:
    """Return the names of an earlier report's files, each with whether it is ours to delete."""
    return _files_of_page(folder) | dict.fromkeys(REPORT_FILES if is_own else (), True)


def _files_of_page(folder: Path) -> dict[str, bool]:
    """Return the names of a report's files in a folder, each with whether it is as we wrote it."""
    page = _page_in(folder)
    if not page:
        return {}
    paths = [path for path in folder.iterdir() if path.is_file() and path.name != PAGE]
    if found := _LIST.search(page):
        entries = found[1].decode().split()
        names = {entry.partition(":")[0] for entry in entries}
        ours = [path for path in paths if path.name in names]
        files = {path.name: _entry(path.name, path.read_bytes()) in entries for path in ours}
    else:
        written = (folder / PAGE).stat().st_mtime + _WRITING_SECONDS
        ours = [path for path in paths if path.name in REPORT_FILES]
        files = {p.name: p.stat().st_mtime <= written and _looks_ours(p, page) for p in ours}
    return files | {PAGE: True}


def _looks_ours(path: Path, page: bytes) -> bool:
    """Say whether a file shows just what is on the page of a release that listed no files.

    A PDF goes by the picture of the same name, and a CSV by the LaTeX table.
    """
    twin = path.with_suffix({".pdf": ".png", ".csv": ".tex"}.get(path.suffix, path.suffix))
    if path.suffix == ".csv" and not _CSV_HEAD.match(path.read_bytes()):
        return False
    if not twin.is_file():
        return path.name == "strength.csv"  # A pool has no LaTeX table of that name.
    content = twin.read_bytes()
    if twin.suffix == ".png":
        return bool(content) and base64.b64encode(content) in page
    if twin.suffix == ".tex" and f"-{twin.stem}}}\n".encode() not in content:  # Its label ends so.
        return False
    words = set(_WORD.findall(_MARKUP.sub(b" ", content.replace(rb"\allowbreak{}", b""))))
    return bool(words) and words <= set(_WORD.findall(page))


def _is_replaceable(path: Path, content: bytes, earlier: Mapping[str, bool]) -> bool:
    """Say whether a path is free or is an earlier report's. An edited CSV must keep our columns."""
    if not path.is_file():
        return not path.exists()
    old = path.read_bytes()
    if old == content or earlier.get(path.name):
        return True
    return path.name in earlier and (path.suffix != ".csv" or bool(_CSV_HEAD.match(old)))
