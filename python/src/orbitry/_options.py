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
        goals: Several of those. `solve` may end at any, and `bfs` starts from them all.
        any_rotation: Whether each rotation of a goal is one too, for those two.
        only: Keep only these piece sets.
        same: A list of pieces to make identical, or several such lists.
        ignore_twist: Let these pieces or sets have any twist.
        pieces: Only these matter. The others of each set are alike, with any twist.
        until: The goal is every state that these moves can solve.
    """

    moves: str | Sequence[str]
    metric: str
    goal: str | Iterable[object]
    goals: Sequence[str | Iterable[object]]
    any_rotation: bool
    only: str | Sequence[str]
    same: str | Sequence[str | Sequence[str]]
    ignore_twist: str | Sequence[str]
    pieces: str | Sequence[str]
    until: str | Sequence[str]


def settled(shape: Shape) -> Shape:
    """A copy of `shape` whose goals are text, so that it can be kept and pickled."""
    if unknown := shape.keys() - Shape.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    copy = shape.copy()
    if shape.get("goal") is not None:
        copy["goal"] = _text(shape["goal"])
    if "goals" in shape:
        copy["goals"] = [_text(goal) for goal in shape["goals"]]
    return copy


def native_shape(shape: Shape) -> _native.Shape:
    """The library's form of a `settled` shape."""
    moves = shape.get("moves")
    until = shape.get("until")
    same = shape.get("same", ())
    goals = [shape.get("goal"), *shape.get("goals", ())]
    keywords = {
        "moves": None if moves is None else ",".join(_names(moves)),
        "metric": shape.get("metric"),
        "goals": [goal for goal in goals if goal is not None],
        "any_rotation": bool(shape.get("any_rotation")),
        "only": _names(shape.get("only", ())),
        "same": [_names(pieces) for pieces in ([same] if isinstance(same, str) else same)],
        "ignore_twist": _names(shape.get("ignore_twist", ())),
        "pieces": _names(shape.get("pieces", ())),
        "until": None if until is None else ",".join(_names(until)),
    }
    return _native.Shape(keywords)


def _text(goal: str | Iterable[object]) -> str:
    return goal if isinstance(goal, str) else " ".join(map(str, goal))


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
