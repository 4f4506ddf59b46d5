"""Search over group actions: growth, distances, symmetries and solutions, as NumPy arrays.

>>> import orbitry
>>> orbitry.Puzzle("pancake:4").bfs().layers
[1, 3, 6, 11, 3]
"""

from orbitry._distances import Distances
from orbitry._errors import LimitReached, Unreachable
from orbitry._native import Symmetry
from orbitry._options import Limits, Shape
from orbitry._puzzle import Puzzle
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
from orbitry._symmetries import Symmetries

__all__ = [
    "Algorithm",
    "Count",
    "Description",
    "Distances",
    "Equivalence",
    "Growth",
    "Info",
    "LimitReached",
    "Limits",
    "Picture",
    "Placement",
    "Puzzle",
    "Scramble",
    "Shape",
    "Solution",
    "Symmetries",
    "Symmetry",
    "Unreachable",
]
