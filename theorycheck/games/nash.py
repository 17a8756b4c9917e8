"""The row player's whole set of optimal strategies."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, at
from theorycheck.core.numbers import rational
from theorycheck.games.matrix import Entry, Matrix, Vector
from theorycheck.games.polytope import Polytope
from theorycheck.games.sharpness import sharpness, square_root, squared_distance
from theorycheck.games.solve import solve_game

PointLike = Iterable[Entry] | str


class NashSet:
    """{x ≥ 0, Σx = 1, xᵀM ≤ value}, or ≥ value if the row player maximises.

    What is costly is computed when first asked for.
    """

    def __init__(self, matrix: Matrix, maximize: bool = False) -> None:
        self.matrix, self.maximize = matrix, maximize
        self.notes: list[str] = []
        self._losses = -matrix if maximize else matrix
        self.solution = solve_game(self._losses)

    @property
    def value(self) -> Fraction:
        """The value of the game."""
        return -self.solution.value if self.maximize else self.solution.value

    @property
    def opponent(self) -> Vector:
        """An optimal strategy of the column player, which certifies the value."""
        return self.solution.y

    @cached_property
    def polytope(self) -> Polytope:
        return Polytope.optimal(self._losses, self.solution)

    @property
    def dimension(self) -> int:
        """That of the set; 0 if the optimal strategy is unique."""
        return self.polytope.dimension

    @cached_property
    def vertices(self) -> list[Vector] | None:
        """None if there are too many to list."""
        return self._if_affordable(self.polytope.vertices, "the vertices are not listed")

    @cached_property
    def sharpness(self) -> float | None:
        """The largest μ with V(x) − v ≥ μ·dist₂(x, X*), which may be inf; None if too costly."""
        if (vertices := self.vertices) is None:
            return None
        return self._if_affordable(
            lambda: sharpness(self._losses, self.polytope, vertices), "sharpness is not computed"
        )

    def _if_affordable[R](self, work: Callable[[], R], otherwise: str) -> R | None:
        try:
            return within(limits.LISTING_SECONDS, work)
        except Undecided as error:
            self.notes.append(f"{otherwise}: {error}; the inequalities still define the set")
            return None

    def project(self, point: PointLike) -> Vector:
        """The optimal strategy nearest to `point`, exactly."""
        return self.polytope.project(self._vector(point))

    def distance(self, point: PointLike) -> float:
        """The Euclidean distance from `point` to the set."""
        vector = self._vector(point)
        return square_root(squared_distance(vector, self.polytope.project(vector)))

    def __contains__(self, point: PointLike) -> bool:
        x = self._vector(point)
        return min(x) >= 0 and sum(x) == 1 and max(self._losses.against(x)) == self.solution.value

    def _vector(self, point: PointLike) -> Vector:
        with at("point"):
            parts = point.strip("[]() ").split(",") if isinstance(point, str) else point
            if not (hasattr(parts, "__iter__") or hasattr(parts, "__getitem__")):
                raise InputError("give one number for each row, such as [0.5, 0.5]")
            vector = tuple(x if isinstance(x, Fraction) else rational(x) for x in parts)
            if len(vector) != self.matrix.shape[0]:
                raise InputError(
                    f"has {len(vector)} entries; give one for each of {self.matrix.shape[0]} rows"
                )
        return vector
