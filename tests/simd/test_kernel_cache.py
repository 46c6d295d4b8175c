import os
import shutil
import subprocess
import sys

import pytest

from tests.processes import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernel cache")]

PROBE = """
from gofish_lab.simd.jit import kernel
from gofish_lab.simd.callee import answer

@kernel
def probe():
    return answer()

print(probe(), sum(probe.stats.cache_hits.values()))
"""
CALLEE = """
from gofish_lab.simd.jit import inline
from gofish_lab.far.away import constants

@inline
def answer():
    return constants.ANSWER
"""


def probe(folder, answer, cache):
    """In a copy of the package, run a kernel whose answer is two imports and folders away."""
    package = folder / "gofish_lab"
    if not package.exists():
        shutil.copytree(ROOT / "gofish_lab", package, ignore=shutil.ignore_patterns("__pycache__"))
        (package / "classic/probe.py").write_text(PROBE)
        (package / "classic/__pycache__").touch()  # Nothing can be written beside the source.
        (package / "simd/callee.py").write_text(CALLEE)
        (package / "far/away").mkdir(parents=True)
    (package / "far/away/constants.py").write_text(f"ANSWER = {answer}")
    command = [sys.executable, "-B", "-m", "gofish_lab.classic.probe"]
    env = os.environ | {"GOFISH_LAB_CACHE": str(cache)}
    return subprocess.check_output(command, cwd=folder, env=env, text=True).split()


@pytest.fixture(scope="module")
def _compiled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiled")
    assert probe(folder, 1, folder / "cache") == ["1", "0"]
    return folder


@pytest.fixture
def compiled(_compiled_once, tmp_path):
    """Give a copy of the package whose kernel is compiled, and this test a copy of its cache."""
    shutil.copytree(_compiled_once / "cache", tmp_path / "cache")
    return _compiled_once


def test_an_edited_callee_is_never_served_from_the_cache(compiled, tmp_path):
    runs = [probe(compiled, answer, tmp_path / "cache") for answer in (1, 2)]
    assert runs == [["1", "1"], ["2", "0"]]


def test_an_edit_that_no_kernel_can_reach_compiles_nothing(compiled, tmp_path):
    (compiled / "gofish_lab/report/labels.py").write_text("")
    assert probe(compiled, 1, tmp_path / "cache") == ["1", "1"]


@pytest.mark.parametrize(("pattern", "size"), [("*.nbi", 0), ("*.nbi", 40), ("*.nbc", 500)])
def test_an_empty_or_cut_entry_is_compiled_again(compiled, tmp_path, pattern, size):
    (entry,) = (tmp_path / "cache").rglob(pattern)
    os.truncate(entry, size)
    assert [probe(compiled, 1, tmp_path / "cache") for _ in "ab"] == [["1", "0"], ["1", "1"]]


def test_a_cached_kernel_makes_arrays_without_the_compiler(write):
    write(
        "alone.py",
        """
        import sys
        import numpy as np
        from gofish_lab.simd.jit import allocating_kernel

        @allocating_kernel
        def probe():
            return np.empty(2)

        print(len(probe()), "numba.np.linalg" in sys.modules)
        """,
    )
    command = [sys.executable, "alone.py"]
    env = os.environ | {"GOFISH_LAB_CACHE": "cache"}
    runs = [subprocess.check_output(command, env=env, text=True).split() for _ in "ab"]
    assert runs == [["2", "True"], ["2", "False"]]


def test_kernels_run_with_nowhere_to_write(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path, 1, tmp_path / "file/cache") == ["1", "0"]
