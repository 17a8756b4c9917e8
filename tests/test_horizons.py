"""Steps that serve a finite horizon: formulas that end, logs, arrays and functions."""

import json
from math import cos, pi

import numpy as np
import pytest
from conftest import PENNIES

import theorycheck as tc

WARM_COSINE = "t/100 * 0.1 if t <= 100 else 0.05 (1 + cos(pi (t - 100)/900))"


def warm_cosine(t):
    return t / 1000 if t <= 100 else 0.05 * (1 + cos(pi * (t - 100) / 900))


def study(method="pgd", **keys):
    return tc.Study(A=PENNIES, method=method, start=["0.83", "0.17"], **keys)


def by_hand(steps):
    """PGD on matching pennies moves x[1] by the step, towards 1/2."""
    x = 0.83
    for step in steps:
        x += -step if x >= 0.5 else step
    return x


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize(
    ("step", "function"),
    [
        ("0.0123 (1 - t/1000)", lambda t: 0.0123 * (1 - t / 1000)),
        ("max(0, 0.0123 (1 - t/500))", lambda t: max(0, 0.0123 * (1 - t / 500))),
        ("0.0123 (1 + cos(pi t/100))", lambda t: 0.0123 * (1 + cos(pi * t / 100))),
        ("0.0123 sqrt(1 - t/1000)", lambda t: 0.0123 * (1 - t / 1000) ** 0.5),
    ],
)
def test_a_formula_that_ends(step, function, digits):
    run = tc.simulate(study(step=step), rounds=1000, digits=digits)
    assert run.first_round == 1
    assert float(run.x[0]) == pytest.approx(by_hand(map(function, range(1, 1001))), abs=1e-9)


@pytest.mark.parametrize("method", ["hedge", "tsallis", "ogda"])
def test_every_source_gives_the_same_run(method, tmp_path):
    steps = [warm_cosine(t) for t in range(1, 1001)]
    log = tmp_path / "log.csv"
    log.write_text("step,loss,lr\n" + "".join(f"{k},1,{x!r}\n" for k, x in enumerate(steps)))
    expected = tc.simulate(study(method, step=WARM_COSINE), rounds=1000).x
    for source in (steps, np.array(steps), log, {"file": str(log), "column": "lr"}):
        assert tc.simulate(study(method, step=source)).x == pytest.approx(expected, abs=1e-9)
    run = tc.simulate(study(method, step=warm_cosine), rounds=1000)
    assert run.x == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "keys", [{"step": WARM_COSINE}, {"step": "1 - t/1000"}, {"schedule": list(range(1, 1001))}]
)
def test_assumption_1_is_unknown_and_the_record_holds(keys, tmp_path):
    result = tc.verify(study(**keys), rounds=1000, at=[500])
    assert (result.schedule.assumption1.status, result.theorem.status) == ("unknown", "unknown")
    assert "t → ∞" in result.schedule.assumption1.reason
    assert (result.guarantee, result.bounds) == ("none", [])
    result.save_report(tmp_path / "report.html")
    assert result.to_latex()
    assert tc.recheck(json.loads(json.dumps(result.to_dict()))).certificates.status == "holds"


@pytest.mark.parametrize(
    ("step", "end"),
    [
        ("t/2000 * 0.1 if t <= 2000 else 0.05 (1 + cos(pi (t - 2000)/98000))", 100_000),
        ("0.1 sin(pi (t + 37)/20037)", 20_000),
        ("0.1 (1 - sin(pi (3 t + 1)/20000))", 3333),
    ],
)
def test_the_end_of_a_long_wave_is_found(step, end):
    assumption1 = tc.verify(study(step=step), rounds=100).schedule.assumption1
    assert assumption1.status == "unknown"
    assert f"no real value for t ≡ {end} " in assumption1.reason


@pytest.mark.parametrize(
    ("keys", "rounds", "cause"),
    [
        ({"step": "1 - t/1000"}, 1500, "negative at t = 1,001; play at most 1,000"),
        ({"step": "1 - t/1000"}, None, "negative at t = 1,001"),
        ({"step": "cos(t/100)"}, 700, "negative at t = 158"),
        ({"step": [0.1, 0.1]}, 3, "holds 2 rounds"),
        ({"step": [0.1, -0.1]}, None, "-0.1 at t = 2"),
        ({"schedule": [1, 0]}, None, "λ_t is 0 at t = 2"),
        ({"step": lambda t: 1 / (3 - t) ** 2}, 5, "ZeroDivisionError.* at t = 3"),
        ({"step": lambda t: 0.1}, None, "need a horizon"),
        ({"step": [[1, 2]]}, 1, "one number for each round"),
    ],
)
def test_a_bad_step_is_named(keys, rounds, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.simulate(study(**keys), rounds=rounds)


def test_a_log_with_missing_rounds_is_refused(tmp_path):
    (log := tmp_path / "log.csv").write_text("step,lr\n0,0.1\n10,0.1\n20,0.1\n")
    with pytest.raises(tc.InputError, match="no step for round 1"):
        study(step=log)
