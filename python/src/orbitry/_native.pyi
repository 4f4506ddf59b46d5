from collections.abc import Callable, Mapping, Sequence
from typing import Self, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Bulk",
    "Distances",
    "Growth",
    "Limits",
    "Puzzle",
    "Shape",
    "Solutions",
    "Solver",
    "Symmetries",
    "Symmetry",
]

_Batch: TypeAlias = NDArray[np.int16] | list[str]

@type_check_only
class _Answer(TypedDict):
    moves: list[str]
    length: int
    optimal: bool

@type_check_only
class _Info(TypedDict):
    group_order: int | None
    states: int | None
    symmetries: int | None
    inversion: bool | None
    metric: str

@type_check_only
class _Description(TypedDict):
    order: int
    moved: int
    cycles: str
    inverse: list[str]

@type_check_only
class _Algorithm(TypedDict):
    moves: list[str]
    length: int
    moved: int
    cycles: str
    notation: str

@type_check_only
class _Placement(TypedDict):
    value: int
    bound: int
    state: str
    proof: str

@type_check_only
class _Scramble(TypedDict):
    state: str
    moves: list[str]

@final
class Limits:
    def __new__(
        cls,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        time: float | None = None,
        progress: bool = False,
    ) -> Self: ...

@final
class Shape:
    def __new__(cls, keywords: Mapping[str, object]) -> Self: ...

@final
class Puzzle:
    def __new__(cls, name: str, text: str | None, shape: Shape) -> Self: ...
    @property
    def moves(self) -> list[str]: ...
    def bulk(self) -> Bulk: ...
    def info(self, limits: Limits) -> _Info: ...
    def apply(self, states: list[str], moves: str, limits: Limits) -> list[str]: ...
    def stickers(self, states: list[str], limits: Limits) -> list[str]: ...
    def picture(self, state: str) -> str: ...
    def describe(self, moves: str, limits: Limits) -> _Description: ...
    def algs(
        self, max_moved: int, count: int | None, max_depth: int | None, limits: Limits
    ) -> tuple[list[_Algorithm], str | None]: ...
    def scrambles(
        self, count: int, min_length: int, walk: int | None, seed: int, limits: Limits
    ) -> list[_Scramble]: ...
    def bfs(self, search: Mapping[str, object], limits: Limits) -> Growth: ...
    def solver(self, optimal: bool, effort: float | None) -> Solver: ...
    def solutions(
        self, state: str, slack: int | None, max_depth: int | None, limits: Limits
    ) -> Solutions: ...
    def symmetries(self, limits: Limits) -> Symmetries: ...
    def forms(self, states: list[str], form: str, under: str, limits: Limits) -> list[str]: ...
    def equiv(
        self, first: str, second: str, under: str, limits: Limits
    ) -> tuple[bool, list[str] | None]: ...
    def count(self, colours: int | None, limits: Limits) -> tuple[int, int]: ...
    def maximise(self, limits: Limits) -> tuple[_Placement, str | None]: ...
    def edges(
        self, classes: bool, depth: int | None, limits: Limits
    ) -> tuple[int, NDArray[np.uint32], NDArray[np.uint32]]: ...

@final
class Bulk:
    @property
    def slots(self) -> int | None: ...
    def goal(self) -> _Batch: ...
    def read(self, texts: list[str], limits: Limits) -> _Batch: ...
    def write(self, states: _Batch, limits: Limits) -> list[str]: ...
    def apply(self, states: _Batch, moves: str, limits: Limits) -> _Batch: ...
    def neighbours(self, states: _Batch, limits: Limits) -> _Batch: ...
    def random_states(self, count: int, seed: int, limits: Limits) -> _Batch: ...
    def walks(self, count: int, length: int, seed: int, limits: Limits) -> _Batch: ...
    def beam(
        self,
        start: _Batch,
        score: Callable[[_Batch], NDArray[np.float32]],
        width: int,
        max_depth: int,
        limits: Limits,
    ) -> _Answer: ...
    def distances(self, depth: int | None, limits: Limits) -> Distances: ...

@final
class Distances:
    @property
    def layers(self) -> list[int]: ...
    @property
    def plan(self) -> str: ...
    @property
    def complete(self) -> bool: ...
    @property
    def limit(self) -> str | None: ...
    def get(self, states: _Batch, limits: Limits) -> NDArray[np.int32]: ...
    def layer(self, depth: int, limits: Limits) -> _Batch: ...

@final
class Growth:
    @property
    def layers(self) -> list[int]: ...
    @property
    def classes(self) -> list[int] | None: ...
    @property
    def diameter(self) -> int | None: ...
    @property
    def complete(self) -> bool: ...
    @property
    def plan(self) -> str: ...
    @property
    def limit(self) -> str | None: ...
    def chart(self, title: str) -> str: ...

@final
class Solver:
    def solve(self, state: str, limits: Limits) -> _Answer: ...

@final
class Solutions:
    def __iter__(self) -> Self: ...
    def __next__(self) -> _Answer: ...

@final
class Symmetry:
    """One symmetry of a puzzle. `a * b` acts as `a` and then as `b`.

    Two are equal if they do the same to the slots and to the moves.
    """

    @property
    def slots(self) -> list[int] | None:
        """Where each slot goes, from 0, or `None` if it is no permutation of slots."""
    @property
    def moves(self) -> dict[str, str]:
        """The image of each generator that is searched, by name."""
    def __mul__(self, second: Symmetry, /) -> Symmetry: ...
    def __rmul__(self, first: Symmetry, /) -> Symmetry: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Symmetries:
    @property
    def order(self) -> int | None: ...
    def generators(self) -> list[Symmetry]: ...
    def subgroup(self, generators: Sequence[Symmetry], limits: Limits) -> Symmetries: ...
    def canonical(self, states: list[str], limits: Limits) -> list[str]: ...
    def orbit_sizes(self, states: list[str], limits: Limits) -> list[int]: ...
    def bfs(self, search: Mapping[str, object], limits: Limits) -> Growth: ...
