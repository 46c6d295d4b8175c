"""A program as a bot."""

import os
import re
import shlex
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from gofish_lab.base.specs import Spec
from gofish_lab.classic.bots.programs.code import PROGRAM, ProgramCode, program_code
from gofish_lab.classic.bots.programs.policy import ProgramPolicy
from gofish_lab.classic.bots.protocol import Bot
from gofish_lab.loading.digests import syntax_tree

USAGE = f"{PROGRAM}(command=COMMAND)"
DESCRIPTION = "Your own, in any language. It reads and writes lines of JSON."

_RUNNERS = {
    **dict.fromkeys([".js", ".mjs", ".cjs", ".ts"], "node"),
    ".java": "java",
    ".jar": "java -jar",
    ".go": "go run",
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
    ".lua": "lua",
    ".jl": "julia",
    ".r": "Rscript",
    ".sh": "sh",
    ".py": "python3",
}
_COMPILED = (".c", ".cc", ".cpp", ".cs", ".rs", ".hs", ".kt", ".swift")


def program_bot(spec: Spec, base: Path) -> Bot:
    """Make the bot of a spec such as `program(command='node bot.js')`. Nothing is started yet."""
    code = program_code(spec, base)
    bot = Bot(spec, partial(ProgramPolicy, code), stateless=False, is_named=True)
    return with_program(bot, code)


def with_program(bot: Bot, code: ProgramCode) -> Bot:
    """Give a bot the policy and fingerprint of a program."""
    return replace(
        bot,
        start=partial(ProgramPolicy, code),
        spec=str(code.spec),
        fingerprint=code.fingerprint,
        code=code,
        most_games=code.concurrency,
        is_costly=code.is_costly,
    )


def is_python_program(text: str, base: Path) -> bool:
    """Say whether a `.py` spec is really a command, or a file that has no bot but reads input."""
    if not os.path.isfile(base / text):  # noqa: PTH113
        return bool(re.match(r"python[\d.]* ", text))
    nodes = syntax_tree((base / text).read_bytes())
    keys = "id", "attr", "name", "asname", "value"
    words = {getattr(node, key, None) for node in nodes for key in keys}
    return "stdin" in words and not words & {"bot", "*", "__getattr__"}


def spec_meant_by(text: str, base: Path) -> str | None:
    """Return the spec of the program that some text seems to name, if it is a file or a command."""
    text = text.strip()
    file = Path(text)
    first, *rest = text.split() or [""]
    is_file = os.path.isfile(base / text)  # noqa: PTH113 - it takes any text for a path
    if rest and not is_file and (shutil.which(first) or first in _RUNNERS.values()):
        command = text
    elif runner := _RUNNERS.get(file.suffix.lower()):
        command = f"{runner} {shlex.quote(text)}"
    elif file.suffix.lower() in _COMPILED:
        command = shlex.quote(f"./{file.stem}")
    elif is_file and os.access(base / text, os.X_OK):
        command = shlex.quote(text if "/" in text else f"./{text}")
    else:
        return None
    quote = '"' if "'" in command else "'"
    return f"{PROGRAM}(command={quote}{command}{quote})"
