"""Loading users' code by name, fingerprinting it, and carrying it to workers."""

import atexit
import contextlib
import hashlib
import importlib
import inspect
import marshal
import os
import shlex
import shutil
import sys
import tempfile
import threading
import traceback
import types
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gofish_lab.base.errors import UsageError, suggest
from gofish_lab.base.specs import Spec, Value

_loading = threading.RLock()  # A cluster's worker may have several threads.
_loaded: dict[str, tuple[types.ModuleType, dict[Path, bytes]]] = {}


@dataclass(frozen=True)
class UserCode:
    """The object that `file.py:name` or `module:name` names, with its parameters.

    It pickles as the bytes of the files involved, so a worker needs no shared disk: the bot's
    file, the modules imported from the same folder, and any file that a parameter names.
    """

    spec: Spec
    script: Path | None  # None for an installed module, which workers import themselves.
    named: Mapping[str, Path]  # The parameters that name files.
    files: Mapping[Path, bytes]
    fingerprint: str

    @property
    def absolute_spec(self) -> str:
        """A spec that names the same code from any folder."""
        name = (
            f"{self.script}:{self.spec.name.rpartition(':')[2]}" if self.script else self.spec.name
        )
        return str(Spec(name, {**self.spec.params, **{k: str(p) for k, p in self.named.items()}}))

    def load(self) -> tuple[Any, dict[str, Value]]:
        """Return the object and its parameters, with files as absolute paths on this machine."""
        source, _, name = self.spec.name.rpartition(":")
        with _loading:
            where = _locate(self.files, self.fingerprint)
            module = _run_script(where[self.script])[0] if self.script else _import(source)
        paths = {key: str(where[path]) for key, path in self.named.items()}
        return _attribute(module, name, source), {**self.spec.params, **paths}


def find_user_code(spec: Spec, base: Path) -> UserCode:
    """Run the module that a spec names. Relative paths start from `base`."""
    source, _, name = spec.name.rpartition(":")
    script = _script_for(source, base)
    module, files = _run_script(script) if script else (_import(source), {})
    found = _attribute(module, name, source)
    named = {
        key: path.resolve()
        for key, value in spec.params.items()
        if isinstance(value, str) and _is_file(path := base / os.path.expanduser(value))  # noqa: PTH111
    }
    sources = [data.replace(b"\r\n", b"\n") for _, data in sorted(files.items())]
    if script is None:
        file = getattr(module, "__file__", None)
        sources = [Path(file).read_bytes() if file else b"", fingerprint_object(found).encode()]
    data = {path: path.read_bytes() for path in named.values()}
    return UserCode(spec, script, named, files | data, digest(*sources, *data.values()))


def fingerprint_object(bot: object) -> str:
    """Fingerprint a function, class or instance by its source, or else by its bytecode."""
    bot = getattr(bot, "func", bot)  # a functools.partial
    subject: Any = bot if inspect.isclass(bot) or inspect.isroutine(bot) else type(bot)
    try:
        return digest(inspect.getsource(subject).encode())
    except (OSError, TypeError):
        code = getattr(subject, "__code__", None)
        return digest(marshal.dumps(code.co_code) if code else subject.__qualname__.encode())


def digest(*parts: bytes) -> str:
    """A short hash of some byte strings."""
    return hashlib.sha256(b"".join(hashlib.sha256(p).digest() for p in parts)).hexdigest()[:16]


def own_traceback(error: BaseException) -> str:
    """Format an exception without the frames of this package or of the import system."""
    summary = traceback.TracebackException.from_exception(error)
    ours = (f"{Path(__file__).parents[1]}{os.sep}", "<frozen importlib")
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(ours)]
    return "".join(summary.format()).rstrip()


def replay_hint(chairs: Sequence[Any], **game: object) -> str:
    """How to see a game again: a command, or a Python call if some bot is an object."""
    if all(bot.spec for bot in chairs):
        words = [word for bot in chairs for word in ("--seat", bot.spec)]
        words += [word for key, value in game.items() for word in (f"--{key}", str(value))]
        return f"Replay it: gofish-lab replay {shlex.join(words)}"
    seats = ", ".join(repr(bot.spec) if bot.spec else bot.name for bot in chairs)
    options = ", ".join(f"{key}={value!r}" for key, value in game.items())
    return f"Replay it: gofish_lab.replay([{seats}], {options})"


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - unlike pathlib, it takes any text for a path


def _script_for(source: str, base: Path) -> Path | None:
    is_path = source.lower().endswith(".py")
    relative = source if is_path else source.replace(".", "/") + ".py"
    script = base / os.path.expanduser(relative)  # noqa: PTH111 - pathlib's raises on ~unknown
    if _is_file(script):
        return script.resolve()
    if is_path:
        raise UsageError(f"there is no bot file {script}")
    return None


def _run_script(script: Path) -> tuple[types.ModuleType, dict[Path, bytes]]:
    """Run a file, again only once it or a module beside it has changed."""
    name = f"_gofish_bot_{digest(bytes(script))}"
    if name in _loaded and _unchanged(_loaded[name][1]):
        return _loaded[name]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(script)
    files = {script: script.read_bytes()}
    with _imports_from(script.parent, files), _blamed_on(str(script)):
        exec(compile(files[script], script, "exec"), vars(module))
    _loaded[name] = module, files
    return module, files


@contextlib.contextmanager
def _imports_from(folder: Path, files: dict[Path, bytes]) -> Iterator[None]:
    """Let a script import its neighbours, and add their sources to `files`.

    The neighbours are then forgotten, so two folders may each have their own `helpers.py`.
    """
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual
        sys.path.remove(str(folder))
        sys.path.append(str(folder))  # for imports that wait inside a function
        for name in set(sys.modules) - before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            stem = folder.joinpath(*name.split("."))
            beside = file in (stem.with_suffix(".py"), stem / "__init__.py")
            if beside and name.partition(".")[0] != "gofish_lab":
                files[file] = file.read_bytes()
                del sys.modules[name]


@contextlib.contextmanager
def _blamed_on(source: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise UsageError(f"there is no module '{source}'") from None
        raise UsageError(f"{source} failed to load:\n{own_traceback(error)}") from None


def _import(source: str) -> types.ModuleType:
    with _blamed_on(source):
        return importlib.import_module(source)


def _attribute(module: types.ModuleType, dotted: str, source: str) -> Any:
    found: Any = module
    for name in dotted.split("."):
        if not hasattr(found, name):
            names = [key for key in dir(found) if key[0] != "_" and callable(getattr(found, key))]
            hint = suggest(name, names) if names else "it defines no bot"
            raise UsageError(f"{source} has no '{dotted}'; {hint}")
        found = getattr(found, name)
    return found


def _unchanged(files: Mapping[Path, bytes]) -> bool:
    return all(_is_file(path) and path.read_bytes() == data for path, data in files.items())


_copies: dict[tuple[str, tuple[Path, ...]], dict[Path, Path]] = {}


def _locate(files: Mapping[Path, bytes], fingerprint: str) -> dict[Path, Path]:
    """Use the files where they are, or copies if here they are missing or have changed."""
    if _unchanged(files):
        return {path: path for path in files}
    key = fingerprint, tuple(files)
    if key not in _copies:
        root = Path(tempfile.mkdtemp(prefix="gofish-lab-")).resolve()
        atexit.register(shutil.rmtree, root, ignore_errors=True)
        copies = {path: root.joinpath(*path.parts[1:]) for path in files}
        for path, copy in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(files[path])
        _copies[key] = copies
    return _copies[key]
