"""A few kernels are compiled one way for AVX-512, and another way elsewhere."""

import os
import subprocess
import sys

import pytest

import gofish_lab as gl
from gofish_lab.simd.jit import HAS_AVX_512

BOTS = ["casual", "master"]
SCRIPT = f"""
import gofish_lab as gl
from gofish_lab.simd.jit import HAS_AVX_512

assert not HAS_AVX_512
print(gl.match({BOTS}, "sharp", players=3, deals=500, jobs=1).to_csv())
"""


@pytest.mark.slow
@pytest.mark.skipif(not HAS_AVX_512, reason="every other test runs without AVX-512 here")
def test_the_games_are_the_same_without_avx_512():
    haswell = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2,+popcnt"}
    found = subprocess.check_output([sys.executable, "-c", SCRIPT], env=os.environ | haswell)
    wanted = gl.match(BOTS, "sharp", players=3, deals=500, jobs=1).to_csv()
    assert found.decode().strip() == wanted.strip()
