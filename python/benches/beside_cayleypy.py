"""Times the package beside CayleyPy on the CPU, calls only, and fails if their layers differ.

Usage: python beside_cayleypy.py [WORD...], where the words pick rows by name.
"""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from cayleypy import CayleyGraph, MatrixGroups, PermutationGroups, Predictor
from numpy.typing import NDArray

import orbitry

BEAM_WIDTH = 10_000
BEAM_DEPTH = 100


class Row(NamedTuple):
    """The same work for each side. A call gives whatever must agree."""

    name: str
    theirs: Callable[[], object]
    ours: Callable[[], object]


def growth(name: str, definition: Any) -> Row:
    """A whole breadth-first search of a graph that CayleyPy defines."""
    graph = CayleyGraph(definition, device="cpu")
    if definition.is_permutation_group():
        puzzle = orbitry.Puzzle.from_generators(definition.generators)
    else:
        matrices = [generator.matrix for generator in definition.generators]
        puzzle = orbitry.Puzzle.from_matrices(matrices, definition.generators[0].modulo)
    return Row(name, lambda: graph.bfs().layer_sizes, lambda: puzzle.bfs().layers)


def walks() -> Row:
    """100,000 walks of 100 moves."""
    graph = CayleyGraph(PermutationGroups.lrx(32), device="cpu")
    ring = orbitry.Puzzle("lrx:32")
    return Row(
        "walks on lrx:32",
        lambda: graph.random_walks(width=100_000, length=101)[0].numel(),
        lambda: ring.walks(100_000, 100).size,
    )


def beam(name: str, definition: Any, score: Callable[[NDArray[Any]], NDArray[Any]]) -> Row:
    """A beam from a random state, to the goal or to a fixed depth."""
    graph = CayleyGraph(definition, device="cpu")
    puzzle = orbitry.Puzzle.from_generators(definition.generators)
    start = puzzle.random_states(1, seed=1)[0]

    def theirs() -> None:
        predictor = Predictor(graph, lambda states: score(states.numpy()))
        limits = {"beam_width": BEAM_WIDTH, "max_steps": BEAM_DEPTH}
        graph.beam_search(start_state=start.tolist(), predictor=predictor, **limits)

    def ours() -> None:
        with contextlib.suppress(orbitry.LimitReached):
            puzzle.beam(start, score, width=BEAM_WIDTH, max_depth=BEAM_DEPTH)

    return Row(name, theirs, ours)


def misplaced(states: NDArray[Any]) -> NDArray[Any]:
    """The Hamming distance to the goal."""
    return np.asarray((states != np.arange(states.shape[1], dtype=states.dtype)).sum(axis=1))


def gaps(states: NDArray[Any]) -> NDArray[Any]:
    """The neighbours in a stack of pancakes, with its plate, that differ by more than a size."""
    on_plate = states[:, -1] != states.shape[1] - 1
    return np.asarray((np.abs(np.diff(states, axis=1)) != 1).sum(axis=1) + on_plate)


def rows() -> Iterator[Row]:
    """All the comparisons."""
    yield growth("bfs of lrx:11", PermutationGroups.lrx(11))
    yield growth("bfs of pancake:10", PermutationGroups.pancake(10))
    yield growth("bfs of SL(2, 211)", MatrixGroups.special_linear_fundamental_roots(2, 211))
    yield growth("bfs of Heisenberg 211", MatrixGroups.heisenberg(modulo=211))
    yield walks()
    yield beam("beam on lrx:32", PermutationGroups.lrx(32), misplaced)
    yield beam("beam on pancake:30", PermutationGroups.pancake(30), gaps)


def timed(call: Callable[[], object]) -> tuple[object, NDArray[np.float64]]:
    """What `call` gives, and its seconds of CPU and by the clock."""
    began = np.array([time.process_time(), time.perf_counter()])
    result = call()
    return result, np.array([time.process_time(), time.perf_counter()]) - began


def main() -> None:
    """Prints a line for each row that is asked for."""
    for name, theirs, ours in rows():
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        (wanted, slow), (found, quick) = timed(theirs), timed(ours)
        if found != wanted:
            sys.exit(f"{name}: {found} is not {wanted}")
        for clock, peer, own in zip(["CPU", "wall"], slow, quick, strict=True):
            print(f"{name}, {clock}: {peer:.3f} s and {own:.3f} s, {peer / own:.1f} times")


if __name__ == "__main__":
    main()
