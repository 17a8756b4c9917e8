"""Random studies whose truth theory gives: is the gap o(λ_t/t)?

Each kind states its argument, and an `excess` e. In a true study t·f_t/λ_t is at most of order t^e,
and in a false one it is at least that infinitely often, both up to logarithms. Two arguments recur:

Chatter. Against pure best responses, in a game that changes by o(1/λ_t) a round and whose limit has
a unique mixed equilibrium, max(f_t, f_(t+1)) ≥ c/λ_t. In a sharp game 1/λ_t is also an upper bound.

Jumping. If the equilibria of two rounds lie further apart than the steps between them can carry
the learner, one of the two gaps is of the order of that distance.
"""

from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np
from scipy.special import zeta

import theorycheck as tc
from theorycheck.formula.floats import evaluate
from theorycheck.formula.reading import parse

PENNIES = [[1, -1], [-1, 1]]
SQUARES, POWERS = "floor(sqrt(t))^2 == t", "2^floor(log2(t)) == t"
# A study is clear if its excess is this far from 0, and theory has it show by round SHOWN_BY.
CLEAR_EXCESS, SHOWN_BY = 0.1, 10**5
# Payoffs are of order 1, so steps of this total length carry the learner across the simplex.
CROSSING = 10
KINDS = {}


@dataclass(frozen=True)
class Known:
    kind: str
    study: tc.Study
    holds: bool
    excess: float
    shown: bool

    @property
    def clear(self):
        return self.shown and abs(self.excess) >= CLEAR_EXCESS


class Draw:
    """The random parts of a study."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def number(self, low, high):
        return round(float(self.random.uniform(low, high)), 2)

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def matrix(self, shape, size=5):
        return self.random.integers(-size, size + 1, shape).tolist()

    def mixed(self, interior=False):
        """A game with a unique equilibrium that is not pure."""
        while True:
            game = self.matrix(self.random.integers(2, 4 if interior else 6, 2))
            solution = tc.nash_set(game).solution
            used = np.count_nonzero(solution.x)
            if solution.nondegenerate and used >= (len(game) if interior else 2):
                return game

    def with_noise(self, **options):
        game = self.mixed(**options)
        return {"M": game, "B": self.matrix(np.shape(game), 2)}

    def diagonal(self):
        """It and its negative have the same unique optimal strategy."""
        return np.diag(self.random.integers(1, 5, self.pick(2, 3, 4))).tolist()

    def saddle(self):
        """A game whose first row dominates."""
        top = np.array(self.matrix(3))
        return np.vstack([top, top + self.random.integers(1, 4, (2, 3))]).tolist()

    def start(self, rows):
        weights = self.random.integers(1, 10, rows)
        return [f"{weight}/{weights.sum()}" for weight in weights]

    def power(self, low=0.55, high=0.9):
        """An exponent α, and c·t^α."""
        alpha = self.number(low, high)
        return alpha, f"{self.pick(0.5, 1, 1, 2, 5)} t^{alpha}"


def line(p):
    """The game whose gap is |x[1] − p|."""
    return [[f"1 - ({p})", f"({p}) - 1"], [f"-({p})", p]]


def leads(size, schedule):
    """Whether a term of this size in round SHOWN_BY stands well above that round's step."""
    return size * evaluate(parse(schedule), np.array([SHOWN_BY]))[0][0] > 3


def kind(holds):
    """Register a kind. It returns the excess and the study's keys, among which `shown` says
    whether the deciding term leads by round SHOWN_BY; by default, once the simplex is crossed."""

    def register(build):
        KINDS[build.__name__.replace("_", " ")] = holds, build
        return build

    return register


@kind(True)
def fixed_game(d):
    """Theorems B, C and D."""
    alpha, schedule = d.power()
    method = d.pick("pgd", "hedge", "tsallis")
    return 1 - 2 * alpha, {"A": d.mixed(), "schedule": schedule, "method": method}


