"""The examples on a page of the docs, which the tests run and the tutorial shows the output of."""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from experiments.stored import ROOT

TUTORIAL = ROOT / "docs/tutorial.md"

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_FILE_NAME = re.compile(r"(?:#|//) (\S+\.(?:py|toml|txt|csv|js))\n")


def run_examples(page: str, run_command: Callable[[list[str]], str]) -> str:
    """Run a page's examples in the working folder, and return the page with its output filled in.

    A block that starts with a file's name is saved. Any other `python` or `sh` block is run, and an
    `output` block gets what the block before it printed. `run_command` takes the words that follow
    `gofish-lab`, and returns what the command printed.
    """
    names: dict[str, Any] = {}
    printed = ""

    def run(block: re.Match[str]) -> str:
        nonlocal printed
        language, code = block.groups()
        if language == "output":
            return f"```output\n{printed}```"
        if named := _FILE_NAME.match(code):
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            with contextlib.redirect_stdout(io.StringIO()) as out:
                exec(code, names)
            printed = out.getvalue()
        elif language == "sh":
            printed = "".join(run_command(words) for words in _commands_in(code))
        return block[0]

    return _BLOCK.sub(run, page)


def _commands_in(code: str) -> list[list[str]]:
    """Return the words that follow `gofish-lab` on each line of a `sh` block."""
    lines = [words for line in code.splitlines() if (words := shlex.split(line, comments=True))]
    if any(words[0] != "gofish-lab" for words in lines):
        raise ValueError(f"other commands belong in a `console` block, which is not run:\n{code}")
    return [words[1:] for words in lines]


def follow_tutorial() -> None:
    """Follow the tutorial in an empty folder, and replace its output and figures."""

    def run_command(words: list[str]) -> str:
        command = [sys.executable, "-m", "gofish_lab", *words]
        environment = os.environ | {"COLUMNS": "80"}
        return subprocess.check_output(command, env=environment, encoding="utf-8")

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        page = run_examples(TUTORIAL.read_text(encoding="utf-8"), run_command)
        for image, figure in re.findall(r"(images/tutorial-(\w+\.png))", page):
            shutil.copy(Path("results/greed/report", figure), TUTORIAL.parent / image)
    TUTORIAL.write_text(page, encoding="utf-8")
