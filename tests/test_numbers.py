"""Every-round bounds, the rounds in which a run reaches a gap, and tuning."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest
from conftest import PENNIES

import theorycheck as tc
from benchmarks import tuning
from benchmarks.soundness import bounds
from theorycheck.bounds.recursion import deviation, phi
from theorycheck.bounds.sharpness import deviations_of, sharpness_of
from theorycheck.dynamics.mirrors.maps import ENTROPY, EUCLIDEAN, mirror_map
from theorycheck.games.matrix import Matrix
from theorycheck.games.solve import solve_game


@pytest.mark.parametrize("seed", range(12))
def test_no_run_is_above_its_bound(seed):
    outcome, details = bounds.bounded(random.Random(seed))
    assert outcome != "wrong", details


@pytest.mark.parametrize("method", ["hedge", "pgd"])
@pytest.mark.parametrize("shape", [(3, 3), (10, 20)])
def test_a_restarted_bound_is_within_twelve_times_the_gap(shape, method):
    result = tc.verify(tuning.study(shape, method, 0), rounds=10**6, at=[10**6], gaps=[])
    largest = max(window.max_gap for window in result.run.windows[-2:])
    own, restarted = result.bounds
    assert (own.start, own.strategy, restarted.start) == (1, None, 741_456)
    assert result.run.windows[-1].max_gap < min(own.gap, restarted.gap)
    assert restarted.gap < 12 * largest


@pytest.mark.parametrize("name", ["drifting", "periodic"])
def test_the_bound_and_the_round_for_a_gap_agree(name):
    result = tc.verify(name, rounds=1000, gaps=[0.01])
    (needed,) = result.rounds_needed
    own = tc.verify(name, rounds=1000, at=needed.own_path_from).bounds[0]
    run = tc.simulate(name, rounds=2 * needed.own_path_from, gaps=0.01)
    assert own.gap <= 0.011 and run.reached[0].stays_from <= needed.own_path_from


def test_a_constant_step_has_a_bound_that_does_not_fall():
    study = tc.Study(A=PENNIES, method="pgd", step="0.001", start=[0.9, 0.1])
    early, late = (tc.verify(study, rounds=10, at=at).bounds[0].gap for at in (10**4, 10**12))
    assert 0.001 < late <= early < 0.02 and early < 1.01 * late


def test_where_only_theorem_a_applies():
    result = tc.verify("counterexample-schedule", rounds=2000, at=[4096])
    least = tc.simulate("counterexample-schedule", rounds=4096, series=True).gaps.min()
    assert [(one.by, least <= one.gap) for one in result.some_round] == [(4096, True)]
    assert not [bound for bound in result.bounds if bound.start == 1]


@pytest.mark.parametrize("psi", [ENTROPY, EUCLIDEAN])
@pytest.mark.parametrize("seed", range(4))
def test_lemmas_5_and_6(psi, seed):
    rng = np.random.default_rng(seed)
    game, mirror = rng.uniform(-1, 1, (5, 6)), mirror_map(psi)
    solution = solve_game(Matrix(game))
    u = np.array(solution.x, float)
    sharpness, deviations = sharpness_of(game, solution, mirror), deviations_of(game, u)
    shares = []
    for size in 10 ** rng.uniform(-4, 0, 400):
        x = (1 - size) * u + size * rng.dirichlet(np.ones(5) / 3)
        entropy = u[u > 0] @ np.log(u[u > 0] / x[u > 0])
        divergence = entropy if psi == ENTROPY else ((u - x) ** 2).sum() / 2
        shares.append(divergence / phi(sharpness, (x @ game).max() - float(solution.value)))
        assert (x @ (game - u @ game) ** 2).max() <= deviation(deviations, entropy) ** 2
    assert 0.01 < max(shares) <= 1 + 1e-6


@pytest.mark.parametrize(
    "keys",
    [
        {"method": "hedge", "C": "M + B/sqrt(t)"},
        {"method": "pgd", "C": "M + sin(t) B/10"},
        {"method": "ogda", "C": "(-1)^t M + N/t"},
        {"method": "pgd", "C": "M + B/t", "digits": 20, "rounds": 300},
    ],
)
def test_reached_agrees_with_the_series(keys):
    matrices = {"M": [[0, 1, -2], [-1, 0, 3], [2, -3, 0]], "B": np.eye(3)}
    matrices["N"] = {"uniform": [-1, 1], "shape": [3, 3], "seed": 0, "fresh": True}
    study = tc.Study(matrices=matrices, schedule="3 t^0.7", **{"rounds": 5000} | keys)
    gaps = tc.simulate(study, series=True).gaps.astype(float)
    levels = [10, 0.3, 0.03, 0.01, 0.003, 1e-4, 1e-9]
    for level, found in zip(levels, tc.simulate(study, gaps=levels).reached):
        below, above = np.flatnonzero(gaps <= level) + 1, np.flatnonzero(gaps > level) + 1
        assert found.first == min(below, default=None)
        assert found.stays_from == (None if gaps[-1] > level else max(above, default=0) + 1)


def test_a_sweep_shows_the_late_gap_and_when_a_gap_is_reached():
    result = tc.sweep("periodic", {"alpha": [0.75]}, rounds=2000, gaps=[0.01], workers=1)
    run = tc.simulate("periodic", rounds=2000, gaps=[0.01])
    assert result.table()[0]["stays_from_0.01"] == run.reached[0].stays_from
    assert f"{run.windows[-1].max_gap:.3g}; 0.01 first at" in repr(result)


def test_tune_beats_a_grid_and_reports_true_runs():
    study = tc.load_study("drifting")
    result = tc.tune(study, gap=0.01, rounds=3000)
    grid = (f"{c}*t^{alpha}" for c in (1, 3, 10, 30) for alpha in (0.6, 0.8, 1))
    runs = (tc.simulate(study.replace(schedule=one), rounds=3000, gaps=[0.01]) for one in grid)
    assert result.best.stays_from <= min(run.reached[0].stays_from or 10**9 for run in runs)
    for trial in result.trials:
        gaps = tc.simulate(study.replace(schedule=trial.schedule), rounds=3000, series=True).gaps
        assert np.flatnonzero(gaps > 0.01)[-1] + 2 == trial.stays_from
        assert tc.check_schedule(trial.schedule, eps="oo", q="1/2").assumption1.proved
    assert result.found.basis == "evidence"
    record = json.loads(json.dumps(result.to_dict()))
    assert tc.recheck(record).certificates.status == "holds"
    record["best"]["stays_from"] -= 1
    assert tc.recheck(record).certificates.status == "fails"


def test_tune_keeps_free_parameters_admissible():
    study = tc.load_study("drifting").replace(alpha={"free": [0, 2]}, q="0.2")
    for trial in tc.tune(study, gap=0.05, rounds=2000).trials:
        assert Fraction(4, 5) < Fraction(trial.parameters["alpha"]) <= 1


def test_a_gap_out_of_reach_is_unknown(cli):
    status, printed, _ = cli("tune", "drifting", "--gap", "1e-9", "--rounds", "500", "--json")
    assert (status, printed["best"]["stays_from"]) == (3, None)
