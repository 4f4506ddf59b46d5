"""States as users hold them, and as the library takes them: in one flat batch."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from orbitry import _native

#: A vector or a text, or any array or nested list of either.
States: TypeAlias = ArrayLike | Sequence[str]
Batch: TypeAlias = NDArray[np.int16] | list[str]
Dimensions: TypeAlias = tuple[int, ...]


class Texts(NamedTuple):
    """Some states as texts, with the shape of the array that they came in."""

    texts: list[str]
    shape: Dimensions

    def replaced(self, texts: list[str]) -> Any:
        """As many other `texts` in the same shape: an array, or else the only one."""
        return np.array(texts, dtype=object).reshape(self.shape)[()]


def as_texts(states: States) -> Texts | None:
    """The `states`, if they are given as texts."""
    array = np.asarray(states)
    if array.dtype.kind not in "UTO":
        return None
    texts = array.ravel().tolist()
    return Texts(texts, array.shape) if all(isinstance(text, str) for text in texts) else None


class Arrays:
    """Converts the states of one puzzle. A shape here counts states, not their entries."""

    def __init__(self, bulk: _native.Bulk) -> None:
        self.bulk = bulk

    def flatten(self, states: States, limits: _native.Limits) -> tuple[Batch, Dimensions]:
        """The batch of `states`, and their shape."""
        array = np.asarray(states)
        if given := as_texts(array):
            return self.bulk.read(given.texts, limits), given.shape
        slots = self.bulk.slots
        if slots is None:
            raise ValueError("this puzzle has states of its own, which are texts and not vectors")
        if array.shape[-1:] != (slots,):
            raise ValueError(f"expected vectors of {slots} entries, found the shape {array.shape}")
        if array.dtype.kind not in "iub":
            raise ValueError(f"expected whole numbers as entries, found {array.dtype}")
        entries = np.ascontiguousarray(array, dtype=np.int16)
        if array.dtype != np.int16 and not np.array_equal(entries, array):
            raise ValueError(f"no piece has the entry {array[entries != array][0]}")
        return entries.reshape(-1), array.shape[:-1]

    def unflatten(self, batch: Batch, shape: Dimensions) -> Any:
        """The states of a `batch` as an array, or as the only text. The shape may have a -1."""
        if isinstance(batch, list):
            return Texts(batch, shape).replaced(batch)
        return batch.reshape(*shape, self.bulk.slots or 0)

    def texts(self, states: States, limits: _native.Limits) -> Texts:
        """The `states` as texts, in whichever way they are given."""
        if given := as_texts(states):
            return given
        batch, shape = self.flatten(states, limits)
        return Texts(self.bulk.write(batch, limits), shape)

    def map_texts(
        self, states: States, change: Callable[[list[str]], list[str]], limits: _native.Limits
    ) -> Any:
        """Lets `change` work on the texts of `states`, and gives back the kind that was given."""
        if given := as_texts(states):
            return given.replaced(change(given.texts))
        texts, shape = self.texts(states, limits)
        return self.unflatten(self.bulk.read(change(texts), limits), shape)
