"""When a run without a horizon ends. Nothing here looks at a clock, so the horizon repeats."""

from theorycheck.core import limits
from theorycheck.dynamics.match import Match
from theorycheck.dynamics.windows import Windows
from theorycheck.evidence.target import Target
from theorycheck.evidence.trend import Trend
from theorycheck.families.terms import Sum

# An interval of exponents this narrow is unlikely to move with more rounds.
_NARROW = 0.08


def affordable_rounds(c: Sum, match: Match, digits: int | None) -> int:
    """The largest power of two within the budget of work."""
    return 1 << max(4, int(limits.RUN_WORK / work_of_a_round(c, match, digits)).bit_length() - 1)


def work_of_a_round(c: Sum, match: Match, digits: int | None) -> float:
    """In units of about a nanosecond, after docs/benchmarks.md."""
    (rows, columns), terms = c.shape, len(c.terms)
    entries, solved = rows * columns, not match.learner.mirror.closed_form
    if match.has_pure_responses:
        work = 40 * terms + entries * terms / 25 + rows * (40 if solved else 4)
    else:
        work = 40 * terms + entries * terms / 5 + (rows + columns) * (80 if solved else 8)
    work += len(c.sampled) * 3 * entries + 5_000 * c.opaque
    work += (20_000 + entries) * match.has_own_class + entries / 10 * (match.measure != "gap")
    if digits is None:
        return work
    numbers = rows if match.has_pure_responses else 10 * (rows + columns) + entries / 10
    one_number = 200_000 if solved else 1_000
    return work + (8_000 * terms + numbers * one_number) * (1 + (digits / 300) ** 1.5)


class Settling:
    """Ends a run once three doublings in a row agree. A refutation needs a longer run, and a run
    whose rate is `proved` ends early only when it agrees."""

    def __init__(self, c: Sum, match: Match, digits: int | None, proved: bool) -> None:
        self.target, self.proved = Target(match.learner.schedule), proved
        self.least = 1 << (13 if digits else 17 if c.sampled else 20)
        self.most = affordable_rounds(c, match, digits)
        self.seen: list[str | None] = []

    def __call__(self, windows: Windows) -> str | None:
        last = windows[-1].last
        if last & (last - 1) == 0 and 4 * last >= self.least:
            self.seen.append(status := self._settled_status(windows))
            enough = status == "holds" or (status and not self.proved and last >= 4 * self.least)
            if enough and self.seen[-3:] == [status] * 3:
                return "settled"
        return "time budget" if last - windows[0].first + 1 >= self.most else None

    def _settled_status(self, windows: Windows) -> str | None:
        trend = Trend(windows, self.target)
        status, slope = trend.verdict().status, trend.slope
        narrow = slope is not None and not slope.moving and slope.high - slope.low < _NARROW
        return status if status != "unknown" or narrow else None