@kind(True)
def perturbed_game(d):
    """Theorems C and D: the gap is O(1/λ_t + t^-ε)."""
    alpha, schedule = d.power()
    eps, sign = d.number(1.05 - alpha, 1.2), d.pick("", "(-1)^t", "cos(t)")
    game = {"matrices": d.with_noise(), "A": "M", "E": f"{sign} B/t^{eps}"}
    return 1 - alpha - min(alpha, eps), game | {"schedule": schedule}


@kind(True)
def large_game(d):
    """The paper's experiment, at 10×20."""
    alpha, schedule = d.power(0.6, 0.8)
    a, b = (d.random.uniform(-5, 5, (10, 20)).round(3).tolist() for _ in "ab")
    return 1 - 2 * alpha, {"matrices": {"M": a, "B": b}, "A": "M", "E": "B/t", "schedule": schedule}


@kind(True)
def slow_start(d):
    """Theorems C and D, with steps so short or so late to fall that the run may not show them."""
    alpha = d.number(0.6, 0.9)
    schedule = d.pick(f"{d.pick(100, 10**4)} t^{alpha}", f"(t + {d.pick(10**4, 10**6)})^{alpha}")
    return 1 - 2 * alpha, {"A": d.mixed(), "schedule": schedule, "shown": False}


@kind(True)
def linear_schedule(d):
    """Theorem C at λ_t = Θ(t)."""
    return -1, {"A": d.diagonal(), "schedule": f"{d.pick(0.5, 1, 3)} t", "method": "pgd"}


@kind(True)
def uneven_schedule(d):
    """Theorems C and D for a regular schedule, monotone or not."""
    alpha = d.number(0.58, 0.85)
    schedule = d.pick(
        f"(2 + sin(t)) t^{alpha}",
        f"(2 + (-1)^t) t^{alpha}",
        f"2^({alpha} floor(log2(t)))",
        f"(t + 100)^{alpha}",
        f"t^{alpha} log(t + 1)^{d.pick(1, -1)}",
    )
    return 1 - 2 * alpha, {"matrices": d.with_noise(), "A": "M", "E": "B/t", "schedule": schedule}


@kind(True)
def just_above_the_root(d):
    """Theorem B: the logarithm makes the squared steps summable."""
    return 0, {"A": d.mixed(), "schedule": "sqrt(t) log(t + 1)"}


@kind(True)
def common_optimum(d):
    """A periodic game whose Nash sets meet has the rate of a fixed one."""
    alpha, schedule = d.power()
    game = d.pick(d.diagonal(), [[1, 0], [-1, 0]])
    period = {"cycle": d.pick(["M", "-M"], ["M", "2 M", "-M"])}
    return 1 - 2 * alpha, {"matrices": {"M": game}, "A": period, "schedule": schedule}


@kind(True)
def nash_segment(d):
    """Theorem D extends to any Nash set, from an interior start."""
    alpha = d.number(0.58, 0.85)
    game = [*PENNIES, [0, 0], [2, -1]]
    return 1 - 2 * alpha, {"A": game, "schedule": f"(2 + sin(t)) t^{alpha}", "method": "hedge"}


@kind(True)
def modulated_game(d):
    """A factor bounded away from 0 only changes the steps by a constant, for any ψ."""
    alpha, schedule = d.power(0.6, 0.8)
    factor, method = d.pick("sin(t)", "sin(log(t))"), d.pick("pgd", "hedge", "log-barrier")
    game = {"matrices": d.with_noise(interior=True), "A": f"(2 + {factor}) M", "E": "B/t"}
    return 1 - 2 * alpha, game | {"schedule": schedule, "method": method}


@kind(True)
def slow_drift(d):
    """A drift that is analytic in t^-β is tracked for every β > 0."""
    alpha, schedule = d.power(0.6, 0.8)
    game = {"matrices": d.with_noise(), "A": f"M + B/t^{d.number(0.1, 0.3)}"}
    return 1 - 2 * alpha, game | {"schedule": schedule}


