"""States as vectors and as texts, and what makes them in bulk."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from orbitry import Puzzle

SHEARS = {"A": [[1, 1], [0, 1]], "B": [[1, 0], [1, 1]]}


def test_a_generator_gathers_and_labels_are_ranked() -> None:
    puzzle = Puzzle.from_generators({"L": [1, 2, 3, 0], "X": [1, 0, 2, 3]}, goal=[7, 7, 10, 9])
    assert puzzle.moves == ["L", "L'", "X"]
    assert puzzle.goal.tolist() == [0, 0, 2, 1]
    assert puzzle.apply(puzzle.goal, ["L", "X"]).tolist() == [2, 0, 1, 0]
    assert puzzle.apply("7 7 10 9", "L.X") == puzzle.text([2, 0, 1, 0]) == "10 7 9 7"


def test_twisted_vectors_move_as_their_texts_do() -> None:
    cube = Puzzle("cube:3")
    states = cube.random_states(50, seed=1).reshape(5, 10, -1)
    texts = cube.text(states)
    assert np.array_equal(cube.vector(texts), states)
    assert np.array_equal(cube.text(cube.apply(states, "R U2 F'")), cube.apply(texts, "R U2 F'"))
    children = np.stack([cube.apply(states, move) for move in cube.moves], axis=2)
    assert np.array_equal(cube.neighbours(states), children)


def test_an_empty_batch_gives_empty_results() -> None:
    stacks = Puzzle("pancake:4")
    none = stacks.random_states(0)
    assert stacks.neighbours(none).shape == (0, 3, 4)
    assert stacks.distances()(none).shape == (0,)
    assert stacks.distances().layer(9).shape == (0, 4)


def test_walks_follow_edges_and_depend_only_on_the_seed() -> None:
    ring = Puzzle("lrx:8")
    walks = ring.walks(600, 5, seed=1, threads=1)
    assert np.array_equal(walks, ring.walks(600, 5, seed=1, threads=3))
    assert not np.array_equal(walks, ring.walks(600, 5, seed=2))
    assert (walks[:, 0] == ring.goal).all()
    assert (ring.neighbours(walks[:, :-1]) == walks[:, 1:, None]).all(axis=-1).any(axis=-1).all()


@pytest.mark.parametrize("puzzle", [Puzzle("pancake:4"), Puzzle.from_matrices(SHEARS, 3)], ids=repr)
def test_each_of_24_states_is_drawn_about_as_often(puzzle: Puzzle) -> None:
    counts = Counter(puzzle.text(puzzle.random_states(24_000, seed=1)))
    assert len(counts) == 24
    assert all(850 < count < 1150 for count in counts.values())


def test_a_plugin_with_states_of_its_own_takes_texts() -> None:
    tiles = Puzzle("sliding:2x2")
    children = dict(zip(tiles.moves, tiles.neighbours(tiles.goal), strict=True))
    assert children["U"] == tiles.apply(tiles.goal, "U") != tiles.goal == children["D"]
    assert tiles.walks(3, 4).shape == (3, 5)
    with pytest.raises(ValueError, match="texts and not vectors"):
        tiles.apply([1, 2, 3, 0], "U")


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ([0, 1, 2], "vectors of 4 entries"),
        ([0.0, 1.0, 2.0, 3.0], "whole numbers"),
        ([0, 1, 2, 65539], "no piece has the entry 65539"),
        ([[0, 1, 2, 3], [0, 1, -1, 3]], "row 1: expected an entry from 0 to 3 at position 2"),
        ("1 2 3 x", "no piece like `x`"),
    ],
)
def test_a_bad_state_is_named(states: list[int] | str, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        Puzzle("pancake:4").neighbours(states)


def test_a_puzzle_is_pickled_with_its_shape(tmp_path: Path) -> None:
    path = tmp_path / "ring.toml"
    path.write_text('[moves]\nA = "(1 2 3 4)"\nB = "(1 2)"')
    for puzzle, states in [
        (Puzzle(path, goal=iter("aabb")), 6),
        (Puzzle("cube:3", moves=["U", "R"], only="corners"), 29_160),
        (Puzzle.from_generators([[1, 2, 0]]), 3),
        (Puzzle.from_matrices(SHEARS, 5), 120),
    ]:
        assert pickle.loads(pickle.dumps(puzzle)).info().states == states
