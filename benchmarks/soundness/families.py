"""Families g·(M + f·D), whose equilibrium moves by the order of f, known by construction."""

import random
from fractions import Fraction as F
from math import inf

import theorycheck as tc
from benchmarks.soundness.parts import RARE, SETS, WAVES, spell

# Each game has one optimal strategy. It is interior, and moves when the first entry does.
GAMES = [[[1, -1], [-1, 1]], [[2, 0], [0, 3]], [[2, -1, 0], [-1, 1, 1], [0, 1, -1]]]
# These tend to a positive constant, with this exponent. Alone, they move the equilibrium for good.
SETTLING = {
    "1 ; t/t": inf,
    "(1/t if t < 5000000 else 1) ; t^-(t < 5e6)": inf,
    "1/(2*t) + 10^-20 ; (10^20 + 2*t)/(2*10^20*t)": 1,
}
# At most 1, with the supremum of their exponents of decay.
FADING = {
    **dict.fromkeys(SETTLING, 0),
    "1/log(t + 2) ; log(2 + t)^-1": 0,
    "1/log(t + 2)^3 ; exp(-3*loglog(t + 2))": 0,
    "exp(-sqrt(log(t))) ; 1/e^(log(t)^0.5)": 0,
    "t^(-1/10) ; 1/root(t, 10)": F(1, 10),
    "1/sqrt(t) ; rsqrt(t) ; sqrt(t)/t": F(1, 2),
    "2^(-floor(log2(t))/2) ; 1/sqrt(2^floor(log(t, 2)))": F(1, 2),
    "1/(t + 1) ; t/(t^2 + t)": 1,
    "log(t)/t ; -log(1/t)/t": 1,
    "min(1, 10^9/t) ; (1 if t < 10^9 else 10^9/t)": 1,
    "1/(t + 1)^2 ; 1/(t^2 + 2*t + 1)": 2,
    "0.5^t ; 2^(-t) ; exp(-t*log(2))": inf,
}
# Positive factors, with their exponents of decay.
FACTORS = {
    "1": 0,
    "2 + sin(t) ; 2 - cos(t + pi/2)": 0,
    "1/log(t + 2) ; log(t + 2)^-1": 0,
    "t^(-1/4) ; 1/sqrt(sqrt(t))": F(1, 4),
    "(2 + cos(t))/(t + 1)^2 ; (2 + cos(t))/(t^2 + 2*t + 1)": 2,
}


def _motion(rng):
    """Spellings of a bounded factor, and whether it has no limit; None if it ends in zeros."""
    kind = rng.choice(["steady", "wave", "wave", "set", "rare"])
    if kind == "steady":
        return "1", False
    if kind == "wave":
        return rng.choice(WAVES), True
    return (rng.choice(list(SETS)), True) if kind == "set" else (rng.choice(RARE), None)


def built(rng):
    game, noisy, alone = rng.choice(GAMES), rng.random() < 0.25, rng.random() < 0.4
    (motion, moves), (fading, q) = _motion(rng), rng.choice(list(FADING.items()))
    factor, shrinks = rng.choice([*FACTORS.items(), ("1", 0), ("1", 0)])
    if moves is None:
        q = inf
    elif not (moves or noisy):
        q = SETTLING.get(fading, q)
    # Given C alone, the game or its disturbance may go into E_t. No split beats their exponent.
    truth = q > 0 or (alone and shrinks > 0)
    outcome = "right"
    for spelling in (random.Random(rng.random()) for _ in range(2)):
        f = f"{spell(spelling, motion)}*{spell(spelling, fading)}/4"
        keys = _study(spelling, game, f, factor, noisy, "C" if alone else "A")
        result = tc.check_family(tc.Study(**keys))
        record, status = result.to_dict(), result.decomposable.status
        if status == ("fails" if truth else "holds") or (truth and "no split of" in str(record)):
            return "wrong", keys
        if not alone and status == "holds" and not _allows(record, q):
            return "wrong", (keys, record["q"], q)
        outcome = "unknown" if status == "unknown" else outcome
    return outcome, keys


def _study(spelling, game, f, factor, noisy, key):
    if noisy:
        noise = {"uniform": [-1, 1], "shape": [len(game)] * 2, "fresh": True}
        return {"matrices": {"M": game, "N": noise}, key: f"{spell(spelling, factor)}*(M + {f}*N)"}
    table = [[f"{spell(spelling, factor)}*({entry})" for entry in row] for row in game]
    table[0][0] = f"{spell(spelling, factor)}*({game[0][0]} + {f})"
    return {key: table}


def _allows(record, q):
    if "q_interval" in record:
        low, high = (inf if end == "oo" else end for end in record["q_interval"])
        return low - 0.1 <= q <= high + 0.1
    found = inf if record["q"] == "oo" else F(record["q"])
    return found == q if record["q_is_supremum"] else found <= q