@kind(True)
def drift_to_the_boundary(d):
    """The same, with a degenerate limit."""
    alpha, schedule = d.power(0.6, 0.75)
    return 1 - 2 * alpha, {"A": [[1, 0], [0, f"t^-{d.number(0.1, 0.2)}"]], "schedule": schedule}


@kind(True)
def slow_orbit(d):
    """PGD tracks an equilibrium that moves by o(1/λ_t) a round."""
    alpha, schedule = d.power(0.6, 0.75)
    orbit = line(f"1/2 + sin(t^{d.number(0.1, 0.95 - alpha)})/4")
    return 1 - 2 * alpha, {"A": orbit, "schedule": schedule, "method": "pgd"}


@kind(True)
def missing_row_is_dominated(d):
    """Theorem D: the start has weight wherever the optimal strategy does."""
    (alpha, schedule), game = d.power(), d.mixed()
    keys = {"A": [*game, [6] * len(game[0])], "start": [*d.start(len(game)), 0], "method": "hedge"}
    return 1 - 2 * alpha, keys | {"schedule": schedule}


@kind(True)
def fading_game(d):
    """The gap is at most the payoffs, which are o(λ_t/t)."""
    alpha = d.number(0.6, 0.9)
    beta = d.number(1.05 - alpha, 1)
    game = {"matrices": {"M": d.mixed()}, "A": f"M/t^{beta}", "shown": True}
    return 1 - alpha - beta, game | {"schedule": f"{d.pick(1, 10)} t^{alpha}"}


@kind(True)
def summable_steps(d):
    """λ_t/t tends to infinity, so any bounded gap meets the rate."""
    alpha, schedule = d.power(1.1, 1.6)
    return 1 - alpha, {"A": d.mixed(), "schedule": schedule, "shown": True}


@kind(True)
def exponential_decay(d):
    """The same, after a long stretch of nearly constant steps."""
    game = {"matrices": d.with_noise(), "A": "M", "E": "B/sqrt(t)", "shown": True}
    return -1, game | {"step": f"0.1*{d.pick(0.999, 0.9999, 0.99995)}^t"}


@kind(True)
def flat_region(d):
    """The iterate enters the interior of the Nash set, and stops with gap 0."""
    keys = {"A": [[0, 1, -2], [0, -2, 1]], "start": d.pick([0.9, 0.1], [0.15, 0.85])}
    return -1, keys | {"step": d.pick("0.05", "0.001", "0.00001")}


@kind(True)
def pure_saddle(d):
    """A dominant row gains weight geometrically, despite the constant step."""
    return -1, {"A": d.saddle(), "step": d.pick("0.1", "0.001", "0.00001")}


@kind(True)
def harmless_spikes(d):
    """By Lemma 3 a long step t^-a costs a gap of that order only in the rounds after it."""
    a = d.number(0.3, 0.45)
    return 0.1 - a, {"A": PENNIES, "schedule": f"t^{a} if {POWERS} else t^0.9", "method": "pgd"}


@kind(True)
def squares_with_long_steps(d):
    """The steps of the squares sum to more than the distance 0.4, and then the iterate chatters."""
    alpha = d.number(0.6, 0.8)
    c = round(zeta(2 * alpha) / d.number(0.45, 1), 2)
    arrives = (np.arange(1, SHOWN_BY**0.5) ** (-2 * alpha)).sum() / c > 0.4
    game = {"matrices": {"P": PENNIES}, "A": f"P * ({SQUARES})", "start": [0.9, 0.1]}
    return 1 - 2 * alpha, game | {"schedule": f"{c} t^{alpha}", "method": "pgd", "shown": arrives}


@kind(False)
def constant_step(d):
    """Chatter."""
    game = {"matrices": d.with_noise(), "A": "M", "E": d.pick("0 B", "B/t")}
    return 1, game | {"step": d.pick("0.1", "0.01", "0.001")}


@kind(False)
def small_constant_step(d):
    """Chatter, after a long and ever steeper fall."""
    return 1, {"A": d.mixed(), "step": f"{d.pick(1, 3)}/{d.pick(10**4, 10**5, 10**6)}"}


