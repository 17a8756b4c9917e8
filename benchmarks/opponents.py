"""Each opponent against the nearest built-in method, and a class against its own bare loop.

python -m benchmarks.opponents
"""

import numpy as np

import theorycheck as tc
from benchmarks.tuning import study, timed

# The method and the opponent, with the method that they are compared with.
PAIRS = [
    ("hedge", {"delay": 3}, "hedge"),
    ("hedge", {"ties": "uniform"}, "hedge"),
    ("omwu", {}, "omwu"),
    ("hedge", {"temperature": "t^-0.5"}, "mwu"),
    ("hedge", {"method": "ogda"}, "ogda"),
]
SIZES = {(3, 3): (10**6, 2000), (100, 200): (10**5, 100)}


class AdaGrad:
    squares = 1e-12

    def step(self, x, loss, eta):
        self.squares += loss @ loss
        weights = x * np.exp(-eta * loss / np.sqrt(self.squares))
        return weights / weights.sum()


def bare(one, rounds):
    a, b = (term.matrix.floats for term in one.family.c.terms)
    x, learner, worst = np.full(len(a), 1 / len(a)), AdaGrad(), np.empty(rounds)
    for t in range(1, rounds + 1):
        payoffs = x @ a + x @ b / t
        worst[t - 1] = payoffs[j := payoffs.argmax()]
        x = learner.step(x, a[:, j] + b[:, j] / t, t**-0.7)


def seconds(one, rounds, digits=None):
    tc.simulate(one, rounds=10, digits=digits)
    return min(timed(lambda: tc.simulate(one, rounds=rounds, digits=digits))[1] for _ in range(2))


def main():
    print("| Method | Opponent | Compared with | 3×3 | at 30 digits | 100×200 | at 30 digits |")
    print("|---|---|---|---|---|---|---|")
    for method, opponent, nearest in PAIRS:
        ratios = []
        for shape, horizons in SIZES.items():
            ours = study(shape, method, 0).replace(opponent=opponent)
            for rounds, digits in zip(horizons, (None, 30)):
                theirs = seconds(study(shape, nearest, 0), rounds, digits)
                ratios.append(f"{seconds(ours, rounds, digits) / theirs:.2f}")
        name = ", ".join(f"{key} = {value}" for key, value in opponent.items()) or "best response"
        print("|", " | ".join([method, name, nearest, *ratios]), "|", flush=True)
    own = [study(shape, AdaGrad, 0) for shape in SIZES]
    small, large = (seconds(s, 50_000) / timed(lambda s=s: bare(s, 50_000))[1] for s in own)
    print(f"| a class | best response | its bare NumPy loop | {small:.2f} | | {large:.2f} | |")


if __name__ == "__main__":
    main()
