"""A Hypothesis strategy for studies that need not meet the paper's hypotheses."""

from hypothesis import strategies as st

from theorycheck.studies.strategies import KnownStudy, Pinned, games, pinned, starts

_POWERS = st.sampled_from(["0.7", "0.9", "0.55", "0.5", "0.3", "0", "1", "1.3"])
_DECAYS = st.sampled_from(["1", "0.5", "0.3", "0.1"])
_SPARSE = st.sampled_from(["2^floor(log2(t)) == t", "floor(sqrt(t))^2 == t", "t % 10 == 0"])
_WAVES = st.sampled_from(["(-1)^t", "sin(t)", "sin(t^0.2)", "cos(sqrt(t))", "sin(log(t))"])
_GAMES = {
    "fixed": st.just("M"),
    "drifting": st.builds("M + B/t^{}".format, _DECAYS),
    "perturbed": st.builds("M + {} B/t^{}".format, _WAVES, _DECAYS),
    "modulated": st.builds("({} + {}) M".format, st.sampled_from([2, 1, 0]), _WAVES),
    "scaled": st.builds("M/t^{}".format, _DECAYS),
    "orbiting": st.builds("M + {} B/8".format, _WAVES),
    "switched": st.builds("M if {} else {}".format, _SPARSE, st.sampled_from(["0 M", "B", "2 M"])),
}
_SCHEDULES = st.one_of(
    st.builds("t^{}".format, _POWERS),
    st.builds("t^{} (2 + {})".format, _POWERS, _WAVES),
    st.builds("t^{} if {} else t^{}".format, _POWERS, _SPARSE, _POWERS),
)


@st.composite
def any_studies(draw: st.DrawFn, methods: Pinned[object]) -> KnownStudy:
    """Only their `kind` is known."""
    kind = draw(st.sampled_from(list(_GAMES)))
    rows, columns = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    cyclic = [[(j - i + 1) % rows - 1 for j in range(columns)] for i in range(rows)]
    base = draw(st.just(cyclic) | games(rows, columns, degenerate=False) | games(rows, columns))
    method = pinned(draw, methods, st.nothing())
    is_inside = method not in ("pgd", "hedge") or draw(st.sampled_from([True, True, True, False]))
    learner = {
        "method": method,
        "schedule": f"{draw(st.sampled_from([3, 30]))}*({draw(_SCHEDULES)})",
        "start": draw(starts(rows, is_inside)),
    }
    matrices = {"M": base, "B": draw(games(rows, columns, degenerate=False))}
    document = {"matrices": matrices, "game": {"C": draw(_GAMES[kind])}, "learner": learner}
    study = KnownStudy.from_dict(document)
    study.kind = kind
    return study
