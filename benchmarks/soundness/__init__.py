"""The provers against oracles that share no code with them, on generated inputs.

A campaign takes a random generator, and returns "right", "unknown" or "wrong" with its input.
"""

import random
import sys
import traceback
from collections import Counter

from benchmarks.soundness import (
    bounds,
    checker,
    conclusions,
    families,
    formulas,
    games,
    parameters,
    regions,
    schedules,
    supports,
)

# Each campaign, with the number of inputs in a full run.
CAMPAIGNS = {
    "values": (formulas.values, 7500),
    "growth": (formulas.growth, 1500),
    "identities": (formulas.identities, 1500),
    "schedules": (schedules.built, 2000),
    "switched": (schedules.switched, 1500),
    "regions": (regions.region, 1000),
    "games": (games.single, 2500),
    "degenerate": (games.degenerate, 500),
    "checker": (checker.enclosed, 5000),
    "families": (families.built, 2000),
    "oscillating": (supports.oscillating, 300),
    "repeated": (supports.repeated, 200),
    "exclusive": (conclusions.exclusive, 2000),
    "parameters": (parameters.substituted, 300),
    "wording": (parameters.worded, 100),
    "bounds": (bounds.bounded, 500),
    "conclusions": (conclusions.against_the_truth, 500),
}


def audit(name, count, seed):
    """Input k of a seed is the same whatever the count, so one can be drawn again alone."""
    tally = Counter()
    for k in range(count):
        try:
            outcome, subject = CAMPAIGNS[name][0](random.Random(f"{name} {seed} {k}"))
        except Exception:
            outcome, subject = "traceback", traceback.format_exc(limit=-4)
        tally[outcome] += 1
        if outcome in ("wrong", "traceback"):
            print(f"{name} {seed} {k}: {outcome}: {subject}", file=sys.stderr, flush=True)
    return tally
