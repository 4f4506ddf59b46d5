"""Groups of symmetries."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from orbitry import _native
from orbitry._options import Limits
from orbitry._states import States

if TYPE_CHECKING:
    from orbitry._puzzle import Puzzle


class Symmetries:
    """The rotations, mirrors and recolourings that keep each state's distance, or a subgroup.

    `Puzzle.symmetries` finds them, and `Puzzle.bfs` takes them.
    """

    def __init__(self, group: _native.Symmetries, puzzle: "Puzzle") -> None:
        self._group = group
        self._puzzle = puzzle

    @property
    def order(self) -> int | None:
        """How many differ on the states, without inversion, if that is known."""
        return self._group.order

    @cached_property
    def generators(self) -> list[_native.Symmetry]:
        """Some that generate them all."""
        return self._group.generators()

    def subgroup(
        self, generators: Iterable[_native.Symmetry], **limits: Unpack[Limits]
    ) -> "Symmetries":
        """The group that some of the puzzle's symmetries generate."""
        group = self._group.subgroup(list(generators), _native.Limits(**limits))
        return Symmetries(group, self._puzzle)

    def canonical(self, states: States, **limits: Unpack[Limits]) -> Any:
        """For each state, the image that stands for its class. Texts give texts."""
        job = _native.Limits(**limits)
        arrays = self._puzzle._arrays
        return arrays.map_texts(states, lambda texts: self._group.canonical(texts, job), job)

    def orbit_sizes(self, states: States, **limits: Unpack[Limits]) -> NDArray[Any]:
        """The number of images of each state. Past 63 bits, the array holds Python integers."""
        job = _native.Limits(**limits)
        texts, shape = self._puzzle._arrays.texts(states, job)
        sizes = self._group.orbit_sizes(texts, job)
        fits = max(sizes, default=0) < 2**63
        return np.array(sizes, dtype=np.int64 if fits else object).reshape(shape)[()]

    def __repr__(self) -> str:
        return f"<Symmetries of {self._puzzle!r}, of order {self.order}>"
