"""Stickers, scrambles, steps and algorithms."""

import pickle

import pytest

from orbitry import Puzzle


def test_stickers_go_both_ways_and_are_drawn() -> None:
    cube = Puzzle("cube:2")
    states = cube.random_states(3, seed=1)
    assert (cube.vector(cube.stickers(states)) == states).all()
    assert cube.stickers(cube.apply(cube.goal, "U")) == "UUUUBBRRRRFFDDDDFFLLLLBB"
    assert cube.picture(cube.goal)._repr_svg_().count("<polygon") == 24


def test_steps_and_goals_reshape_a_puzzle() -> None:
    assert Puzzle("cube:3", until="U,D,R,L,F2,B2").bfs().diameter == 7
    assert Puzzle("cube:3", pieces=["DF", "DR"]).info().states == 24 * 22
    assert Puzzle("cube:3", any_rotation=True).bfs(depth=1).layers == [24, 24 * 18]
    either = Puzzle("lrx:3", goals=["1 2 3", (3, 2, 1)])
    assert pickle.loads(pickle.dumps(either)).bfs().layers == [2, 4]


def test_algorithms_do_what_they_are_described_to() -> None:
    torus = Puzzle("torus:5")
    found = torus.algs(3, n=4)
    assert [len(found), found[0].length] == [4, 4]
    for algorithm in found:
        described = torus.describe(str(algorithm))
        assert (described.order, described.moved, described.cycles) == (3, 3, algorithm.cycles)


def test_a_scramble_makes_its_state() -> None:
    stack = Puzzle("pancake:5")
    for scramble in [*stack.scrambles(3, min_length=5, seed=1), *stack.scrambles(3, walk=5)]:
        assert len(scramble.moves) == 5
        assert stack.text(stack.apply(stack.goal, scramble.moves)) == scramble.state
    with pytest.raises(ValueError, match="walk"):
        stack.scrambles(1, walk=5, min_length=2)
