"""Opponents, users' own classes and measures, against a loop written from their definitions."""

import csv
import json

import numpy as np
import pytest
from conftest import PENNIES, RPS, outcome
from oracles import lp_value

import theorycheck as tc
from theorycheck import testing
from theorycheck.dynamics.players import play_plainly

ROUNDS = 120
A = np.array([[0.3, 1.1, -2, 1.1], [-1, 0.2, 3, 0.2], [2, -3, 0.1, -3]])
B = np.array([[1, 0, 2, 0], [0.5, 1, 0, 1], [0, 0.7, 1, 0.7]])


def project(v):
    u = np.sort(v)[::-1]
    levels = (np.cumsum(u) - 1) / np.arange(1, len(u) + 1)
    return np.maximum(v - levels[u > levels][-1], 0)


def hedge(x, g, eta):
    weights = x * np.exp(-eta * (g - g.min()))
    return weights / weights.sum()


def pgd(x, g, eta):
    return project(x - eta * g)


class AdaGrad:
    squares = 0.0

    def step(self, x, loss, eta):
        self.squares += np.var(loss)
        return project(x - eta * loss / np.sqrt(self.squares))


class Cycling:
    def respond(self, t, x, matrix):
        return np.eye(4)[t % 4] / 2 + np.eye(4)[(x @ matrix).argmax()] / 2


def rule(method):
    """A function of x, g and the step, with its own memory."""
    if method is AdaGrad:
        return AdaGrad().step
    step, past = hedge if method in ("hedge", "omwu") else pgd, [0]

    def optimistic(x, g, eta):
        past.append(g)
        return step(x, 2 * g - past[-2], eta)

    return optimistic if method in ("ogda", "omwu") else step


def response(keys, t, payoffs):
    if "temperature" in keys:
        return hedge(np.ones(4), -payoffs, t**0.5)
    best = payoffs >= payoffs.max() - 1e-12
    return best / best.sum() if keys.get("ties") else np.eye(4)[best.argmax()]


def reference(method, keys):
    x, y, past, rounds = np.full(3, 1 / 3), np.full(4, 1 / 4), [], []
    step, theirs = rule(method), rule(keys.get("method"))
    for t in range(1, ROUNDS + 1):
        c, eta = A + B / t + 100, 0.3 * t**-0.7
        if keys.get("method") is Cycling:
            y = Cycling().respond(t, x, c)
        elif "method" not in keys:
            past.append(response(keys, t, x @ c))
            y = past[max(t - 1 - keys.get("delay", 0), 0)]
        rounds.append((c, x, y))
        met = y
        if method == "extragradient" and "method" not in keys and "delay" not in keys:
            met = response(keys, t, step(x, c @ y, eta) @ c)
        if "method" in keys and keys["method"] is not Cycling:
            y = theirs(y, -x @ c, 0.05 if "step" in keys else eta)
        x = step(x, c @ met, eta)
    return rounds


def study(method, keys, **more):
    shifted = {"A": (A + 100).round(1).tolist(), "B": B.tolist()}
    learner = {"method": method, "step": "0.3/t^0.7", "opponent": keys, "rounds": ROUNDS}
    return tc.Study(matrices=shifted, A="A", E="B/t", **learner, **more)


SOFT = {"temperature": "t^-0.5"}
PAIRS = [
    *(("hedge", keys) for keys in ({}, SOFT, {"delay": 3}, {"ties": "uniform"})),
    ("pgd", {"delay": 2}),
    ("pgd", SOFT | {"delay": 2}),
    ("pgd", {"ties": "uniform", "delay": 1}),
    *(("ogda", {}), ("extragradient", {}), ("extragradient", SOFT)),
    ("hedge", {"method": "ogda", "step": "0.05"}),
    ("omwu", {"method": "pgd"}),
]
OWN = [(AdaGrad, {}), (AdaGrad, {"method": "hedge"}), ("pgd", {"method": Cycling})]


