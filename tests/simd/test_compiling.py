"""Compiling a kernel leaves the garbage collector as it found it."""

import gc

import pytest
from numba.core.errors import TypingError
from numba.extending import intrinsic

from gofish_lab.simd import jit


@pytest.mark.parametrize("was_on", [True, False])
def test_the_collector_is_off_only_while_a_kernel_compiles(monkeypatch, was_on):
    monkeypatch.setattr(jit, "_cache_for", lambda module: None)
    seen = []
    refuse = intrinsic(lambda typing: seen.append(gc.isenabled()))

    @jit.kernel
    def failing():
        refuse()

    if not was_on:
        gc.disable()
    try:
        with pytest.raises(TypingError):
            failing()
        assert gc.isenabled() == was_on
    finally:
        gc.enable()
    assert set(seen) == {False}
