"""Every-round bounds, against the gaps of the plain loop from the same round and strategy."""

import numpy as np
from scipy.optimize import linprog

import theorycheck as tc
from theorycheck.dynamics import loop
from theorycheck.dynamics.players import MirrorLearner, rounds_of

GAMES = [
    *("M", "M + B/t", "M + B/sqrt(t)", "M + sin(t) B/t", "M + (-1)^t B/t^0.6", "M + N/t"),
    *("(-1)^t M + B/t", "(M if t % 3 else 2 M) + B/t^2", "M + B/10 * sin(t)", "M + B exp(-t/50)"),
    *("M + (B if t < 300 else 0 B)", "M t/(t + 20) + B/log(t + 1)", "M + (B if t == 900 else 0 B)"),
]
SCHEDULES = [
    *("t^0.7", "t", "t^0.55", "(t + 30)^0.9", "t^0.7 log(t + 1)", "t^0.8 (2 + (-1)^t)", "30"),
    *("sqrt(t)", "t^0.7 max(1, 50/t)", "t^1.2", "(t^0.7 if t != 700 else 2)"),
]
METHODS = [{"method": name} for name in ("hedge", "hedge", "pgd", "pgd", "tsallis", "log-barrier")]


class AnyBestResponse:
    """The bounds hold whatever the ties."""

    def respond(self, t, x, matrix):
        payoffs = x @ matrix
        return np.eye(len(payoffs))[len(payoffs) - 1 - payoffs[::-1].argmax()]


def value(matrix):
    rows, columns = matrix.shape
    found = linprog(
        [0] * rows + [1],
        np.column_stack([matrix.T, -np.ones(columns)]),
        np.zeros(columns),
        [[1] * rows + [0]],
        [1],
        [(0, None)] * rows + [(None, None)],
    )
    return found.fun


def largest_gap(study, bound, last):
    """Among the first rounds from `at` on, and the worst few of the others."""
    if bound.strategy is not None:
        study = study.replace(start=list(bound.strategy))
    player = study.learner
    rounds = rounds_of(study.family.c, player.schedule, range(bound.start, last + 1))
    path = loop.play(
        MirrorLearner(player), AnyBestResponse(), np.array(player.start, float), rounds
    )
    late = [played for played in path if played.t >= bound.at]
    worst = sorted(late, key=lambda played: -(played.x @ played.matrix).max())
    return max((one.x @ one.matrix).max() - value(one.matrix) for one in late[:6] + worst[:6])


def bounded(rng):
    rows, columns = rng.randint(2, 4), rng.randint(2, 4)

    def table(size):
        return [[rng.randint(-size, size) for _ in range(columns)] for _ in range(rows)]

    cyclic = [[(j - i + 1) % rows - 1 for j in range(columns)] for i in range(rows)]
    noise = {"uniform": [-1, 1], "shape": [rows, columns], "seed": 0, "fresh": True}
    study = tc.Study(
        matrices={"M": rng.choice([cyclic, table(2), table(9)]), "B": table(2), "N": noise},
        C=rng.choice(GAMES),
        schedule=f"{rng.choice([3, 10, 30])} * ({rng.choice(SCHEDULES)})",
        **rng.choice(METHODS),
    )
    result = tc.verify(study, rounds=600, at=[rng.choice([100, 257, 601, 800])], gaps=[0.2])
    claims = [(bound, bound.gap) for bound in result.bounds]
    for needed in result.rounds_needed:
        if (needed.own_path_from or 10**9) < 1000:
            own = tc.Bound(at=needed.own_path_from, gap=0.2, start=1, strategy=None)
            claims.append((own, 0.2))
    for bound, gap in claims:
        if largest_gap(study, bound, 1200) > gap + 1e-9:
            return "wrong", (study, bound)
    return "right" if claims else "unknown", study
