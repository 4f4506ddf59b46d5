"""The opened puzzle."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from orbitry import _native
from orbitry._distances import Distances
from orbitry._errors import LimitReached
from orbitry._options import Limits, Shape, native_shape, natural, seed_or_any, settled
from orbitry._results import (
    Algorithm,
    Count,
    Description,
    Equivalence,
    Growth,
    Info,
    Picture,
    Placement,
    Scramble,
    Solution,
)
from orbitry._states import Arrays, Batch, States, as_texts
from orbitry._symmetries import Symmetries

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Generators: TypeAlias = Mapping[str, ArrayLike] | Sequence[ArrayLike] | NDArray[Any]
Under: TypeAlias = Literal["moves", "symmetries"]
#: A name, the text of the definition unless the name finds it, and how it is reshaped.
Definition: TypeAlias = tuple[str, str | None, Shape]


class Puzzle:
    """A plugin such as `"lrx:11"`, or the definition in a file.

    A state is a vector with an entry for each slot: `piece * twists + twist`, where `piece` is
    the place of its label among the goal's sorted labels in that set, from 0. An array of any
    shape holds a state along its last axis. Text, as on the command line, is taken wherever a
    state is. A plugin with states of its own has only texts, and arrays of them.

    A call that takes `Limits` releases the GIL and stops on Ctrl-C. Bad input is `ValueError`.
    A puzzle is pickled as its name or path, so a file must still be there to unpickle it.
    """

    def __init__(self, puzzle: str | os.PathLike[str], **shape: Unpack[Shape]) -> None:
        name = puzzle if isinstance(puzzle, str) else os.path.abspath(puzzle)
        self.__setstate__((name, None, settled(shape)))

    @classmethod
    def from_generators(cls, generators: Generators, **shape: Unpack[Shape]) -> Self:
        """The puzzle of some permutations, each of which makes `new[i] = old[g[i]]`.

        Those of a list are named `g0`, `g1` and so on. The default goal is `0 1 2 ...`.
        """
        named = _named(generators)
        size = np.size(next(iter(named.values()), []))
        text = json.dumps({"central_state": list(range(size)), "generators": named})
        return cls._defined(("generators", text, settled(shape)))

    @classmethod
    def from_matrices(cls, generators: Generators, modulus: int, **shape: Unpack[Shape]) -> Self:
        """The group of some square matrices of residues. A move multiplies on the right.

        They are named as in `from_generators`. A state is text, such as `"0 1 / 6 1"`.
        """
        named = _named(generators).items()
        moves = [f"{json.dumps(name)} = {{ matrix = {matrix} }}" for name, matrix in named]
        text = "\n".join([f"modulus = {natural('modulus', modulus)}", "[moves]", *moves])
        return cls._defined(("matrices", text, settled(shape)))

    @classmethod
    def _defined(cls, definition: Definition) -> Self:
        puzzle = cls.__new__(cls)
        puzzle.__setstate__(definition)
        return puzzle

    def __getstate__(self) -> Definition:
        return self._definition

    def __setstate__(self, definition: Definition) -> None:
        name, text, shape = self._definition = definition
        self._opened = _native.Puzzle(name, text, native_shape(shape))
        self._solvers: dict[tuple[bool, float | None], _native.Solver] = {}

    def __repr__(self) -> str:
        name, text, shape = self._definition
        keywords = "".join(f", {key}={value!r}" for key, value in shape.items())
        return f"Puzzle({name!r}{keywords})" if text is None else f"<Puzzle from {name}{keywords}>"

    @cached_property
    def _arrays(self) -> Arrays:
        return Arrays(self._opened.bulk())

    @property
    def goal(self) -> Any:
        """The solved state."""
        return self._arrays.unflatten(self._arrays.bulk.goal(), ())

    @property
    def moves(self) -> list[str]:
        """The names of the searched moves: the generators, and the powers that the metric adds."""
        return self._opened.moves

    def text(self, states: States, **limits: Unpack[Limits]) -> Any:
        """A state as the command line writes it, or an array of those."""
        job = _native.Limits(**limits)
        batch, shape = self._arrays.flatten(states, job)
        return self._arrays.unflatten(self._arrays.bulk.write(batch, job), shape)

    def vector(self, states: States, **limits: Unpack[Limits]) -> Any:
        """The vector of a state that is given as text, or an array of those."""
        return self._arrays.unflatten(*self._arrays.flatten(states, _native.Limits(**limits)))

    def stickers(self, states: States, **limits: Unpack[Limits]) -> Any:
        """A state as the face letter of each sticker, or an array of those. They read as text."""
        job = _native.Limits(**limits)
        given = self._arrays.texts(states, job)
        return given.replaced(self._opened.stickers(given.texts, job))

    def picture(self, state: States) -> Picture:
        """A state as the puzzle's net, or else as its labels."""
        return Picture(self._opened.picture(self._one(state, _native.Limits())))

    def info(self, **limits: Unpack[Limits]) -> Info:
        """The order of the group, and the numbers of states and of symmetries."""
        return Info(**self._opened.info(_native.Limits(**limits)))

    def apply(self, states: States, moves: str | Sequence[str], **limits: Unpack[Limits]) -> Any:
        """The states after a sequence, which is text or a list of names. Texts give texts."""
        job = _native.Limits(**limits)
        sequence = _sequence(moves)
        if given := as_texts(states):
            return given.replaced(self._opened.apply(given.texts, sequence, job))
        batch, shape = self._arrays.flatten(states, job)
        return self._arrays.unflatten(self._arrays.bulk.apply(batch, sequence, job), shape)

    def describe(self, moves: str | Sequence[str], **limits: Unpack[Limits]) -> Description:
        """What a sequence does."""
        return Description(**self._opened.describe(_sequence(moves), _native.Limits(**limits)))

    def algs(
        self,
        max_moved: int,
        *,
        n: int | None = None,
        max_depth: int | None = None,
        **limits: Unpack[Limits],
    ) -> list[Algorithm]:
        """Short sequences that move from 1 to `max_moved` pieces, the shortest first.

        There is one for each effect up to symmetry and inversion. With neither `n` nor
        `max_depth`, there is one for each kind of cycles.

        Raises:
            LimitReached: With those that were found.
        """
        most = natural("max_moved", max_moved, least=1)
        bounds = natural("n", n), natural("max_depth", max_depth)
        found, limit = self._opened.algs(most, *bounds, _native.Limits(**limits))
        algorithms = [Algorithm(**algorithm) for algorithm in found]
        if limit:
            raise LimitReached(limit, algorithms)
        return algorithms

    def scrambles(
        self,
        n: int,
        *,
        min_length: int = 0,
        walk: int | None = None,
        seed: int | None = None,
        **limits: Unpack[Limits],
    ) -> list[Scramble]:
        """`n` uniform states that need `min_length` moves or more, with short ways to make them.

        With `walk`, each is that many random legal moves instead, none undoing the one before.
        """
        if walk is not None and min_length:
            raise ValueError("walk: a random walk takes no min_length")
        sizes = natural("n", n), natural("min_length", min_length), natural("walk", walk)
        drawn = self._opened.scrambles(*sizes, seed_or_any(seed), _native.Limits(**limits))
        return [Scramble(**scramble) for scramble in drawn]

    def neighbours(self, states: States, **limits: Unpack[Limits]) -> NDArray[Any]:
        """The child of each state under each of `moves`, in the shape (states, moves, slots).

        Where a move is illegal, its child is the state itself.
        """
        job = _native.Limits(**limits)
        batch, shape = self._arrays.flatten(states, job)
        return self._array(self._arrays.bulk.neighbours(batch, job), *shape, len(self.moves))

    def random_states(
        self, n: int, *, seed: int | None = None, **limits: Unpack[Limits]
    ) -> NDArray[Any]:
        """`n` reachable states, each as likely as any other."""
        job = _native.Limits(**limits)
        batch = self._arrays.bulk.random_states(natural("n", n), seed_or_any(seed), job)
        return self._array(batch, n)

    def walks(
        self, n: int, length: int, *, seed: int | None = None, **limits: Unpack[Limits]
    ) -> NDArray[Any]:
        """`n` random walks from the goal, in the shape (n, length + 1, slots).

        Each step is any legal move, so it may undo the one before.
        """
        sizes = natural("n", n), natural("length", length)
        batch = self._arrays.bulk.walks(*sizes, seed_or_any(seed), _native.Limits(**limits))
        return self._array(batch, n, length + 1)

    def bfs(
        self,
        *,
        depth: int | None = None,
        classes: bool | Literal["inverse"] = False,
        symmetries: Symmetries | None = None,
        work_dir: str | os.PathLike[str] | None = None,
        **limits: Unpack[Limits],
    ) -> Growth:
        """Counts the states at each distance from the goal.

        Args:
            depth: The last distance to count.
            classes: Whether to count the classes under symmetry too. With `"inverse"`, a class
                also holds the inverses of its states.
            symmetries: A subgroup, to stand in for all the puzzle's symmetries.
            work_dir: A folder for checkpoints, and for what passes the memory.

        Raises:
            LimitReached: With the `Growth` of the layers that were finished.
        """
        if classes not in (False, True, "inverse"):
            raise ValueError(f"classes: expected True, False or 'inverse', found {classes!r}")
        if symmetries is not None and symmetries._puzzle._definition != self._definition:
            raise ValueError("symmetries: they belong to another puzzle")
        search = {
            "depth": natural("depth", depth),
            "classes": bool(classes),
            "inverses": classes == "inverse",
            "work_dir": work_dir,
        }
        searcher = self._opened if symmetries is None else symmetries._group
        found = searcher.bfs(search, _native.Limits(**limits))
        chart = found.chart(os.path.basename(self._definition[0]))
        growth = Growth(
            found.layers, found.classes, found.diameter, found.complete, found.plan, chart
        )
        if found.limit:
            raise LimitReached(found.limit, growth)
        return growth

    def distances(self, *, depth: int | None = None, **limits: Unpack[Limits]) -> Distances:
        """A table of the distance of every state from the goal, or of those within `depth`.

        Raises:
            LimitReached: With the `Distances` of the layers that were finished.
        """
        table = self._arrays.bulk.distances(natural("depth", depth), _native.Limits(**limits))
        distances = Distances(table, self._arrays)
        if table.limit:
            raise LimitReached(table.limit, distances)
        return distances

    def solve(
        self,
        state: States,
        *,
        optimal: bool = False,
        effort: float | None = None,
        **limits: Unpack[Limits],
    ) -> Solution:
        """A short solution, improved for `effort` seconds (1 by default), or else a shortest.

        What is set up for it is kept for the next call with the same `optimal` and `effort`.

        Raises:
            Unreachable: There is none.
            LimitReached: For an optimal search, with the least length that is left.
        """
        job = _native.Limits(**limits)
        if (optimal, effort) not in self._solvers:
            self._solvers[optimal, effort] = self._opened.solver(optimal, effort)
        return Solution(**self._solvers[optimal, effort].solve(self._one(state, job), job))

    def solutions(
        self,
        state: States,
        *,
        slack: int | None = None,
        max_depth: int | None = None,
        **limits: Unpack[Limits],
    ) -> Iterator[Solution]:
        """The solutions, shortest first, each found only when it is asked for.

        They end `slack` moves past the shortest, or at `max_depth`. None has two moves that
        merge or cancel, and moves that commute come in one order. The clock starts at this call.
        """
        job = _native.Limits(**limits)
        bounds = natural("slack", slack), natural("max_depth", max_depth)
        answers = self._opened.solutions(self._one(state, job), *bounds, job)
        return (Solution(**answer) for answer in answers)

    def beam(
        self,
        state: States,
        score: Callable[[NDArray[Any]], ArrayLike],
        *,
        width: int = 1000,
        max_depth: int = 1000,
        **limits: Unpack[Limits],
    ) -> Solution:
        """A solution by beam search, which keeps the `width` best new states at each depth.

        `score` is called once a depth, on this thread, with all the new states. It returns a
        number for each: the lower, the better. They are compared as `float32`. An exception in
        it comes out unchanged.

        Raises:
            LimitReached: The beam ran out of depth or of new states.
        """

        def scores(batch: Batch) -> NDArray[np.float32]:
            return np.ascontiguousarray(score(self._array(batch, -1)), dtype=np.float32).ravel()

        job = _native.Limits(**limits)
        sizes = natural("width", width, least=1), natural("max_depth", max_depth)
        start, _ = self._arrays.flatten(state, job)
        return Solution(**self._arrays.bulk.beam(start, scores, *sizes, job))

    def symmetries(self, **limits: Unpack[Limits]) -> Symmetries:
        """Finds the symmetries, or takes those that the plugin gives."""
        return Symmetries(self._opened.symmetries(_native.Limits(**limits)), self)

    def canon(
        self,
        states: States,
        *,
        form: Literal["least", "fast"] = "least",
        under: Under = "moves",
        **limits: Unpack[Limits],
    ) -> Any:
        """The canonical form of each state. Texts give texts, and may have any labels."""
        job = _native.Limits(**limits)
        return self._arrays.map_texts(
            states, lambda texts: self._opened.forms(texts, form, under, job), job
        )

    def equiv(
        self, a: States, b: States, *, under: Under = "moves", **limits: Unpack[Limits]
    ) -> Equivalence:
        """Whether two states lie in one class, with moves that turn `a` into `b`."""
        job = _native.Limits(**limits)
        return Equivalence(*self._opened.equiv(self._one(a, job), self._one(b, job), under, job))

    def count(self, *, colours: int | None = None, **limits: Unpack[Limits]) -> Count:
        """Counts the colourings of the slots, or else the solutions of the puzzle's constraint."""
        if colours is not None and not 0 < colours < 2**16:
            raise ValueError(f"colours: expected 1 to {2**16 - 1}, found {colours}")
        return Count(*self._opened.count(colours, _native.Limits(**limits)))

    def maximise(self, **limits: Unpack[Limits]) -> Placement:
        """Places the most pieces that a placement problem allows, and proves that no more fit.

        Raises:
            LimitReached: With the best placement and the best bound so far.
        """
        found, limit = self._opened.maximise(_native.Limits(**limits))
        placement = Placement(**found)
        if limit:
            raise LimitReached(limit, placement)
        return placement

    def adjacency(
        self, *, classes: bool = False, depth: int | None = None, **limits: Unpack[Limits]
    ) -> "csr_array[np.int32]":
        """How many moves lead from each state, or class, to each other. It needs SciPy.

        Nodes are in order of distance from the goal, up to `depth`.
        """
        from scipy.sparse import csr_array

        job = _native.Limits(**limits)
        nodes, tails, heads = self._opened.edges(classes, natural("depth", depth), job)
        return csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(nodes, nodes))

    def _array(self, batch: Batch, *shape: int) -> NDArray[Any]:
        states: NDArray[Any] = self._arrays.unflatten(batch, shape)
        return states

    def _one(self, state: States, limits: _native.Limits) -> str:
        texts, shape = as_texts(state) or self._arrays.texts(state, limits)
        if len(texts) != 1:
            raise ValueError(f"expected one state, found an array of them of the shape {shape}")
        return texts[0]


def _sequence(moves: str | Sequence[str]) -> str:
    return moves if isinstance(moves, str) else " ".join(moves)


def _named(generators: Generators) -> dict[str, Any]:
    """The `generators` as plain lists, by name."""
    if not isinstance(generators, Mapping):
        generators = {f"g{place}": generator for place, generator in enumerate(generators)}
    return {name: np.asarray(generator).tolist() for name, generator in generators.items()}
