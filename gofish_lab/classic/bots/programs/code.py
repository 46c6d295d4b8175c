"""A program as a run holds it: its command, its folder, and the files that identify it."""

import difflib
import glob
import inspect
import os
import re
import shlex
import stat
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from gofish_lab.base import defaults
from gofish_lab.base.errors import UsageError, true_or_false, whole_number
from gofish_lab.base.progress import logger
from gofish_lab.base.specs import Numbers, Spec, Value
from gofish_lab.base.text import SMART_QUOTE, STRAIGHT_QUOTES, listed
from gofish_lab.classic.bots.programs import running
from gofish_lab.classic.bots.programs.process import Process, ProgramError
from gofish_lab.loading import mirror
from gofish_lab.loading.code import Loaded, UserCode
from gofish_lab.loading.digests import content_digest, digest, file_digest
from gofish_lab.loading.sources import absolute
from gofish_lab.loading.workspace import Origin, Workspace

PROGRAM = "program"
MOST_FILES = 1000

_OWN_KEYS = ("command", "files", "folder", "concurrency", "costly")
_MOST_CONCURRENCY = 1_000_000
_LARGEST = 2**63  # JSON's readers take no larger whole number.
_SHELL_WORD = re.compile(r"[|&;]+|[\d&]?[<>]\S*")
_LOGS = (".log", ".txt", ".out", ".csv", ".jsonl")


@dataclass(frozen=True, eq=False)
class ProgramCode(UserCode):
    """A program. Its `reads` are the files that go with it, by their paths from its folder."""

    arguments: tuple[str, ...] = ()  # the words of its command
    concurrency: int | None = None
    is_costly: bool = False
    sizes: Mapping[str, int] = field(default_factory=dict)  # of the files that may be its logs

    @property
    def command(self) -> str:
        return shlex.join(self.arguments)

    @property
    def given(self) -> dict[str, object]:
        """The further keys of its spec, which it is sent as `parameters`."""
        params = cast(Spec, self.spec).params
        return {
            key: list(value) if isinstance(value, Numbers) else value
            for key, value in params.items()
            if key.lower() not in _OWN_KEYS
        }

    def parameters(self) -> dict[str, inspect.Parameter]:
        """Return the parameters that its spec gives. It may take any others too."""
        kind = inspect.Parameter.KEYWORD_ONLY
        given = self.given.items()
        return {key: inspect.Parameter("value", kind, default=value) for key, value in given}

    def varied(self, name: str, values: Mapping[str, Value]) -> "ProgramCode":
        """Return the program with other parameters. It keeps its token, and so its processes."""
        for key in values:
            if key.lower() in _OWN_KEYS:
                raise UsageError(f"{key} says how to run {name}, and is not one of its parameters")
        return replace(self, spec=cast(Spec, self.spec).with_values(values))

    def start(self) -> Process:
        """Start a process of it, from the very files that were fingerprinted."""
        folder = self.load().thing
        if folder != self.origin.cwd:
            return Process([self._moved(word) for word in self.arguments], folder)
        if changed := [name for name in self.changed_files(self.reads) if not self._is_log(name)]:
            raise ProgramError(
                f"cannot be started again, as {listed(changed)} changed during the run, and the "
                "results would be those of two bots"
            )
        return Process(self.arguments, folder)

    def _load(self) -> Loaded:
        """Find the folder that it starts in, which on a cluster may be a copy. Nothing is run."""
        origin = self.origin
        if self.is_remote:
            origin, _ = mirror.settle(origin, {}, self.files, self.token)
        if origin.cwd != self.origin.cwd:
            for file in self.files:  # Any of them may be run.
                Path(mirror.copy_of(file, self.token)).chmod(stat.S_IRWXU)
        return Loaded(Workspace(origin, {}), origin.cwd, {})

    def _moved(self, word: str) -> str:
        """Return a word of the command, with a sent file's absolute path changed to its copy's."""
        for path in _paths_in(word):
            if path.startswith("/") and absolute(path) in self.files:
                return word.removesuffix(path) + str(mirror.copy_of(absolute(path), self.token))
        return word

    def _is_log(self, name: str) -> bool:
        """Say whether a file may be a log, and has only grown."""
        path = Path(self.path_of(name))
        if name not in self.sizes or not path.is_file():
            return False
        with path.open("rb") as file:
            return content_digest(name, file.read(self.sizes[name])) == self.reads[name]


