"""python -m benchmarks [PART …] prints Markdown tables; with no PART, all of them."""

import os
import sys

# Idle BLAS threads spin, which would inflate the rivals' CPU time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from benchmarks import calibration, latency, speed  # noqa: E402

RATIOS = ("schedules", "nash", "splits", "simulator", "other_runs", "sweeps")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def duration(seconds):
    unit, factor = next(
        pair for pair in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)) if seconds * pair[1] >= 1
    )
    return f"{seconds * factor:.3g} {unit}"


def main(parts):
    if chosen := [part for part in RATIOS if part in parts]:
        header("Job", "Ours", "Rival", "Its time", "Ratio", "Goal")
    for part in chosen:
        for job, ours, rival, theirs, goal in getattr(speed, part)():
            aim = (
                ""
                if goal is None
                else f"{goal:.3g}" + ("" if theirs / ours >= goal else ", missed")
            )
            row(job, duration(ours), rival, duration(theirs), f"{theirs / ours:.3g}", aim)
    if "memory" in parts:
        header("Peak memory at 10^6 rounds", "At 10^8 rounds")
        row(*(f"{megabytes:.0f} MB" for megabytes in speed.memory()))
    if "latency" in parts:
        header("Job", *(f"{size}: command / call" for size in latency.SIZES))
        for name, pairs in latency.table().items():
            row(name, *(f"{cold:.2f} s / {warm:.2f} s" for cold, warm in pairs))
    if "calibration" in parts:
        cases = calibration.cases(seed=2027)
        header(
            f"{len(cases)} sequences",
            "Wrong verdicts",
            "Decided, of the clear ones",
            "Intervals that cover",
        )
        for name, judge in (
            ("theorycheck", calibration.ours),
            ("log-log regression", calibration.regression),
        ):
            wrong, decided, covered = calibration.score(cases, judge)
            row(name, wrong, f"{decided:.1%}", f"{covered:.1%}")


main(sys.argv[1:] or (*RATIOS, "memory", "latency", "calibration"))
