"""Users' own modules, as opposed to installed ones: finding and reading them, and their imports.

Paths in this package are absolute text with forward slashes, so that they mean the same to a
worker on another system.
"""

import ast
import functools
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple

from gofish_lab.loading.digests import syntax_tree

_NOT_OWN = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]))


class Source(NamedTuple):
    """A module as it was when its bot was named."""

    file: str | None  # None for a package that is only a folder.
    data: bytes
    folders: tuple[str, ...] | None  # Where its submodules are, if it is a package.
    is_pinned: bool = False  # It was named by its path, so `sys.path` has no say.

    def spec(self, name: str) -> ModuleSpec:
        """Return the spec by which this copy is imported under `name`."""
        spec = ModuleSpec(name, None)
        if self.file:
            is_python = self.file.lower().endswith(".py")
            loader = Snapshot(name, self.file, self.data) if is_python else None
            spec = importlib.util.spec_from_file_location(name, self.file, loader=loader) or spec
        spec.submodule_search_locations = None if self.folders is None else list(self.folders)
        return spec


class Snapshot(SourceFileLoader):
    """Runs the bytes that it was given, and never a `.pyc`, which can miss a quick edit."""

    def __init__(self, name: str, file: str, data: bytes) -> None:
        super().__init__(name, str(Path(file)))
        self.data = data

    def get_code(self, fullname: str | None) -> CodeType:
        return compile(self.data, self.path, "exec", dont_inherit=True)


def absolute(path: str | Path) -> str:
    """Return a path as absolute text with forward slashes."""
    return Path(os.path.abspath(path)).as_posix()  # noqa: PTH100 - it drops `..`, and keeps links


def is_reserved(name: str) -> bool:
    """Say whether a module's name is Python's or ours, so that no user's module may take it."""
    top = name.partition(".")[0]
    return top in sys.stdlib_module_names or top in ("gofish_lab", "__main__")


@functools.lru_cache(4096)
def is_installed(file: str) -> bool:
    """Say whether a file belongs to Python, to this package or to another installed one."""
    path = Path(file)
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or file.startswith("<frozen") or any(map(path.is_relative_to, _NOT_OWN))


def is_own(module: object) -> bool:
    """Say whether an imported module is one of the user's, and could be imported a second time."""
    if type(module) is not ModuleType or is_reserved(vars(module).get("__name__") or ""):
        return False
    if not isinstance(file := vars(module).get("__file__"), str):
        folders = list(vars(module).get("__path__", ()))
        return bool(folders) and not any(map(is_installed, folders))
    return not is_installed(file) and not is_library(module.__name__)


def is_library(name: object) -> bool:
    """Say whether an imported module is part of a package that was built in place."""
    top = sys.modules.get(str(name).partition(".")[0])
    return _is_built_in_place(getattr(top, "__file__", None) or "")


def loaded_under(top: str) -> dict[str, ModuleType]:
    """Return a module that this process has imported, with all its submodules."""
    if not hasattr(sys.modules.get(top), "__path__"):
        return {top: sys.modules[top]} if top in sys.modules else {}
    return {name: m for name, m in sys.modules.copy().items() if name.partition(".")[0] == top}


def find_source(name: str, folders: Sequence[str] | None, home: str) -> Source | None:
    """Read the module that an import would find, if it is the user's own. Nothing is run."""
    if is_reserved(name):
        return None
    if folders is None:
        finders = (f for f in sys.meta_path if hasattr(f, "find_spec") and not hasattr(f, "gather"))
        spec = next(filter(None, (finder.find_spec(name, None) for finder in finders)), None)
    else:  # Given the whole name, it would look for the package in `sys.modules`.
        spec = PathFinder.find_spec(name.rpartition(".")[2], list(folders))
    if spec is None:
        return None
    locations = spec.submodule_search_locations
    inside = None if locations is None else tuple(map(absolute, filter(os.path.isdir, locations)))
    if not (spec.has_location and spec.origin):
        return Source(None, b"", inside) if inside and not any(map(is_installed, inside)) else None
    file = absolute(spec.origin)
    if is_installed(file) or not Path(file).is_file():
        return None
    if folders is None and not Path(file).is_relative_to(home) and _is_built_in_place(file):
        return None
    return Source(file, Path(file).read_bytes(), inside)


@functools.cache
def _is_built_in_place(file: str) -> bool:
    """Say whether a file is the `__init__.py` of a package that has compiled parts.

    Such a package counts as installed, since it cannot be imported twice.
    """
    path = Path(file)
    return path.name == "__init__.py" and any(path.parent.rglob(f"*{EXTENSION_SUFFIXES[-1]}"))


def imports_of(name: str, source: Source) -> Iterator[str]:
    """Yield the name of every module that a source may import, inside functions too."""
    package = name if source.folders is not None else name.rpartition(".")[0]
    imports, words = mentions(source.data)
    for level, module, names in imports:
        yield from imported_names(package, level, module, names)
    yield from named_in_strings(words)


def named_in_strings(words: set[str]) -> Iterator[str]:
    """Yield the modules that code with these words may pass to `import_module`."""
    if words & {"import_module", "__import__"}:
        for word in sorted(words):
            if all(map(str.isidentifier, word.split("."))):
                yield from imported_names("", 0, word, ())


def imported_names(package: str, level: int, module: str, names: Iterable[str]) -> list[str]:
    """Return the modules that one import statement may load, each after its parents."""
    parents = package.split(".")[: package.count(".") + 2 - level] if level else []
    parts = list(filter(None, [*parents, *module.split(".")]))
    found = [".".join(parts[: n + 1]) for n in range(len(parts))]
    return found + [f"{found[-1]}.{name}" for name in names if found]


def files_named(words: Iterable[str], folders: Iterable[str], deep: bool) -> Iterator[str]:
    """Yield the files in `folders` that these strings name.

    With `deep`, the folders that they name are searched too.
    """
    names = [word for word in words if len(word) < 256 and word.strip("./\\") and "\0" not in word]
    searched = list(folders)
    for folder in searched:
        for path in (os.path.join(folder, name) for name in names):  # noqa: PTH118 - it is quicker
            if os.path.isfile(path):  # noqa: PTH113
                yield absolute(path)
            elif deep and len(searched) < 50 and os.path.isdir(path):  # noqa: PTH112
                searched += {absolute(path)} - {*searched}


class Mentions(NamedTuple):
    imports: list[tuple[int, str, list[str]]]  # level, module and names, as in `ast.ImportFrom`
    words: set[str]  # its strings, and the names of attributes


@functools.lru_cache(1024)
def mentions(source: bytes) -> Mentions:
    """Return the imports, strings and names that appear in some source."""
    found = Mentions([], set())
    for node in syntax_tree(source):
        match node:
            case ast.Import(names):
                found.imports.extend((0, alias.name, []) for alias in names)
            case ast.ImportFrom(module, names, level):
                found.imports.append((level, module or "", [alias.name for alias in names]))
                found.words.update([module or "", *(alias.name for alias in names)])
            case ast.Constant(str() as word) | ast.Attribute(attr=word) | ast.Name(word):
                found.words.add(word)
    return found