def program_code(spec: Spec, base: Path) -> ProgramCode:
    """Check the spec of a program, and fingerprint its files. Paths start from `base`."""
    if os.name != "posix":
        raise UsageError("a program can play only on Linux or macOS; on Windows, use WSL")
    own = {key.lower(): value for key, value in spec.params.items() if key.lower() in _OWN_KEYS}
    words = _command(own.get("command"))
    folder = absolute((base / os.path.expanduser(str(own.get("folder") or ""))).resolve())  # noqa: PTH111
    if not Path(folder).is_dir():
        raise UsageError(f"there is no folder {folder} for the program to start in")
    is_costly = true_or_false("costly", own.get("costly", False))
    concurrency = own.get("concurrency")
    if concurrency is not None:
        concurrency = whole_number("concurrency", concurrency, 1, _MOST_CONCURRENCY)
    _check_parameters(spec)

    more = _listed_files(own.get("files"), folder)
    names = {*_named_files(words, folder), *more}
    digests = {name: file_digest(absolute(Path(folder, name))) or "" for name in sorted(names)}
    parts = [*words, *(f"{name} {found}" for name, found in digests.items())]
    # A command that is given by its absolute path is installed, so it is not sent to a cluster.
    reads = {
        name: found
        for name, found in digests.items()
        if found and not (name == words[0] and name.startswith("/"))
    }
    logs = {name for name in reads if name not in more and name.lower().endswith(_LOGS)}
    params = {key: value for key, value in spec.params.items() if key.lower() != "folder"}
    code = ProgramCode(
        Origin(folder, folder, ()),
        sources={},
        spec=Spec(PROGRAM, params | {"folder": folder}),
        fingerprint=digest(*map(os.fsencode, parts)),
        reads=reads,
        opaque=frozenset(() if digests else ["source files"]),
        arguments=tuple(words),
        concurrency=concurrency or (1 if is_costly else None),
        is_costly=is_costly,
        sizes={name: Path(folder, name).stat().st_size for name in logs},
    )
    weakref.finalize(code, running.end_idle, code.identity)
    return code


def _command(given: Value) -> list[str]:
    """Return the words of a command, as a shell would split them."""
    if not isinstance(given, str) or not given.strip():
        raise UsageError("program needs a command, as in program(command='node bot.js')")
    words = _split("command", given)
    if SMART_QUOTE.match(given):
        raise UsageError(f"cannot read the command {given!r:.80}: {STRAIGHT_QUOTES}")
    if found := [word for word in words if _SHELL_WORD.fullmatch(word) and word in given.split()]:
        raise UsageError(
            f"a program's command runs without a shell, so it cannot have {found[0]}; "
            "put it in a script, and name that"
        )
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111 - a word may be no path


def _split(key: str, text: str, between: str = "") -> list[str]:
    """Split text into words at spaces and any characters in `between`, apart from quoted ones."""
    reader = shlex.shlex(text, posix=True)
    reader.whitespace += between
    reader.whitespace_split = True
    reader.commenters = ""
    try:
        if "\0" in text:
            raise ValueError("it holds a null character")
        return list(reader)
    except ValueError as error:
        raise UsageError(f"cannot read {key}={text!r:.80}: {str(error).lower()}") from None


def _check_parameters(spec: Spec) -> None:
    """Refuse a parameter that JSON cannot carry, and warn of one that looks like a slip."""
    for key, value in spec.params.items():
        meant = difflib.get_close_matches(key.lower(), _OWN_KEYS, n=1, cutoff=0.85)
        if meant and key.lower() not in _OWN_KEYS:
            logger.warning(f"{key} is sent to the program as a parameter; did you mean {meant[0]}?")
        for number in value if isinstance(value, Numbers) else [value]:
            largest = _LARGEST if isinstance(number, int) else float("inf")
            if isinstance(number, int | float) and not abs(number) < largest:
                raise UsageError(f"{key} is too large to send to a program")


def _paths_in(word: str) -> list[str]:
    """Return the paths that a word may name: itself, and its value if it is like `--model=FILE`."""
    return [word, word.partition("=")[2]]


def _named_files(words: list[str], folder: str) -> Iterator[str]:
    """Yield each file that a command names. A bare first word is found on `PATH` instead."""
    for word in words if "/" in words[0] else words[1:]:
        for path in _paths_in(word):
            if os.path.isfile(Path(folder, path)):  # noqa: PTH113 - it takes any text for a path
                yield os.path.normpath(path)


def _listed_files(given: Value, folder: str) -> list[str]:
    """Return the files under `files=`, each of whose words is a file, a folder or a pattern."""
    names: list[str] = []
    for word in [] if given is None else _split("files", str(given), between=","):
        word = os.path.expanduser(word)  # noqa: PTH111
        if os.path.isdir(Path(folder, word)):  # noqa: PTH112
            pattern = f"{glob.escape(word)}/**"
        else:
            pattern = glob.escape(word) if os.path.isfile(Path(folder, word)) else word  # noqa: PTH113
        matches = glob.iglob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        found = [name for name in matches if _is_input(Path(name), folder)]
        if not found:
            raise UsageError(f"files names {word}, but there is no such file in {folder}")
        names += [os.path.normpath(name) for name in found]
        if len(names) > MOST_FILES:
            raise UsageError(f"files is over the limit of {MOST_FILES:,} files")
    return names


def _is_input(name: Path, folder: str) -> bool:
    """Say whether a path is a file that no run writes: no bytecode, kept games or results."""
    if {"__pycache__", defaults.KEPT_GAMES} & {*name.parts} or not Path(folder, name).is_file():
        return False
    return not any(Path(folder, above, "sums.parquet").exists() for above in name.parents[:-1])
