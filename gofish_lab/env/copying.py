"""Copying and pickling an environment, whatever its field."""

import copy
import pickle
from typing import Self

import cloudpickle


class Copyable:
    """Pickles with cloudpickle, so that a field may be a lambda, or a class from a notebook."""

    def __getstate__(self) -> bytes:
        return cloudpickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Copy it directly, which is quicker than a pickle and shares the field's classes."""
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