@pytest.mark.parametrize(
    ("method", "keys", "digits"),
    [(*pair, digits) for pair in PAIRS for digits in (None, 20)] + [(*p, None) for p in OWN],
)
def test_a_run_follows_the_definitions(method, keys, digits):
    cs, xs, ys = map(np.array, zip(*reference(method, keys)))
    run = tc.simulate(study(method, keys), digits=digits, series=True)
    losses = np.einsum("tij,tj->ti", cs, ys)
    payoffs = (xs * losses).sum(axis=1)
    for found, expected in [
        (run.strategies, xs),
        (run.opponent_strategies, ys),
        (run.payoffs, payoffs),
        (run.values[::30], list(map(lp_value, cs[::30]))),
        (run.gaps + run.values, np.einsum("ti,tij->tj", xs, cs).max(axis=1)),
        (run.average_x, xs.mean(axis=0)),
        (run.average_y, ys.mean(axis=0)),
        (run.regret, payoffs.sum() - losses.sum(axis=0).min()),
    ]:
        assert np.array(found, float) == pytest.approx(np.array(expected), abs=1e-7)
    assert run.certain_until >= (0 if (method, keys) in OWN else 64)


@pytest.mark.parametrize("digits", [None, 20])
@pytest.mark.parametrize("measure", ["average-gap", "duality-gap"])
@pytest.mark.parametrize(("method", "keys"), [PAIRS[0], PAIRS[-1]])
def test_measures(method, keys, measure, digits):
    cs, xs, ys = map(np.array, zip(*reference(method, keys)))
    if measure == "average-gap":
        xs, baseline = xs.cumsum(axis=0) / np.arange(1, ROUNDS + 1)[:, None], map(lp_value, cs)
    else:
        baseline = np.einsum("tij,tj->ti", cs, ys).min(axis=1)
    expected = np.einsum("ti,tij->tj", xs, cs).max(axis=1) - list(baseline)
    one, level = study(method, keys, measure=measure, digits=digits), float(np.median(expected))
    assert tc.simulate(one, series=True).gaps.astype(float) == pytest.approx(expected, abs=1e-7)
    run = tc.simulate(one, gaps=[level])
    for window in run.windows:
        assert float(window.max_gap) == pytest.approx(
            expected[window.first - 1 : window.last].max()
        )
    assert run.reached[0].first == np.argmax(expected <= level) + 1


@pytest.mark.parametrize("keys", [{"delay": 2}, {"ties": "uniform"}, {"method": "best-response"}])
def test_a_large_game_follows_the_plain_loop(keys):
    table = np.random.default_rng(0).uniform(-1, 1, (30, 20))
    one = tc.Study(A=np.tile(table, 2), method="extragradient", schedule="t^0.7", opponent=keys)
    played = play_plainly(one.family.c, one.match, range(1, 301))
    assert tc.simulate(one, rounds=300).x == pytest.approx(played[-1].after, abs=1e-9)


def test_a_class_meets_the_true_losses_of_a_large_game():
    table, seen = np.random.default_rng(0).uniform(50, 51, (50, 50)), []

    class Watching:
        def step(self, x, loss, eta):
            seen.append(loss)
            return x

    tc.simulate(tc.Study(A=table, method=Watching, schedule="t"), rounds=1)
    assert seen[0] == pytest.approx(table[:, table.mean(axis=0).argmax()])


def test_the_series_file_has_the_new_columns_last(tmp_path):
    tc.simulate(study("hedge", {}), series=tmp_path / "run.csv")
    header, first, *_ = csv.reader((tmp_path / "run.csv").read_text().splitlines())
    assert ",".join(header) == "round,gap,x1,x2,x3,payoff,value,y1,y2,y3,y4"
    assert list(map(float, first[7:])) == list(reference("hedge", {})[0][2])


@pytest.mark.parametrize(
    ("keys", "level", "rate"),
    [
        ({"temperature": "t^-0.5"}, "last-iterate", tc.t**-0.5 + tc.t**-0.75),
        ({"delay": 3}, "last-iterate", 2 * tc.t**-0.75),
        ({"temperature": "t^-0.25"}, "none", None),
        ({"temperature": "0.1"}, "none", None),
        ({"method": "hedge"}, "none", None),
    ],
)
def test_the_guarantee_for_an_inexact_opponent(keys, level, rate):
    one = tc.Study(A=PENNIES, schedule="t^0.75", start=[0.7, 0.3], opponent=keys, rounds=200)
    result = tc.verify(one)
    assert (result.guarantee, result.hypotheses.status, result.bounds) == (level, "fails", [])
    if rate is not None:
        assert float((result.guarantee_details.rate / rate).subs(tc.t, 50)) == pytest.approx(1)
    assert tc.recheck(json.loads(json.dumps(result.to_dict()))).certificates.status == "holds"
    assert result.to_latex()


