"""The result of `simulate`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from llvmlite.binding import get_host_cpu_name

from theorycheck.core.errors import InputError, brief
from theorycheck.core.numbers import decimal_text
from theorycheck.core.verdict import evidence
from theorycheck.dynamics.audit import Inequality
from theorycheck.dynamics.match import MEASURES, Measure
from theorycheck.dynamics.outcome import Run
from theorycheck.dynamics.reaching import Reached
from theorycheck.dynamics.run import Plan, run
from theorycheck.dynamics.windows import Window, Windows
from theorycheck.io.series import Series, series_file
from theorycheck.io.text import PathLike
from theorycheck.present.sections import Section, vector
from theorycheck.results.base import Options, Result
from theorycheck.studies.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PATH_ROUNDS = 2000


@dataclass(frozen=True, repr=False, kw_only=True, eq=False)
class RunResult(Result):
    """A run. At a high precision, gaps and the entries of arrays are mpmath's numbers."""

    study: Study
    """The study that was played."""
    first_round: int
    """The first round played."""
    rounds: int
    """The last round played."""
    digits: int | None
    """None for float64."""
    stopped: str
    """Why it ended: "rounds", "settled", "time budget" or "interrupted"."""
    x: np.ndarray
    """The strategy after the last update."""
    y: np.ndarray | None
    """The opponent's, if it learns."""
    gap: float
    """That of the last round played."""
    certain_until: int
    """The round up to which the path is the exact trajectory."""
    checked_until: int
    """The round up to which mpmath played it too."""
    ties: int
    """How often two columns were equally good."""
    windows: Windows
    """The largest gap of each stretch of rounds."""
    reached: list[Reached]
    """When it reached each of the gaps asked for."""
    inequality: Inequality | None
    """The terms of (A), in `verify`."""
    average_x: np.ndarray
    """The mean of the strategies played, in float64."""
    average_y: np.ndarray
    """The opponent's, likewise."""
    regret: float
    """The learner's total loss, less that of the best fixed row."""
    _series: Series | None
    notes: tuple[str, ...]
    """What is worth pointing out."""
    processor: str
    """The kind of processor, on which a float64 run repeats exactly."""

    kind = "simulate"
    pictures = ("gap", "path")
    _keys = (
        *("inputs", "method", "first_round", "rounds", "digits", "stopped", "x", "gap"),
        *("certain_until", "checked_until", "ties", "windows", "reached", "notes", "processor"),
        *("measure", "average_x", "average_y", "regret"),
    )
    _optional_keys = ("y", "inequality")

    @staticmethod
    def _of(study: Study, played: Run) -> RunResult:
        first = played.first_round
        late_start = f"rounds start at t = {first}, from which every formula is defined and λ_t > 0"
        return RunResult(
            study=study,
            first_round=first,
            rounds=played.rounds,
            digits=played.digits,
            stopped=played.stopped,
            x=played.x,
            y=played.y,
            gap=played.gap,
            certain_until=played.certainty.certain_until,
            checked_until=played.certainty.checked_until,
            ties=played.certainty.ties,
            windows=played.windows,
            reached=list(played.reached),
            inequality=played.inequality,
            average_x=played.average_x,
            average_y=played.average_y,
            regret=played.regret,
            _series=played.series,
            notes=(*study.files.notes, *[late_start] * (first > 1)),
            processor=get_host_cpu_name(),
        )

    @property
    def inputs(self) -> Study:
        """The study, under the name that JSON has for it."""
        return self.study

    @property
    def method(self) -> str:
        """The method's name."""
        return self.study.match.method

    @property
    def measure(self) -> Measure:
        """What every gap of this result is: "gap", "average-gap" or "duality-gap"."""
        return self.study.match.measure

    @property
    def gaps(self) -> np.ndarray | None:
        """Every round's gap, with `series=True`."""
        return None if self._series is None else self._series.gaps

    @property
    def strategies(self) -> np.ndarray | None:
        """Every round's strategy, likewise."""
        return None if self._series is None else self._series.strategies

    @property
    def opponent_strategies(self) -> np.ndarray | None:
        """Every round's y_t, likewise."""
        return None if self._series is None else self._series.mixed_replies(len(self.average_y))

    @property
    def payoffs(self) -> np.ndarray | None:
        """Every round's x_tᵀC_t y_t, likewise."""
        return None if self._series is None else self._series.payoffs

    @property
    def values(self) -> np.ndarray | None:
        """Every round's v_t*, likewise."""
        return None if self._series is None else self._series.values

    def to_csv(self, path: PathLike) -> None:
        """Write all those, for every round."""
        if self._series is None:
            raise InputError("this run kept no series; simulate it with series=True")
        with series_file(path, self.digits) as file:
            file.begin(len(self.x), len(self.average_y))
            file.add(self.first_round, self._series)

    def _number(self, value: float) -> float | str:
        return float(value) if self.digits is None else decimal_text(value, self.digits)

    def _saved(self, key: str) -> object:
        if key in ("x", "y"):
            return list(map(self._number, getattr(self, key)))
        if key == "windows":
            return list(map(self._saved_window, self.windows))
        return self._number(self.gap) if key == "gap" else super()._saved(key)

    def _saved_window(self, window: Window) -> dict[str, object]:
        found: dict[str, object] = {
            "first": window.first,
            "last": window.last,
            "max_gap": self._number(window.max_gap),
            "at": window.at,
            "below_floor": window.below_floor,
        }
        if window.max_duality_gap is not None:
            found["max_duality_gap"] = self._number(window.max_duality_gap)
        return found

    def sections(self) -> list[Section]:
        section = Section(f"Run: {self.study.match.title}", notes=self.notes)
        precision = f"{self.digits} digits" if self.digits else "float64"
        ending = "" if self.stopped == "rounds" else f" (ended: {self.stopped})"
        section.add("rounds", f"{self.first_round:,} to {self.rounds:,} in {precision}{ending}")
        gap = brief(self._number(self.gap), 70) if self.digits else f"{self.gap:.6g}"
        section.add("measure", None if self.measure == "gap" else MEASURES[self.measure])
        section.add("last gap", gap)
        late = self.windows[-1]
        noise = ", below the rounding level" if late.below_floor else ""
        largest = f"{float(late.max_gap):.6g} from round {late.first:,} on{noise}"
        section.add("largest late gap", largest)
        if late.max_duality_gap is not None:
            section.add("duality gap", f"at most {float(late.max_duality_gap):.6g} in those rounds")
        section.add("reached", "\n".join(map(str, self.reached)) or None)
        section.add("x", vector(self.x.astype(float).tolist()))
        section.add("mean x", vector(self.average_x.tolist()))
        section.add("regret", f"{self.regret:.6g}")
        checked = "" if self.digits else f"; agrees with mpmath up to {self.checked_until:,}"
        ties = f"; {self.ties:,} ties" if self.ties else ""
        section.add("path", f"certain up to round {self.certain_until:,}{checked}{ties}")
        if (terms := self.inequality) is not None:
            reason = f"the slack is {terms.slack:.4g}, and its least was {terms.least_slack:.4g}"
            section.add("inequality (A)", evidence(terms.holds, reason))
        return [section]

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves, simplex

        if kind != "path":
            curves.envelope(ax, self.windows, None, options)
            return
        if len(self.x) != 3:
            raise InputError("a path is drawn for games with three rows")
        c, strategies, last = self.study.family.c, self.strategies, self.rounds
        if strategies is None:
            last = min(last, self.first_round + _PATH_ROUNDS - 1)
            series = run(c, self.study.match, Plan(last, self.digits, series=True)).series
            assert series is not None
            strategies = series.strategies
        simplex.path(ax, strategies.astype(float), c.at(np.array([last]))[0], last)
