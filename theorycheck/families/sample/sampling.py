"""Nash sets of sampled rounds, from CVXPY. They give evidence, and a second view of proofs."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from theorycheck.core.errors import InputError, Undecided
from theorycheck.families.chance import Gaussian
from theorycheck.families.terms import Sum
from theorycheck.formula.floats import UndefinedAt
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import approximate, solve_game, solved

if TYPE_CHECKING:
    from cvxpy import Variable

# Rounding may shrink a Nash set to a point, so strategies this close to optimal count as optimal.
SLACK = 1e-9
FLOOR = 1e-6
LAST = 2**22
_SECONDS = 5.0


@dataclass(frozen=True)
class Horizon:
    """Sample up to round `last`, in every residue of `period`. If a formula `oscillates`, rare
    rounds near its extremes and zeros may differ from all that are sampled. Whatever fades in the
    formulas does so at least like t^−`slowest`."""

    last: int = LAST
    period: int = 1
    oscillates: bool = False
    slowest: float = np.inf


def _is_small(sequence: Sum) -> bool:
    return sequence.shape[0] * sequence.shape[1] <= 400


def longest_period(sequence: Sum) -> int:
    """The most rounds in a row that are worth solving."""
    return 60 if _is_small(sequence) else 6


def bursts(sequence: Sum, horizon: Horizon) -> list[np.ndarray]:
    """Rounds for each octave: consecutive ones, so that no short period aliases, scattered ones
    for long periods, a square and a power of two."""
    last, small = min(horizon.last, sequence.length or LAST), _is_small(sequence)
    if any(isinstance(source, Gaussian) for source in sequence.noise):
        # No round can be drawn without all before it.
        last = min(last, 10**8 // (sequence.shape[0] * sequence.shape[1]))
    generator, found = np.random.default_rng(0), []
    while last >= 2 * max(4, sequence.first_round):
        low = last // 2 + 1
        in_a_row = range(low, low + max(horizon.period, 7 if small else 3))
        scattered = generator.integers(low, last + 1, 8 if small else 2)
        marked = [int(last**0.5) ** 2, 1 << (last.bit_length() - 1)]
        rounds = np.unique([*in_a_row, *scattered, *marked])
        found.append(rounds[(rounds >= low) & (rounds <= last)])
        last = low - 1
    return found[::-1]


def sample(sequence: Sum, horizon: Horizon) -> list[tuple[np.ndarray, np.ndarray]]:
    """Bursts with their matrices, as far as float64 or the user's function goes."""
    found: list[tuple[np.ndarray, np.ndarray]] = []
    for rounds in bursts(sequence, horizon):
        try:
            with np.errstate(all="ignore"):
                matrices = sequence.at(rounds)
        except UndefinedAt:
            found = []
            continue
        except InputError as error:
            if isinstance(error.__cause__, OverflowError):
                break
            raise
        if not np.isfinite(matrices).all():
            break
        found.append((rounds, matrices))
    return found


@dataclass
class Sampled:
    """The nearly optimal strategies of one matrix."""

    matrix: np.ndarray

    @cached_property
    def _solved(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        spread = np.ptp(self.matrix)
        unit = (self.matrix - self.matrix.min()) / (spread or 1)
        if unit.size > 25 and (pair := approximate(unit)):
            return unit, *pair
        exact = solve_game(Matrix(unit))
        return unit, np.array(exact.x, float), np.array(exact.y, float)

    @cached_property
    def point(self) -> np.ndarray | None:
        """The optimal strategy, where it is clearly the only one."""
        unit, x, y = self._solved
        rows, columns = unit @ y < x @ unit @ y + FLOOR, x @ unit > x @ unit @ y - FLOOR
        clear = (rows == (x > FLOOR)).all() and (columns == (y > FLOOR)).all()
        square = clear and rows.sum() == columns.sum()
        return x if square and np.linalg.cond(unit[np.ix_(rows, columns)] + 1) < 1e6 else None

    @property
    def value(self) -> float:
        return float((self._solved[1] @ self.matrix).max())

    def member(self, constraints: list) -> np.ndarray | Variable:
        import cvxpy as cp

        if self.point is not None:
            return self.point
        unit, x, _ = self._solved
        u = cp.Variable(len(x), nonneg=True)
        constraints += [cp.sum(u) == 1, unit.T @ u <= (x @ unit).max() + SLACK]
        return u


def nearest(sets: list[Sampled], centre: np.ndarray | None = None) -> tuple[np.ndarray, float]:
    """The largest ℓ∞ distance to the sets, from `centre` or from the best strategy for that."""
    import cvxpy as cp

    unique = [one.point for one in sets if one.point is not None]
    if centre is not None and len(unique) == len(sets):
        return centre, float(abs(np.array(unique) - centre).max())
    x, radius = cp.Variable(len(sets[0].matrix), nonneg=True), cp.Variable()
    constraints = [cp.sum(x) == 1 if centre is None else x == centre]
    members = [one.member(constraints) for one in sets]
    points = [member for member in members if isinstance(member, np.ndarray)]
    members = [member for member in members if not isinstance(member, np.ndarray)]
    members += [np.min(points, axis=0), np.max(points, axis=0)] if points else []
    constraints += [side * (x - member) <= radius for member in members for side in (1, -1)]
    problem = cp.Problem(cp.Minimize(radius), constraints)
    if not solved(problem, "HIGHS", primal_feasibility_tolerance=SLACK, time_limit=_SECONDS):
        raise Undecided("the solver failed on the sampled Nash sets")
    return x.value, max(0.0, float(radius.value))
