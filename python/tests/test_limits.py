"""Limits, interruptions and progress."""

import signal
import threading
from collections.abc import Callable
from typing import Any

import pytest

from orbitry import LimitReached, Puzzle


@pytest.mark.parametrize("search", [Puzzle.bfs, Puzzle.distances])
def test_a_limit_carries_the_layers_that_were_finished(search: Callable[..., object]) -> None:
    with (
        pytest.warns(RuntimeWarning, match="not expected to finish"),
        pytest.raises(LimitReached, match="memory") as raised,
    ):
        search(Puzzle("pancake:20"), memory="8M")
    assert raised.value.finished.layers[:3] == [1, 19, 342]


def test_a_result_counts_against_the_memory() -> None:
    with pytest.raises(LimitReached, match="memory"):
        Puzzle("lrx:8").walks(10**6, 10**6)


def test_no_time_is_too_little() -> None:
    with pytest.raises(LimitReached, match="time"):
        Puzzle("cube:3").info(time=0)


def test_ctrl_c_from_another_thread_ends_a_search_that_would_not_end() -> None:
    stacks = Puzzle("pancake:40")
    endless = stacks.solutions(stacks.goal)
    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        all(endless)


def test_progress_is_shown_only_when_asked_for(capsys: pytest.CaptureFixture[str]) -> None:
    Puzzle("pancake:5").bfs()
    assert capsys.readouterr().err == ""
    Puzzle("pancake:5").bfs(progress=True)
    assert "depth 5: 20 states" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Puzzle("pancake:x"), "pancake:x: expected a number"),
        (lambda: Puzzle("lrx:5", metric="far"), "metric"),
        (lambda: Puzzle.from_generators([[0, 0]]), "found 0 twice"),
        (lambda: Puzzle.from_matrices([[[2]]], 4), "no inverse"),
        (lambda: Puzzle("lrx:5").bfs(memory="lots"), "memory: expected a size"),
        (lambda: Puzzle("lrx:5").bfs(threads=0), "threads"),
        (lambda: Puzzle("lrx:5").bfs(time=-1), "time"),
        (lambda: Puzzle("lrx:5").bfs(depth=-1), "depth"),
        (lambda: Puzzle("lrx:5").solve(["12345", "21345"]), "one state"),
    ],
)
def test_bad_input_is_a_value_error(call: Callable[[], Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()
