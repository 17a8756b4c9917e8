"""The part of `verify` that is about finite rounds."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from theorycheck.bounds.some_round import guaranteed_gaps
from theorycheck.bounds.study import Bound, Bounds
from theorycheck.present.sections import Section, rounded_up
from theorycheck.theorems.hypotheses import papers_hypotheses
from theorycheck.theorems.premises import Premises

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RESTART = (
    "a restart is exact mirror descent from the run's stored strategy; it says nothing of the "
    "study's own path, nor of further rounds in float64"
)


@dataclass(frozen=True, kw_only=True)
class RoundsNeeded:
    """When the `gap` is sure to be reached. Each round is None if none is proved."""

    gap: float
    rounds: int | None
    """Some round up to this one has at most the gap."""
    stays_from: int | None
    """Every round from this one on has, for exact mirror descent from `start`."""
    start: int | None
    """The first round, or else that of a restart from the run's state, which proves more."""
    own_path_from: int | None
    """What `stays_from` is without a restart."""

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class SomeRound:
    """Some round up to `by` has at most this `gap`."""

    by: int
    gap: float

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


class Numbers:
    def __init__(
        self, known: Premises, bounds: Bounds, gaps: tuple[float, ...], marks: tuple[int, ...]
    ) -> None:
        self.known, self.proofs, self.gaps, self.marks = known, bounds, gaps, marks
        self.is_finite = known.finite is not None

    @cached_property
    def _guaranteed(self) -> list[tuple[int, float]]:
        known, point = self.known, self.known.standing.reference
        if point is None or not papers_hypotheses(known).proved:
            return []
        return guaranteed_gaps(self.proofs.c, known.match.learner, point, self.proofs.first)

    def rounds_for(self, gap: float) -> int | None:
        return next((rounds for rounds, reached in self._guaranteed if reached <= gap), None)

    @cached_property
    def rounds_needed(self) -> list[RoundsNeeded]:
        found = [] if self.is_finite else list(map(self._needed, self.gaps))
        return found if self._guaranteed or any(one.stays_from for one in found) else []

    def _needed(self, gap: float) -> RoundsNeeded:
        rounds = self.proofs.stays_from(gap)
        start = min(rounds, key=rounds.__getitem__, default=None)
        return RoundsNeeded(
            gap=gap,
            rounds=self.rounds_for(gap),
            stays_from=None if start is None else rounds[start],
            start=start,
            own_path_from=rounds.get(self.proofs.first),
        )

    @cached_property
    def bounds(self) -> list[Bound]:
        return [] if self.is_finite else [one for at in self.marks for one in self.proofs.at(at)]

    @property
    def some_round(self) -> list[SomeRound]:
        covered, found = {one.at for one in self.bounds if one.strategy is None}, []
        for by in (mark for mark in self.marks if mark not in covered):
            if gaps := [gap for rounds, gap in self._guaranteed if rounds <= by]:
                found.append(SomeRound(by=by, gap=min(gaps)))
        return found

    def sections(self) -> list[Section]:
        section = Section("Proved for finite rounds")
        for mark in self.marks:
            section.add(f"from t = {mark:,} on", "\n".join(self._from(mark)))
        for needed in self.rounds_needed:
            section.add(f"gap ≤ {needed.gap:g}", "\n".join(self._when(needed)))
        starts = {one.start for one in self.bounds} | {one.start for one in self.rounds_needed}
        section.notes = [_RESTART] * bool(starts - {self.proofs.first, None})
        return [section] * bool(section.rows)

    def _whose(self, start: int | None) -> str:
        is_own = start == self.proofs.first
        return "on the study's own path" if is_own else f"after a restart in round {start:,}"

    def _from(self, mark: int) -> list[str]:
        lines = [
            f"every gap is at most {rounded_up(one.gap)} {self._whose(one.start)}"
            for one in self.bounds
            if one.at == mark
        ] or ["no bound for every round is proved"]
        some = (rounded_up(one.gap) for one in self.some_round if one.by == mark)
        return lines + [f"by (A), some round up to then has a gap of at most {gap}" for gap in some]

    def _when(self, needed: RoundsNeeded) -> list[str]:
        rounds = {self.proofs.first: needed.own_path_from, needed.start: needed.stays_from}
        lines = [f"in every round from {n:,} on, {self._whose(s)}" for s, n in rounds.items() if n]
        if needed.rounds and not (needed.own_path_from and needed.own_path_from <= needed.rounds):
            lines.append(f"in some round up to {needed.rounds:,}, by (A)")
        return lines or ["no round is proved"]

    def draw(self, ax: Axes) -> None:
        from theorycheck.present.charts import curves

        restarts = [one.start for one in self.bounds if one.strategy is not None]
        labels = {n: f"proved after a restart in round {n:,}" for n in restarts}
        labels = {} if self.is_finite else {self.proofs.first: "proved from the start"} | labels
        found = {label: curve for n, label in labels.items() if (curve := self.proofs.curve(n))}
        curves.bounds(ax, found, max([self.proofs.run.rounds, *(2 * at for at in self.marks)]))
