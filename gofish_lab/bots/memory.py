"""The reference and the memory ladder."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from gofish_lab.base.specs import Spec
from gofish_lab.bots.protocol import Bot, Policy
from gofish_lab.engine.knowledge import window_size
from gofish_lab.engine.view import View


def memory(view: View, events: int | None = None, turns: int | None = None) -> NDArray[np.int32]:
    """Table knowledge is the score, since HOLDS > UNKNOWN > LACKS."""
    return view.knowledge(events=events, turns=turns)


def _start(events: int, turns: int) -> Policy:
    return partial(memory, events=events, turns=turns)


def memory_bot(name: str, *, events: object = None, turns: object = None) -> Bot:
    window = window_size("events", events), window_size("turns", turns)
    return Bot(name, partial(_start, *window), spec=name, memory=window, window=window)


def from_spec(spec: Spec) -> Bot:
    given = spec.checked(("events", "turns"))
    memory_bot("", **given)  # Refuses a bad window before the name is spelt from it.
    limits = {key: int(size) for key, size in sorted(given.items()) if size is not None}
    return memory_bot(str(Spec("memory", limits)), **limits)
