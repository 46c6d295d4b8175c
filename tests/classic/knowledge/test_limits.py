"""Wherever the memory limits have to be spelt out again, the spelling agrees with `Memory`."""

import inspect
from types import SimpleNamespace

import pytest

import gofish_lab as gl
from gofish_lab.classic.bots import fused
from gofish_lab.classic.knowledge import memory
from gofish_lab.classic.knowledge.memory import PARAMETERS, UNLIMITED, Memory
from gofish_lab.classic.views import compiled
from gofish_lab.classic.views.compiled_memory import checked_memory

compiled_knowledge = compiled._knowledge_from(lambda view, limits, keep: limits)  # noqa: SLF001


def example_of(name):
    """Return a value that is stricter than no limit."""
    if name == "facts":
        return "holds"
    return 3 if isinstance(getattr(UNLIMITED, name), int) else 0.25


@pytest.mark.parametrize("function", [gl.limit, gl.View.knowledge, compiled_knowledge])
def test_a_signature_has_every_limit_in_order(function):
    _, *parameters = inspect.signature(function).parameters.values()
    limits = [(each.name, each.default) for each in parameters if each.name != "keep"]
    names = memory.BOT_PARAMETERS if function is gl.limit else PARAMETERS
    assert limits == [(name, None) for name in names]


@pytest.mark.parametrize("name", PARAMETERS)
def test_a_limit_makes_the_same_memory_by_every_route(name):
    given = {name: example_of(name)}
    wanted = memory.memory_of(memory.checked_params(given))
    assert wanted != UNLIMITED
    assert gl.limit("sharp", **given).memory == wanted
    assert checked_memory(*compiled_knowledge(None, **given)) == wanted
    assert memory.memory_of(memory.params_of(wanted)) == wanted


def test_kernels_carry_every_field():
    strict = Memory(*(-n for n in range(1, len(UNLIMITED) + 1)))._replace(
        **{name: False for name, most in UNLIMITED._asdict().items() if most is True}
    )
    assert memory.combined(strict, UNLIMITED) == memory.combined(UNLIMITED, strict) == strict
    assert fused._memory_in(SimpleNamespace(**strict._asdict())) == strict  # noqa: SLF001
