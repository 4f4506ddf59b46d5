"""A study of one family of Cayley graphs: n pieces in a ring, of which a move swaps two neighbours.

It guesses the diameter from small rings, sees what each subgroup of the symmetries saves, and fits
a heuristic to exact distances that then guides a beam on a ring far too large to search.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

import orbitry


def ring(size: int) -> orbitry.Puzzle:
    """The puzzle with `size` pieces."""
    swaps = np.tile(np.arange(size), (size, 1))
    for slot, swap in enumerate(swaps):
        swap[[slot - 1, slot]] = swap[[slot, slot - 1]]
    return orbitry.Puzzle.from_generators(swaps)


def conjecture_diameter() -> None:
    """Fits a quadratic to the diameters of the even rings, and tries it on the odd ones."""
    diameters = {size: len(ring(size).bfs().layers) - 1 for size in range(3, 11)}
    print("diameters:", diameters)
    even = [size for size in diameters if size % 2 == 0]
    quadratic = np.polyfit(even, [diameters[size] for size in even], 2).round(6) + 0.0
    holds = all(int(np.polyval(quadratic, size)) == found for size, found in diameters.items())
    print("conjecture: floor({:g} n^2 + {:g} n + {:g}),".format(*quadratic), "holds:", holds)


def generated(generators: tuple[orbitry.Symmetry, ...]) -> frozenset[orbitry.Symmetry]:
    """All the products of some symmetries."""
    elements = frozenset(generators)
    while more := {a * b for a in elements for b in generators} - elements:
        elements |= more
    return elements


def compare_subgroups(size: int) -> None:
    """Counts the classes under each subgroup. Those of a dihedral group need two generators."""
    puzzle = ring(size)
    symmetries = puzzle.symmetries()
    elements = generated(tuple(symmetries.generators))
    pairs = {generated(pair): pair for pair in combinations_with_replacement(elements, 2)}
    print(f"the ring of {size} has {symmetries.order} symmetries, and {len(pairs)} subgroups")
    savings = set()
    for pair in pairs.values():
        subgroup = symmetries.subgroup(pair)
        growth = puzzle.bfs(classes=True, symmetries=subgroup)
        savings.add((subgroup.order, sum(growth.classes or []), sum(growth.layers)))
    for order, classes, states in sorted(savings):
        print(f"  order {order:2}: {classes:3} classes, {states / classes:.2f} states in each")


def features(states: NDArray[Any]) -> NDArray[np.float64]:
    """How far the pieces must travel, in two measures that mean the same at every size."""
    size = states.shape[1]
    ahead = np.sort((states - np.arange(size)) % size, axis=1)
    # A swap sends one piece each way, so the farthest must go back until the travel adds up to 0.
    go_back = np.arange(size) >= size - ahead.sum(axis=1, keepdims=True) // size
    travel = ahead - size * go_back
    return np.column_stack([np.abs(travel).sum(axis=1), np.linalg.norm(travel, axis=1)])


def fit_and_search(small: int, large: int) -> None:
    """Learns from exact distances on a `small` ring, and solves a `large` one."""
    teacher = ring(small)
    states = teacher.random_states(20_000, seed=1)
    distances = teacher.distances()(states)
    weights = np.linalg.lstsq(features(states), distances, rcond=None)[0]
    error = np.abs(features(states) @ weights - distances).mean()
    print(f"on the ring of {small} the fit is off by {error:.1f} moves on average")

    puzzle = ring(large)
    start = puzzle.random_states(1, seed=2)[0]
    solution = puzzle.beam(
        start, lambda batch: features(batch) @ weights, width=100, max_depth=large**2
    )
    # A swap brings two pieces at most a step nearer to home.
    least = int(np.ceil(features(start[None])[0, 0] / 2))
    print(
        f"on the ring of {large} it guides a beam to {solution.length} moves, of at least {least}"
    )


if __name__ == "__main__":
    conjecture_diameter()
    compare_subgroups(6)
    fit_and_search(9, 24)
