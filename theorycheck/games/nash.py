"""The row player's whole set of optimal strategies."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from theorycheck.core import limits
from theorycheck.core.budget import within
from theorycheck.core.errors import InputError, Undecided, at
from theorycheck.core.numbers import rational
from theorycheck.core.result import Result
from theorycheck.games.matrix import Matrix, Vector
from theorycheck.games.polytope import Polytope
from theorycheck.games.sharpness import sharpness, square_root, squared_distance
from theorycheck.games.solve import solve_game

R = TypeVar("R")


class NashSet(Result):
    """{x ≥ 0, Σx = 1, xᵀM ≤ value}, or ≥ value if the row player maximises.

    What is costly is computed when first asked for.
    """

    kind = "nash"

    def __init__(self, matrix: Matrix, maximize: bool = False, point: Any = None) -> None:
        self.matrix, self.maximize = matrix, maximize
        self.point = None if point is None else self._vector(point)
        self.notes: list[str] = []
        self._losses = -matrix if maximize else matrix
        self.solution = solve_game(self._losses)

    @property
    def value(self) -> Fraction:
        return -self.solution.value if self.maximize else self.solution.value

    @property
    def opponent(self) -> Vector:
        """An optimal strategy of the column player, which certifies the value."""
        return self.solution.y

    @property
    def convention(self) -> str:
        return f"the row player {'maximises' if self.maximize else 'minimises'}"

    @cached_property
    def polytope(self) -> Polytope:
        return Polytope.optimal(self._losses, self.solution)

    @property
    def dimension(self) -> int:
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

    def _if_affordable(self, work: Callable[[], R], otherwise: str) -> R | None:
        try:
            return within(limits.LISTING_SECONDS, work)
        except Undecided as error:
            self.notes.append(f"{otherwise}: {error}; the inequalities still define the set")
            return None

    def project(self, point: Iterable[Any]) -> Vector:
        """The optimal strategy nearest to `point`, exactly."""
        return self.polytope.project(self._vector(point))

    def distance(self, point: Iterable[Any]) -> float:
        """The Euclidean distance from `point` to the set."""
        vector = self._vector(point)
        return square_root(squared_distance(vector, self.polytope.project(vector)))

    def __contains__(self, point: Iterable[Any]) -> bool:
        x = self._vector(point)
        return min(x) >= 0 and sum(x) == 1 and max(self._losses.against(x)) == self.solution.value

    def _vector(self, point: Any) -> Vector:
        with at("point"):
            parts = point.strip("[]() ").split(",") if isinstance(point, str) else point
            if not isinstance(parts, Iterable) and not hasattr(parts, "__getitem__"):
                raise InputError("give one number for each row, such as [0.5, 0.5]")
            vector = tuple(x if isinstance(x, Fraction) else rational(x) for x in parts)
            if len(vector) != self.matrix.shape[0]:
                raise InputError(
                    f"has {len(vector)} entries; give one for each of {self.matrix.shape[0]} rows"
                )
        return vector

    def fields(self) -> dict[str, Any]:
        relation = ">=" if self.maximize else "<="
        found = {
            "inputs": {"matrix": self.matrix, "maximize": self.maximize, "point": self.point},
            "convention": self.convention,
            "value": self.value,
            "dimension": self.dimension,
            "vertices": self.vertices,
            "inequalities": f"x >= 0, sum(x) = 1, x @ matrix {relation} value",
            "sharpness": self.sharpness,
            "certificates": {"strategy": self.polytope.centre, "opponent": self.opponent},
            "notes": self.notes,
        }
        if self.point is not None:
            found |= {"distance": self.distance(self.point), "projection": self.project(self.point)}
        return found
