"""Schedules whose three series are known by construction, each in two spellings."""

import random
from fractions import Fraction as F

import theorycheck as tc
from benchmarks.soundness.parts import GROWING, RARE, SETS, WAVES, spell

BORDER = (1, 1, 1)
_FLAT = (0, 0, 0)


def _formula(rng, spelling, depth):
    """`rng` chooses the formula and `spelling` how it is written; also its growth."""
    if not depth:
        if rng.random() < 0.3:
            return f"(2 + {spell(spelling, rng.choice(WAVES))})", _FLAT
        block, powers = rng.choice(list(GROWING.items()))
        return spell(spelling, block), powers
    (a, p), (b, q) = (_formula(rng, spelling, d) for d in (depth - 1, rng.randrange(depth)))
    r, rare = F(rng.choice(["1/2", "2", "-1", "3/4", "1/3", "-1/2"])), rng.choice(RARE)
    spellings, powers = rng.choice(
        [
            (f"{a}*{b} ; {b}/(1/{a})", tuple(x + y for x, y in zip(p, q))),
            (f"{a}/{b} ; {a}*{b}^-1", tuple(x - y for x, y in zip(p, q))),
            (f"{a} + {b} ; {b} + {a}", max(p, q)),
            (f"max({a}, {b}) ; -min(-{a}, -{b})", max(p, q)),
            (f"min({a}, {b}) ; np.minimum({b}, {a})", min(p, q)),
            (f"{a} if {spell(spelling, rare)} else {b}", q),
            (f"{a}^({r}) ; exp(({r})*log({a}))", tuple(x * r for x in p)),
        ]
    )
    return spell(spelling, spellings), powers


def _judge(texts, m, truths):
    """Right only if every spelling is decided, and rightly."""
    outcome = "right"
    for text in texts:
        try:
            result = tc.check_schedule(text, eps=m, q="oo")
        except tc.InputError as error:
            return "wrong" if "must be positive" in str(error) else "unknown", f"{text}: {error}"
        result.to_dict()
        verdicts = result.steps_diverge, result.squares_converge, result.drift_converges
        if any(v.status == ("fails" if truth else "holds") for v, truth in zip(verdicts, truths)):
            return "wrong", f"{text}, eps = {m}"
        outcome = outcome if all(verdict.basis for verdict in verdicts) else "unknown"
    return outcome, texts


def built(rng):
    seed, depth, m = rng.random(), rng.randrange(3), F(rng.choice(["1/4", "1/2", "1"]))
    drawn = [_formula(random.Random(seed), rng, depth) for _ in range(2)]
    # Most schedules are moved onto a border, where the logarithms decide.
    a, (unshifted, b, c) = rng.choice([F(1), F(1, 2), 1 - m, F(4, 5)]), drawn[0][1]
    truths = [(a, b, c) <= BORDER, (2 * a, 2 * b, 2 * c) > BORDER, (a + m, b, c) > BORDER]
    return _judge([f"t^({a - unshifted})*{text}" for text, _ in drawn], m, truths)


def switched(rng):
    """λ_t is t^a on a set of rounds and t^b off it. Σ t^−p converges on the set if p > count."""
    condition, count = rng.choice([*SETS.items(), *((rare, None) for rare in RARE)])
    a, b = (F(rng.choice(["0", "1/6", "1/4", "1/3", "1/2", "3/4", "1", "2"])) for _ in range(2))
    m = F(rng.choice(["1/4", "1/2", "1"]))

    def converges(power, extra):
        return power * b + extra > 1 and (count is None or power * a + extra > count)

    form = "t^({0}) if {2} else t^({1}) ; np.where({2}, t^({0}), t^({1}))"
    form += " ; t^({1})*(not {2}) + t^({0})*{2}"
    texts = [spell(rng, form).format(a, b, spell(rng, condition)) for _ in range(2)]
    return _judge(texts, m, [not converges(1, 0), converges(2, 0), converges(1, m)])
