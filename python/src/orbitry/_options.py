"""The keywords that many calls share."""

import operator
import secrets
from collections.abc import Iterable, Sequence
from typing import TypedDict, overload

from orbitry import _native


class Limits(TypedDict, total=False):
    """The keywords of every long call.

    Attributes:
        threads: How many to use. The default is all.
        memory: Bytes, or a size such as `"4G"`, for the call's tables and its result. The
            default is three quarters of what is free.
        time: Seconds. The default is no limit.
        progress: Whether to show progress on standard error.
    """

    threads: int | None
    memory: int | str | None
    time: float | None
    progress: bool


class Shape(TypedDict, total=False):
    """The keywords that reshape a puzzle. A list of names may be one text with commas.

    Attributes:
        moves: Search only these, such as `"U,R2"`.
        metric: What one move is: `"turn"`, `"step"` or `"directed"`.
        goal: Another solved state, as text or as its labels. Equal labels are identical pieces.
        only: Keep only these piece sets.
        same: A list of pieces to make identical, or several such lists.
        ignore_twist: Let these pieces or sets have any twist.
    """

    moves: str | Sequence[str]
    metric: str
    goal: str | Iterable[object]
    only: str | Sequence[str]
    same: str | Sequence[str | Sequence[str]]
    ignore_twist: str | Sequence[str]


def settled(shape: Shape) -> Shape:
    """A copy of `shape` whose goal is text, so that it can be kept and pickled."""
    if unknown := shape.keys() - Shape.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    goal = shape.get("goal")
    if goal is None or isinstance(goal, str):
        return shape.copy()
    return {**shape, "goal": " ".join(map(str, goal))}


def native_shape(shape: Shape) -> _native.Shape:
    """The library's form of a `settled` shape."""
    moves = shape.get("moves")
    goal = shape.get("goal")
    same = shape.get("same", ())
    return _native.Shape(
        moves=None if moves is None else ",".join(_names(moves)),
        metric=shape.get("metric"),
        goal=None if goal is None else str(goal),
        only=_names(shape.get("only", ())),
        same=[_names(pieces) for pieces in ([same] if isinstance(same, str) else same)],
        ignore_twist=_names(shape.get("ignore_twist", ())),
    )


def _names(names: str | Sequence[str]) -> list[str]:
    return names.split(",") if isinstance(names, str) else list(names)


@overload
def natural(name: str, value: int, least: int = 0) -> int: ...
@overload
def natural(name: str, value: None, least: int = 0) -> None: ...
def natural(name: str, value: int | None, least: int = 0) -> int | None:
    """Passes on an argument that must be a whole number within 64 bits, if it is given."""
    if value is not None and not least <= operator.index(value) < 2**64:
        raise ValueError(f"{name}: expected a whole number from {least}, found {value}")
    return value


def seed_or_any(seed: int | None) -> int:
    """The seed that was given, or else a fresh one."""
    return secrets.randbits(64) if seed is None else natural("seed", seed)