@kind(False)
def slowly_falling_step(d):
    """Chatter."""
    alpha = d.number(0.1, 0.48)
    return 1 - 2 * alpha, {"A": d.mixed(), "schedule": f"{d.pick(1, 10, 100, 1000)} t^{alpha}"}


@kind(False)
def regret_tuned_step(d):
    """Chatter, on the bound."""
    step = d.pick("sqrt(log(t + 1)/t)/4", "1/sqrt(t)", "0.03/sqrt(t)")
    return 0, {"matrices": d.with_noise(), "A": "M", "E": "B/t", "step": step}


@kind(False)
def floor_on_the_step(d):
    """Chatter, once the step is constant."""
    least = d.pick(2e-3, 5e-4, 1e-5, 1e-7)
    step = f"max({least}, t^-0.75)"
    return 1, {"A": d.mixed(), "step": step, "shown": least > SHOWN_BY**-0.75}


@kind(False)
def cosine_restarts(d):
    """Chatter: the step is bounded away from 0."""
    n = d.pick(100, 1000)
    return 1, {"A": d.mixed(), "step": f"0.001 + 0.05 (1 + cos(pi (t % {n})/{n}))"}


@kind(False)
def slow_drift_with_long_steps(d):
    """Chatter."""
    alpha, schedule = d.power(0.2, 0.45)
    game = {"matrices": d.with_noise(), "A": f"M + B/t^{d.number(0.25, 0.5)}"}
    return 1 - 2 * alpha, game | {"schedule": schedule}


@kind(False)
def common_optimum_with_constant_step(d):
    """Each round moves the iterate by a constant."""
    game = {"matrices": {"P": PENNIES}, "A": "(-1)^t P"}
    return 1, game | {"step": d.pick("0.05", "0.002")}


@kind(False)
def regular_spikes(d):
    """Chatter: at a spike λ_t·λ_(t+1) is of order t^(a + α)."""
    a, alpha = d.number(0.05, 0.25), d.number(0.6, 0.75)
    schedule = f"5 t^{a} if t % {d.pick(10, 100, 1000)} == 0 else t^{alpha}"
    return 1 - a - alpha, {"A": d.mixed(), "schedule": schedule}


@kind(False)
def rare_spikes(d):
    """The same on the powers of two, as in the counterexample, or on the bound."""
    spike, excess = d.pick(("log2(t) + 2", 0.25), ("4 t^0.1", 0.15), ("4 t^0.25", 0))
    return excess, {"A": d.diagonal(), "schedule": f"{spike} if {POWERS} else t^0.75"}


@kind(False)
def two_equilibria(d):
    """Jumping, between points that may be very close."""
    (alpha, schedule), size = d.power(), d.pick(1, 0.1, 0.01, 1e-4, 1e-6)
    keys = {"A": [[f"1 + {size} (1 + (-1)^t)", -1], [-1, 1]], "schedule": schedule}
    return 1 - alpha, keys | {"shown": leads(size / 4, schedule)}


@kind(False)
def alternating_perturbation(d):
    """Jumping, by a distance of order t^-m."""
    (alpha, schedule), size = d.power(0.6, 0.8), d.pick(0.25, 0.25, 0.01, 1e-4)
    m = d.pick(round(1 - alpha, 2), d.number(0.05, 0.9 - alpha), d.number(0.05, 0.9 - alpha))
    game = {"matrices": {"U": [[1, -1], [1, -1]]}, "A": PENNIES, "E": f"{size} (-1)^t U/t^{m}"}
    shown = leads(size * SHOWN_BY**-m, schedule)
    return 1 - alpha - m, game | {"schedule": schedule, "shown": shown}


@kind(False)
def fast_orbit(d):
    """Jumping, over half a period."""
    alpha, schedule = d.power(0.65, 0.9)
    b = d.number(1.15 - alpha, 0.9)
    keys = {"A": line(f"1/2 + sin(t^{b})/4"), "schedule": schedule}
    return 1 - alpha, keys | {"shown": leads(b / 4 * SHOWN_BY ** (b - 1), schedule)}


