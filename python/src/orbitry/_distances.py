"""Tables of distances."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from orbitry import _native
from orbitry._options import Limits, natural
from orbitry._states import Arrays, States


class Distances:
    """The fewest moves that make each state of the goal. `Puzzle.distances` makes one.

    In the directed metric, that need not be the fewest moves that solve the state.
    """

    def __init__(self, table: _native.Distances, arrays: Arrays) -> None:
        self._table = table
        self._arrays = arrays

    def __call__(self, states: States, **limits: Unpack[Limits]) -> NDArray[np.int32]:
        """The distance of each state, or -1 if it is beyond the table or cannot be reached."""
        job = _native.Limits(**limits)
        batch, shape = self._arrays.flatten(states, job)
        return self._table.get(batch, job).reshape(shape)[()]

    def layer(self, distance: int, **limits: Unpack[Limits]) -> NDArray[Any]:
        """The states at a distance, in no promised order. Past the last layer there are none."""
        batch = self._table.layer(natural("distance", distance), _native.Limits(**limits))
        states: NDArray[Any] = self._arrays.unflatten(batch, (-1,))
        return states

    @property
    def layers(self) -> list[int]:
        """The number of states at each distance that the table holds."""
        return self._table.layers

    @property
    def complete(self) -> bool:
        """Whether it holds every state that the goal reaches."""
        return self._table.complete

    @property
    def plan(self) -> str:
        """How its search was run, in words."""
        return self._table.plan

    def __repr__(self) -> str:
        return f"<Distances of {sum(self.layers)} states, up to {len(self.layers) - 1}>"
