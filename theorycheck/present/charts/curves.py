"""Quantities against the round."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import sympy as sp
from matplotlib.axes import Axes

from theorycheck.dynamics.windows import Windows
from theorycheck.families.analysis import FamilyAnalysis
from theorycheck.families.sample.evidence import norms
from theorycheck.families.sample.sampling import FLOOR
from theorycheck.formula.floats import evaluate
from theorycheck.present.charts.style import ACCENT, COLOURS, INK, literal
from theorycheck.statistics.slopes import Slope


def _gap_axes(ax: Axes) -> None:
    ax.set(xscale="log", yscale="log", xlabel="round $t$", ylabel="largest gap in each window")


def envelope(
    ax: Axes, windows: Windows, slope: Slope | None, options: Mapping[str, object]
) -> None:
    """Window maxima. With a label among the options it is one of several curves, drawn alone."""
    live, label = [w for w in windows if not w.below_floor], options.get("label")
    _gap_axes(ax)
    (line,) = ax.plot([w.at for w in live], [float(w.max_gap) for w in live], "o-", ms=3.5, lw=1)
    line.update({**({} if label else {"color": INK}), **options, "label": literal(label or "gap")})
    if label is None:
        _references(ax, windows, slope)
    ax.legend(frameon=False)


def _references(ax: Axes, windows: Windows, slope: Slope | None) -> None:
    live = [w for w in windows if not w.below_floor]
    # Little-o says nothing of constants, so the bound is moved to meet the gap halfway.
    meet = live[len(live) // 2] if live else None
    factor = float(meet.max_gap) / meet.most_bound if meet else 1
    bounds = [factor * w.most_bound for w in windows]
    label = r"a multiple of $\lambda_t/t$"
    ax.plot([w.first for w in windows], bounds, "--", color="0.45", label=label)
    if slope:
        late = np.geomspace(slope.anchor[0] ** 0.65, windows[-1].last, 2)
        line = slope.anchor[1] * (late / slope.anchor[0]) ** slope.exponent
        label = f"fit $t^{{{slope.exponent:.2f}}}$"
        ax.plot(late, line, color=ACCENT, lw=4, alpha=0.45, label=label)
    if dead := [w.last for w in windows if w.below_floor]:
        (marks,) = ax.plot(dead, [0.03] * len(dead), "v", transform=ax.get_xaxis_transform())
        marks.set(color="0.45", mfc="none", ms=4, label="0 or below rounding")


def bounds(ax: Axes, curves: Mapping[str, tuple[np.ndarray, np.ndarray]], last: float) -> None:
    for (label, (rounds, gaps)), colour in zip(curves.items(), cycle(COLOURS[2:])):
        if (shown := rounds <= last).any():
            rounds, gaps = np.append(rounds[shown], last), np.append(gaps[shown], gaps[shown][-1])
            ax.step(rounds, gaps, where="post", color=colour, lw=1.2, label=label)
    ax.legend(frameon=False)


def peaks(windows: Windows) -> list[tuple[int, float]]:
    return [(w.at, float(w.max_gap)) for w in windows if not w.below_floor]


def level(ax: Axes, gap: float, stays_from: int | None) -> None:
    ax.axhline(gap, color="0.45", lw=0.8)
    if stays_from:
        ax.axvline(stays_from, color="0.45", lw=0.8, ls=":")


def comparison(ax: Axes, curves: Sequence[tuple[str, list[tuple[int, float]]]]) -> None:
    styles = zip(cycle("osD^vP*"), cycle(COLOURS), cycle(("-", "--", ":", "-.", "-")))
    for (label, points), (marker, colour, dashes) in zip(curves, styles):
        (line,) = ax.plot(*np.reshape(points, (-1, 2)).T, markevery=3, label=literal(label))
        line.set(marker=marker, color=colour, ls=dashes, ms=4, lw=1, mfc="white")
    if not any(points for _, points in curves):
        ax.set(xlim=(1, 1e6), ylim=(1e-6, 1), title="no cell has a gap above rounding")
    _gap_axes(ax)
    ax.legend(frameon=False, fontsize="small")


def family(ax: Axes, analysis: FamilyAnalysis) -> None:
    start = "the limit point" if analysis.limit.point else "the uniform strategy"
    distance = f"distance from {start} to the Nash set of $A_t$"
    curves = [
        (*analysis.distances(), FLOOR, "o-", INK, distance),
        (*norms(analysis.family.e), 1e-30, "s--", ACCENT, r"$\|E_t\|_1$"),
    ]
    for rounds, values, floor, style, colour, label in curves:
        shown = values > floor
        label = label if shown.any() else f"{label}: 0 in every sample"
        ax.plot(rounds[shown], values[shown], style, color=colour, ms=3.5, lw=1, label=label)
    if not any((values > floor).any() for _, values, floor, *_ in curves):
        ax.set(xlim=(1, 1e7), ylim=(1e-6, 1))
    ax.set(xscale="log", yscale="log", xlabel="round $t$", ylabel="largest sample in each octave")
    ax.legend(frameon=False, loc="lower left", bbox_to_anchor=(0, 1))


def steps(ax: Axes, schedule: sp.Expr, first_round: int) -> None:
    rounds = np.unique(np.geomspace(first_round, 1e6 * first_round, 1500).astype(int))
    values = evaluate(schedule, rounds)[0]
    with np.errstate(all="ignore"):
        ax.loglog(rounds, 1 / values, color=INK, lw=1, label=r"step $1/\lambda_t$")
        ax.loglog(rounds, values / rounds, "--", color=ACCENT, lw=1, label=r"rate $\lambda_t/t$")
    ax.set(xlabel="round $t$")
    ax.legend(frameon=False)
