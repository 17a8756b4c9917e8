"""Hypothesis strategies and assertions, for attacking a claim from your own pytest suite."""

from theorycheck.studies.strategies import families, games, schedules, starts, studies
from theorycheck.testing.assertions import assert_admissible, assert_decomposable, assert_rate
from theorycheck.testing.inequalities import (
    assert_contraction,
    assert_cumulative_bound,
    assert_last_iterate_bound,
    assert_one_step,
    assert_sharp_bound,
)

__all__ = [
    "assert_admissible",
    "assert_contraction",
    "assert_cumulative_bound",
    "assert_decomposable",
    "assert_last_iterate_bound",
    "assert_one_step",
    "assert_rate",
    "assert_sharp_bound",
    "families",
    "games",
    "schedules",
    "starts",
    "studies",
]
