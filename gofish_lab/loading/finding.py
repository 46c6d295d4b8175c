"""From a spec or an object to `UserCode`."""

import inspect
import os
import sys
import uuid
import weakref
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from gofish_lab.base.errors import UsageError
from gofish_lab.base.specs import Spec, Value
from gofish_lab.loading import reads, sources
from gofish_lab.loading.code import UserCode, unload
from gofish_lab.loading.digests import content_digest, digest, file_digest
from gofish_lab.loading.objects import Fingerprinter
from gofish_lab.loading.sources import Source, absolute, is_installed, is_own, mentions
from gofish_lab.loading.staleness import is_outdated, warn_of_old_code
from gofish_lab.loading.workspace import Origin, lock

_before_play: dict[str, str] = {}  # An object's fingerprint after it played here, and before.
_is_file = os.path.isfile  # Unlike pathlib's, it takes any text for a path.


def from_spec(spec: Spec, base: Path, role: str = "bot") -> UserCode:
    """Run the module that `file.py:name` or `module:name` names. Paths start from `base`."""
    source, _, name = spec.name.rpartition(":")
    named = {
        key: absolute(path.resolve())
        for key, value in spec.params.items()
        if isinstance(value, str) and _is_file(path := base / os.path.expanduser(value))  # noqa: PTH111
    }
    with lock:
        module, origin, copies = _locate(source, base, role)
    source = copies[module].file or source if module in copies else source
    files = {file: Path(file).read_bytes() for file in named.values()}
    found = Spec(f"{source}:{name}", {**spec.params, **named})
    code = UserCode(origin, copies, found, module, role=role)
    workspace, thing, _ = code.load()
    with workspace:
        workspace.gather(list(workspace.imported))
    for file in files:
        workspace.reads.note(file)
    texts = [(s.file, s.data) for s in workspace.imported.values() if s.file]
    parts = [content_digest(*text) for text in (*texts, *files.items())]
    if module not in workspace.imported:  # It is installed, or lives only in this process.
        parts.append(_examine(thing).fingerprint)
    is_ours = type(thing).__module__.startswith("gofish_lab.")  # as from `limit`, perhaps of a file
    parts.append(getattr(thing, "fingerprint", "") if is_ours else "")
    return _kept(
        replace(
            code,
            sources=dict(workspace.sources),
            files=files,
            fingerprint=digest(*map(str.encode, parts)),
            reads=dict(workspace.reads.digests),
            words=frozenset().union(*(mentions(s.data).words for s in workspace.sources.values())),
        )
    )


def from_object(thing: object, tuned: Mapping[str, Value] = {}, role: str = "bot") -> UserCode:
    """Return the code of a bot that was given as a Python object.

    An object plays as it is now, with the modules that the caller has imported.

    The exception is a module that it imports as it plays, and whose file has been edited since.
    """
    fingerprinter = _examine(thing)
    for held in (bot for bot in fingerprinter.bots if bot.code and bot.code.spec):
        for file in held.code.changed_files(held.code.reads):
            raise UsageError(
                f"{file} has changed since {held.name} was made from it, and another bot holds "
                "that old one; make it again"
            )
    tops = {name.partition(".")[0] for name in fingerprinter.imports}
    with lock:
        stale = {top for top in tops if _is_stale(top)}
        live = {name for name, module in sys.modules.copy().items() if is_own(module)}
        origin = _here(Path())
    code = UserCode(origin, {}, thing=thing, tuned=tuned, shared=frozenset(live - stale), role=role)
    workspace = code.load().workspace
    with workspace:
        used = (sources.imported_names("", 0, module, ()) for module in fingerprinter.modules)
        own = (name for names in used for name in names if name in live)
        workspace.gather([*fingerprinter.imports, *own])
    return _kept(
        replace(
            code,
            sources=dict(workspace.sources),
            fingerprint=_before_play.get(fingerprinter.fingerprint, fingerprinter.fingerprint),
            words=frozenset(fingerprinter.words),
            opaque=frozenset(fingerprinter.opaque),
        )
    )


def renewed(code: UserCode) -> UserCode:
    """Find the code of the same spec or object again, as it is now."""
    return from_spec(code.spec, Path()) if code.spec else from_object(code.thing, code.tuned)


def reloaded(code: UserCode) -> UserCode:
    """Return code that runs the same copies of its files anew, and so has globals of its own."""
    return _kept(replace(code, token=uuid.uuid4().hex))


