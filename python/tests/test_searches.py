"""Growth, distances, solutions and symmetries."""

import itertools
import math
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from orbitry import Count, Puzzle, Unreachable


def test_growth_has_the_published_layers_and_draws_itself() -> None:
    growth = Puzzle("pancake:5").bfs()
    # OEIS A092113, row 5.
    assert (growth.layers, growth.diameter, growth.complete) == ([1, 4, 12, 35, 48, 20], 5, True)
    assert growth._repr_svg_().startswith("<svg")
    assert Puzzle("cube:3").bfs(depth=3, classes="inverse").classes == [1, 2, 8, 48]


def test_an_order_is_a_python_integer_of_any_size() -> None:
    assert Puzzle("lrx:30").info().group_order == math.factorial(30)


@pytest.mark.parametrize("name", ["lrx:7", "cube:2", "torus:3", "sliding:2x3", "hanoi:3,5"])
def test_each_state_is_one_farther_than_its_nearest_neighbour(name: str) -> None:
    puzzle = Puzzle(name)
    table = puzzle.distances()
    assert table.layers == puzzle.bfs().layers
    states = puzzle.walks(50, 40, seed=1)
    distances = table(states)
    nearest = table(puzzle.neighbours(states)).min(axis=-1)
    assert np.array_equal(distances[distances != 0], nearest[distances != 0] + 1)
    last = len(table.layers) - 1
    assert table(table.layer(last)).tolist() == [last] * table.layers[last]


def test_a_state_beyond_the_table_or_out_of_reach_has_no_distance() -> None:
    cube = Puzzle("cube:3")
    table = cube.distances(depth=2)
    turned = [cube.apply(cube.goal, moves) for moves in ["R", "R U", "R U F"]]
    assert (table(turned).tolist(), table.complete) == ([1, 2, -1], False)
    assert Puzzle("topspin:5,5").distances()("1 3 2 4 5") == -1
    assert Puzzle("sliding:2x3").distances()("2 1 3 4 5 0") == -1


def test_the_adjacency_matrix_has_its_nodes_in_order_of_distance() -> None:
    stacks = Puzzle("pancake:5")
    wanted = np.repeat(np.arange(6), stacks.bfs().layers)
    assert np.array_equal(shortest_path(stacks.adjacency(), unweighted=True, indices=0), wanted)
    assert Puzzle("lrx:5").adjacency(classes=True).sum(axis=1).tolist() == [3] * 64


def test_optimal_solutions_have_the_lengths_of_the_table() -> None:
    stacks = Puzzle("burnt-pancake:5")
    states = stacks.random_states(10, seed=1)
    for state, distance in zip(states, stacks.distances()(states), strict=True):
        solution = stacks.solve(state, optimal=True)
        assert (solution.length, solution.optimal) == (distance, True)
        assert np.array_equal(stacks.apply(state, solution.moves), stacks.goal)
    with pytest.raises(Unreachable):
        Puzzle("topspin:5,5").solve("1 3 2 4 5")


def test_solutions_come_shortest_first_and_only_when_asked_for() -> None:
    stacks = Puzzle("pancake:3")
    assert [str(own) for own in stacks.solutions("2 1 3", slack=4)] == ["P2", "P3 P2 P3 P2 P3"]
    assert list(stacks.solutions("1 3 2", max_depth=2)) == []
    lengths = [own.length for own in itertools.islice(Puzzle("pancake:5").solutions("21345"), 50)]
    assert (len(lengths), lengths) == (50, sorted(lengths))
    with pytest.raises(Unreachable):
        next(Puzzle("topspin:5,5").solutions("1 3 2 4 5"))


