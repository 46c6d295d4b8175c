"""A card counter: the simplest bot that deduces."""

import numpy as np
from numpy.typing import NDArray

from gofish_lab.classic.views.batched import View


def counter(view: View) -> NDArray[np.float32]:
    """Make the ask that is likeliest to hit."""
    return view.deduction().chance
