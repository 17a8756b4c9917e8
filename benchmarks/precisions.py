"""Play every method at many precisions, and compare each run with a far more precise one.

python -m benchmarks.precisions [STRIDE]
"""

import json
import sys
from collections.abc import Iterator
from fractions import Fraction

import mpmath

import theorycheck as tc
from theorycheck.dynamics.match import METHODS

PRECISIONS = [*range(5, 131), 200, 300, 617, 1000, 2000]
ROUNDS = 6
MATRICES = {
    "M": [[2, -1, 0], [-1, 1, 1], [0, 1, -1]],
    "B": {"uniform": [-1, 1], "shape": [3, 3], "seed": 1},
    "N": {"uniform": [-1, 1], "shape": [3, 3], "seed": 2, "fresh": True},
}
GAMES = {
    "drifting": {"A": [["0", "1 + t^-0.5", "-2"], ["-1 - t^-0.5", "0", "3"], ["2", "-3", "0"]]},
    "perturbed": {"A": "M", "E": "B/t"},
    "periodic": {"A": {"cycle": ["M", "-M", "B"]}},
    "noisy": {"A": "M", "E": "N/t"},
    "degenerate": {"A": [[1, -1, 1], [-1, 1, -1], [0, 0, 0]], "E": "B/t^9"},
    "function": {"A": lambda t: [[Fraction(1, 3 * t), 0, 1], [0, 1, -1], [1, 0, Fraction(t, 7)]]},
}


def study(method: str, game: str) -> tc.Study:
    psi = {"psi": "x log(x) + x^2/3"} if method == "md" else {}
    keys = {"method": method, "schedule": "2 t^0.7", "start": [0.5, 0.3, 0.2]}
    return tc.Study(matrices=MATRICES, **GAMES[game], **keys, **psi)


def numbers(played: tc.Study, digits: int) -> list[str]:
    run = tc.simulate(played, rounds=ROUNDS, digits=digits, series=digits % 2 == 0)
    record = json.loads(json.dumps(run.to_dict(), allow_nan=False))
    assert record["certain_until"] == ROUNDS
    return [*record["x"], record["gap"], *(window["max_gap"] for window in record["windows"])]


def disagreements(method: str, game: str, precisions: list[int]) -> Iterator[int]:
    """The precisions at which a number is off by more than one unit of its last digit."""
    played = study(method, game)
    finest = min(2000, max(precisions) + 30)
    true = numbers(played, finest)
    for digits in precisions:
        with mpmath.workdps(finest + 10):
            pairs = zip(map(mpmath.mpf, numbers(played, digits)), map(mpmath.mpf, true))
            unit = mpmath.mpf(10) ** (1 - digits)
            if any(abs(ours - right) > unit * (abs(right) + 1e-10) for ours, right in pairs):
                yield digits


if __name__ == "__main__":
    chosen = PRECISIONS[:: int(sys.argv[1]) if sys.argv[1:] else 1]
    wrong = [(m, g, d) for m in METHODS for g in GAMES for d in disagreements(m, g, chosen)]
    print(f"{len(METHODS) * len(GAMES) * len(chosen):,} runs, {len(wrong)} wrong", *wrong)
    sys.exit(bool(wrong))
