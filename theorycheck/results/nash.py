"""The result of `nash_set`."""

from functools import cached_property
from typing import TYPE_CHECKING

from flint import fmpq

from theorycheck.core.records import Json, plain
from theorycheck.games.matrix import Matrix, Vector
from theorycheck.games.nash import NashSet, PointLike
from theorycheck.present.sections import Section, number, vector
from theorycheck.results.base import Options, Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN_VERTICES = 12


class NashResult(NashSet, Result):
    """The row player's optimal strategies, exactly. What is costly is found when asked for."""

    kind = "nash"
    pictures = ("set",)
    _keys = (
        *("inputs", "convention", "value", "dimension", "vertices", "inequalities"),
        *("sharpness", "certificates", "notes"),
    )

    def __init__(self, matrix: Matrix, *, maximize: bool, point: PointLike | None) -> None:
        self.matrix = matrix  # a bad point is refused before the game is solved
        self.point = None if point is None else self._vector(point)
        super().__init__(matrix, maximize)

    @property
    def inputs(self) -> dict[str, object]:
        """The matrix, whether the row player maximises, and the point."""
        return {"matrix": self.matrix, "maximize": self.maximize, "point": self.point}

    @property
    def convention(self) -> str:
        """Whether the row player minimises or maximises, in words."""
        return f"the row player {'maximises' if self.maximize else 'minimises'}"

    @property
    def inequalities(self) -> str:
        """The set, in words."""
        return f"x >= 0, sum(x) = 1, x @ matrix {'>=' if self.maximize else '<='} value"

    @cached_property
    def certificates(self) -> dict[str, Vector]:
        """An optimal `strategy` and `opponent`. The checker confirms the value and the vertices."""
        from theorycheck.certify.nash import check_set

        def exact(weights: Vector) -> list[fmpq]:
            return [fmpq(weight.numerator, weight.denominator) for weight in weights]

        pair = {"strategy": self.polytope.centre, "opponent": self.opponent}
        vertices = list(map(exact, self.vertices or []))
        value = exact((self.value,))[0]
        check_set(self.matrix, self.maximize, value, list(map(exact, pair.values())), vertices)
        return pair

    @property
    def projection(self) -> Vector | None:
        """That of the `point`, if one was given."""
        return None if self.point is None else self.project(self.point)

    def distance(self, point: PointLike | None = None) -> float:
        """The Euclidean distance to the set from a point; by default from the one given."""
        chosen = self.point if point is None else point
        return super().distance(() if chosen is None else chosen)

    def to_dict(self) -> dict[str, Json]:
        if self.point is None:
            return super().to_dict()
        measured = {"distance": self.distance(), "projection": self.projection}
        return super().to_dict() | {key: plain(value) for key, value in measured.items()}

    def sections(self) -> list[Section]:
        m, n = self.matrix.shape
        section = Section(f"Nash set of a {m}×{n} game ({self.convention})", notes=self.notes)
        section.add("value", number(self.value))
        section.add("dimension", self.dimension)
        vertices = self.vertices or []
        for k, vertex in enumerate(vertices[:_SHOWN_VERTICES], 1):
            section.add(f"vertex {k}", vector(vertex))
        if len(vertices) > _SHOWN_VERTICES:
            section.add("vertices", f"{len(vertices):,} in all; the JSON lists them")
        section.add("opponent", vector(self.certificates["opponent"]))
        if self.sharpness is not None:
            text = f"{self.sharpness:.12g}".replace("inf", "∞: every strategy is optimal")
            section.add("sharpness", text)
        if self.projection is not None:
            section.add("distance", f"{self.distance():.12g}")
            section.add("projection", vector(self.projection))
        return [section]

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import simplex

        simplex.nash(ax, self, self.point)
