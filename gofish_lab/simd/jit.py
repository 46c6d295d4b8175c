"""Compiling with Numba, behind a cache that cannot go stale.

Numba's own cache notices an edit to a kernel's file, but not to a function or constant that the
kernel takes from another. So each module's cache folder is named after a hash of its source and
of every source in this package that it imports, directly or not.
"""

import contextlib
import functools
import gc
import hashlib
import pickle
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numba
import numba.cpython.hashing  # Defines the symbols through which a cached kernel would hash text.
from numba.core import caching, codegen, event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from gofish_lab.base.files import cache_folder
from gofish_lab.base.progress import notify

F = TypeVar("F", bound=Callable[..., Any])

_FEATURES = numba.config.CPU_FEATURES
HAS_AVX_512 = "+avx512bw" in (codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES)

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^\s*(?:from|import) gofish_lab\.?([\w.]*)", re.MULTILINE)
_NOTICE = "Compiling the simulator for this machine. It takes some seconds, on first use."
_kernels: set[object] = set()


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and checks no bounds.

    It counts no references to arrays, which is slow, and so it can make none but `on_stack`.
    """
    return _kernel(function, counts_references=False)


def allocating_kernel(function: F) -> F:
    """Compile a kernel that may make arrays and lists."""
    return _kernel(function, counts_references=True)


def _kernel(function: F, counts_references: bool) -> F:
    """Wrap a function in `njit`, with the cache folder of its module."""
    folder = _cache_for(Path(function.__code__.co_filename))
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(
            nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=counts_references
        )(function)
        if folder is not None:
            compiled._cache = _ForgivingCache(function)  # noqa: SLF001 - Numba has no setting
    finally:
        numba.config.CACHE_DIR = usual
    _kernels.add(compiled)
    return compiled


def inline(function: F) -> F:
    """Mark a function that kernels call. It is compiled into each of them."""
    return register_jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True)(function)


@contextlib.contextmanager
def checking_bounds(everywhere: bool) -> Iterator[None]:
    """Compile with bounds checks everywhere, or else only in the functions that ask for them.

    Numba's option for one function does not reach into Numba's own, such as `take_along_axis`.
    """
    with global_compiler_lock:
        usual, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, everywhere or None
        try:
            yield
        finally:
            numba.config.BOUNDSCHECK = usual


@functools.cache
def _cache_for(module: Path) -> Path | None:
    """Return the cache folder named after a module's source and all that it imports, if any."""
    reached = [module]
    for source in reached:
        reached += _imported_by(source) - {*reached}
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(reached):
        digest.update(source.read_bytes())
    return cache_folder(f"kernels/{digest.hexdigest()[:16]}")


@functools.cache
def _imported_by(source: Path) -> set[Path]:
    """Return the package's source files that one imports directly.

    An import from a folder counts as all of it. Ruff keeps out relative imports.
    """
    names = _IMPORT.findall(source.read_bytes())
    paths = [_PACKAGE.joinpath(*name.decode().split(".")) for name in names]
    modules = {path.with_suffix(".py") for path in paths if not path.is_dir()}
    return modules.union(*(path.rglob("*.py") for path in paths))


class _ForgivingCache(caching.FunctionCache):
    """Numba's cache, except that an entry which cannot be read is compiled again."""

    def load_overload(self, signature: object, context: object) -> object:
        """Return the stored machine code, or None.

        Numba's own method first imports the whole compiler, which is a third of a worker's start.
        Machine code needs only Numba's runtime, and compiling imports the rest for itself.
        """
        rtsys.initialize(context)
        try:
            with self._guard_against_spurious_io_errors():
                return self._load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):  # as on a full disk
            super().save_overload(signature, compiled)


class _CompileNotice(event.Listener):
    """Explain the first wait for the compiler."""

    is_explained = False
    under_way = 0  # One compilation starts others, all under Numba's lock.

    def on_start(self, started: event.Event) -> None:
        self.under_way += 1
        if not self.is_explained and started.data["dispatcher"] in _kernels:
            self.is_explained = True
            notify(_NOTICE)

    def on_end(self, ended: event.Event) -> None:
        self.under_way -= 1


_compile_notice = _CompileNotice()
event.register("numba:compile", _compile_notice)


class _NoCollecting(event.Listener):
    """Hold off the garbage collector while a kernel compiles, which shortens the wait."""

    holder: object = None  # the kernel for which it is held off

    def on_start(self, started: event.Event) -> None:
        if gc.isenabled() and started.data["dispatcher"] in _kernels:
            self.holder = started.data["dispatcher"]
            gc.disable()

    def on_end(self, ended: event.Event) -> None:
        if ended.data["dispatcher"] is self.holder:
            self.holder = None
            gc.enable()


event.register("numba:compile", _NoCollecting())


def is_compiling() -> bool:
    """Return whether Numba is compiling, in any thread."""
    return _compile_notice.under_way > 0
