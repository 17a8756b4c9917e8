"""The kernels follow the plain loop."""

import numpy as np
import pytest

import theorycheck as tc
from benchmarks.precisions import study as study_of
from theorycheck.dynamics import loop, measures
from theorycheck.dynamics.match import METHODS
from theorycheck.dynamics.players import BestResponse, play_plainly

ROUNDS = 80


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("method", METHODS)
def test_each_kernel_follows_the_plain_loop(method, digits):
    study = study_of(method, "perturbed" if digits else "noisy")
    played = list(play_plainly(study.family.c, study.match, range(1, ROUNDS + 1)))
    run = tc.simulate(study, rounds=ROUNDS, digits=digits, series=True)
    assert run.strategies.astype(float) == pytest.approx(np.array([r.x for r in played]), abs=1e-9)
    assert run.gaps.astype(float) == pytest.approx(list(map(measures.gap, played)), abs=1e-9)
    if run.y is not None:
        last = run.windows[-1]
        largest = max(map(measures.duality_gap, played[last.first - 1 :]))
        assert float(last.max_duality_gap) == pytest.approx(largest)


def test_any_class_with_a_step_is_a_learner():
    class FictitiousPlay:
        total, count = 0, 1

        def step(self, x, loss, eta):
            self.total, self.count = self.total + loss, self.count + 1
            return x + (np.eye(2)[self.total.argmin()] - x) / self.count

    rounds = ((t, np.diag([1.0, 3.0]), 1.0) for t in range(1, 2001))
    *_, last = loop.play(FictitiousPlay(), BestResponse(), np.array([1.0, 0.0]), rounds)
    assert last.after == pytest.approx([0.75, 0.25], abs=0.05)
