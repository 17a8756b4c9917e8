"""A sweep over two keys: a panel for each value of one, and a curve for each value of the other."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from theorycheck.present.charts.style import literal
from theorycheck.present.figures import SIZE, prepared

Curve = list[tuple[int, float]]
_ACROSS = 3
# The width of two columns of a paper, and the height of a row of panels, in inches.
_WIDTH, _HEIGHT = 7.0, 2.7


def panels(ax: Axes, curves: Mapping[str, Sequence[tuple[str, Curve]]], measure: str) -> None:
    """`ax` becomes the first panel. Colours and dashes follow the order of the curves."""
    across, figure, spec = min(len(curves), _ACROSS), ax.figure, ax.get_subplotspec()
    down = -(-len(curves) // across)
    assert spec is not None
    grid, whole = spec.subgridspec(down, across), ax.get_figure(root=True)
    if whole and len(whole.axes) == 1 and tuple(whole.get_size_inches()) == SIZE:
        whole.set_size_inches(_WIDTH, _HEIGHT * down)
    ax.set_subplotspec(grid[0])
    others = (figure.add_subplot(grid[k], sharex=ax, sharey=ax) for k in range(1, len(curves)))
    axes = [ax, *map(prepared, others)]
    for k, (panel, (title, lines)) in enumerate(zip(axes, curves.items())):
        colours = colormaps["viridis"](np.linspace(0, 0.85, len(lines)))
        for (label, points), colour, dashes in zip(lines, colours, cycle(("-", "--", "-.", ":"))):
            rounds, gaps = np.reshape(points, (-1, 2)).T
            panel.plot(rounds, gaps, color=colour, ls=dashes, lw=1.3, label=literal(label))
        panel.set_title(literal(title), fontsize=10)
        panel.set_xlabel("round $t$", fontsize=9)
        panel.tick_params(labelsize=8, labelleft=k % across == 0)
        if k % across == 0:
            panel.set_ylabel(f"largest {measure} in each window", fontsize=9)
    if not any(points for lines in curves.values() for _, points in lines):
        ax.set(xlim=(1, 1e6), ylim=(1e-6, 1))
    ax.set(xscale="log", yscale="log")
    axes[across - 1].legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