@kind(False)
def logarithmic_orbit(d):
    """Jumping: over half a period the equilibrium moves by 1/2, and the iterate by π/c or less."""
    return 0, {"A": line("1/2 + sin(log(t))/4"), "schedule": f"{d.pick(10, 20, 50)} t"}


@kind(False)
def missing_row(d):
    """Hedge never plays the third row, which gains size·t^-β."""
    alpha, schedule = d.power(0.6, 0.8)
    beta, size = d.pick(0, d.number(0.05, 0.95 - alpha)), d.pick(1, 0.1, 1e-4)
    keys = {"A": [*PENNIES, [f"-{size} t^-{beta}"] * 2], "start": [*d.start(2), 0]}
    shown = leads(size * SHOWN_BY**-beta, schedule)
    return 1 - alpha - beta, keys | {"schedule": schedule, "method": "hedge", "shown": shown}


@kind(False)
def barrier_at_the_boundary(d):
    """A dominated row's weight is about 1 over the sum of the steps, which is Θ(λ_t/t)."""
    return 0, {"A": d.saddle(), "schedule": d.power()[1], "method": "log-barrier"}


def _stalling(alpha, c, factor, method):
    game = {"matrices": {"P": PENNIES}, "A": f"({factor}) P", "start": [0.9, 0.1]}
    return game | {"schedule": f"{c:.2f} t^{alpha}", "method": method, "shown": True}


@kind(False)
def on_at_powers_of_two(d):
    """Stalling: the steps of those rounds sum to less than the distance 0.4."""
    alpha = d.pick(1, d.number(0.6, 0.9), d.number(0.6, 0.9))
    c = 1 / (1 - 2**-alpha) / d.number(0.1, 0.35)
    return 1 - alpha, _stalling(alpha, c, POWERS, d.pick("pgd", "hedge"))


@kind(False)
def on_at_squares(d):
    """Stalling; with Tsallis entropy ψ″ ≥ 1/2, so that half the sum will do."""
    alpha, method = d.number(0.65, 0.9), d.pick("pgd", "hedge", "tsallis")
    total = d.number(0.1, 0.35) / (2 if method == "tsallis" else 1)
    return 1 - alpha, _stalling(alpha, zeta(2 * alpha) / total, SQUARES, method)


@kind(False)
def smoothly_switched(d):
    """Stalling, as in the counterexample."""
    alpha, factor = d.number(0.75, 0.9), "exp(-t sin(pi sqrt(t))^2)"
    return 1 - alpha, _stalling(alpha, d.pick(20, 40), factor, d.pick("pgd", "hedge"))


@kind(False)
def tents(d):
    """Stalling, as in the counterexample, under tents of height t^-β."""
    beta, k = d.number(0.3, 0.35), "floor(log2(t))"
    factor = f"max(0, 2^(-{beta} {k}) - t/2^{k} + 1, 2^(-{beta} ({k} + 1)) + t/2^({k} + 1) - 1)"
    return 0.45 - beta, _stalling(0.55, d.pick(100, 200), factor, "pgd")


def studies(seed, count):
    """The kinds in turn. The method and the start are random where a kind leaves them open."""
    for number, name in enumerate(islice(cycle(KINDS), count)):
        holds, build = KINDS[name]
        d = Draw([seed, number])
        excess, keys = build(d)
        shown = keys.pop("shown", None)
        study = tc.Study(**{"method": d.pick("pgd", "hedge")} | keys)
        if "start" not in keys:
            study = study.replace(start=d.start(study.family.c.shape[0]))
        if shown is None:
            steps = evaluate(1 / study.learner.schedule, np.arange(1, SHOWN_BY + 1))[0]
            shown = steps.sum() >= CROSSING
        yield Known(name, study, holds, round(excess, 2), bool(shown))
