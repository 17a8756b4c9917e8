"""The fit on real runs of studies whose truth theory gives.

python -m benchmarks.runs [SEED] [STUDIES] [LARGEST POWER OF TEN]
"""

import sys
from collections import Counter

from benchmarks import known
from theorycheck.evidence.conclusion import Judge
from theorycheck.evidence.target import Target
from theorycheck.evidence.trend import Trend
from theorycheck.jobs.simulate import play
from theorycheck.theorems.guarantee import guarantee
from theorycheck.theorems.premises import premises_of


def verdicts(study, horizons):
    """At each horizon the fit of `verify`, and that of `fit`, which does not know the game."""
    before = premises_of(study.family, study.match)
    for rounds in horizons:
        run = play(study, rounds, None, reference=before.standing.reference)
        trend = Trend(run.windows, Target(study.learner.schedule))
        judge = Judge(before, guarantee(before), run)
        yield rounds, {"verify": judge.verdict(trend), "fit": trend.verdict()}


def score(cases, horizons):
    """For each command and horizon, the counts of wrong verdicts and of decided clear studies."""
    tally = Counter()
    for number, case in enumerate(cases):
        right = "holds" if case.holds else "fails"
        tally["clear"] += case.clear
        for rounds, found in verdicts(case.study, horizons):
            for command, verdict in found.items():
                tally[command, rounds, "decided"] += case.clear and verdict.status == right
                if verdict.status not in (right, "unknown"):
                    tally[command, rounds, "wrong"] += 1
                    print(number, case.kind, command, rounds, verdict, file=sys.stderr, flush=True)
    return tally


def main(seed=2027, count=320, largest=7):
    horizons = [10**power for power in range(3, largest + 1)]
    tally = score(known.studies(seed, count), horizons)
    print(f"{count} studies of {len(known.KINDS)} kinds, of which {tally['clear']} are clear\n")
    print("| Rounds | `verify`: wrong | decided | `fit`: wrong | decided |\n" + "| --- " * 5 + "|")
    for rounds in horizons:
        cells = (
            f"{tally[command, rounds, 'wrong']} | "
            f"{tally[command, rounds, 'decided'] / tally['clear']:.1%}"
            for command in ("verify", "fit")
        )
        print(f"| {rounds:,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
