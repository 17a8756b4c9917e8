"""The result of `tune`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from theorycheck.core.verdict import Verdict, evidence, unknown
from theorycheck.present.sections import Section
from theorycheck.results.base import Options, Result
from theorycheck.results.run import RunResult
from theorycheck.studies.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A `schedule` λ_t, with the values of the free `parameters` that give it, and its `run`."""

    schedule: str
    parameters: dict[str, str]
    run: RunResult

    @property
    def study(self) -> Study:
        """The study with this schedule."""
        return self.run.study

    @property
    def stays_from(self) -> int | None:
        """The round from which the gap stays at most the level; None if it does not."""
        return self.run.reached[0].stays_from

    @property
    def late_gap(self) -> float:
        """The largest gap of the last window."""
        return float(self.run.windows[-1].max_gap)

    def to_dict(self) -> dict[str, object]:
        keys = "schedule", "stays_from", "late_gap", "parameters"
        return {key: getattr(self, key) for key in keys}

    def __repr__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.parameters.items())
        stays = f"stays from round {self.stays_from:,}" if self.stays_from else "does not stay"
        name = f"{self.schedule} ({values})" if values else self.schedule
        return f"λ_t = {name}: {stays}; late gap {self.late_gap:.3g}"


@dataclass(frozen=True, repr=False, kw_only=True)
class TuneResult(Result):
    """The best schedules that a search found. This is evidence from runs, and no proof."""

    study: Study
    """The study as it was given."""
    gap: float
    """The level."""
    rounds: int
    """The round up to which the gap must stay there."""
    trials: list[Trial]
    """The best and its runners-up, each played to the end."""
    tried: int
    """How many runs the search began."""
    scope: str
    """The schedules that it chose among."""

    kind = "tune"
    pictures = ("gap",)
    _keys = ("inputs", "found", "best", "trials", "tried", "notes", "processor")

    @property
    def inputs(self) -> dict[str, object]:
        """The `study`, the `gap` and the `rounds`."""
        return {"study": self.study, "gap": self.gap, "rounds": self.rounds}

    @property
    def best(self) -> Trial:
        """The first of the trials."""
        return self.trials[0]

    @property
    def found(self) -> Verdict:
        """Whether it keeps the gap."""
        if (first := self.best.stays_from) is None:
            return unknown(
                f"no schedule that was tried keeps the gap at most {self.gap:g} by round "
                f"{self.rounds:,}; play more rounds"
            )
        rounds = f"from round {first:,} to {self.rounds:,}"
        return evidence(True, f"in one run the gap is at most {self.gap:g} {rounds}")

    @property
    def notes(self) -> tuple[str, ...]:
        """What is worth pointing out."""
        caution = (
            f"this is evidence from {self.tried:,} runs of this game and start: a better schedule "
            "may exist, and `verify --gap` says what is proved"
        )
        is_late = 2 * (self.best.stays_from or 0) > self.rounds
        late = "the gap is kept for less than half the run, which may be luck; play more rounds"
        return f"the search was over {self.scope}", caution, *[late] * is_late

    @property
    def processor(self) -> str:
        """The kind of processor, on which the search repeats exactly."""
        return self.best.run.processor

    def deciding(self) -> list[Verdict]:
        return [self.found]

    def sections(self) -> list[Section]:
        section = Section("Tuned schedule for", subject=self.study.name, notes=self.notes)
        section.add("keeps the gap", self.found)
        section.add("best", self.best)
        section.add("runners-up", "\n".join(map(str, self.trials[1:])) or None)
        return [section]

    def _draw(self, ax: Axes, kind: str | None, options: Options) -> None:
        from theorycheck.present.charts import curves

        curves.comparison(
            ax, [(one.schedule, curves.peaks(one.run.windows)) for one in self.trials]
        )
        curves.level(ax, self.gap, self.best.stays_from)