@pytest.mark.parametrize("name", ["lrx:7", "sliding:2x3"])
def test_a_beam_with_exact_scores_is_optimal_and_scores_on_the_callers_thread(name: str) -> None:
    puzzle = Puzzle(name)
    table = puzzle.distances()
    threads = []

    def score(states: NDArray[Any]) -> NDArray[np.int32]:
        threads.append(threading.current_thread())
        return table(states)

    diameter = len(table.layers) - 1
    assert puzzle.beam(table.layer(diameter)[0], score, width=1).length == diameter
    assert threads == [threading.current_thread()] * (diameter - 1)


def test_a_scorers_fault_ends_the_beam() -> None:
    stacks = Puzzle("pancake:6")
    fault = KeyError("mine")

    def failing(_: NDArray[Any]) -> NDArray[Any]:
        raise fault

    with pytest.raises(KeyError) as raised:
        stacks.beam("4 6 2 5 1 3", failing)
    assert raised.value is fault
    for score in [lambda states: states, lambda states: np.full(len(states), np.nan)]:
        with pytest.raises(ValueError, match="one number for each state"):
            stacks.beam("4 6 2 5 1 3", score)


def test_a_symmetry_conjugates_each_move_to_its_image() -> None:
    torus = Puzzle("torus:3")
    generators = torus.symmetries().generators
    for first, second in itertools.product(generators, repeat=2):
        symmetry = first * second
        slots = np.array(symmetry.slots)
        assert np.array_equal(slots, np.array(second.slots)[first.slots])
        for move, image in symmetry.moves.items():
            moved = torus.apply(torus.goal, move)
            assert np.array_equal(torus.apply(torus.goal, image)[slots], slots[moved])
    assert generators == Puzzle("torus:3").symmetries().generators


@pytest.mark.parametrize(
    "puzzle",
    [Puzzle("lrx:6"), Puzzle.from_matrices([[[1, 1], [0, 1]], [[1, 0], [1, 1]]], 7)],
    ids=repr,
)
def test_classes_under_a_subgroup_are_those_of_its_canonical_forms(puzzle: Puzzle) -> None:
    table = puzzle.distances()
    layers = [table.layer(distance) for distance in range(len(table.layers))]
    whole = puzzle.symmetries()
    for group in [whole, whole.subgroup([]), whole.subgroup(whole.generators[:1])]:
        classes = [len(set(puzzle.text(group.canonical(layer)))) for layer in layers]
        assert puzzle.bfs(classes=True, symmetries=group).classes == classes
        assert (1 / group.orbit_sizes(np.concatenate(layers))).sum() == pytest.approx(sum(classes))


def test_the_symmetries_of_another_puzzle_are_refused() -> None:
    ring, other = Puzzle("lrx:6"), Puzzle("lrx:7").symmetries()
    with pytest.raises(ValueError, match="another puzzle"):
        ring.bfs(symmetries=other)
    with pytest.raises(ValueError, match="another puzzle"):
        ring.symmetries().subgroup(other.generators)


def test_colourings_are_compared_and_counted() -> None:
    necklace = Puzzle("necklace:5")
    assert necklace.canon("babaa") == "a a b a b"
    assert necklace.canon([[1, 0, 1, 0, 0]]).tolist() == [[0, 0, 1, 0, 1]]
    assert not necklace.equiv("babaa", "bbaaa")
    assert necklace.apply("babaa", necklace.equiv("babaa", "aabab").moves or []) == "a a b a b"
    # OEIS A000031 and A002562.
    assert necklace.count(colours=2) == Count(total=32, classes=8)
    assert Puzzle("queens:8").count() == Count(total=92, classes=12)


def test_a_best_placement_comes_with_its_proof(tmp_path: Path) -> None:
    problem = tmp_path / "queens.toml"
    problem.write_text(
        "[problem]\nboard = [8, 8]\nrays = [[0, 1], [1, 0], [1, 1], [1, -1]]\nwrap = true\n"
    )
    best = Puzzle(problem).maximise()
    # OEIS A085801.
    assert (best.value, best.bound) == (6, 6)
    assert best.proof.startswith("orbitry")
    with pytest.raises(ValueError, match="placement"):
        Puzzle("lrx:5").maximise()
