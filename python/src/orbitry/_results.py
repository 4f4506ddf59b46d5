"""What jobs give back."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Info:
    """A puzzle's size. What is not known is `None`.

    Attributes:
        group_order: Of the group that the searched moves generate.
        states: How many they reach from the goal.
        symmetries: The order of the symmetry group, without inversion.
        inversion: Whether each state has an inverse at the same distance.
        metric: What one move is.
    """

    group_order: int | None
    states: int | None
    symmetries: int | None
    inversion: bool | None
    metric: str


@dataclass(frozen=True)
class Growth:
    """The layers that a breadth-first search finished. A notebook shows it as a chart.

    Attributes:
        layers: The number of states at each distance from the goal.
        classes: The number of classes at each, if they were asked for.
        diameter: The greatest distance from the goal, if the search was complete. With identical
            pieces or rules, two other states may be farther apart.
        complete: Whether it saw every state.
        plan: How it was run, in words.
        chart: The layers as SVG.
    """

    layers: list[int]
    classes: list[int] | None
    diameter: int | None
    complete: bool
    plan: str = field(compare=False)
    chart: str = field(compare=False, repr=False)

    def _repr_svg_(self) -> str:
        return self.chart


@dataclass(frozen=True)
class Solution:
    """A sequence that has been replayed and seen to reach the goal. It prints as its moves.

    Attributes:
        moves: Their names.
        length: How many there are.
        optimal: Whether it is proved that none is shorter.
    """

    moves: list[str]
    length: int
    optimal: bool

    def __str__(self) -> str:
        return " ".join(self.moves)


@dataclass(frozen=True)
class Equivalence:
    """Whether two states lie in one class. It is true if they do.

    Attributes:
        equivalent: Whether they do.
        moves: A sequence that turns the first into the second, if the group is that of the moves.
    """

    equivalent: bool
    moves: list[str] | None

    def __bool__(self) -> bool:
        return self.equivalent


@dataclass(frozen=True)
class Count:
    """How many colourings or solutions there are.

    Attributes:
        total: All of them.
        classes: Those that the moves cannot turn into each other.
    """

    total: int
    classes: int


@dataclass(frozen=True)
class Placement:
    """Pieces on a board, and a bound on their number. Both have been checked.

    Attributes:
        value: How many there are.
        bound: No placement has more.
        state: The placement, as text.
        proof: The text that `orbitry maximise --verify` checks.
    """

    value: int
    bound: int
    state: str
    proof: str = field(repr=False)


@dataclass(frozen=True)
class Description:
    """What a sequence does. Identical pieces are told apart.

    Attributes:
        order: How many times it must be made to do nothing.
        moved: The number of pieces that it shifts or twists.
        cycles: Its cycles, in the names of the puzzle's slots.
        inverse: The moves that undo it.
    """

    order: int
    moved: int
    cycles: str
    inverse: list[str]


@dataclass(frozen=True)
class Algorithm:
    """A short sequence that moves few pieces. It prints as its `notation`.

    Attributes:
        moves: Their names.
        length: How many there are.
        moved: The number of pieces that they shift or twist.
        cycles: Their cycles, in the names of the puzzle's slots.
        notation: The moves with their commutators and conjugates in brackets.
    """

    moves: list[str]
    length: int
    moved: int
    cycles: str
    notation: str

    def __str__(self) -> str:
        return self.notation


@dataclass(frozen=True)
class Scramble:
    """A state, and moves that make it of the goal. It prints as those.

    Attributes:
        state: As text.
        moves: Their names.
    """

    state: str
    moves: list[str]

    def __str__(self) -> str:
        return " ".join(self.moves)


@dataclass(frozen=True)
class Picture:
    """A state as it looks. A notebook shows it.

    Attributes:
        svg: The picture as an SVG document.
    """

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg
