"""Copying and pickling an environment, whatever its field."""

import copy
import io
import pickle
from typing import Any, Self, SupportsIndex

import cloudpickle

_OWN_BOTS = (
    "A copy of an environment has its own copy of each bot in its field. If a bot holds a lock, "
    "a file or the like, leave that out in its __getstate__."
)


class Copyable:
    """Pickles with cloudpickle, so that a field may be a lambda, or a class from a notebook."""

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        pickled = io.BytesIO()
        try:
            _Pickler(pickled).dump(self)
        except TypeError as error:
            error.add_note(_OWN_BOTS)
            raise
        return pickle.loads, (pickled.getvalue(),)

    def __copy__(self) -> Self:
        """Copy it as Python usually does. Without this, `copy` would go through the pickle."""
        twin = object.__new__(type(self))
        _set_state(twin, self.__getstate__())
        return twin

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        """Copy it directly, which is quicker than a pickle and shares the field's classes."""
        twin = object.__new__(type(self))
        memo[id(self)] = twin
        try:
            _set_state(twin, copy.deepcopy(self.__getstate__(), memo))
        except TypeError as error:
            error.add_note(_OWN_BOTS)
            raise
        return twin


class _Pickler(cloudpickle.Pickler):
    """Pickles each environment in the usual way, by its state."""

    def reducer_override(self, obj: object) -> object:
        if isinstance(obj, Copyable):
            return object.__reduce_ex__(obj, pickle.HIGHEST_PROTOCOL)
        return super().reducer_override(obj)


def _set_state(twin: object, state: Any) -> None:
    if hasattr(twin, "__setstate__"):
        twin.__setstate__(state)
    else:
        vars(twin).update(state)
