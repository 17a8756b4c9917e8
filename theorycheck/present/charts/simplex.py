"""Strategies in the triangle of a game with three rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from theorycheck.games.matrix import Matrix, Vector
from theorycheck.games.nash import NashSet
from theorycheck.present.charts.style import ACCENT, INK

_CORNERS = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]])


def _triangle(ax: Axes, optimal: NashSet, label: str) -> None:
    ax.fill(*_CORNERS.T, facecolor="none", edgecolor="0.5", linewidth=1)
    for k, (corner, offset) in enumerate(zip(_CORNERS, [(0, -12), (0, -12), (0, 6)]), 1):
        ax.annotate(f"row {k}", corner, xytext=offset, textcoords="offset points", ha="center")
    points = np.array(optimal.vertices, float) @ _CORNERS
    points = points[np.argsort(np.arctan2(*(points - points.mean(axis=0)).T))]
    ax.fill(*points.T, facecolor="0.88", edgecolor=INK, linewidth=2)
    ax.plot(*points.T, "*", color=INK, markersize=12, mfc="white", label=label, zorder=5)
    ax.set(aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.08, 0.95))
    ax.axis("off")


def nash(ax: Axes, result: NashSet, point: Vector | None) -> None:
    if result.matrix.shape[0] != 3:
        weights = np.array(result.polytope.centre, float)
        ax.bar(np.arange(1, len(weights) + 1), weights, color="0.4")
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set(xlabel="row", ylabel="weight in an optimal strategy of largest support")
        return
    _triangle(ax, result, "Nash set")
    if point is not None:
        ends = np.array([point, result.project(point)], float) @ _CORNERS
        ax.plot(*ends.T, "o--", color=ACCENT, markevery=[0], label="point and its projection")
    ax.legend(frameon=False, loc="upper left")


def path(ax: Axes, strategies: np.ndarray, matrix: np.ndarray, last: int) -> None:
    """`matrix` is the game of the `last` round."""
    _triangle(ax, NashSet(Matrix(matrix)), f"Nash set at t = {last:,}")
    points = strategies @ _CORNERS
    ax.plot(*points.T, color=ACCENT, linewidth=0.7, label="path")
    ax.plot(*points[0], "o", color=ACCENT, label="start")
    ax.legend(frameon=False, loc="upper left", fontsize="small")