def forgive_changes(code: UserCode) -> None:
    """Let an object keep the fingerprint that it had before it played.

    One that only filled a cache, or counted its calls, is still the same bot.
    """
    _before_play[_examine(code.thing, warn=False).fingerprint] = code.fingerprint


def live_imports(fingerprinter: Fingerprinter) -> dict[str, ModuleType]:
    """Return the caller's own modules that an object will get if it imports them as it plays."""
    names = (name for name in fingerprinter.imports if is_own(sys.modules.get(name)))
    return {name: sys.modules[name] for name in names if not _is_stale(name.partition(".")[0])}


def fingerprinter_of(thing: object) -> Fingerprinter:
    """Return a `Fingerprinter` that has seen an object, and the modules it imports as it plays."""
    fingerprinter, added = Fingerprinter(), set[str]()
    fingerprinter.add([thing])
    while modules := {n: m for n, m in live_imports(fingerprinter).items() if n not in added}:
        added |= modules.keys()
        fingerprinter.add(modules.values())
    return fingerprinter


def _examine(thing: object, warn: bool = True) -> Fingerprinter:
    """Fingerprint an object, with its module's file if that is installed, and warn of old code."""
    with lock, reads.unrecorded():
        fingerprinter = fingerprinter_of(thing)
        inner = getattr(thing, "func", thing)
        is_code = inspect.isclass(inner) or inspect.isroutine(inner)
        home = sys.modules.get(getattr(inner if is_code else type(inner), "__module__", ""))
        file = getattr(home, "__file__", None) or ""
        if home and is_installed(file) and not sources.is_reserved(home.__name__):
            fingerprinter.add([file_digest(file)])  # Of installed code, only this module counts.
            fingerprinter.modules[home.__name__] = home
        if warn:
            theirs = (m for m in fingerprinter.modules.values() if is_own(m) or m is home)
            imported = (m for m in theirs if m.__name__ != "__main__")
            warn_of_old_code(imported, fingerprinter.compiled)
    return fingerprinter


def _is_stale(top: str) -> bool:
    """Say whether any of a user's package has been edited since this process imported it."""
    if not is_own(sys.modules.get(top)):
        return False
    return any([is_outdated(module) for module in sources.loaded_under(top).values()])  # noqa: C419 - it notes each


def _kept(code: UserCode) -> UserCode:
    """Return the code, and arrange to unload its modules once nothing refers to it."""
    weakref.finalize(code, unload, code.token)
    return code


def _here(home: Path, first: tuple[Path, ...] = (), last: tuple[Path, ...] = ()) -> Origin:
    """Return an `Origin` of the working folder, and `sys.path` between `first` and `last`."""
    path = dict.fromkeys(absolute(str(entry)) for entry in (*first, *sys.path, *last))
    return Origin(absolute(home), absolute(Path()), tuple(path))


def _locate(source: str, base: Path, role: str) -> tuple[str, Origin, dict[str, Source]]:
    """Return a module's name, where it runs, and copies of any file and packages that hold it."""
    is_path = source.lower().endswith(".py")
    relative = source if is_path else source.replace(".", "/") + ".py"
    script = base / os.path.expanduser(relative)  # noqa: PTH111 - pathlib's raises on ~unknown
    if not _is_file(script):
        if is_path:
            raise UsageError(f"there is no {role} file {script}")
        return source, _here(base.resolve(), last=(base.resolve(),)), {}
    script = script.resolve()
    data = script.read_bytes()
    depth = max([0 if is_path else source.count("."), *(i[0] for i in mentions(data).imports)])
    folders: list[Path] = []
    for folder in script.parents[:-1]:
        if len(folders) >= depth and not _is_file(folder / "__init__.py"):
            break
        folders.insert(0, folder)
    files = [folder / "__init__.py" for folder in folders]
    files += [] if script in files else [script]
    name, copies = "", {}
    for file in files:
        is_package = file.name == "__init__.py"
        part = (file.parent.name if is_package else file.stem).replace(".", "_")
        name = f"{name}.{part}" if name else _unused(part)
        inside = (absolute(file.parent),) if is_package else None
        path, text = (absolute(file), file.read_bytes()) if _is_file(file) else (None, b"")
        copies[name] = Source(path, text, inside, is_pinned=True)
    home = script.parents[len(folders)]
    return name, _here(home, (script.parent, home), (base.resolve(),)), copies


def _unused(name: str) -> str:
    """Return a module name that hides no installed one.

    A bot's file may be called `random.py`, and still import Python's `random`.
    """
    file = getattr(sys.modules.get(name), "__file__", None)
    return f"_bot_{name}" if sources.is_reserved(name) or (file and is_installed(file)) else name