def test_an_inexact_opponent_may_have_the_claim_without_a_rate():
    """A_t = 0 and E_t = I/t, so Theorem B applies, with the softmax's r = 1 as the cap."""
    fading = tc.Study(
        C=[["1/t", 0], [0, "1/t"]],
        schedule="t^(3/4)",
        method="pgd",
        opponent={"temperature": "1/t"},
    )
    result = tc.verify(fading, rounds=200)
    assert (result.guarantee, result.theorem.basis) == ("last-iterate", "proof")
    assert result.guarantee_details.rests_on[0] == "the inexact-response theorem"


def test_a_delay_must_match_the_period_of_the_game():
    periodic = tc.load_study("periodic")
    levels = [tc.verify(periodic.replace(delay=d), rounds=100).guarantee for d in (1, 2)]
    assert levels == ["none", "last-iterate"]


def test_uniform_ties_do_not_chatter():
    keys = {"A": PENNIES, "schedule": "10", "rounds": 5000}
    assert outcome(tc.verify(tc.Study(**keys)).theorem) == ("fails", "proof")
    result = tc.verify(tc.Study(**keys, opponent={"ties": "uniform"}))
    assert result.theorem.status != "fails" and result.run.gap == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda x: 2 * x, "round 7 .* off the simplex"),
        (lambda x: x * np.nan, "round 7 .* NaN"),
        (lambda x: None, "round 7 .* not 3 weights"),
        (lambda x: 1 // 0, "ZeroDivisionError.* in round 7"),
    ],
)
@pytest.mark.parametrize("side", ["method", "opponent"])
def test_a_fault_of_a_class_is_reported_with_its_round(fault, cause, side):
    class Faulty:
        calls = 0

        def step(self, x, *_):
            self.calls += 1
            return fault(x) if self.calls == 7 else x

        def respond(self, t, x, matrix):
            return self.step(x)

    with pytest.raises(tc.InputError, match=cause):
        tc.simulate(tc.Study(A=RPS, schedule="t", **{side: Faulty}), rounds=20)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"method": "softmax"}, "temperature: is missing"),
        ({"temperature": "0"}, "must be positive"),
        ({"method": "hedge", "delay": 1}, "opponent.delay"),
        ({"delay": -1}, "whole number"),
        ({"ties": "last"}, "opponent.ties"),
        (AdaGrad, "no method `respond`"),
        (Cycling(), "give the class"),
    ],
)
def test_a_bad_opponent_is_refused(keys, cause):
    with pytest.raises(tc.InputError, match=cause):
        tc.Study(A=RPS, schedule="t", opponent=keys)


def test_a_class_works_in_every_job():
    class Projected:
        def step(self, x, loss, eta):
            u = np.sort(v := x - eta * loss)[::-1]
            levels = (np.cumsum(u) - 1) / np.arange(1, len(u) + 1)
            return np.maximum(v - levels[u > levels][-1], 0)

    own = tc.load_study("drifting").replace(method=Projected, rounds=2000)
    result = tc.verify(own)
    assert (result.guarantee, result.theorem.basis) == ("none", "evidence")
    assert tc.recheck(result).certificates.status == "unknown"
    ours, theirs = tc.sweep(own, {"method": [Projected, "pgd"]}, workers=1).table()
    assert ours["gap"] == pytest.approx(theirs["gap"])
    testing.assert_one_step(own)
    testing.assert_cumulative_bound(own.replace(opponent={"temperature": "1/t"}))
    with pytest.raises(AssertionError, match="Lemma 1"):
        testing.assert_one_step(own.replace(psi="x*log(x)"))
    found = tc.falsify(lambda one: one.run.gap < 0, method=Projected, games="fixed", examples=1)
    assert found.claim.status == "fails"


def test_an_opponent_is_saved_and_varied(tmp_path):
    study("ogda", {}).save(path := tmp_path / "study.toml")
    assert tc.load_study(path).match.title.endswith("against a best response")
    changed = tc.load_study(path).replace({"opponent.method": "hedge", "opponent.step": "0.1"})
    assert changed.match.title.endswith("against Hedge")
