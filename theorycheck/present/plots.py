"""Pictures of results. Markers and dashes carry the meaning, so colour is never needed."""

import io
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from theorycheck.core.errors import InputError, suggest
from theorycheck.families.evidence import norms
from theorycheck.families.sampling import FLOOR
from theorycheck.formula.floats import evaluate
from theorycheck.formula.nodes import t
from theorycheck.io import outputs
from theorycheck.io.text import PathLike
from theorycheck.present import regions, simplex
from theorycheck.present.style import ACCENT, COLOURS, INK, literal

SIZE = 6.4, 4.2
FORMATS = ("png", "svg", "pdf")


def envelope(result: Any, ax: Any, label: str | None = None, **style: Any) -> None:
    """Window maxima. With a label it is one of several curves, and is drawn alone."""
    run, fit = getattr(result, "run", result), getattr(result, "fit", result)
    live = [w for w in run.windows if not w.below_floor]
    rounds, gaps = [w.at for w in live], [float(w.max_gap) for w in live]
    ax.set(xscale="log", yscale="log", xlabel="round $t$", ylabel="largest gap in each window")
    look = {"marker": "o", "markersize": 3.5, "linewidth": 1} | ({} if label else {"color": INK})
    ax.plot(rounds, gaps, label=literal(label or "gap"), **look | style)
    if label is None:
        ends = np.array([w.last for w in run.windows])
        bounds = np.array([w.most_bound for w in run.windows])
        firsts = np.array([w.first for w in run.windows])
        # Little-o says nothing of constants, so the bound is moved to meet the gap halfway.
        meet = live[len(live) // 2] if live else None
        factor = float(meet.max_gap) / meet.most_bound if meet else 1
        ax.plot(firsts, factor * bounds, "--", color="0.45", label=r"a multiple of $\lambda_t/t$")
        if slope := getattr(fit, "slope", None):
            late = np.geomspace(slope.anchor[0] ** 0.65, ends[-1], 2)
            line = slope.anchor[1] * (late / slope.anchor[0]) ** slope.exponent
            ax.plot(
                late,
                line,
                color=ACCENT,
                lw=4,
                alpha=0.45,
                label=f"fit $t^{{{slope.exponent:.2f}}}$",
            )
        if dead := [w.last for w in run.windows if w.below_floor]:
            ax.plot(dead, [0.03] * len(dead), "v", color="0.45", mfc="none", ms=4,
                    transform=ax.get_xaxis_transform(), label="0 or below rounding")  # fmt: skip
    ax.legend(frameon=False)


def family(result: Any, ax: Any) -> None:
    result = result.family if result.kind == "verify" else result
    start = "the limit point" if result.limit_point else "the uniform strategy"
    curves: list[Any] = [
        (*result.distances(), FLOOR, "o-", INK, f"distance from {start} to the Nash set of $A_t$"),
        (*norms(result.family.e), 1e-30, "s--", ACCENT, r"$\|E_t\|_1$"),
    ]
    for rounds, values, floor, style, colour, label in curves:
        shown = values > floor
        label = label if shown.any() else f"{label}: 0 in every sample"
        ax.plot(rounds[shown], values[shown], style, color=colour, ms=3.5, lw=1, label=label)
    if not any((values > floor).any() for _, values, floor, *_ in curves):
        ax.set(xlim=(1, 1e7), ylim=(1e-6, 1))
    ax.set(xscale="log", yscale="log", xlabel="round $t$", ylabel="largest sample in each octave")
    ax.legend(frameon=False)


def steps(result: Any, ax: Any) -> None:
    if result.formula.free_symbols - {t}:
        raise InputError("a schedule with free parameters has only the picture 'region'")
    rounds = np.unique(np.geomspace(result.first_round, 1e6 * result.first_round, 1500).astype(int))
    values = evaluate(result.formula, rounds)[0]
    with np.errstate(all="ignore"):
        ax.loglog(rounds, 1 / values, color=INK, lw=1, label=r"step $1/\lambda_t$")
        ax.loglog(rounds, values / rounds, "--", color=ACCENT, lw=1, label=r"rate $\lambda_t/t$")
    ax.set(xlabel="round $t$")
    ax.legend(frameon=False)


def comparison(result: Any, ax: Any) -> None:
    styles = zip(cycle("osD^vP*"), cycle(COLOURS), cycle(("-", "--", ":", "-.", "-")))
    for cell, (marker, colour, dashes) in zip(result.cells, styles):
        label = ", ".join(f"{name} = {value}" for name, value in cell["parameters"].items())
        windows = cell["result"]["run"]["windows"] if "result" in cell else []
        live = [(w["at"], float(w["max_gap"])) for w in windows if not w["below_floor"]]
        look = {"marker": marker, "color": colour, "ls": dashes, "ms": 4, "lw": 1, "mfc": "white"}
        ax.plot(*np.reshape(live, (-1, 2)).T, markevery=3, label=literal(label), **look)
    ax.set(xscale="log", yscale="log", xlabel="round $t$", ylabel="largest gap in each window")
    if not any(len(line.get_xdata()) for line in ax.lines):
        ax.set(xlim=(1, 1e6), ylim=(1e-6, 1), title="no cell has a gap above rounding")
    ax.legend(frameon=False, fontsize="small")


_PICTURES: dict[str, dict[str, Any]] = {
    "schedule": {"steps": steps, "region": regions.region},
    "nash": {"set": simplex.nash},
    "family": {"family": family},
    "simulate": {"gap": envelope, "path": simplex.path},
    "fit": {"gap": envelope},
    "verify": {"gap": envelope, "family": family, "path": simplex.path},
    "sweep": {"gap": comparison, "map": regions.verdict_map},
}


def check_picture(result_kind: str, kind: str) -> None:
    if kind not in (pictures := _PICTURES[result_kind]):
        raise InputError(f"there is no picture '{kind}'; {suggest(kind, pictures)}")


def plot(result: Any, ax: Any = None, kind: str | None = None, **options: Any) -> Any:
    result = getattr(result, "verification", None) or result
    if (pictures := _PICTURES.get(result.kind)) is None:
        raise InputError("this result has no picture")
    if kind is None and getattr(result, "region", None) is not None:
        kind = "region"
    if kind is None and len(getattr(result, "cells", ())) > 8:
        kind = "map"
    check_picture(result.kind, kind := kind or next(iter(pictures)))
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=SIZE, layout="constrained").subplots()
    ax.spines[["top", "right"]].set_visible(False)
    pictures[kind](result, ax, **options)
    return ax


def render(result: Any, format_: str, **options: Any) -> bytes:
    figure, buffer = Figure(figsize=SIZE, layout="constrained"), io.BytesIO()
    plot(result, figure.subplots(), **options)
    figure.savefig(buffer, format=format_, dpi=200)
    return buffer.getvalue()


def save(result: Any, path: PathLike, **options: Any) -> None:
    outputs.write(path, render(result, picture_format(path), **options), outputs.PICTURE)


def picture_format(path: PathLike) -> str:
    if (ending := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise InputError(f"{path}: a picture's name ends in .png, .svg or .pdf")
    return ending
