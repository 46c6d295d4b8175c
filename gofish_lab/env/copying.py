"""Copying and pickling an environment, whatever its field."""

import contextlib
import copy
import io
import pickle
from collections.abc import Iterator
from typing import Any, Self, SupportsIndex

import cloudpickle


class Copyable:
    """A base for environments that pickles them with cloudpickle.

    So a field may be a lambda, or a class from a notebook. Left alone, `copy` would go through that
    pickle too, so `__copy__` and `__deepcopy__` restore its usual way.
    """

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        pickled = io.BytesIO()
        with _explaining_obstacles():
            _Pickler(pickled).dump(self)
        return pickle.loads, (pickled.getvalue(),)

    def __copy__(self) -> Self:
        return self._copied(None)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        with _explaining_obstacles():
            return self._copied(memo)

    def _copied(self, memo: dict[int, object] | None) -> Self:
        """Copy this object by its state: deeply if `memo` is given, or else shallowly."""
        recipe = object.__reduce_ex__(self, pickle.HIGHEST_PROTOCOL)
        return copy._reconstruct(self, memo, *recipe)  # type: ignore[attr-defined]  # noqa: SLF001


class _Pickler(cloudpickle.Pickler):
    """Pickles each environment in the usual way, by its state."""

    def reducer_override(self, obj: object) -> object:
        if isinstance(obj, Copyable):
            return object.__reduce_ex__(obj, pickle.HIGHEST_PROTOCOL)
        return super().reducer_override(obj)


@contextlib.contextmanager
def _explaining_obstacles() -> Iterator[None]:
    """Add a note on how to fix it to the error of an object that cannot be copied."""
    try:
        yield
    except TypeError as error:
        error.add_note(
            "A copy of an environment has its own copy of each bot in its field. If a bot holds a "
            "lock, a file or the like, leave that out in its __getstate__."
        )
        raise
