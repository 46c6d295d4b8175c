"""What the generated parts of the manual share."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

_LINE_OF_NAMES = re.compile(r"(?<=\n\n)`[^`]+`(, `[^`]+`)*(?=\n\n)")


def emptied(folder: Path) -> Path:
    """Return a folder for generated pages, with none left from an earlier build."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def with_names_expanded(page: str, expand: Callable[[list[str]], str]) -> str:
    """Replace each paragraph that is only a list of names with what `expand` writes for them."""
    return _LINE_OF_NAMES.sub(lambda line: expand(re.findall(r"`([^`]+)`", line[0])), page)
