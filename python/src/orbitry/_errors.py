"""The two failures that are not bad input."""

from typing import Any


class Unreachable(Exception):
    """No sequence of moves solves the state. The message says why."""


class LimitReached(Exception):
    """A limit on time, memory or depth came before the answer.

    Attributes:
        finished: What was finished by then: the `Growth` or `Distances` of the whole layers,
            a proved lower bound on the length of a solution, the algorithms or the `Placement`
            so far, or `None`.
    """

    def __init__(self, message: str, finished: Any = None) -> None:
        super().__init__(message)
        self.finished = finished
